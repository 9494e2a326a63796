"""References that the author made on purpose: links, `see "Focus"`, `§2.4`, "page 12"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from glossary.entries.slugs import generality
from glossary.linking.mentions import styled_ranges
from glossary.model.book import Book, Entry, LinkReason, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.names import name_key, rule_key
from glossary.text.rule_numbers import RULE_NUMBER, opening_number

# Like `_NUMBERED`, it starts with a look at one letter, which spares most places the alternatives.
_CUE = re.compile(
    r"\b(?=[SsRrCcdeVvZzСс])(?:[Ss]ee|[Rr]efer to|[Cc]onsult[ae]?r?|cf\."
    r"|(?:described|explained|detailed|defined) (?:\w+ )?(?:in|under)"
    r"|[Vv]er|[Vv]éase|[Ss]iehe|vgl\.|[Vv]oir|[Vv]edi|[Vv]eja|[Zz]ie|[Сс]м\.)(?=[ :])"
)
_CLAUSE_END = re.compile(r"[.!?;](?![\"”’»]| ?\d|[a-z])|\n|$")
_QUOTED = re.compile(r"[\"“„«] ?([^\"“”„«»\n]{2,80}?)[.,;]? ?[\"”“»]")
_SEE_ALSO = re.compile(
    r"(?:See(?<!\w See)|\(see)(?: [Aa]lso)?+:? "
    r"(?!(?:Above|Below|Table|Figure|Chapter|Part|Section|Appendix|Page|Sidebar)\b)"
    r"((?:[A-Z][\w'’-]*,? (?:and )?)*[A-Z][\w'’-]*)(?=[.)]|$)"
)
_LISTED_NAME = re.compile(r"[A-Z][^,]*")
_UNJOINED_NAME = re.compile(r"[A-Z][\w'’-]*(?: [A-Z][\w'’-]*)*")
_NAMED_SECTION = re.compile(r"[\"“]([^\"“”\n]{2,80}?),?[\"”] (?:section|chapter|sidebar|rules?)\b")
_NUMBERED = re.compile(
    rf"(?=[§SsRrCcPpAaKk])(?:§+ ?(?P<section>{RULE_NUMBER}|\d+(?:\.\d+)*)"
    rf"|\b(?:(?:[Ss]ection|[Rr]ule) (?P<dotted>{RULE_NUMBER})"
    r"|(?P<part>(?i:chapter|part|appendix|capítulo|kapitel|chapitre) (?:\d+|[A-Z]))\b"
    r"|(?:[Pp]ages?|pp?\.|pg\.|[Pp]ágina|pág\.|Seite|S\.) ?(?P<page>\d{1,4})\b))"
)
_RULE_NUMBER = re.compile(RULE_NUMBER)
_NUMBER_LIST = rf"{RULE_NUMBER}(?:(?:,? (?:and|or|to|through) |[,;] | ?[-–] ?){RULE_NUMBER})*"
# Numbers that are no amounts: after a cue; alone in brackets, unless they hold a figure's value, as
# in "1d4 (2.5)"; named as a place, with no unit after them; or not shaped like a decimal at all.
_CITED_NUMBERS = re.compile(
    rf"(?:§ ?|\b(?i:see(?: also)?|rules?|sections?|cases?|cf\.) ){_NUMBER_LIST}"
    rf"|[(\[](?<!\d .){_NUMBER_LIST}[)\]]"
    rf"|(?:\b(?i:in|under|per|with) |\([A-Za-z]+: ){_NUMBER_LIST}(?=[.,;:)]|$)"
    rf"|(?<![\w.])(?=[A-Z]|\d+\.\d+\.\d|\d{{3}}\.\d+[a-z]){RULE_NUMBER}"
)
# Most passages have no such number, and this finds that out far sooner.
_DOTTED = re.compile(r"\.[0-9]")
_WHOLE_RULE = re.compile(r"\b[Rr]ule (\d{3})\b(?!\.\d)")
_TITLE_NUMBER = re.compile(r"§? ?(\d+(?:\.\d+)*)[.):]? |([^\W\d]+ (?:\d+|[A-Z]))\b")
_ADDRESS = re.compile(r"[a-z][a-z+.-]+:(?! )|//", re.IGNORECASE)
_SUFFIX = re.compile(r"\.(?:md|markdown|x?html?|txt|docx)$")
_NOT_A_PAGE = re.compile(r"\.(?:pdf|png|jpe?g|gif|svg|webp|zip)$", re.IGNORECASE)
# A page reference is about a name that stands within this many characters before it.
_NEARBY = 80
# A clause that runs on for more characters than this after "see" is prose, and cites nothing.
_LONGEST_CLAUSE = 300
# A clause's last stop can stand inside the quotes, so the closing one is this far past its end.
_STOP_AND_QUOTE = 2
# More words than this between "see" and a quotation make it something seen, and no title.
_MOST_WORDS_BEFORE_TITLE = 4
# A template's slot can have thousands of namesakes, and the general ones come first.
_MOST_CANDIDATES = 200


class Reference(NamedTuple):
    """`name` is what to report if it leads nowhere; empty if that is no fault."""

    start: int
    end: int
    target: Entry | None
    name: str
    reason: LinkReason


class References:
    def __init__(self, entries: list[Entry], entry_of: dict[Passage, Entry], tree: Tree) -> None:
        self._entry_of, self._tree = entry_of, tree
        self._named: dict[str, list[Entry]] = defaultdict(list)
        for entry in sorted(entries, key=generality):
            for key in dict.fromkeys(map(rule_key, [entry.title, *entry.aliases])):
                self._named[key].append(entry)

    def in_passage(self, passage: Passage) -> tuple[list[Reference], list[tuple[int, int]]]:
        """Its references, and the clauses in which a name is a reference: those after "see"."""
        text = passage.body.text
        clauses = []
        for cue in _CUE.finditer(text):
            end = _CLAUSE_END.search(text, cue.end(), cue.end() + _LONGEST_CLAUSE)
            clauses.append((cue.end(), end.start() if end else cue.end()))
        found = [*self._links(passage), *self._quoted(passage, clauses), *self._numbered(passage)]
        if found:
            code = [(a, b) for a, b, style in styled_ranges(passage) if style == "code"]
            found = [each for each in found if not any(a <= each.start < b for a, b in code)]
        return found, clauses

    def _best(self, name: str, passage: Passage, within: Entry | None = None) -> Entry | None:
        """Of the entries with a name: one inside `within`, else one close by, else the general."""
        own = self._entry_of[passage]
        entries = self._named.get(rule_key(name), [])[:_MOST_CANDIDATES]

        def fit(entry: Entry) -> tuple[object, ...]:
            owners = {self._entry_of[a] for each in entry.passages for a in each.ancestors()}
            ours = entry.local and entry.owner in (passage, *passage.ancestors())
            exact = name_key(name) in map(name_key, [entry.title, *entry.aliases])
            return (
                entry is not own,
                within in owners,
                ours,
                not entry.local,
                exact,
                entry.home.kind != "run-in",
            )

        return max(entries, key=fit, default=None)

    def _links(self, passage: Passage) -> Iterator[Reference]:
        for offset, rich in passage.body.pieces:
            for mark in rich.marks:
                if mark.style == "link":
                    label, address = rich.text[mark.start : mark.end], unquote(mark.target)
                    target = self._addressed(address, passage) or self._best(label, passage)
                    outward = _ADDRESS.match(address) or _NOT_A_PAGE.search(address)
                    if target or not outward:
                        span = offset + mark.start, offset + mark.end
                        yield Reference(*span, target, label, LinkReason.HYPERLINK)

    def _addressed(self, address: str, passage: Passage) -> Entry | None:
        """`chapter.md#long-rest`, `Note#Heading` or `#Title`. A web page counts if we have it."""
        path, _, fragment = address.partition("#")
        stem = _file_stem(path)
        top = self._first_in_file.get(name_key(stem)) if path else None
        if _ADDRESS.match(address) and not top:
            return None
        note = self._entry_of[top] if top else self._best(stem, passage) if path else None
        heading = fragment.rpartition("#")[2].replace("_", " ")
        if not heading:
            # A file that is about one rule is named after it, wherever its heading stands.
            return note
        file = top.file if top else passage.file
        in_file = self._in_files.get((file, _anchor_key(heading)))
        return self._entry_of[in_file] if in_file else self._best(heading, passage, note) or note

    @cached_property
    def _first_in_file(self) -> dict[str, Passage]:
        tops: dict[str, Passage] = {}
        for file, passage in {p.file: p for p in reversed(list(self._tree))}.items():
            tops[name_key(_file_stem(file))] = passage
        return tops

    @cached_property
    def _in_files(self) -> dict[tuple[str, str], Passage]:
        passages = sorted(
            without_table_rows(self._tree), key=lambda passage: passage.kind == "run-in"
        )
        return {(p.file, _anchor_key(p.title)): p for p in reversed(passages)}

    def _quoted(self, passage: Passage, clauses: list[tuple[int, int]]) -> Iterator[Reference]:
        text = passage.body.text
        for start, end in clauses:
            within = None
            for at, quoted in enumerate(_QUOTED.finditer(text, start, end + _STOP_AND_QUOTE)):
                # "You see the word 'danger'" cites nothing.
                lead = text[start : quoted.start()].split()
                if quoted[1][0].islower() or (at == 0 and len(lead) > _MOST_WORDS_BEFORE_TITLE):
                    continue
                target = self._best(quoted[1], passage, within)
                within = within or target
                yield Reference(*quoted.span(1), target, quoted[1], LinkReason.QUOTED_TITLE)
        for listing in _SEE_ALSO.finditer(text):
            # Names that exist are linked as mentions, so only the missing are of interest here.
            for item in _LISTED_NAME.finditer(text, *listing.span(1)):
                if not self._best(item[0], passage):
                    names = list(_UNJOINED_NAME.finditer(text, *item.span()))
                    missing = [name for name in names if not self._best(name[0], passage)]
                    for each in [item] if missing == names else missing:
                        yield Reference(*each.span(), None, each[0], LinkReason.CITED)
        for quoted in _NAMED_SECTION.finditer(text):
            if quoted[1][0].isupper():
                target = self._best(quoted[1], passage)
                yield Reference(*quoted.span(1), target, quoted[1], LinkReason.QUOTED_TITLE)

    def _numbered(self, passage: Passage) -> Iterator[Reference]:
        book, text = self._tree.book_of[passage], passage.body.text
        taken: set[int] = set()
        for found in _NUMBERED.finditer(text):
            taken.add(found.end())
            if found["page"]:
                before = text[max(0, found.start() - _NEARBY) : found.start()]
                target = self._on_page(book, found["page"], before)
                name, reason = "", LinkReason.PAGE_NUMBER
            else:
                number = _number_key(found["section"] or found["dotted"] or found["part"])
                target = self._numbers.get((book, number))
                name = found[0] * bool(found["section"] or found["dotted"])
                reason = LinkReason.SECTION_NUMBER
            if target or name:
                entry = self._entry_of[target] if target else None
                yield Reference(*found.span(), entry, name, reason)
        # These could be figures, so one that is no rule's number is no fault.
        lists = _CITED_NUMBERS.finditer(text) if _DOTTED.search(text) else ()
        cited = [each for found in lists for each in _RULE_NUMBER.finditer(text, *found.span())]
        cited += _WHOLE_RULE.finditer(text) if "ule " in text else ()
        for found in cited:
            target = self._numbers.get((book, _number_key(found[found.lastindex or 0])))
            if target and found.end() not in taken:
                entry = self._entry_of[target]
                yield Reference(*found.span(), entry, "", LinkReason.SECTION_NUMBER)

    @cached_property
    def _numbers(self) -> dict[tuple[Book, str], Passage]:
        numbers: dict[tuple[Book, str], Passage] = {}
        for passage, book in self._tree.book_of.items():
            if passage.kind != "heading" and "." not in opening_number(passage.title):
                continue
            if number := opening_number(passage.title):
                numbers.setdefault((book, _number_key(number)), passage)
            elif found := _TITLE_NUMBER.match(passage.title):
                numbers.setdefault((book, _number_key(found[1] or found[2])), passage)
        return numbers

    @cached_property
    def _pages(self) -> dict[tuple[Book, str], list[Passage]]:
        pages: dict[tuple[Book, str], list[Passage]] = defaultdict(list)
        for passage, book in self._tree.book_of.items():
            if passage.page:
                pages[book, passage.printed_page or str(passage.page)].append(passage)
        return pages

    def _on_page(self, book: Book, page: str, before: str) -> Passage | None:
        """What the words before the reference name on that page, or else its highest heading."""
        passages, said = self._pages.get((book, page), []), f" {rule_key(before + '.')} "
        named = [each for each in passages if f" {rule_key(each.title)} " in said]
        if named:
            return max(
                named,
                key=lambda each: (
                    said.rfind(rule_key(each.title)) + len(each.title),
                    len(each.title),
                ),
            )
        return min(passages, key=self._tree.depth.__getitem__, default=None)


def _file_stem(path: str) -> str:
    return _SUFFIX.sub("", path.partition("?")[0].rstrip("/").rpartition("/")[2])


def _anchor_key(title: str) -> str:
    return name_key(title).replace(" ", "")


def _number_key(number: str) -> str:
    """Section 4.0 is section 4."""
    return number.lower().removesuffix(".0")
