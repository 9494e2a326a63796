"""What the one HTML file and the static site share: links with no server, and search's data."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import unquote

from kb._model.records import Game
from kb._model.urls import ROOT
from kb._model.views import EntryView
from kb._queries.browsing import by_initial
from kb._queries.catalog import Catalog
from kb._queries.outline import Outline
from kb._site.links import Links

STYLES = ("rulebinder.css", "table.css", "offline.css")


@dataclass(frozen=True, slots=True)
class OfflineLinks(Links):
    """A heading's contents are on its entry's page, which here lists every sub-rule."""

    outlines: Mapping[str, Outline]
    served: ClassVar[bool] = False

    def contents(self, book_id: str, position: int = 0) -> str:
        return self.entry(self.outlines[book_id].at(position).entry)


def by_id(address: Callable[[str], str]) -> Callable[[str], str]:
    """Maps the served site's paths. `address` takes an entry's id, a game's, or "" for home."""
    return lambda path: address(unquote(path.removeprefix(ROOT).removeprefix("/")))


def outlines_of(catalog: Catalog, games: list[Game]) -> dict[str, Outline]:
    ids = {game["id"] for game in games}
    return {
        key: Outline(catalog, key) for key, book in catalog.books.items() if book["game"] in ids
    }


def game_context(
    catalog: Catalog, game: Game, outlines: Mapping[str, Outline]
) -> dict[str, object]:
    listed = catalog.listed(game["id"])
    return {
        "game": game,
        "outlines": [each for each in outlines.values() if each.book["game"] == game["id"]],
        "letters": by_initial(listed),
        "total": len(listed),
    }


def ranked_views(catalog: Catalog, game: Game) -> Iterator[tuple[EntryView, int]]:
    """Each entry with its standing in search: 0 general, 1 one owner's own, 2 a mere heading."""
    sql = "select ref, iif(listed, local, 2) from entries where game = ? order by id"
    for ref, standing in catalog.rows(sql, [game["id"]]):
        yield catalog.view(ref), standing


def search_row(key: str, view: EntryView, standing: int) -> list[object]:
    """In the order that ranking.js reads. `key` is what the page's own source knows it by."""
    entry = view.entry
    where = entry["qualifier"] or (view.breadcrumbs[-1]["title"] if view.breadcrumbs else "")
    return [key, entry["game"], entry["title"], where, entry["aliases"], standing]


def script_json(value: object) -> str:
    """With no "<", so that no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
