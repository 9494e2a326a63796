"""Which of a source's documents make one book, and which game each book is of."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from glossary.text.names import slugify
from ingest.blocks import Block, Document
from ingest.found import GameFrom
from ingest.grouping.game_detection import games_apart, games_of_books
from ingest.grouping.titles import (
    first_heading,
    own_blocks,
    says_nothing,
    spanning_heading,
    stated_title,
    title_in_text,
    title_of_folder,
)
from ingest.sources.discover import File, Source, tidy_name
from ingest.sources.settings import Settings

# In a folder, each of these is a book of its own.
_WHOLE_BOOKS = (".epub", ".pdf")


@dataclass
class Volume:
    """The documents of one book. `name` is its folder's name, or its file's without the suffix.

    `folder` is the nearest folder above it whose name says something.
    """

    name: str
    origin: str
    files: list[File]
    documents: list[Document]
    settings: Settings
    is_folder: bool = False
    game_in_text: str | None = None
    folder: str | None = None

    @cached_property
    def own_title(self) -> str | None:
        if self.settings.title:
            return self.settings.title
        if self.is_folder:
            return title_of_folder(self.documents, self.name)
        return stated_title(self.documents[0], self.name) or title_in_text(self.blocks, self.name)

    @cached_property
    def blocks(self) -> list[Block]:
        """Those of its first document that may hold a title."""
        return own_blocks(self.documents[0])

    def stated(self, key: str) -> str | None:
        """What the settings say, or else the front matter."""
        metas = [document.meta for document in self.documents]
        own: str = getattr(self.settings, key)
        return own or next((meta[key] for meta in metas if key in meta), None)


def volumes_of(source: Source, read: dict[File, Document], is_one_book: bool) -> list[Volume]:
    """A folder's chapters are one book, unless they plainly are of different games."""
    chapters = [file for file in read if source.is_folder and file.suffix not in _WHOLE_BOOKS]
    documents = [read[file] for file in chapters]
    apart = None if is_one_book or source.settings.settings().game else games_apart(documents)
    games = dict(zip(chapters, apart, strict=True)) if apart else {}
    volumes = []
    if chapters and not apart:
        settings = source.settings.settings()
        volumes.append(
            Volume(source.name, source.origin, chapters, documents, settings, is_folder=True)
        )
    singles = [f for f in read if apart or not source.is_folder or f.suffix in _WHOLE_BOOKS]
    slugs = Counter(map(slugify, [*(v.name for v in volumes), *(file.stem for file in singles)]))
    for file in singles:
        # Files that share a name are told apart by their paths.
        name = file.stem if slugs[slugify(file.stem)] == 1 else file.name
        settings = source.settings.settings(file.name, alone=len(read) == 1)
        volumes.append(
            Volume(name, file.origin, [file], [read[file]], settings, False, games.get(file))
        )
    for volume in volumes:
        inside = [source.name] if source.is_folder and not volume.is_folder else []
        volume.folder = next((n for n in (*inside, *source.parents) if not says_nothing(n)), None)
    return volumes


def games_of(volumes: list[Volume], given: str | None) -> list[tuple[str, GameFrom]]:
    """Each volume's game, and where its name came from."""
    if given:
        return [(given, GameFrom.GIVEN)] * len(volumes)
    in_texts = games_of_books([volume.documents for volume in volumes])
    return list(map(_game, volumes, in_texts))


def _game(volume: Volume, in_text: str | None) -> tuple[str, GameFrom]:
    name: str | None
    if name := volume.settings.game:
        return name, GameFrom.GIVEN
    if name := volume.stated("game"):
        return name, GameFrom.FRONT_MATTER
    if name := volume.game_in_text or in_text:
        return name, GameFrom.TEXT
    if name := volume.own_title:
        return name, GameFrom.TITLE
    if len(volume.documents) == 1 and (name := spanning_heading(volume.blocks)):
        return name, GameFrom.TITLE
    if says_nothing(volume.name):
        if volume.folder:
            return tidy_name(volume.folder), GameFrom.FOLDER_NAME
        if name := first_heading(volume.blocks):
            return name, GameFrom.TITLE
    return tidy_name(volume.name), GameFrom.FOLDER_NAME if volume.is_folder else GameFrom.FILE_NAME


def title_of(volume: Volume, game: str) -> str:
    """The book's own title, or else the nearest name that says something."""
    if volume.own_title:
        return volume.own_title
    if not says_nothing(volume.name):
        return tidy_name(volume.name)
    # A folder's parent was made for the book, while a file may have been saved anywhere.
    if volume.is_folder and volume.folder and slugify(volume.folder) != slugify(game):
        return tidy_name(volume.folder)
    return game
