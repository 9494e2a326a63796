"""One typed context for each template, and the functions that fill them.

The server and the exports both come here, so a page is the same wherever it is shown.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self, TypedDict

from glossary.dice.model import Check
from glossary.model.ids import BookId
from kb._model import responses
from kb._model.catalogues import CatalogueRef
from kb._model.outline import Heading, Outline, Stretch
from kb._model.records import EntryRef, Game, Lookup, Report
from kb._model.urls import entry_path
from kb._model.views import EntryView, Section
from kb._service import Queries

# Names on one page of the A–Z or of the contents.
NAMES_PER_PAGE = 600
_PROBLEMS = {
    400: "That request cannot be answered",
    403: "These rules are private",
    404: "Not found",
    405: "This site is read-only",
    409: "That was changed elsewhere",
    500: "Something went wrong",
    503: "The binder cannot be read",
}
Status = Literal[400, 403, 404, 405, 409, 500, 503]


@dataclass(frozen=True, kw_only=True)
class Page:
    """A template sees the fields by name. `data` is also the page's JSON.

    `game` is the one that the search box keeps to. `languages` are by a game's or a book's id.
    """

    template: ClassVar[str]
    content_type: ClassVar[str] = "text/html; charset=utf-8"

    data: Mapping[str, object] = field(default_factory=dict)
    status: int = 200
    game: Game | None = None
    games: Sequence[Game] = ()
    languages: Mapping[str, str] = field(default_factory=dict)


class Frame(TypedDict):
    game: Game | None
    games: Sequence[Game]
    languages: Mapping[str, str]


def frame(queries: Queries, game: Game | None = None, games: Sequence[Game] | None = None) -> Frame:
    """What surrounds any page. An export gives the `games` that it holds."""
    shown = queries.games() if games is None else games
    return {"game": game, "games": shown, "languages": queries.languages()}


@dataclass(frozen=True, kw_only=True)
class HomePage(Page):
    template = "home.html"
    data: responses.GameList
    rules: Mapping[str, int]

    @classmethod
    def of(cls, queries: Queries, games: Sequence[Game] | None = None) -> Self:
        around = frame(queries, None, games)
        ids = {game["id"] for game in around["games"]}
        summaries = [each for each in queries.game_summaries() if each["id"] in ids]
        return cls(data={"games": summaries}, rules=queries.rule_counts(), **around)


@dataclass(frozen=True, kw_only=True)
class GamePage(Page):
    """A game of more than `limit` rules has a page for each letter."""

    template = "game.html"
    outlines: list[Outline]
    catalogues: list[CatalogueRef]
    letters: dict[str, list[EntryRef]]
    total: int
    check: Check | None
    limit: int = NAMES_PER_PAGE

    @classmethod
    def of(cls, queries: Queries, game: Game, games: Sequence[Game] | None = None) -> Self:
        letters = queries.letters(game["id"])
        return cls(
            outlines=[queries.outline(book["id"]) for book in queries.books(game["id"])],
            catalogues=queries.catalogues(game["id"]),
            letters=letters,
            check=queries.dice_checks().get(game["id"]),
            total=sum(map(len, letters.values())),
            **frame(queries, game, games),
        )


@dataclass(frozen=True, kw_only=True)
class LetterPage(Page):
    template = "letter.html"
    offset: int
    limit: int

    @classmethod
    def of(
        cls, around: Frame, letters: dict[str, list[EntryRef]], letter: str, offset: int, limit: int
    ) -> Self:
        data = {
            "game": around["game"],
            "letter": letter,
            "letters": {each: len(entries) for each, entries in letters.items()},
            "entries": letters[letter][offset : offset + limit],
        }
        return cls(data=data, offset=offset, limit=limit, **around)


@dataclass(frozen=True, kw_only=True)
class ContentsPage(Page):
    template = "contents.html"
    heading: Heading
    shown: list[Heading]
    offset: int
    limit: int = NAMES_PER_PAGE

    @classmethod
    def of(cls, queries: Queries, book: BookId, position: int, offset: int) -> Self:
        outline = queries.outline(str(book))
        heading = outline.at(position)
        shown = heading.children[offset : offset + NAMES_PER_PAGE]
        contents = [
            {
                "id": each.entry,
                "title": each.title,
                "url": entry_path(each.entry),
                "position": each.position,
                "total": len(each.children),
            }
            for each in shown
        ]
        data = {
            "book": outline.book,
            "title": heading.title,
            "contents": contents,
            "total": len(heading.children),
        }
        around = frame(queries, queries.game(book.game))
        return cls(data=data, heading=heading, shown=shown, offset=offset, **around)


@dataclass(frozen=True, kw_only=True)
class ReadPage(Page):
    """`changed` are the entries that errata or house rules change."""

    template = "read.html"
    stretch: Stretch
    changed: set[str]

    @classmethod
    def of(cls, queries: Queries, book: BookId, position: int, *, with_passages: bool) -> Self:
        outline = queries.outline(str(book))
        stretch = queries.stretch(outline, position)
        following = stretch.next.position if stretch.next else None
        data: dict[str, object] = {
            "book": outline.book,
            "chapter": stretch.chapter.title,
            "part": stretch.number,
            "parts": stretch.total,
            "previous": stretch.previous.position if stretch.previous else None,
            "next": following,
        }
        if with_passages:
            data["passages"] = queries.passages(
                str(book), stretch.sections[0][0].position, following
            )
        around = frame(queries, queries.game(book.game))
        return cls(
            data=data, stretch=stretch, changed=queries.changed_entries(outline.book), **around
        )


@dataclass(frozen=True, kw_only=True)
class EntryPage(Page):
    """`limit` and `offset` page the backlinks."""

    template = "entry.html"
    data: responses.EntryPage
    view: EntryView
    home: Section
    limit: int
    offset: int

    @classmethod
    def of(cls, queries: Queries, around: Frame, view: EntryView, limit: int, offset: int) -> Self:
        data = queries.entry_page(view, limit, offset)
        ids = {game["id"] for game in around["games"]}
        data["other_games"] = [ref for ref in data["other_games"] if ref["game"] in ids]
        return cls(data=data, view=view, home=view.home, limit=limit, offset=offset, **around)


@dataclass(frozen=True, kw_only=True)
class CardPage(Page):
    template = "card.html"
    view: EntryView | None

    @classmethod
    def of(cls, view: EntryView | None) -> Self:
        return cls(data={"entry": view.entry if view else None}, view=view)


@dataclass(frozen=True, kw_only=True)
class LongCardPage(Page):
    template = "long_card.html"
    entry: EntryRef


@dataclass(frozen=True, kw_only=True)
class ScreenPage(Page):
    template = "screen.html"
    views: list[EntryView]
    shared: bool

    @classmethod
    def of(cls, queries: Queries, pins: Sequence[str]) -> Self:
        found = {pin: queries.view_if_any(pin) for pin in pins}
        # Two pins are one entry if their entries have been merged since.
        views = list({view.entry["id"]: view for view in found.values() if view}.values())
        data = {
            "entries": [view.entry for view in views],
            "missing": [pin for pin, view in found.items() if not view],
        }
        return cls(data=data, views=views, shared=bool(pins))


@dataclass(frozen=True, kw_only=True)
class ComparePage(Page):
    template = "compare.html"
    views: list[EntryView]

    @classmethod
    def of(cls, queries: Queries, entry_id: str) -> Self:
        own = queries.view(entry_id)
        views = [own, *(queries.view(ref["id"]) for ref in queries.other_games(own.entry["id"]))]
        data = {"name": own.entry["title"], "entries": [view.entry for view in views]}
        return cls(data=data, views=views, **frame(queries))


@dataclass(frozen=True, kw_only=True)
class SearchPage(Page):
    """`top` is the first hit in full."""

    template = "search.html"
    data: responses.SearchPage
    limit: int
    offset: int
    top: EntryView | None


@dataclass(frozen=True, kw_only=True)
class LookupPage(Page):
    template = "lookup.html"
    data: Lookup


@dataclass(frozen=True, kw_only=True)
class CheckPage(Page):
    template = "check.html"
    data: Report


@dataclass(frozen=True, kw_only=True)
class OpenSearchPage(Page):
    template = "opensearch.xml"
    content_type = "application/opensearchdescription+xml; charset=utf-8"


@dataclass(frozen=True, kw_only=True)
class ProblemPage(Page):
    """An error, with whatever may lead the reader onwards."""

    template = "problem.html"
    data: responses.Problem
    suggestions: Sequence[EntryRef] = ()

    @classmethod
    def of(cls, status: Status, message: str, games: Sequence[Game] = (), title: str = "") -> Self:
        data = problem(status, message)
        data["title"] = title or data["title"]
        return cls(data=data, status=status, games=games)

    @classmethod
    def no_entry(cls, queries: Queries, game: Game, slug: str) -> Self:
        near = queries.lookup(slug.replace("-", " "), game["id"])
        data = problem(404, f"{game['name']} has no entry “{slug}”.")
        return cls(
            data=data, status=404, game=game, suggestions=near["entries"] + near["suggestions"]
        )


def problem(status: Status, message: str) -> responses.Problem:
    """In the shape of Datasette's own errors."""
    return {"ok": False, "status": status, "title": _PROBLEMS[status], "error": message}
