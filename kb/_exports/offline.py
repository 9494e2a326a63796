"""What the one HTML file and the static site share: links with no server, and search's data."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import unquote

from glossary.text.rule_numbers import citations
from kb._model.catalogues import CatalogueQuery
from kb._model.outline import Heading, Outline
from kb._model.pictures import Picture
from kb._model.records import Game
from kb._model.urls import ROOT
from kb._model.views import EntryView, Section
from kb._service import Queries
from kb._site.catalogue import CataloguePage
from kb._site.links import Links
from kb._site.pages import GamePage, frame


@dataclass(frozen=True, slots=True)
class OfflineLinks(Links):
    """A heading's contents are on its entry's page, which here lists every sub-rule."""

    outlines: Mapping[str, Outline]
    served: ClassVar[bool] = False
    styles: ClassVar[tuple[str, ...]] = (*Links.styles, "offline.css")

    def contents(self, book_id: str, at: Heading | Section | None = None) -> str:
        return self.entry(self.outlines[book_id].at(at.position if at else 0).entry)

    def picture(self, picture: Picture) -> str | None:
        return None


def by_id(address: Callable[[str], str]) -> Callable[[str], str]:
    """Maps the served site's paths. `address` takes an entry's id, a game's, or "" for home."""
    return lambda path: address(unquote(path.removeprefix(ROOT).removeprefix("/")))


def outlines_of(pages: Iterable[GamePage]) -> dict[str, Outline]:
    return {outline.book["id"]: outline for page in pages for outline in page.outlines}


def catalogue_pages(queries: Queries, front: GamePage) -> Iterator[CataloguePage]:
    around = frame(queries, front.game, front.games)
    for ref in front.catalogues:
        yield CataloguePage.whole(around, queries.catalogue(ref["id"], CatalogueQuery()))


def ranked_views(queries: Queries, game: Game) -> Iterator[tuple[EntryView, float]]:
    """Each entry with its standing in search."""
    for entry_id, standing in queries.standings(game["id"]).items():
        yield queries.view(entry_id), standing


def search_row(key: str, view: EntryView, standing: float, places: list[str]) -> list[object]:
    """In the order that ranking.js reads. `key` is what the page's own source knows it by."""
    entry = view.entry
    where = entry["qualifier"] or (view.breadcrumbs[-1]["title"] if view.breadcrumbs else "")
    names = [*entry["aliases"], *entry["defines"], *citations(entry["title"])]
    fields = [[each["name"], each["value"], each["number"]] for each in entry["fields"]]
    facts = [fields, " ".join(entry["tags"]), places]
    return [key, entry["game"], entry["title"], where, names, standing, *facts]


def script_json(value: object) -> str:
    """With no "<", so that no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
