"""What the one HTML file and the static site share: links with no server, and search's data."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar
from urllib.parse import unquote

from kb._model.browser_index import Standing
from kb._model.catalogues import CatalogueQuery
from kb._model.outline import Heading, Outline
from kb._model.pictures import Picture
from kb._model.urls import ROOT
from kb._model.views import EntryView, Section
from kb._service import Queries
from kb._site.catalogue import CataloguePage
from kb._site.links import Links
from kb._site.pages import GamePage, frame

SEARCH_SCRIPTS = ("words.js", "names.js", "filters.js", "snippets.js", "ranking.js")
PAGE_SCRIPTS = ("kit.js", "preview.js", "answer.js", "search.js", "dice.js")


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


def search_row(key: str, view: EntryView, standing: Standing) -> list[object]:
    """In the order that ranking.js reads. `key` is what the page's own source knows it by."""
    entry = view.entry
    where = entry["qualifier"] or (view.breadcrumbs[-1]["title"] if view.breadcrumbs else "")
    flags = map(int, (standing.local, standing.listed, standing.is_row))
    fields = [[each["name"], each["value"], each["number"]] for each in entry["fields"]]
    facts = [fields, " ".join(entry["tags"]), standing.places]
    return [key, entry["title"], where, standing.aliases, *flags, standing.popularity, *facts]


def script_json(value: object) -> str:
    """With no "<", so that no text can end the script element that holds it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
