"""What only the pages read: an entry's neighbours, its namesakes in other games, and the A–Z."""

import unicodedata
from collections.abc import Iterable

from glossary.model.book import TABLE_ROW
from kb._model.records import EntryRef
from kb._model.views import EntryView
from kb._queries.repository import Repository

# The A–Z's group for digits, signs and ideographs.
OTHER = "other"


def neighbours(repo: Repository, view: EntryView) -> tuple[EntryRef | None, EntryRef | None]:
    """The entries before and after one in its book, stepping over their sub-rules."""
    home = view.home
    book = home.book["id"]
    ((number, entry),) = repo.rows(
        "select id, entry from passages where book = ? and position = ?", [book, home.position]
    )
    own = repo.rows("select id, parent from passages where entry = ? order by id desc", [entry])
    # A heading may stand inside another of the same entry: the outer one has the neighbours.
    parent = number
    for passage, above in own:
        if passage == parent:
            number, parent = passage, above

    def nearest(where: str) -> EntryRef | None:
        passages = "select entry from passages where book = ?1 and entry != ?2"
        passages += "" if home.kind == TABLE_ROW else f" and kind != '{TABLE_ROW}'"
        found = repo.refs(
            f"id = ({passages} and {where} limit 1)", book, entry, number, parent or 0
        )
        return found[0] if found else None

    return (
        nearest("id < ?3 and (coalesce(parent, 0) = ?4 or id = ?4) order by id desc"),
        nearest("id > ?3 and coalesce(parent, 0) <= ?4 order by id"),
    )


def in_other_games(repo: Repository, entry: str) -> list[EntryRef]:
    """From each other game, the general rule that shares a name with this one.

    The name must be the title of one of the two: equal abbreviations are mostly chance. A spell
    or a creature is matched only with another such thing, and a part of one with nothing.
    """
    rows = repo.rows(
        "select e.game, e.id from entries own join names mine on mine.entry = own.id"
        " join names theirs on theirs.key = mine.key join entries e on e.id = theirs.entry"
        " where own.ref = ? and own.listed and not own.local and e.listed and not e.local"
        " and e.game != own.game and (mine.is_title or theirs.is_title)"
        " and own.specific = e.specific"
        " and (not e.specific or e.catalogue is not null and own.catalogue is not null)"
        " order by e.game, mine.is_title + theirs.is_title desc, length(e.ref), e.id",
        [entry],
    )
    best: dict[str, int] = {}
    for game, number in rows:
        best.setdefault(game, number)
    return [ref for number in best.values() for ref in repo.refs("id = ?", number)]


def rule_counts(repo: Repository) -> dict[str, int]:
    """How many entries each game's A–Z lists."""
    rows = repo.rows("select game, sum(listed) from entries group by game")
    return {row[0]: row[1] for row in rows}


def by_initial(entries: Iterable[EntryRef]) -> dict[str, list[EntryRef]]:
    groups: dict[str, list[EntryRef]] = {}
    for entry in entries:
        groups.setdefault(_initial(entry["title"]), []).append(entry)
    return dict(sorted(groups.items(), key=lambda group: (group[0] == OTHER, group[0])))


def _initial(title: str) -> str:
    first = next((each for each in unicodedata.normalize("NFKD", title) if each.isalnum()), "#")
    # Ideographs would each make a group of their own.
    is_letter = first.isalpha() and not unicodedata.name(first, "").startswith("CJK")
    return first.upper()[0] if is_letter else OTHER
