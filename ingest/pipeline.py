"""A source to books: read its files, group them, clear them of clutter, and outline them."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from glossary.entries.passage_lookup import unused_correction
from glossary.errors import SourceError
from glossary.model.book import Book
from glossary.notes import Note
from glossary.text.language import detect_language, language_code
from glossary.text.names import slugify
from ingest.blocks import Document, Heading
from ingest.options import Options
from ingest.readers import FORMATS, WHOLE_BOOKS, read_file
from ingest.readers.rulebinder_export import is_export, read_export
from ingest.sources.discover import File, Source, find_files, skipped_file, tidy_name
from ingest.sources.game_detection import games_apart, games_of_books
from ingest.sources.settings import Settings
from ingest.structure.boilerplate import without_clutter
from ingest.structure.outline import outline
from ingest.structure.overrides import Overrule

# A licence or a read-me often has no suffix. In a folder, so has much that is no text at all.
_NO_SUFFIX = "has no suffix to say what it is. If it is text, rename it to end in .txt."


@dataclass(frozen=True, slots=True)
class Found:
    """A book and its game.

    `game_from` is "given" (by the caller or by `rulebinder.toml`), "front matter", "the text",
    "the title", "the file name" or "the folder name". `source` is the origin of what was added.
    A `restored` book comes from an export.
    """

    book: Book
    game: str
    game_from: str
    source: str
    restored: bool = False


@dataclass(frozen=True, slots=True)
class _Volume:
    """The documents of one book. `name` is its folder's name, or its file's without the suffix."""

    name: str
    origin: str
    documents: list[Document]
    settings: Settings
    is_folder: bool = False
    game_in_text: str | None = None

    def stated(self, key: str) -> str | None:
        """What the settings say, or else the front matter. A chapter's title is not the book's."""
        metas = [] if key == "title" and self.is_folder else [d.meta for d in self.documents]
        own: str = getattr(self.settings, key)
        return own or next((meta[key] for meta in metas if key in meta), None)


def read_source(
    path: Path, *, game: str | None = None, options: Options | None = None
) -> list[Found]:
    """The books in a file, a folder, a zip, or `-` for standard input."""
    options = options or Options()
    source = find_files(path)
    if not source.is_folder and is_export(source.files[0]):
        return _restored(source, game)
    read, skipped = _read_files(source, options)
    if not read:
        reason = f" {skipped[0].message}" if skipped else ""
        raise SourceError(f"{path} holds no file that can be read.{reason} Books can be {FORMATS}.")
    volumes = _volumes(source, read, named=bool(game or source.settings.settings().game))
    if not game:
        texts = games_of_books([volume.documents for volume in volumes])
        volumes = [
            replace(volume, game_in_text=volume.game_in_text or name)
            for volume, name in zip(volumes, texts, strict=True)
        ]
    found = [
        Found(_book(volume, options), *_game(volume, game), source.origin) for volume in volumes
    ]
    for each in found:
        each.book.guessed_from = None if each.game_from == "given" else source.origin
    found[0].book.notes[:0] = skipped
    if path.is_dir():
        absent = source.settings.files - {file.name for file in source.files}
        found[0].book.notes += (unused_correction("files", name) for name in sorted(absent))
    return found


def _restored(source: Source, game: str | None) -> list[Found]:
    books = read_export(source.files[0])
    if game and len({name for name, _ in books}) > 1:
        raise SourceError(
            f"{source.files[0].name} holds several games. Leave out --game, or export just one."
        )
    return [
        Found(book, game or name, "given", source.origin, restored=True) for name, book in books
    ]


def _read_files(source: Source, options: Options) -> tuple[dict[File, Document], list[Note]]:
    """In a folder, a file that cannot be read is a stray. Named by itself, it is an error."""
    read: dict[File, Document] = {}
    skipped = list(source.skipped)
    for done, file in enumerate(source.files):
        options.progress(f"Reading {source.name}", done, len(source.files))
        try:
            if source.is_folder and not file.suffix:
                raise SourceError(f"{file.name} {_NO_SUFFIX}")
            if source.is_folder and is_export(file):
                raise SourceError(f"{file.name} is a Rulebinder export. Add it by itself.")
            read[file] = read_file(file, source.settings.settings(file.name), options)
            if source.is_vault and file.suffix == ".md":
                from ingest.readers.markdown import as_vault_note

                read[file] = as_vault_note(read[file])
        except SourceError as error:
            if not source.is_folder:
                raise
            skipped.append(skipped_file(file.name, str(error)))
    return read, skipped


def _volumes(source: Source, read: dict[File, Document], named: bool) -> list[_Volume]:
    """A folder's chapters are one book, unless they plainly are of different games."""
    chapters = [file for file in read if source.is_folder and file.suffix not in WHOLE_BOOKS]
    documents = [read[file] for file in chapters]
    apart = None if named else games_apart(documents)
    games = dict(zip(chapters, apart, strict=True)) if apart else {}
    volumes = []
    if chapters and not apart:
        settings = source.settings.settings()
        volumes.append(_Volume(source.name, source.origin, documents, settings, is_folder=True))
    singles = [file for file in read if apart or not source.is_folder or file.suffix in WHOLE_BOOKS]
    slugs = Counter(map(slugify, [*(v.name for v in volumes), *(file.stem for file in singles)]))
    for file in singles:
        # Files that share a name are told apart by their paths.
        name = file.stem if slugs[slugify(file.stem)] == 1 else file.name
        settings = source.settings.settings(file.name, alone=len(read) == 1)
        volumes.append(_Volume(name, file.origin, [read[file]], settings, False, games.get(file)))
    return volumes


def _book(volume: _Volume, options: Options) -> Book:
    overrule = Overrule(volume.settings)
    book = Book(
        slug=slugify(volume.name) or "book",
        title=volume.stated("title") or tidy_name(volume.name),
        passages=[],
        licence=options.licence or volume.stated("licence"),
        credit=options.credit or volume.stated("credit"),
        origin=volume.origin,
        corrections=volume.settings.corrections,
    )
    for document in volume.documents:
        document = overrule.without_headings(without_clutter(overrule.with_headings(document)))
        title = document.meta.get("title") or tidy_name(PurePosixPath(document.file).stem)
        book.passages += outline(document, title)
        printed = {block.page: block.printed_page for block in document.blocks}
        book.notes += (replace(n, printed_page=printed.get(n.page)) for n in document.notes)
    if not book.passages:
        name = volume.name if volume.is_folder else volume.documents[0].file
        raise SourceError(f"{name} has no rules in it. Check that it was saved whole.")
    overrule.retitle(book.passages)
    book.notes += overrule.unused()
    book.language = _language(book, volume, options)
    return book


def _language(book: Book, volume: _Volume, options: Options) -> str:
    """The text outranks a file's own claim, which is often just its editor's default."""
    if stated := options.language or volume.settings.language:
        if code := language_code(stated):
            return code
        raise SourceError(f"{stated!r} is not a language code. Use one such as en, es or ja.")
    sample = book.passages[:: 1 + len(book.passages) // 200]
    detected = detect_language(" ".join(passage.body.text[:400] for passage in sample))
    return detected or language_code(volume.stated("language") or "") or "en"


def _game(volume: _Volume, given: str | None) -> tuple[str, str]:
    """The game's name, and where it came from."""
    name: str | None
    if name := given or volume.settings.game:
        return name, "given"
    if name := volume.stated("game"):
        return name, "front matter"
    if name := volume.game_in_text:
        return name, "the text"
    if name := volume.stated("title") or _title_heading(volume):
        return name, "the title"
    return tidy_name(volume.name), "the folder name" if volume.is_folder else "the file name"


def _title_heading(volume: _Volume) -> str | None:
    """The heading of a book in one file, if all its other headings stand beneath that one."""
    if len(volume.documents) > 1:
        return None
    blocks = without_clutter(volume.documents[0]).blocks
    headings = [block.content for block in blocks if isinstance(block.content, Heading)]
    if not headings or blocks[0].content is not headings[0]:
        return None
    first, *others = headings
    spans = all(other.level > first.level for other in others)
    return first.title if spans and slugify(first.title) else None
