"""The outliner: the blocks of any format to a tree of passages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from glossary._body import Body, Content, Paragraph, Table
from glossary._model import Kind, Passage
from glossary._names import words
from ingest._blocks import Block, Document, Heading, Term
from ingest._glossary_tables import glossary_rows
from ingest._run_ins import RunIn, split_run_in
from ingest._shapes import leads_in

_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|es|ed|[esy])$")
_STEM_LENGTH = 6
_SMALL_WORDS = frozenset({"the", "and", "for", "you", "your", "with", "from", "this", "that"})


@dataclass(slots=True)
class _Draft:
    """A passage that is still taking content. `from_item` marks a run-in that was a bullet."""

    passage: Passage
    content: list[Content] = field(default_factory=list)
    from_item: bool = False


def outline(document: Document, opening_title: str) -> list[Passage]:
    """Passages in reading order. Text before the first heading goes under `opening_title`."""
    passages: list[Passage] = []
    ancestors: list[tuple[int, Passage]] = []
    for start, blocks in _sections(document.blocks):
        if start is None and all(_rows(block, "", None) for block in blocks):
            passages += (row for block in blocks for row in _rows(block, document.file, None))
            continue
        start = start or replace(blocks[0], content=Heading(opening_title, 1))
        assert isinstance(start.content, Heading)
        while ancestors and ancestors[-1][0] >= start.content.level:
            ancestors.pop()
        heading = _passage(start.content.title, "heading", start, document.file)
        heading.aliases = start.content.aliases
        if ancestors:
            heading.parent = ancestors[-1][1]
            heading.anchor = len(heading.parent.body.blocks)
        ancestors.append((start.content.level, heading))
        passages += _section_passages(heading, blocks)
    return passages


def _sections(blocks: list[Block]) -> list[tuple[Block | None, list[Block]]]:
    """Each heading with the blocks up to the next. The first section has no heading."""
    sections: list[tuple[Block | None, list[Block]]] = [(None, [])]
    for block in blocks:
        if isinstance(block.content, Heading):
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    return sections


def _section_passages(heading: Passage, blocks: list[Block]) -> list[Passage]:
    """The heading, given its own text, and then its run-in terms and glossary rows."""
    terms = _run_ins(blocks)
    last_term = max(terms, default=-1)
    section = current = _Draft(heading)
    drafts = [section]
    for index, block in enumerate(blocks):
        if index in terms:
            current = _run_in_draft(terms[index], block, section)
            drafts.append(current)
        elif rows := _rows(block, heading.file, section):
            drafts += (_Draft(row, list(row.body.blocks)) for row in rows)
            current = section
        else:
            assert isinstance(block.content, Paragraph | Table)
            if current is not section and not _belongs(block.content, current, index < last_term):
                current = section
            current.content.append(_rebased(block.content, current))
    for draft in drafts:
        draft.passage.body = Body(draft.content)
    return [draft.passage for draft in drafts]


def _run_ins(blocks: list[Block]) -> dict[int, RunIn]:
    found = {}
    for index, block in enumerate(blocks):
        if isinstance(block.content, Paragraph):
            following = blocks[index + 1].content if index + 1 < len(blocks) else None
            before_list = isinstance(following, Paragraph) and following.depth > block.content.depth
            if run_in := split_run_in(block.content, before_list=before_list):
                found[index] = run_in
    return found


def _passage(title: str, kind: Kind, block: Block, file: str) -> Passage:
    return Passage(
        title, kind, Body(), file, block.line, page=block.page, printed_page=block.printed_page
    )


def _run_in_draft(run_in: RunIn, block: Block, section: _Draft) -> _Draft:
    assert isinstance(block.content, Paragraph)
    passage = _passage(run_in.title, "run-in", block, section.passage.file)
    passage.parent, passage.anchor = section.passage, len(section.content)
    opening: list[Content] = [Paragraph(run_in.rest, quoted=block.content.quoted)]
    return _Draft(passage, opening if run_in.rest.text else [], from_item=block.content.depth > 0)


def _rows(block: Block, file: str, section: _Draft | None) -> list[Passage]:
    """The terms that a block defines outright: itself, or the rows of a glossary."""
    if isinstance(block.content, Term):
        terms = [(block.content, block.line)]
    else:
        terms = [
            (Term(term, (Paragraph(definition),) if definition.text else ()), line)
            for term, definition, line in glossary_rows(block)
        ]
    passages = []
    for term, line in terms:
        passage = _passage(term.title, term.kind, block, file)
        passage.line, passage.body, passage.aliases = line, Body(term.content), term.aliases
        if section:
            passage.parent, passage.anchor = section.passage, len(section.content)
        passages.append(passage)
    return passages


def _belongs(content: Content, run_in: _Draft, more_run_ins: bool) -> bool:
    """Whether content that follows a run-in is its own, or the section's going on."""
    if isinstance(content, Table):
        return True
    if run_in.from_item:
        # Indentation has said what is inside the item, and a sibling item is not.
        return content.depth > 1 or (content.depth == 1 and not content.marker)
    last = run_in.content[-1] if run_in.content else None
    if content.depth or (isinstance(last, Paragraph) and leads_in(last.rich.text)):
        return True
    assert run_in.passage.parent
    mentioned = set(_stems(content.rich.text))
    heading_words = set(_stems(run_in.passage.parent.title))
    own_words = set(_stems(run_in.passage.title))
    # A word that is in both titles speaks for neither, unless the term has no other.
    if mentioned & (own_words - heading_words or own_words):
        return True
    return more_run_ins and not mentioned & heading_words


def _stems(text: str) -> Iterator[str]:
    for word in words(text):
        if len(word) > 2 and word not in _SMALL_WORDS:
            yield _ENDING.sub("", word)[:_STEM_LENGTH]


def _rebased(content: Content, draft: _Draft) -> Content:
    """What was nested in a bullet moves up a level when the bullet becomes a passage."""
    if draft.from_item and isinstance(content, Paragraph):
        return replace(content, depth=content.depth - 1)
    return content
