"""Makes a passage of each clause, where paragraphs carry a running hierarchy of numbers."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from glossary.model.body import Content, Paragraph, Table
from glossary.text.rule_numbers import OPENING_NUMBER, number_path, opening_number
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, Document, Heading, HeadingReason, Term, TermReason
from ingest.structure.run_ins import emphasis_end
from ingest.structure.text_predicates import is_fragment, is_title_case, leads_in, word_count

# Fewer numbered paragraphs may be figures that happen to rise.
_FEWEST_CLAUSES = 4
# Not every number need follow from the last, since editions drop rules and readers miss some.
_RUNNING_SHARE = 0.6
# More words than this before a stop are a sentence, and no name.
_LONGEST_NAME = 6
_NAME = re.compile(r"([^.:\n]+)[.:]\s+")

Path = tuple[int, ...]


class _Clause(NamedTuple):
    """`text` is what follows its number and name. A title on a line of its own has none."""

    number: str
    title: str
    text: Paragraph | None = None


def with_clauses(document: Document) -> Document:
    clauses = _clauses(document.blocks)
    if sum(bool(clause.text) for clause in clauses.values()) < _FEWEST_CLAUSES:
        return document
    readings = [
        {at: number_path(clause.number, by_digit) for at, clause in clauses.items()}
        for by_digit in (False, True)
    ]
    paths = max(readings, key=_steps)
    if _steps(paths) < _RUNNING_SHARE * (len(paths) - 1):
        return document
    return replace(document, blocks=list(_outlined(document.blocks, clauses, paths)))


def _clauses(blocks: list[Block]) -> dict[int, _Clause]:
    """By index. A title whose number comes again is a line of a contents list."""
    found: dict[int, _Clause] = {}
    later: set[str] = set()
    for at in reversed(range(len(blocks))):
        clause = _clause(blocks[at])
        if not clause or (not clause.text and clause.number in later):
            continue
        if "." not in clause.number:
            # "3." is a list's item or a step, unless the next clause is numbered under it.
            is_heading = isinstance(blocks[at].content, Heading)
            below = next(reversed(found.values()), None) if is_heading else found.get(at + 1)
            if clause.text or not below:
                continue
            if not _is_under(number_path(below.number, False), number_path(clause.number, False)):
                continue
        found[at] = clause
        later.add(clause.number)
    return dict(reversed(found.items()))


def _clause(block: Block) -> _Clause | None:
    content = block.content
    if isinstance(content, Heading):
        number = opening_number(content.title)
        return _Clause(number, content.title) if number else None
    if not isinstance(content, Paragraph) or content.kind != "text":
        return None
    marker = f"{content.marker} " if opening_number(f"{content.marker} ") else ""
    found = OPENING_NUMBER.match(marker + content.rich.text)
    if not found:
        return None
    number, rest = found["number"], content.rich.cut(found.end() - len(marker))
    opening = rest.text.lstrip("\"“‘'([")[:1]
    if not opening.isalpha() or opening.islower():
        return None  # a measure, as in "1.5 inches"
    if is_fragment(rest.text) and not ends_sentence(rest.text) and not leads_in(rest.text):
        return _Clause(number, f"{number if '.' in number else number + '.'} {rest.text}")
    title, named = number, _NAME.match(rest.text)
    bold = emphasis_end(rest, ("bold",))
    end = bold or (named.end() if named and is_title_case(named[1]) else 0)
    name, after = rest.text[:end].strip(), rest.cut(end).stripped()
    stands_alone = name.endswith((".", ":")) or after.text[:1].isupper()
    if name and after.text and stands_alone and word_count(name) <= _LONGEST_NAME:
        title, rest = f"{number} {name.rstrip('.:')}", after
    return _Clause(number, title, Paragraph(rest, quoted=content.quoted))


def _is_under(path: Path, above: Path) -> bool:
    return len(path) > len(above) and path[: len(above)] == above


def _steps(paths: dict[int, Path]) -> int:
    """How many numbers are the next after the one before, at some level."""

    def follows(before: Path, path: Path) -> bool:
        shared = len(list(takewhile(lambda p: p[0] == p[1], zip(before, path, strict=False))))
        if shared == len(before):
            return _is_under(path, before) and max(path[shared:]) <= 1
        is_next = path[shared : shared + 1] == (before[shared] + 1,)
        return is_next and max(path[shared + 1 :], default=0) <= 1

    return sum(follows(*pair) for pair in pairwise(paths.values()))


def _outlined(
    blocks: list[Block], clauses: dict[int, _Clause], paths: dict[int, Path]
) -> Iterator[Block]:
    """A clause with text is a run-in of the heading that it is numbered under, if that is open."""
    open_headings: list[tuple[Path, int]] = []
    top, printed_level, is_interrupted = 1, 0, False
    at, last = 0, max(clauses)
    while at < len(blocks):
        block, clause, path = blocks[at], clauses.get(at), paths.get(at, ())
        content = block.content
        at += 1
        if not clause:
            if isinstance(content, Heading):
                is_interrupted = True
                if open_headings and at > last and content.reason is HeadingReason.SHORT_LINE:
                    block = replace(block, content=replace(content, level=open_headings[0][1]))
                elif open_headings and 0 < printed_level < content.level:
                    level = open_headings[-1][1] + content.level - printed_level
                    block = replace(block, content=replace(content, level=level))
                else:
                    open_headings, top, is_interrupted = [], content.level + 1, False
            yield block
            continue
        is_inside = not open_headings or _is_under(path, open_headings[-1][0])
        if clause.text and is_inside and not is_interrupted:
            text: list[Content] = [clause.text]
            doubts = block.doubts
            while at < len(blocks) and at not in clauses:
                if not isinstance(more := blocks[at].content, Paragraph | Table):
                    break
                text.append(more)
                doubts += blocks[at].doubts
                at += 1
            term = Term(clause.title, tuple(text), "run-in", reason=TermReason.CLAUSE_NUMBER)
            yield replace(block, content=term, doubts=doubts)
            continue
        heading = content if isinstance(content, Heading) else Heading(clause.title, top)
        if not open_headings:
            top = heading.level
        while open_headings and not _is_under(path, open_headings[-1][0]):
            open_headings.pop()
        level = open_headings[-1][1] + 1 if open_headings else top
        open_headings.append((path, level))
        printed_level, is_interrupted = heading.level, False
        heading = replace(heading, level=level, reason=HeadingReason.CLAUSE_NUMBER)
        yield replace(block, content=heading)
        if clause.text:
            yield replace(block, content=clause.text, doubts=())
