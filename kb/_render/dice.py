"""The attributes from which dice.js rolls, so that the browser has no parser of its own."""

import json
import re
from contextlib import suppress
from html import escape
from itertools import chain

from glossary.dice.expression import DiceError, Term
from glossary.dice.notation import parse
from glossary.dice.tables import RandomTable
from kb._model.views import Section

# A row and a column.
Cell = tuple[int, int]
_DIE_AND_WORD = re.compile(r"[dD]\d+ [^\W\d]")


def dice_tag(written: str, section: Section, table: int | None) -> str:
    """Dice follow their game's check if they fit it, unless they roll a random `table`."""
    dice, data = parse(written), {}
    if table is not None:
        data["rolls"] = str(table)
    elif check := section.check:
        with suppress(DiceError):
            dice = check.throws(dice)
            data["game"] = section.book["game"]
            data["naturals"] = json.dumps(check.naturals) if check.naturals else ""
    data = {
        "dice": " ".join(map(_group, dice.terms)),
        "modifier": str(dice.modifier or ""),
        "range": " ".join(str(end) for end in (dice.lowest, dice.highest) if end is not None),
        **data,
    }
    attributes = "".join(f' data-{key}="{escape(value)}"' for key, value in data.items() if value)
    return f'<span class="dice"{attributes}>'


def names_with_dice(section: Section) -> list[str]:
    """Such as "d20 test": its own title, or a term that it links at the first mention only."""
    linked = (section.body.text[link.start : link.end] for link in section.links)
    return [
        name.lower().removesuffix("s")
        for name in (section.title, *linked)
        if _DIE_AND_WORD.match(name)
    ]


def _group(term: Term) -> str:
    die, number, factor, keep, explodes = term
    low, high = die.faces[0], die.faces[-1]
    has_gaps = len(die.faces) <= high - low
    extras = (keep, int(explodes), int(has_gaps))
    return ",".join(map(str, (die.name, number, low, high, factor, *extras * any(extras))))


def head_cells(tables: list[RandomTable]) -> dict[Cell, int]:
    """The cells that name dice, and the number of the random table that each rolls."""
    return {
        (table.head, result.columns.start): number
        for number, table in enumerate(tables)
        for result in table.results
        if table.head is not None
    }


def implied_dice(tables: list[RandomTable], section: Section) -> str:
    """Something to tap, for a random table that does not name its dice."""
    return "".join(
        f'<caption class="implied">{dice_tag(table.implied, section, number)}'
        f"{table.implied}</span></caption>"
        for number, table in enumerate(tables)
        if table.implied
    )


def result_attributes(tables: list[RandomTable]) -> dict[Cell, str]:
    """For the first cell of each result: its table, how many cells it has, and its totals."""
    return {
        (row, columns.start): f' data-table="{number}" data-cells="{len(columns)}"'
        f' data-totals="{" ".join(map(str, chain(*spans)))}"'
        for number, table in enumerate(tables)
        for row, columns, spans in table.results
    }
