"""A file or a folder to books: read, clear of clutter, outline, and name the game."""

import hashlib
import os
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from glossary._errors import SourceError
from glossary._model import Book
from glossary._names import slugify
from ingest._blocks import Document, Heading
from ingest._clutter import without_clutter
from ingest._files import printable, read_file, read_folder, tidy_name
from ingest._game_names import game_in_text, games_apart
from ingest._outline import outline
from ingest._settings import read_settings


@dataclass(frozen=True, slots=True)
class Found:
    """A book and its game.

    `game_from` is "given" (by the caller or by `rulebinder.toml`), "front matter", "the text",
    "the title", "the file name" or "the folder name".
    """

    book: Book
    game: str
    game_from: str


@dataclass(frozen=True, slots=True)
class _Source:
    """The documents of one book. `name` is its folder's name, or its file's without the suffix."""

    path: Path
    name: str
    documents: list[Document]
    settings: dict[str, str]
    is_folder: bool = False

    def stated(self, key: str) -> str | None:
        """What the settings say, or else the front matter. A chapter's title is not the book's."""
        metas = [] if key == "title" and self.is_folder else [d.meta for d in self.documents]
        return next((meta[key] for meta in [self.settings, *metas] if key in meta), None)


def read_source(path: Path, *, game: str | None = None) -> list[Found]:
    """The books at `path`: one, unless it is a folder whose files name different games."""
    if os.path.isdir(path):
        return _books_in_folder(path, game)
    document = read_file(path, printable(path.name))
    source = _Source(path, printable(path.stem), [document], read_settings(path.parent))
    return [Found(_book(source), *_game(source, game))]


def _books_in_folder(folder: Path, game: str | None) -> list[Found]:
    settings = read_settings(folder)
    documents, skipped = read_folder(folder)
    games = None if game or "game" in settings else games_apart(documents)
    if games is None:
        name = printable(Path(os.path.abspath(folder)).name)
        source = _Source(folder, name, documents, settings, is_folder=True)
        found = [Found(_book(source), *_game(source, game))]
    else:
        sources = _file_sources(folder, documents, settings)
        found = [
            Found(_book(source), *_game(source, None, in_text))
            for source, in_text in zip(sources, games, strict=True)
        ]
    found[0].book.notes[:0] = skipped
    return found


def _file_sources(
    folder: Path, documents: list[Document], settings: dict[str, str]
) -> list[_Source]:
    """A source for each file. Files that share a name are told apart by their paths."""
    shared = {key: value for key, value in settings.items() if key != "title"}
    sources = [_Source(folder / d.file, _stem(d), [d], shared) for d in documents]
    slugs = Counter(slugify(source.name) for source in sources)
    return [
        source if slugs[slugify(source.name)] == 1 else replace(source, name=document.file)
        for source, document in zip(sources, documents, strict=True)
    ]


def _book(source: _Source) -> Book:
    book = Book(
        slug=slugify(source.name) or "book",
        title=source.stated("title") or tidy_name(source.name),
        passages=[],
        language=source.stated("language") or "en",
        licence=source.stated("licence"),
        credit=source.stated("credit"),
        origin=hashlib.sha256(os.fsencode(source.path.resolve())).hexdigest(),
    )
    for document in map(without_clutter, source.documents):
        book.passages += outline(document, document.meta.get("title") or tidy_name(_stem(document)))
        book.notes += document.notes
    if not book.passages:
        raise SourceError(f"{source.path} has no rules in it. Check that it was saved whole.")
    return book


def _game(source: _Source, given: str | None, in_text: str | None = None) -> tuple[str, str]:
    """The game's name, and where it came from."""
    if name := given or source.settings.get("game"):
        return name, "given"
    if name := source.stated("game"):
        return name, "front matter"
    if name := in_text or game_in_text(source.documents):
        return name, "the text"
    if name := source.stated("title") or _title_heading(source):
        return name, "the title"
    return tidy_name(source.name), "the folder name" if source.is_folder else "the file name"


def _title_heading(source: _Source) -> str | None:
    """The heading of a book in one file, if all its other headings stand beneath that one."""
    if len(source.documents) > 1:
        return None
    blocks = without_clutter(source.documents[0]).blocks
    headings = [block.content for block in blocks if isinstance(block.content, Heading)]
    if not headings or blocks[0].content is not headings[0]:
        return None
    first, *others = headings
    return first.title if all(other.level > first.level for other in others) else None


def _stem(document: Document) -> str:
    return PurePosixPath(document.file).stem
