"""Random tables: those with a column of totals, under their dice or under no other word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import NamedTuple

from glossary.dice.expression import Expression
from glossary.dice.notation import find_dice, parse
from glossary.model.body import Table

# A title may stand in a row of its own, above the row that names the dice.
_HEAD_ROWS = 2
_NUMBER = r"[-−–+]?[0-9]{1,6}"
_RANGE = re.compile(rf"({_NUMBER})(?:\s*(?:[-‐‑‒–—−~〜]+|\.\.+|\sto\s)\s*({_NUMBER}))?")
_LIST = re.compile(r"\s*[,/]\s*|\s+or\s+")
_COMPARED = re.compile(rf"([<>≤≥]=?)\s*({_NUMBER})")
# "12+" and "2 or less", in any language.
_OPEN = re.compile(rf"\D*?({_NUMBER})\D*")
_FOOTNOTE_MARKS = " .*†‡"
# Beyond any total, and still exact in JavaScript.
_ENDLESS = 10**9

_ROLL = re.compile(r"#?|roll|die|dice|wurf|tirada|jet", re.IGNORECASE)
# By their lowest and highest totals.
_USUAL_DICE = {(1, sides): f"d{sides}" for sides in (4, 6, 8, 10, 12, 20, 100)}
_USUAL_DICE |= {(2, 12): "2d6", (3, 18): "3d6", (11, 66): "d66"}

Span = tuple[int, int]


class Result(NamedTuple):
    """The `columns` of a `row` that the totals in `spans` choose. A span includes both its ends."""

    row: int
    columns: range
    spans: tuple[Span, ...]

    def has(self, total: int) -> bool:
        return any(low <= total <= high for low, high in self.spans)


@dataclass(frozen=True, slots=True)
class RandomTable:
    """`head` is the row that names the dice, above the first column of each result.

    If only the totals show which dice they are, `head` is None and `implied` names them.
    """

    dice: Expression
    head: int | None
    results: tuple[Result, ...]
    implied: str = ""


def random_tables(table: Table) -> list[RandomTable]:
    """Several, if they stand side by side. One that goes on in further columns is still one."""
    rows = [[cell.text.strip() for cell in row] for row in table.rows]
    for head in range(min(_HEAD_ROWS, len(rows))):
        found: list[RandomTable] = []
        for part in _parts(rows, head):
            if found and _continues(found[-1], part):
                found[-1] = replace(found[-1], results=found[-1].results + part.results)
            else:
                found.append(part)
        if found:
            return [_with_zero_as_highest(each) for each in found]
    return list(_without_dice(rows))


def _without_dice(rows: list[list[str]]) -> Iterator[RandomTable]:
    """Its numbers must be just the totals of some usual dice, and not be headed `Level` or such."""
    if not (rows and rows[0]):
        return
    first = int(bool(_ROLL.fullmatch(rows[0][0])))
    # Signs belong to a ladder of ratings, and `01` to a table that goes on past 9.
    opening = "".join(row[0] for row in rows[first : first + 1] if row)
    fewest = 10 if opening.startswith("0") else 0
    if opening.startswith("+"):
        return
    numbered = {}
    for column in range(len(rows[0]) - 1):
        cells = {
            at: "".join(row[column : column + 1]) for at, row in enumerate(rows) if at >= first
        }
        spans = {at: _spans(text.strip(_FOOTNOTE_MARKS)) for at, text in cells.items() if text}
        if spans and all(spans.values()):
            numbered[column] = spans
        elif not column:
            return
    # Further columns of numbers either go on with the table, or are part of its results.
    for starts in (list(numbered), [0]) if numbered else ():
        results = tuple(
            Result(at, range(start, end), spans)
            for start, end in pairwise([*starts, len(rows[0])])
            for at, spans in numbered[start].items()
        )
        totals = sorted(span for result in results for span in result.spans)
        if totals[-1][1] >= fewest and (name := _dice_for(totals)):
            yield RandomTable(parse(name), None, results, name)
            return


def _dice_for(spans: list[Span]) -> str:
    name = _USUAL_DICE.get((spans[0][0], spans[-1][1]), "")
    # On a d66, 21 follows 16.
    steps = {(low - high, high % 10) for (_, high), (low, _) in pairwise(spans)}
    is_digits = (5, 6) in steps
    is_whole = all(step == 1 or (is_digits and (step, digit) == (5, 6)) for step, digit in steps)
    return name if steps and is_whole and is_digits == (name == "d66") else ""


def _parts(rows: list[list[str]], head: int) -> Iterator[RandomTable]:
    columns: dict[int, tuple[Expression, dict[int, tuple[Span, ...]]]] = {}
    for column, title in enumerate(rows[head]):
        named = [dice for _, _, dice in find_dice(title)]
        if len(named) != 1:
            continue
        cells = {at: "".join(row[column : column + 1]) for at, row in enumerate(rows) if at > head}
        cells = {at: text.strip(_FOOTNOTE_MARKS) for at, text in cells.items() if text}
        spans = _column_spans(cells)
        if len(spans) > max(1, len(cells) / 2):
            columns[column] = named[0], spans
    for start, end in pairwise([*columns, len(rows[head])]):
        dice, spans = columns[start]
        results = (Result(at, range(start, end), each) for at, each in spans.items())
        yield RandomTable(dice, head, tuple(results))


def _column_spans(cells: dict[int, str]) -> dict[int, tuple[Span, ...]]:
    """By row. A number among words is open-ended if it lies beyond all the others."""
    spans = {at: found for at, text in cells.items() if (found := _spans(text))}
    worded = {
        at: _number(lone[1])
        for at in (min(cells, default=0), max(cells, default=0))
        if at not in spans and (lone := _OPEN.fullmatch(cells.get(at, "")))
    }
    numbers = [*worded.values(), *(end for each in spans.values() for end in chain(*each))]
    for at, number in worded.items():
        if number == min(numbers):
            spans[at] = ((-_ENDLESS, number),)
        elif number == max(numbers):
            spans[at] = ((number, _ENDLESS),)
    return dict(sorted(spans.items()))


def _spans(cell: str) -> tuple[Span, ...]:
    if compared := _COMPARED.fullmatch(cell):
        number, is_strict = _number(compared[2]), compared[1] in ("<", ">")
        if compared[1][0] in "<≤":
            return ((-_ENDLESS, number - is_strict),)
        return ((number + is_strict, _ENDLESS),)
    spans = []
    for part in _LIST.split(cell):
        if not (found := _RANGE.fullmatch(part)):
            return ()
        last = found[2] or found[1]
        low, high = _number(found[1]), _number(last)
        # In "96–00", the zeros are a hundred.
        spans.append((low, 10 ** len(last)) if low > high == 0 else (low, high))
    return tuple((min(span), max(span)) for span in spans)


def _number(written: str) -> int:
    return int(re.sub("[−–]", "-", written))


def _continues(table: RandomTable, part: RandomTable) -> bool:
    starts = (low for result in part.results for low, _ in result.spans)
    repeats = any(result.has(low) for low in starts for result in table.results)
    return part.dice == table.dice and not repeats


def _with_zero_as_highest(table: RandomTable) -> RandomTable:
    """A d10 shows its 10 as 0, and percentile dice their 100 as 00."""
    top = table.dice.highest or 0
    if top not in (10, 100, 1000) or any(result.has(top) for result in table.results):
        return table
    results = (
        result._replace(spans=(*result.spans, (top, top))) if result.spans[0][0] == 0 else result
        for result in table.results
    )
    return replace(table, results=tuple(results))
