"""An entry's parts: the sections beneath it that are no rules by themselves, such as "Actions"."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

Rows = Callable[[str, Sequence[object]], list[sqlite3.Row]]

# The sections under a rule that is replaced stay in force. Its run-ins go with it.
BENEATH = (
    "from passages own join passages p on p.parent = own.id join entries e on e.id = p.entry"
    " where own.entry = ?1 and e.id != ?1 and p.kind != 'table-row'"
    " and (own.in_force or own.book = ?2 and p.kind != 'run-in')"
)
# A heading with more sections than this is a chapter, and does not show them as its own parts.
_MOST_PARTS = 8
_COLUMNS = "p.*, e.ref, e.text as rule"


def parts_of(rows: Rows, entry: sqlite3.Row, *, has_fields: bool) -> list[sqlite3.Row]:
    """Passages in reading order, each with its entry's `ref` and whole `rule`.

    Any entry has as parts its groups of run-ins. One with fields has all that is local to it.
    """
    sections = rows(
        f"select {_COLUMNS}, e.local, e.listed,"
        " exists (select 1 from passages where parent = p.id and kind = 'run-in') as has_run_ins"
        f" {BENEATH} and p.kind = 'heading' and p.effect is null order by p.id",
        [entry["id"], entry["book"]],
    )
    if len({each["ref"] for each in sections}) > _MOST_PARTS and not entry["catalogue"]:
        return []
    parts: list[sqlite3.Row] = []
    for each in sections:
        if each["local"] and has_fields:
            parts += (each, *_within(rows, each["id"]))
        elif each["has_run_ins"] and (each["local"] or not each["listed"]):
            parts.append(each)
    return parts


def _within(rows: Rows, passage: int) -> Iterator[sqlite3.Row]:
    query = (
        f"select {_COLUMNS} from passages p join entries e on e.id = p.entry"
        " where p.parent = ?1 and p.id > ?1 and p.kind = 'heading' and e.local order by p.id"
    )
    for row in rows(query, [passage]):
        yield row
        yield from _within(rows, row["id"])


def text_with_parts(rows: Rows, entry: sqlite3.Row) -> str:
    """For an entry with fields. The stored text leaves them out, so search finds each once."""
    parts = {part["ref"]: part for part in parts_of(rows, entry, has_fields=True)}
    pieces = (piece for part in parts.values() for piece in (part["title"], part["rule"]))
    return "\n\n".join(filter(None, [entry["text"], *pieces]))
