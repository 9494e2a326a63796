"""A static site: the served site's pages as files, which work in any folder of any host."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar

from kb._exports.offline import (
    PAGE_SCRIPTS,
    SEARCH_SCRIPTS,
    OfflineLinks,
    by_id,
    catalogue_pages,
    outlines_of,
    script_json,
    search_row,
)
from kb._exports.pictures import PictureFiles
from kb._model.outline import Outline
from kb._model.pictures import Picture
from kb._model.records import Game
from kb._service import Queries
from kb._site import assets, render
from kb._site.pages import CardPage, EntryPage, GamePage, HomePage, LetterPage, frame

# No id has two hyphens together. Some hosts hide names that start with "_" or ".".
_ASSETS = "site--assets"
_SCRIPTS = (*SEARCH_SCRIPTS, "folder-source.js", *PAGE_SCRIPTS)
_PLAIN = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d|index)$)[a-z0-9]+(-[a-z0-9]+)*")
_LONGEST_NAME = 60
# Previews load a few rules at a time. folder-source.js knows this number too.
_CARD_FILES = 256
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


def _catalogue_page(catalogue_id: str) -> str:
    game, slug = catalogue_id.split("/")
    return f"{_key(game)}/catalogue--{_file_name(slug)}.html"


def _card_file(key: str) -> int:
    number = 0
    for byte in key.encode():
        number = (number * 31 + byte) % 65521
    return number % _CARD_FILES


@dataclass(frozen=True, slots=True)
class _FolderLinks(OfflineLinks):
    """`top` leads from a page to the site's own folder."""

    top: str
    pictures: PictureFiles
    scripts: ClassVar[tuple[str, ...]] = _SCRIPTS

    def letter(self, game_id: str, letter: str) -> str:
        return self.top + _letter_page(game_id, letter)

    def catalogue(self, catalogue_id: str) -> str:
        return self.top + _catalogue_page(catalogue_id)

    def asset(self, name: str) -> str:
        return f"{self.top}{_ASSETS}/{name}"

    def picture(self, picture: Picture) -> str | None:
        path = self.pictures.path(picture)
        return path and self.top + path


def _links(top: str, outlines: Mapping[str, Outline], pictures: PictureFiles) -> _FolderLinks:
    return _FolderLinks(by_id(lambda name: top + _page(name)), outlines, top, pictures)


def files(queries: Queries, games: list[Game]) -> Iterator[tuple[str, bytes]]:
    for name in ("icon.svg", *_FolderLinks.styles, *_SCRIPTS):
        yield f"{_ASSETS}/{name}", assets()[name]
    pictures = PictureFiles(f"{_ASSETS}/pictures")
    for name, text in _written(queries, games, pictures):
        yield name, text.encode()
        yield from pictures.take()


def _written(
    queries: Queries, games: list[Game], pictures: PictureFiles
) -> Iterator[tuple[str, str]]:
    fronts = [GamePage.of(queries, game, games) for game in games]
    outlines = outlines_of(fronts)
    links = _links("../", outlines, pictures)
    indexes = []
    cards: dict[int, dict[str, str]] = defaultdict(dict)
    for game, front in zip(games, fronts, strict=True):
        yield _page(game["id"]), render(front, links)
        around = frame(queries, game, games)
        for letter in front.letters if front.total > front.limit else ():
            page = LetterPage.of(around, front.letters, letter, 0, _ALL)
            yield _letter_page(game["id"], letter), render(page, links)
        for table in catalogue_pages(queries, front):
            yield _catalogue_page(table.data["catalogue"]["id"]), render(table, links)
        index, standings = queries.browser_index(game["id"])
        rows = []
        for standing in standings:
            view, key = queries.view(standing.id), _key(standing.id)
            yield f"{key}.html", render(EntryPage.of(queries, around, view, _ALL, 0), links)
            cards[_card_file(key)][key] = render(CardPage.of(view), links).strip()
            rows.append([*search_row(key, view, standing), view.own_text])
        indexes.append({**index, "entries": rows})
    home = fronts[0] if len(fronts) == 1 else HomePage.of(queries, games)
    yield _page(""), render(home, _links("", outlines, pictures))
    yield _data_file("games", games)
    yield _data_file("entries", indexes)
    yield from (_data_file(f"cards-{number}", cards[number]) for number in sorted(cards))


def _data_file(name: str, value: object) -> tuple[str, str]:
    """A script, because a page opened from a disk may load scripts but may not fetch."""
    return f"{_ASSETS}/{name}.js", f'Rulebinder.loaded["{name}"] = {script_json(value)};\n'
