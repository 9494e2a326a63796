"""Tables that are printed where there is room, given to the sections that they are about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import Passage
from glossary.model.captions import TABLE_WORD, caption_before, table_name, table_number
from glossary.text.language import function_words
from glossary.text.names import name_key, rule_key
from ingest.structure.text_predicates import leads_in

# A table drifts past a few subsections, and never out of its part of the book.
_LEVELS = 3
# In passages. A section that is further off only refers to the table.
_REACH = 12
# A caption that every ship or class has is a slot in its template.
_TEMPLATE_USES = 3
_FOOTNOTE_MARKS = tuple("*†‡¹²³")


def with_tables_placed(passages: list[Passage], language: str) -> list[Passage]:
    """A caption has to name the other section, or that section the table."""
    sections = _Sections(passages, language)
    for passage in passages:
        if not (passage.parent and sections.is_caption(passage)):
            _place_tables(passage, sections)
        elif home := sections.home(passage.title, passage.parent):
            sections.move_section(passage, home)
    return sections.passages


class _Sections:
    def __init__(self, passages: list[Passage], language: str) -> None:
        self.passages = list(passages)
        self.children: dict[Passage | None, list[Passage]] = defaultdict(list)
        for passage in passages:
            self.children[passage.parent].append(passage)
        self._printed = passages
        self._order = {passage: at for at, passage in enumerate(passages)}
        self._common = function_words(language)
        bodies = {passage: passage.body for passage in passages}
        self._prose = cache(lambda passage: _prose(bodies[passage].blocks))
        captions = [c for each in passages for c, _ in _captioned(each.body.blocks)]
        captions += (each.title for each in passages if self.is_caption(each))
        self._uses = Counter(map(name_key, captions))

    def is_caption(self, passage: Passage) -> bool:
        """In a PDF, a caption is a small heading with only its table beneath."""
        blocks = passage.body.blocks
        is_table = bool(blocks) and isinstance(blocks[0], Table) and _end(blocks, 0) == len(blocks)
        is_leaf = passage.kind == "heading" and not self.children[passage]
        return is_table and is_leaf and bool(passage.page)

    def home(self, caption: str, holder: Passage) -> Passage | None:
        """The section that a table in `holder` is about, if the book says."""
        if self._uses[name_key(caption)] >= _TEMPLATE_USES:
            return holder
        name = self.words(table_name(caption))
        above = list(islice(holder.ancestors(), _LEVELS))
        for section in (holder, *above):
            if name and self.words(section.title) == name:
                return section
        if name <= self.words(holder.title):
            return holder
        at, citation = self._order[holder], _citation(caption)
        near = self._printed[max(at - _REACH, 0) : at + _REACH]
        citing = [each for each in (*above, *near) if citation.search(self._prose(each))]
        if any(holder in (each, *each.ancestors()) for each in citing):
            return holder
        if len(set(citing)) == 1:
            return citing[0]
        return next((each for each in above if each in citing), holder if citing else None)

    def words(self, title: str) -> set[str]:
        return set(rule_key(title).split()) - self._common

    def move_section(self, caption: Passage, home: Passage) -> None:
        """It comes straight after the text of its new parent, which has to be a heading."""
        home = next(each for each in (home, *home.ancestors()) if each.kind == "heading")
        if home is caption.parent:
            return
        self.children[caption.parent].remove(caption)
        self.passages.remove(caption)
        terms = [each for each in self.children[home] if each.kind != "heading"]
        self.passages.insert(self.passages.index([home, *terms][-1]) + 1, caption)
        self.children[home].insert(len(terms), caption)
        caption.parent, caption.anchor = home, len(home.body.blocks)

    def move_blocks(self, holder: Passage, span: range, home: Passage) -> None:
        blocks = holder.body.blocks
        home.body = Body([*home.body.blocks, *blocks[span.start : span.stop]])
        holder.body = Body([*blocks[: span.start], *blocks[span.stop :]])
        for child in self.children[holder]:
            child.anchor -= sum(at < child.anchor for at in span)
        for child in self.children[home]:
            child.anchor += len(span) if child.kind == "heading" else 0


def _place_tables(holder: Passage, sections: _Sections) -> None:
    blocks = holder.body.blocks
    moved = 0
    last_home, last_stop = holder, 0
    for caption, span in _captioned(blocks):
        before = blocks[span.start - 1] if span.start else None
        # A heading with nothing else beneath it is there for the table.
        is_all = len(span) == len(holder.body.blocks) and not sections.children[holder]
        if is_all or (isinstance(before, Paragraph) and leads_in(before.rich.text)):
            continue
        home = sections.home(caption, holder)
        if not home and span.start == last_stop:
            # Tables are set together, so one that nothing names goes with the one before.
            is_own = sections.words(caption) & sections.words(holder.title)
            home = holder if is_own else last_home
        last_home, last_stop = home or holder, span.stop
        if last_home is not holder:
            sections.move_blocks(holder, range(span.start - moved, span.stop - moved), last_home)
            moved += len(span)


def _captioned(blocks: Sequence[Content]) -> Iterator[tuple[str, range]]:
    for at in range(1, len(blocks)):
        if caption := caption_before(blocks, at):
            yield caption, range(at - 1, _end(blocks, at))


def _end(blocks: Sequence[Content], table: int) -> int:
    """A table takes along its further parts and its footnotes."""
    for at, block in enumerate(blocks[table:], table):
        if isinstance(block, Paragraph) and not block.rich.text.startswith(_FOOTNOTE_MARKS):
            return at
    return len(blocks)


def _prose(blocks: Sequence[Content]) -> str:
    return " | ".join(
        name_key(block.rich.text)
        for at, block in enumerate(blocks)
        if isinstance(block, Paragraph) and not caption_before(blocks, at + 1)
    )


def _citation(caption: str) -> re.Pattern[str]:
    """`the Weapons table`, `la tabla de armas` or `Table 4-2`, in text without punctuation."""
    name = re.escape(name_key(table_name(caption)))
    forms = [rf"{name} {TABLE_WORD}", rf"{TABLE_WORD} (?:\w{{1,3}} )?{name}"]
    if number := table_number(caption):
        forms.append(rf"{re.escape(name_key(number))}(?! \d)")
    return re.compile(rf"\b(?:{'|'.join(forms)})\b")
