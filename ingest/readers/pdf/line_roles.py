"""Making a line a heading, a run-in term or plain text, because the owner says that it is one."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import mode

from ingest.blocks import HeadingReason
from ingest.readers.pdf.line_looks import Stated
from ingest.readers.pdf.lines import DROPPED, spans_text
from ingest.readers.pdf.model import Line, Style, Unit
from ingest.readers.pdf.title_lines import MOST_LINES
from ingest.sources.line_rules import LineRule

_STOP = re.compile(r"[.:：—] ?\S| [–-] ")

# By the identity of a line's first span, which outlasts the joining and parting of lines.
_BySpan = dict[int, Stated]


def with_roles(units: list[Unit], stated: list[Stated]) -> list[Unit]:
    if not stated:
        return units
    by_span = {id(each.lead[0]): each for each in stated}
    result: list[Unit] = []
    headings: dict[Unit, LineRule] = {}
    for unit in (part for whole in units for part in _out_of_table(whole, by_span)):
        for part in _parted(unit, by_span) if not (unit.cells or unit.figure) else [unit]:
            said = None if part.cells or part.figure else _said(part.lines[0], by_span)
            if said is None:
                result.append(part)
            elif said.rule.role == "heading":
                title, *rest = _titled(part, said)
                headings[title] = said.rule
                result += [title, *rest]
            else:
                term = _term(said) if said.rule.role == "term" else ""
                # Text may be the rest of a paragraph that it seemed to interrupt.
                opens_column = part.opens_column and not term
                result.append(replace(part, level=0, stated_term=term, opens_column=opens_column))
    _settle_levels(result, headings)
    return result


def _said(line: Line, by_span: _BySpan) -> Stated | None:
    return by_span.get(id(line.spans[0])) if line.spans else None


def _out_of_table(unit: Unit, by_span: _BySpan) -> Iterator[Unit]:
    """A row with a stated line is no row, and parts its table in two."""

    def is_stated(row: list[list[Line]]) -> bool:
        return any(id(span) in by_span for cell in row for line in cell for span in line.spans)

    if not any(map(is_stated, unit.cells)):
        yield unit
        return
    for is_text, group in groupby(unit.cells, is_stated):
        rows = list(group)
        for part in [[row] for row in rows] if is_text else [rows]:
            if lines := [line for row in part for cell in row for line in cell]:
                cells = [] if is_text else part
                yield Unit(lines, cells, unit.sidebar, ends_short=True)


def _parted(unit: Unit, by_span: _BySpan) -> Iterator[Unit]:
    """Each stated line opens a unit, unless it is said to be text and is in some already."""

    def opens(line: Line) -> bool:
        said = _said(line, by_span)
        return bool(said and (unit.level or said.rule.role != "text"))

    lines = []
    for line in unit.lines:
        cuts = [at for at, span in enumerate(line.spans) if at and id(span) in by_span]
        ends = pairwise([0, *cuts, len(line.spans)])
        lines += [_cut(line, start, end) for start, end in ends] if cuts else [line]
    starts = [at for at, line in enumerate(lines) if at and opens(line)]
    if not starts:
        yield unit
        return
    for start, end in pairwise([0, *starts, len(lines)]):
        yield replace(
            unit,
            lines=lines[start:end],
            opens_column=unit.opens_column and not start,
            ends_short=unit.ends_short or end < len(lines),
        )


def _cut(line: Line, start: int, end: int) -> Line:
    spans = line.spans[start:end]
    style = max(spans, key=lambda span: len(span.text)).style
    x0, marker = (spans[0].x0, "") if start else (line.x0, line.marker)
    text, x1 = spans_text(spans) or " ", spans[-1].x1
    return replace(line, spans=spans, text=text, style=style, x0=x0, x1=x1, marker=marker, parts=())


def _titled(unit: Unit, said: Stated) -> list[Unit]:
    """A heading of the line's opening style, and a paragraph of what is left."""
    first, *rest = unit.lines
    end = len(said.lead)
    title = [_cut(first, 0, end)]
    if first.spans[end:]:
        rest.insert(0, _cut(first, end, len(first.spans)))
    elif said.is_whole and (said.stands_out or unit.level):
        style = title[0].style
        while rest and len(title) < MOST_LINES and all(s.style == style for s in rest[0].spans):
            title.append(rest.pop(0))
    heading = replace(unit, lines=title, reason=HeadingReason.OVERRIDE)
    text = replace(unit, lines=rest, level=0, opens_column=False)
    # Tags after a title are often bold, and would be taken for another.
    text.stated_term = "" if first.spans[end:] else None
    return [heading, text] if rest else [heading]


def _term(said: Stated) -> str:
    text = spans_text(said.lead).replace(DROPPED, "")
    stop = _STOP.search(text, 1) if said.is_whole else None
    return text[: stop.start()] if stop else text


def _settle_levels(units: list[Unit], stated: dict[Unit, LineRule]) -> None:
    """A new heading ranks with those in its style, or else between the larger and the smaller."""
    if not stated:
        return
    used: dict[Style, list[int]] = defaultdict(list)
    levels: dict[Unit, float] = {unit: unit.level for unit in units if unit.level}
    for unit in levels:
        used[unit.lines[0].style].append(unit.level)
    usual = {style: mode(found) for style, found in used.items()}

    def by_type(style: Style) -> float:
        larger = [level for other, level in usual.items() if other.size >= style.size]
        return usual.get(style) or max(larger, default=0) + 0.5

    above: list[tuple[LineRule | None, float]] = []
    for unit in (each for each in units if each.level or each in stated):
        if rule := stated.get(unit):
            # Those of one rule stand side by side, whatever each has beneath it.
            before = next((level for other, level in reversed(above) if other is not rule), 0)
            own = next((level for other, level in reversed(above) if other is rule), None)
            if not rule.rank:
                levels[unit] = unit.level or by_type(unit.lines[0].style)
            else:
                levels[unit] = own or before + (0.5 if rule.rank == "under" else 0)
        above = [*(each for each in above if each[1] < levels[unit]), (rule, levels[unit])]
    ranks = {level: rank for rank, level in enumerate(sorted(set(levels.values())), 1)}
    for unit, level in levels.items():
        unit.level = ranks[level]
