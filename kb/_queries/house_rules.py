"""A game's rulings, and the passages of its books of house rules."""

from kb._model.house_rules import HouseRule
from kb._queries.repository import Repository

_HOUSE_BOOKS = "book in (select id from books where game = ? and layer = 'house')"


def house_rules(repo: Repository, game: str) -> list[HouseRule]:
    refs = repo.refs(f"id in (select entry from passages where {_HOUSE_BOOKS})", game)
    entries = {ref["id"]: ref for ref in refs}
    rows = repo.rows(
        "select (select ref from entries where id = entry), book, effect, text from passages"
        f" where {_HOUSE_BOOKS} and in_force and text != '' and kind != 'table-row'"
        " order by book, position",
        [game],
    )
    return [HouseRule(entries[ref], repo.books[book], *rest) for ref, book, *rest in rows]
