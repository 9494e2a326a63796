"""Rulebinder's own JSON or JSON Lines export, back to the books it was made from."""

import hashlib
import json
from collections import defaultdict
from typing import Any, TypeVar, get_args

from glossary.errors import SourceError
from glossary.model.body import Body, Paragraph, readable_text
from glossary.model.book import (
    LAYERS,
    RULINGS,
    Book,
    Effect,
    ExportedState,
    Kind,
    PageBox,
    Passage,
    secrets_slug,
)
from glossary.model.ids import BookId, EntryId, game_id
from glossary.model.rich_text import Rich
from glossary.notes import Note
from glossary.text.language import detect_language, language_code
from glossary.text.names import slugify
from ingest.blocks import HeadingReason
from ingest.limits import MAX_NESTING
from ingest.readers.input import Input
from ingest.sources.discover import File
from ingest.sources.encoding import cleaned

FORMAT = 1
# The opening sentences of a book's first passages are plenty to tell its language.
_SAMPLED_PASSAGES = 200
_SAMPLE_LENGTH = 400

_DOUBT_KEYS = ("code", "message", "remedy")

_T = TypeVar("_T")
_Record = dict[str, Any]


def read_export(source: Input) -> list[tuple[tuple[str, str], Book]]:
    """Each book, with the id and name of its game."""
    file, text = source.file, source.text
    try:
        export = _parsed(text)
        if export["format"] != FORMAT:
            raise SourceError(
                f"{file.name} is an export of format {export['format']}, and this Rulebinder reads "
                f"format {FORMAT}. Upgrade Rulebinder."
            )
        books = _books(export, file)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise SourceError(
            f"{file.name} is a Rulebinder export, but is damaged ({cause}). Export it again."
        ) from error
    if not books:
        raise SourceError(f"{file.name} is an export of an empty binder. Name another file.")
    return books


def _parsed(text: str) -> _Record:
    first, end = json.JSONDecoder().raw_decode(text.lstrip())
    if "entries" in first and not text.lstrip()[end:].strip():
        return dict(first)
    entries = [json.loads(line) for line in text.split("\n") if line.strip()]
    books = {book["id"]: book for entry in entries for book in entry["books"]}
    games = [{"id": entry["game"], "name": entry["game_name"]} for entry in entries]
    return {"format": FORMAT, "games": games, "books": list(books.values()), "entries": entries}


def _checked(record: _Record, key: str, kind: type[_T]) -> _T:
    value = record[key]
    if not isinstance(value, kind) or (isinstance(value, int) and not 0 <= value < 1 << 31):
        raise TypeError(f"{key} has the wrong kind of value")
    return kind(cleaned(value)) if isinstance(value, str) else value  # type: ignore[call-arg]


def _optional(record: _Record, key: str, kind: type[_T]) -> _T | None:
    return None if record.get(key) is None else _checked(record, key, kind)


def _books(export: _Record, file: File) -> list[tuple[tuple[str, str], Book]]:
    names = {game["id"]: _checked(game, "name", str) for game in export["games"]}
    records: dict[str, list[tuple[_Record, _Record]]] = defaultdict(list)
    for entry in export["entries"]:
        for passage in entry["passages"]:
            records[passage["book"]].append((passage, entry))
    books = []
    for about in export["books"]:
        passages = _passages(records.pop(about["id"], []), file.name)
        sample = " ".join(
            passage.body.text[:_SAMPLE_LENGTH] for passage in passages[:_SAMPLED_PASSAGES]
        )
        language = language_code(_optional(about, "language", str) or "") or detect_language(sample)
        slug = BookId.parse(about["id"]).slug
        book = Book(
            slug=_book_slug(slug),
            title=_checked(about, "title", str),
            passages=passages,
            layer=LAYERS[LAYERS.index(about["as"])],
            language=language or "en",
            licence=_optional(about, "licence", str),
            credit=_optional(about, "credit", str),
            gm_only=bool(_optional(about, "gm_only", bool)),
            origin=hashlib.sha256(f"{file.origin}/{about['id']}".encode()).hexdigest(),
        )
        books += [((_game_id(about["game"]), names[about["game"]]), book)] if passages else []
    if records:
        raise KeyError(next(iter(records)))
    return books


def _passages(records: list[tuple[_Record, _Record]], file: str) -> list[Passage]:
    by_id: dict[str, Passage] = {}
    for record, entry in sorted(records, key=lambda pair: _checked(pair[0], "position", int)):
        if record["kind"] not in get_args(Kind):
            raise TypeError("kind has the wrong value")
        parent = by_id.get(record["parent"])
        if parent and len(parent.path) >= MAX_NESTING:
            raise ValueError("it is nested too deeply")
        anchor = _optional(record, "anchor", int)
        links = [(_checked(link, "text", str), _slug(link["to"])) for link in record["links"]]
        aliases = [cleaned(alias) for alias in _checked(entry, "aliases", list)]
        effect = record.get("effect") if record.get("effect") in get_args(Effect) else None
        by_id[record["id"]] = Passage(
            title=_checked(record, "title", str),
            kind=record["kind"],
            body=_body(_checked(record, "markdown", str), _checked(record, "text", str), file),
            file=_checked(record, "file", str),
            line=_optional(record, "line", int),
            parent=parent,
            anchor=len(parent.body.blocks) if parent and anchor is None else anchor or 0,
            page=_optional(record, "page", int),
            printed_page=_optional(record, "printed_page", str),
            boxes=tuple(map(_box, _optional(record, "boxes", list) or ())),
            doubts=_doubts(entry, record["id"]),
            exported=ExportedState(_slug(entry["id"]), aliases, links, effect),
            reason=HeadingReason.MARKUP,
        )
    return list(by_id.values())


def _book_slug(written: str) -> str:
    owner = written.removesuffix(secrets_slug(""))
    slug = written if written == RULINGS else slugify(owner) or "book"
    return slug if owner == written else secrets_slug(slug)


def _game_id(written: str) -> str:
    if not slugify(written):
        raise ValueError("a game has no id")
    return game_id(written)


def _box(record: _Record) -> PageBox:
    edges = (float(record[edge]) for edge in PageBox._fields[1:])
    return PageBox(_checked(record, "page", int), *(min(1.0, max(0.0, edge)) for edge in edges))


def _doubts(entry: _Record, passage: str) -> tuple[Note, ...]:
    own = (each for each in _optional(entry, "doubts", list) or () if each["passage"] == passage)
    rows: list[Any] = [[*(_checked(each, key, str) for key in _DOUBT_KEYS), ""] for each in own]
    return tuple(Note(*row) for row in rows)


def _slug(entry_id: str) -> str:
    return "-".join(filter(None, map(slugify, EntryId.parse(entry_id).slug.split("-")))) or "entry"


def _body(markdown: str, text: str, file: str) -> Body:
    """The Markdown has the structure. Where the two disagree, the text has the words."""
    from ingest.readers.markdown import written_content

    blocks = written_content(markdown, file)
    # Older exports write every bullet as a hyphen.
    if readable_text(blocks).replace("•", "-") == text.replace("•", "-"):
        return Body(blocks)
    return Body(Paragraph(Rich(part)) for part in text.split("\n\n") if text)
