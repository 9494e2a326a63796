"""The ids that entries once had, which outlast their books and their game."""

import sqlite3
from collections import defaultdict

from glossary.entries.claims import claims_on, digest
from glossary.entries.previous_build import PreviousBuild
from glossary.model.ids import EntryId


def load_retired(conn: sqlite3.Connection, game: str) -> dict[str, set[str]]:
    retired: dict[str, set[str]] = defaultdict(set)
    for slug, rule in conn.execute(
        "select slug, rule from retired_ids where game = ?", [digest(game)]
    ):
        retired[slug].add(rule)
    return dict(retired)


def retire_ids(conn: sqlite3.Connection, game: str, previous: PreviousBuild) -> None:
    """Once a game is written or deleted, keep the ids that it had and that now lead nowhere."""
    refs = conn.execute(
        "select ref from entries where game = ?1 union all"
        " select r.ref from redirects r join entries e on e.id = r.entry where e.game = ?1",
        [game],
    )
    in_use, key = {EntryId.parse(ref).slug for (ref,) in refs}, digest(game)
    conn.executemany(
        "delete from retired_ids where game = ? and slug = ?",
        ((key, digest(slug)) for slug in in_use - previous.given if previous.retired),
    )
    conn.executemany(
        "insert or ignore into retired_ids (game, slug, rule) values (?, ?, ?)",
        (
            (key, slug, rule)
            for slug, rules in sorted(claims_on(previous.given - in_use, previous).items())
            for rule in sorted(rules)
        ),
    )
