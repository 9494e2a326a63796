"""A source to books: read its files, group them into books, and run `PASSES` over each."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from glossary.entries.passage_lookup import unused_correction
from glossary.entries.table_rows import row_passages
from glossary.errors import SourceError
from glossary.model.book import Book
from glossary.notes import Note
from glossary.text.language import detect_language, language_code
from glossary.text.names import slugify
from ingest.blocks import Document
from ingest.forks import shared_out
from ingest.found import Found, GameFrom
from ingest.grouping.volumes import Volume, games_of, title_of, volumes_of
from ingest.limits import MAX_UNPACKED_BYTES
from ingest.options import Options
from ingest.pictures import with_pictures
from ingest.readers import FORMATS, read_file
from ingest.readers.dialects.foundry_links import with_links_named
from ingest.readers.input import Input
from ingest.readers.rulebinder_export import read_export
from ingest.sources.discover import (
    PICTURE_SUFFIXES,
    File,
    Source,
    find_files,
    skipped_file,
    source_record,
    tidy_name,
)
from ingest.sources.encoding import check_encoding
from ingest.sources.own_exports import is_json_export, own_output
from ingest.structure.boilerplate import without_boilerplate
from ingest.structure.boxes import add_boxes
from ingest.structure.doubts import add_doubts
from ingest.structure.floating_tables import with_tables_placed
from ingest.structure.icons import mark_icons
from ingest.structure.numbered_rules import with_clauses
from ingest.structure.outline import outline
from ingest.structure.overrides import Overrides
from ingest.structure.questions import with_questions
from ingest.structure.replacements import Replacements
from ingest.structure.stated_roles import with_stated_text
from ingest.structure.templates import with_templates
from ingest.tally import Tally

# A licence or a read-me often has no suffix. In a folder, so has much that is no text at all.
_NO_SUFFIX = "has no suffix to say what it is. If it is text, rename it to end in .txt."
_PROSE = (".md", ".markdown", ".mdx", ".txt", ".text")
# The opening sentences of passages from all through a book are plenty to tell its language.
_SAMPLED_PASSAGES = 200
_SAMPLE_LENGTH = 400


@dataclass(slots=True)
class Draft:
    """A book being read. Early passes change `documents`, and later ones fill in `book`."""

    source: Source
    volume: Volume
    options: Options
    overrides: Overrides
    documents: list[Document]
    book: Book
    picture_files: list[File] = field(default_factory=list)


def name_links(draft: Draft) -> None:
    draft.documents = with_links_named(draft.documents)


def replace_text(draft: Draft) -> None:
    """Other corrections then quote the text as it has been put right."""
    replacements = Replacements(draft.volume.settings.replace)
    draft.documents = list(map(replacements.applied, draft.documents))
    draft.book.notes += (unused_correction("replace", old) for old in replacements.unused())


def add_listed_headings(draft: Draft) -> None:
    """This comes early, since listing a line under `headings` rescues it from boilerplate."""
    draft.documents = list(map(draft.overrides.with_headings, draft.documents))


def find_clauses(draft: Draft) -> None:
    """This comes before boilerplate, since a contents list is known by the headings it names."""
    draft.documents = list(map(with_clauses, draft.documents))


def remove_boilerplate(draft: Draft) -> None:
    draft.documents = list(map(without_boilerplate, draft.documents))


def settle_pictures(draft: Draft) -> None:
    draft.documents, draft.picture_files = with_pictures(
        draft.documents, draft.volume.files, draft.source
    )


def find_questions(draft: Draft) -> None:
    draft.documents = list(map(with_questions, draft.documents))


def apply_templates(draft: Draft) -> None:
    draft.documents = list(map(with_templates, draft.documents))


def remove_listed_headings(draft: Draft) -> None:
    draft.documents = list(map(draft.overrides.without_headings, draft.documents))
    draft.documents = list(map(with_stated_text, draft.documents))


def make_passages(draft: Draft) -> None:
    for document in draft.documents:
        title = document.meta.get("title") or tidy_name(PurePosixPath(document.file).stem)
        draft.book.passages += outline(document, title)
    if not draft.book.passages:
        name = draft.volume.name if draft.volume.is_folder else draft.documents[0].file
        raise SourceError(f"{name} has no rules in it. Check that it was saved whole.")


def place_on_pages(draft: Draft) -> None:
    for document in draft.documents:
        if document.printing:
            passages = [each for each in draft.book.passages if each.file == document.file]
            add_boxes(passages, document.printing)
            mark_icons(passages, document.printing.icons)


def collect_notes(draft: Draft) -> None:
    for document in draft.documents:
        printed = {block.page: block.printed_page for block in document.blocks}
        draft.book.notes += (replace(n, printed_page=printed.get(n.page)) for n in document.notes)
    draft.book.notes += draft.overrides.unused()


def set_language(draft: Draft) -> None:
    """The text outranks a file's own claim, which is often just its editor's default."""
    book, volume = draft.book, draft.volume
    if stated := draft.options.language or volume.settings.language:
        if not (code := language_code(stated)):
            raise SourceError(f"{stated!r} is not a language code. Use one such as en, es or ja.")
        book.language = code
        return
    sample = book.passages[:: 1 + len(book.passages) // _SAMPLED_PASSAGES]
    detected = detect_language(" ".join(passage.body.text[:_SAMPLE_LENGTH] for passage in sample))
    book.language = detected or language_code(volume.stated("language") or "") or "en"


def find_doubts(draft: Draft) -> None:
    add_doubts(draft.book.passages, draft.book.language)


def place_tables(draft: Draft) -> None:
    """This comes after the passes that need the text in its printed order."""
    draft.book.passages = with_tables_placed(draft.book.passages, draft.book.language)


def add_table_rows(draft: Draft) -> None:
    """This comes last, since the other passes are about the text as it is printed."""
    draft.book.passages += row_passages(draft.book.passages)


PASSES: tuple[Callable[[Draft], None], ...] = (
    name_links,
    replace_text,
    add_listed_headings,
    find_clauses,
    remove_boilerplate,
    settle_pictures,
    find_questions,
    apply_templates,
    remove_listed_headings,
    make_passages,
    place_on_pages,
    collect_notes,
    set_language,
    find_doubts,
    place_tables,
    add_table_rows,
)


def read_source(
    path: Path, *, game: str | None = None, options: Options | None = None
) -> list[Found]:
    """The books in a file, a folder, a zip, or `-` for standard input."""
    return read_books(find_files(path), game, options or Options())


def read_books(source: Source, game: str | None, options: Options) -> list[Found]:
    if options.encoding:
        check_encoding(options.encoding, "--encoding")
    if options.is_from_site:
        source = replace(source, parents=())
    path = source.path
    if not source.is_folder and is_json_export(source.files[0]):
        return _restored(source, game, options)
    read, skipped = _read_files(source, options)
    if not read:
        reason = f" {skipped[0].message}" if skipped else ""
        raise SourceError(f"{path} holds no file that can be read.{reason} Books can be {FORMATS}.")
    volumes = volumes_of(source, read, is_one_book=bool(game) or options.is_one_book)
    found = []
    for volume, (name, game_from) in zip(volumes, games_of(volumes, game), strict=True):
        draft = _drafted(source, volume, title_of(volume, name), options)
        book, files = draft.book, [*volume.files, *draft.picture_files]
        book.guessed_from = None if game_from is GameFrom.GIVEN else source.origin
        book.source = source_record(source, volume.files, volume.is_folder)
        secrets = _secrets(volume, book)
        found.append(Found(book, name, game_from, source.origin, files=files, secrets=secrets))
    used = {PurePosixPath(file.name) for each in found for file in each.files}
    used |= {folder for path in used for folder in path.parents}
    found[0].book.notes[:0] = (note for note in skipped if PurePosixPath(note.file) not in used)
    if path.is_dir():
        absent = source.settings.files_not_among(file.name for file in source.files)
        found[0].book.notes += (unused_correction("files", name) for name in sorted(absent))
    return found


def _secrets(volume: Volume, book: Book) -> Book | None:
    documents = [each.secrets for each in volume.documents if each.secrets]
    passages = [passage for each in documents for passage in outline(each, book.title)]
    notes = [note for each in documents for note in each.notes]
    return Book(book.slug, book.title, passages, notes) if passages else None


def _restored(source: Source, game: str | None, options: Options) -> list[Found]:
    [file] = source.files
    export = Input(file, source.settings.settings(file.name), options, MAX_UNPACKED_BYTES)
    books = read_export(export)
    if game and len({name for name, _ in books}) > 1:
        raise SourceError(
            f"{file.name} holds several games.",
            "Leave out --game, or export just one.",
            site_remedy="Add it with the Game box empty.",
        )
    found = [
        Found(book, game or name, GameFrom.GIVEN, source.origin, True, None if game else game_id)
        for (game_id, name), book in books
    ]
    found[0].book.notes += export.notes
    return found


def _read_files(source: Source, options: Options) -> tuple[dict[File, Document], list[Note]]:
    """In a folder, a file that cannot be read is skipped. Named by itself, it is an error."""
    own = own_output(source.files, is_export=source.is_export) if source.is_folder else {}
    _refuse_too_much_prose(source)
    tally = Tally(source.name)

    def outcome(file: File) -> Document | Note:
        try:
            if file in own:
                raise SourceError(f"{file.name} {own[file]}")
            if source.is_folder and not file.suffix:
                raise SourceError(f"{file.name} {_NO_SUFFIX}")
            settings = source.settings.settings(file.name).fixed(options.fixes.get(file.origin))
            document = read_file(Input(file, settings, options))
            if source.is_vault and file.suffix == ".md":
                from ingest.readers.markdown import as_vault_note

                document = as_vault_note(document)
        except SourceError as error:
            if not source.is_folder:
                raise
            reason = error.on_site if options.is_from_site else str(error)
            return skipped_file(file.name, reason)
        tally.add_blocks(document.blocks)
        return document

    def report(done: int) -> None:
        options.progress(f"Reading {source.name}", done, len(source.files))

    outcomes = shared_out(outcome, _sizes(source), report)
    in_order = [(file, outcomes[file]) for file in source.files]
    read = {file: each for file, each in in_order if isinstance(each, Document)}
    # What a copy of the process read was counted only there.
    Tally(source.name).add_blocks(block for each in read.values() for block in each.blocks)
    return read, [*source.skipped, *(each for _, each in in_order if isinstance(each, Note))]


def _refuse_too_much_prose(source: Source) -> None:
    """Text and Markdown can be counted at once. A web page or a PDF is mostly something else."""
    tally = Tally(source.name)
    for file in source.files if source.is_folder else ():
        if file.suffix in _PROSE:
            try:
                text = file.read().decode(errors="replace")
            except SourceError:
                # It is going to be skipped, with a note.
                continue
            tally.characters += len(text)
            tally.add_markup(text)


def _sizes(source: Source) -> dict[File, int]:
    """All 0 if they cannot be shared out: a zip is one open file, and a PDF has its workers."""
    sizes = dict.fromkeys(source.files, 0)
    with suppress(OSError):
        if source.is_folder and source.path.is_dir() and all(f.suffix != ".pdf" for f in sizes):
            texts = (file for file in source.files if file.suffix not in PICTURE_SUFFIXES)
            sizes |= {file: (source.path / file.name).stat().st_size for file in texts}
    return sizes


def _drafted(source: Source, volume: Volume, title: str, options: Options) -> Draft:
    volume.settings = volume.settings.fixed(options.fixes.get(volume.origin))
    book = Book(
        slug=slugify(volume.name) or "book",
        title=title,
        passages=[],
        licence=options.licence or volume.stated("licence"),
        credit=options.credit or volume.stated("credit"),
        origin=volume.origin,
        corrections=volume.settings.corrections,
    )
    draft = Draft(source, volume, options, Overrides(volume.settings), volume.documents, book)
    for run_pass in PASSES:
        run_pass(draft)
    return draft
