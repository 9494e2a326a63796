"""The tables, as a list of migrations. A released migration never changes: add another."""

from collections.abc import Callable
from typing import Any

from sqlite_utils import Database

from kb._storage.connection import APPLICATION_ID

_Columns = dict[str, Any]

# For each table, its columns and its primary key. A string in place of a type names the table
# that the column refers to, and a trailing "?" on a name allows null.
_FIRST_TABLES: dict[str, tuple[_Columns, str | tuple[str, ...]]] = {
    "games": ({"id": str, "name": str, "digest": str}, "id"),
    "books": (
        {"id": str, "game": "games", "title": str, "layer": str, "language": str}
        | {
            "licence?": str,
            "credit?": str,
            "origin": str,
            "guessed_from?": str,
            "corrections": str,
        },
        "id",
    ),
    "entries": (
        {"id": int, "title": str, "qualifier": str, "summary": str, "game": "games"}
        | {"book": "books", "parent?": "entries", "kind": str, "ref": str, "text": str}
        | {"path": str, "listed": int, "local": int, "mentions": int, "layer": str},
        "id",
    ),
    "passages": (
        {"id": int, "title": str, "text": str, "kind": str, "book": "books", "position": int}
        | {"parent?": "passages", "anchor": int, "entry": "entries", "rank": int, "in_force": int}
        | {"file": str, "line?": int, "page?": int, "printed_page?": str}
        | {"given_aliases": str, "layout": str, "pin?": str, "effect?": str},
        "id",
    ),
    "aliases": ({"id": int, "entry": "entries", "alias": str}, "id"),
    "links": (
        {"id": int, "passage": "passages", "target": "entries", "text": str, "start": int},
        "id",
    ),
    "meanings": ({"game": "games", "model": str, "model_name": str, "state": str}, "game"),
    "vectors": (
        {"id": int, "game": "games", "entry": "entries", "chunk": str, "vector": bytes},
        "id",
    ),
    "redirects": ({"ref": str, "entry": "entries"}, "ref"),
    "notes": (
        {"id": int, "book": "books", "code": str, "message": str, "remedy": str, "file": str}
        | {"line?": int, "page?": int, "text": str, "printed_page?": str},
        "id",
    ),
    "revisions": ({"id": int, "book": "books", "ref": str, "replaced": str, "text": str}, "id"),
    "lexicons": ({"game": "games", "stems": str}, "game"),
    "stemmed": ({"entry": "entries", "names": str, "body": str}, "entry"),
    "postings": ({"game": "games", "stem": str, "entries": bytes}, ("game", "stem")),
    "names": ({"key": str, "entry": "entries", "is_title": int}, ("key", "entry")),
}


def _first_format(db: Database) -> None:
    for name, (columns, key) in _FIRST_TABLES.items():
        kinds = {column.rstrip("?"): kind for column, kind in columns.items()}
        references = {column: kind for column, kind in kinds.items() if isinstance(kind, str)}
        db.create_table(
            name,
            kinds | {column: _FIRST_TABLES[other][0]["id"] for column, other in references.items()},
            pk=key,
            not_null=[column for column in columns if not column.endswith("?")],
            foreign_keys=[(column, other, "id") for column, other in references.items()],
        )
        # Without these, deleting a row would scan every table that refers to it.
        for column in sorted(references.keys() - {key if isinstance(key, str) else key[0]}):
            db.table(name).create_index([column])
    db.table("entries").create_index(["ref"], unique=True)
    db.table("revisions").create_index(["ref"])
    # For Datasette's search box.
    db.table("entries").enable_fts(["title", "text"], tokenize="porter")


def _second_format(db: Database) -> None:
    db.table("books").add_column("options", str, not_null_default="{}")
    db.table("books").add_column("gm_only", int, not_null_default=0)
    db.create_table("moves", {"old": str, "new": str}, pk="old", not_null=["old", "new"])
    db.table("moves").create_index(["new"])
    db.table("books").add_column("source", str, not_null_default="{}")
    db.table("passages").add_column("boxes", str, not_null_default="[]")
    originals = {"id": int, "book": str, "file": str, "digest": str}
    db.create_table(
        "originals",
        originals,
        pk="id",
        not_null=list(originals),
        foreign_keys=[("book", "books", "id")],
    ).create_index(["book"])
    doubts = {"id": int, "passage": int, "code": str, "message": str, "remedy": str}
    db.create_table(
        "doubts",
        doubts,
        pk="id",
        not_null=list(doubts),
        foreign_keys=[("passage", "passages", "id")],
    ).create_index(["passage"])
    retired = ("game", "slug", "rule")
    db.create_table("retired_ids", dict.fromkeys(retired, str), pk=retired, not_null=retired)
    for column in ("book_title", "title", "body", "layout"):
        db.table("revisions").add_column(column, str)
    db.table("entries").add_column("specific", int, not_null_default=0)
    db.table("books").add_column("fixes", str, not_null_default="{}")
    db.table("passages").add_column("as_read", str)
    _add_catalogues(db)
    _add_findings(db)
    db.create_table("form_ids", {"id": int, "key": str}, pk="id", not_null=["key"])
    columns, keys = {"game": str, "learned": str}, [("game", "games", "id")]
    db.create_table("snapshots", columns, pk="game", not_null=list(columns), foreign_keys=keys)


def _add_catalogues(db: Database) -> None:
    tables: dict[str, _Columns] = {
        "catalogues": {"id": str, "game": str, "title": str},
        "fields": {"id": int, "entry": int, "name": str, "value": str, "key": str, "number": float},
        "tags": {"id": int, "entry": int, "tag": str},
    }
    for name, columns in tables.items():
        column, other = ("game", "games") if "game" in columns else ("entry", "entries")
        not_null = [each for each in columns if each != "number"]
        keys = [(column, other, "id")]
        db.create_table(name, columns, pk="id", not_null=not_null, foreign_keys=keys)
        db.table(name).create_index([column])
    db.table("fields").create_index(["key", "number"])
    db.execute('alter table entries add column "catalogue" TEXT references "catalogues"("id")')
    db.table("entries").create_index(["catalogue"])


def _add_findings(db: Database) -> None:
    db.table("aliases").add_column("is_inner", int, not_null_default=0)
    required = dict.fromkeys(
        ("book", "ref", "key", "code", "message", "remedy", "file", "text"), str
    )
    optional = {"line": int, "page": int, "printed_page": str, "dismissed": str}
    db.create_table(
        "findings",
        {"id": int} | required | optional,
        pk="id",
        not_null=list(required),
        foreign_keys=[("book", "books", "id")],
    ).create_index(["book"])
    db.table("findings").create_index(["key"])
    places = {"id": int, "finding": int, "passage": int}
    keys = [("finding", "findings", "id"), ("passage", "passages", "id")]
    db.create_table("finding_places", places, pk="id", not_null=list(places), foreign_keys=keys)
    for column, _, _ in keys:
        db.table("finding_places").create_index([column])
    dismissals = ("game", "key")
    db.create_table(
        "dismissals", dict.fromkeys(dismissals, str), pk=dismissals, not_null=dismissals
    )


MIGRATIONS: tuple[Callable[[Database], None], ...] = (_first_format, _second_format)


def migrate(db: Database, version: int) -> None:
    """Bring a binder from `version` to the current format, inside the caller's transaction."""
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        migration(db)
        db.execute(f"pragma application_id = {APPLICATION_ID}")
        db.execute(f"pragma user_version = {number}")
