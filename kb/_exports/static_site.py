"""A static site: the served site's pages as files, which work in any folder of any host."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from kb._exports.offline import (
    STYLES,
    OfflineLinks,
    by_id,
    game_context,
    outlines_of,
    ranked_views,
    script_json,
    search_row,
)
from kb._model.records import Game
from kb._model.views import EntryView
from kb._queries import browsing
from kb._queries.catalog import Catalog
from kb._queries.outline import Outline
from kb._site import assets, render

# No id has two hyphens together. Some hosts hide names that start with "_" or ".".
_ASSETS = "site--assets"
_SCRIPTS = ("ranking.js", "folder-source.js", "kit.js", "preview.js", "search.js", "dice.js")
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d|index)$)[a-z0-9]+(-[a-z0-9]+)*")
_LONGEST_NAME = 60
# Previews load a few rules at a time. folder-source.js knows this number too.
_CARD_FILES = 256
_NAMES_ON_GAME_PAGE = 600
_ALL = 1 << 30


def _file_name(name: str) -> str:
    """Lower-case ASCII, which no disk, archive or host refuses, respells or confuses."""
    if _PLAIN.fullmatch(name) and len(name) <= _LONGEST_NAME:
        return name
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    hint = "-".join(re.findall("[a-z0-9]+", letters))[:40] or "page"
    return f"{hint}--{hashlib.sha256(name.encode()).hexdigest()[:12]}"


def _key(name: str) -> str:
    return "/".join(map(_file_name, name.split("/")))


def _page(name: str) -> str:
    """The file of an entry, of a game, or for "" of the home page."""
    if "/" in name:
        return f"{_key(name)}.html"
    return f"{_key(name)}/index.html" if name else "index.html"


def _letter_page(game: str, letter: str) -> str:
    return f"{_key(game)}/letter--{_file_name(letter.lower() if letter.isascii() else letter)}.html"


def _card_file(key: str) -> int:
    number = 0
    for byte in key.encode():
        number = (number * 31 + byte) % 65521
    return number % _CARD_FILES


@dataclass(frozen=True, slots=True)
class _FolderLinks(OfflineLinks):
    """`top` leads from a page to the site's own folder."""

    top: str

    def letter(self, game_id: str, letter: str) -> str:
        return self.top + _letter_page(game_id, letter)

    def asset(self, name: str) -> str:
        return f"{self.top}{_ASSETS}/{name}"


def _links(top: str, outlines: Mapping[str, Outline]) -> _FolderLinks:
    return _FolderLinks(by_id(lambda name: top + _page(name)), outlines, top)


def files(catalog: Catalog, games: list[Game]) -> Iterator[tuple[str, bytes]]:
    for name in ("icon.svg", *STYLES, *_SCRIPTS):
        yield f"{_ASSETS}/{name}", assets()[name]
    yield from ((name, text.encode()) for name, text in _written(catalog, games))


def _written(catalog: Catalog, games: list[Game]) -> Iterator[tuple[str, str]]:
    outlines = outlines_of(catalog, games)
    links, ids = _links("../", outlines), {game["id"] for game in games}
    common: dict[str, object] = {"games": games, "languages": catalog.languages}
    common |= {"styles": STYLES, "scripts": _SCRIPTS}
    rows: list[list[object]] = []
    cards: dict[int, dict[str, str]] = defaultdict(dict)
    shelf = [each for each in catalog.shelf() if each["id"] in ids]
    front = "home"
    home: dict[str, object] = {"data": {"games": shelf}, "rules": browsing.rule_counts(catalog)}
    for game in games:
        contents = game_context(catalog, game, outlines) | {"limit": _NAMES_ON_GAME_PAGE}
        if len(games) == 1:
            front, home = "game", contents
        yield _page(game["id"]), render("game", links, common | contents)
        shared = common | {"game": game, "offset": 0, "limit": _ALL}
        letters = browsing.by_initial(catalog.listed(game["id"]))
        counts = {letter: len(entries) for letter, entries in letters.items()}
        for letter, entries in (
            letters.items() if sum(counts.values()) > _NAMES_ON_GAME_PAGE else ()
        ):
            data = {"letter": letter, "letters": counts, "entries": entries}
            yield _letter_page(game["id"], letter), render("letter", links, shared | {"data": data})
        for view, standing in ranked_views(catalog, game):
            key = _key(view.entry["id"])
            yield f"{key}.html", render("entry", links, shared | _entry(catalog, view, ids))
            cards[_card_file(key)][key] = render("card", links, shared | {"view": view}).strip()
            rows.append([*search_row(key, view, standing), view.entry["text"]])
    yield _page(""), render(front, _links("", outlines), common | home)
    yield _data_file("games", games)
    yield _data_file("entries", rows)
    yield from (_data_file(f"cards-{number}", cards[number]) for number in sorted(cards))


def _entry(catalog: Catalog, view: EntryView, games: set[str]) -> dict[str, object]:
    backlinks = catalog.backlinks(view.entry["id"], _ALL)
    previous, following = browsing.neighbours(catalog, view)
    others = browsing.elsewhere(catalog, view.entry["id"])
    data = {
        **view.entry,
        "backlinks": backlinks.page,
        "backlinks_total": backlinks.total,
        "previous": previous,
        "next": following,
        "other_games": [ref for ref in others if ref["game"] in games],
    }
    return {"data": data, "view": view, "home": browsing.home_section(view)}


def _data_file(name: str, value: object) -> tuple[str, str]:
    """A script, because a page opened from a disk may load scripts but may not fetch."""
    return f"{_ASSETS}/{name}.js", f'Rulebinder.loaded["{name}"] = {script_json(value)};\n'
