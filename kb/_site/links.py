"""What the templates call: addresses and marked snippets."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import ClassVar
from urllib.parse import quote

from markupsafe import Markup

from glossary.model.book import RULINGS
from glossary.model.ids import BookId
from kb._model.house_rules import ruling_version
from kb._model.outline import Heading
from kb._model.pictures import Picture
from kb._model.records import EntryRef, Finding
from kb._model.urls import (
    MANAGE,
    ROOT,
    catalogue_path,
    citation_path,
    entry_path,
    game_path,
    house_rules_path,
    page_path,
    position_path,
    spot_fragment,
    spot_path,
    with_query,
)
from kb._model.views import Section
from kb._render.html import section_html


@dataclass(frozen=True, slots=True)
class Links:
    """Builds every address of the site. `path` puts `base_url` before a path."""

    path: Callable[[str], str]
    # An export has no server, so its templates leave out the links that need one.
    served: ClassVar[bool] = True
    styles: ClassVar[tuple[str, ...]] = ("rulebinder.css", "table.css", "catalogue.css")
    scripts: ClassVar[tuple[str, ...]] = (
        "kit.js",
        "pins.js",
        "preview.js",
        "answer.js",
        "search.js",
        "dice.js",
    )

    def page(self, route: str = "", /, **arguments: object) -> str:
        """A path under /-/rules, with those of the arguments that have a value."""
        return with_query(self.path(ROOT + route), **arguments)

    def manage(self, route: str = "", /, **arguments: object) -> str:
        """One of the owner's pages. `route` is quoted here."""
        return with_query(self.path(MANAGE + quote(route)), **arguments)

    def manage_book(self, book_id: str, suffix: str = "") -> str:
        game, slug = BookId.parse(book_id)
        return self.manage(f"/book/{game}/{slug}{suffix}")

    def manage_ruling(self, section: Section) -> str | None:
        """Where to edit it, if it is a ruling."""
        if BookId.parse(section.book["id"]).slug != RULINGS:
            return None
        version = ruling_version(section.effect, section.body.text)
        return self.manage(f"/ruling/{section.entry}", ruling=version)

    def house_rules(self, game_id: str) -> str:
        return self.path(house_rules_path(game_id))

    def manage_lines(self, book_id: str, number: int, /, **arguments: object) -> str:
        """A PDF's page, on which the owner picks a line to fix."""
        return self.manage(f"/lines/{book_id.replace(':', '/')}/{number}", **arguments)

    def asset(self, name: str) -> str:
        return self.page(f"/-/static/{name}")

    def game(self, game_id: str) -> str:
        return self.path(game_path(game_id))

    def entry(self, entry_id: str) -> str:
        return self.path(entry_path(entry_id))

    def catalogue(self, catalogue_id: str) -> str:
        return self.path(catalogue_path(catalogue_id))

    def letter(self, game_id: str, letter: str) -> str:
        return self.page(f"/-/index/{quote(game_id)}/{quote(letter)}")

    def contents(self, book_id: str, at: Heading | Section | None = None) -> str:
        """The contents beneath a passage, or those of the whole book."""
        if at and at.spot:
            return self.path(spot_path("contents", book_id, at.spot))
        return self.path(position_path("contents", book_id, 0))

    def read(self, book_id: str, at: Heading | Section | None = None) -> str:
        """The stretch of a book that holds a passage, or its first."""
        if at and at.spot:
            return self.path(spot_path("read", book_id, at.spot))
        return self.path(position_path("read", book_id, 1))

    def spot(self, book_id: str, at: Heading | Section) -> str:
        """The same, scrolled to the passage and with it highlighted."""
        return self.read(book_id, at) + (spot_fragment(at.spot) if at.spot else "")

    def printed(self, book_id: str, number: int, suffix: str = "", /, **arguments: object) -> str:
        """A PDF's page, or what is at `suffix` after it."""
        return with_query(self.path(page_path(book_id, number) + suffix), **arguments)

    def cited(self, section: Section, number: int) -> str:
        """One of a passage's pages, with the passage highlighted and in view."""
        return self.path(citation_path(section.book["id"], number, section.spot))

    def noted(self, note: Finding) -> str:
        """The page that a note is about. A doubt's has its passage highlighted."""
        book, number = note["book"], note["page"] or 1
        if name := note.get("spot"):
            return self.path(citation_path(book, number, str(name)))
        return self.printed(book, number, file=note["file"])

    def compare(self, entry_id: str) -> str:
        return self.page(f"/-/compare/{quote(entry_id)}")

    def dice(self, game_id: str = "", suffix: str = "", /, **arguments: object) -> str:
        """The page of a game's check, or with no game that of plain dice."""
        return self.page(f"/-/dice/{quote(game_id)}".rstrip("/") + suffix, **arguments)

    def picture(self, picture: Picture) -> str | None:
        passage = position_path("picture", picture.book, picture.position)
        return self.path(f"{passage}/{picture.number}")

    def body(self, section: Section, *, ids: bool = False) -> Markup:
        return Markup(section_html(section, self.entry, ids=ids, dice=True, src=self.picture))


@dataclass(frozen=True, slots=True)
class ServedLinks(Links):
    """`tables` is the address of Datasette's pages, if the visitor may see the binder.

    `downloads` are labels by format, and `absolute` puts the host before a path.
    """

    tables: str | None
    downloads: Mapping[str, str]
    absolute: Callable[[str], str]


def marked(text: str, marks: Iterable[list[int]]) -> Markup:
    """`text`, escaped, with <mark> around the given ranges."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(marks):
        if end > done:
            start = max(start, done)
            parts += (text[done:start], Markup("<mark>{}</mark>").format(text[start:end]))
            done = end
    return Markup().join([*parts, text[done:]])


def runs_of_titles(entries: Iterable[EntryRef]) -> list[list[EntryRef]]:
    return [list(run) for _, run in groupby(entries, lambda entry: entry["title"])]
