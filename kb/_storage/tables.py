"""The one list of a binder's tables. `schema` has their columns, as migrations."""

from typing import NamedTuple

_OF_GAME = "game = :game"
_ENTRIES = "(select id from entries where game = :game)"
_BOOKS = "(select id from books where game = :game)"
_PASSAGES = f"(select id from passages where book in {_BOOKS})"


class Table(NamedTuple):
    """`of_game` picks the rows that are written again with `:game`; None if they outlast that.

    An `internal` table means nothing to a person. The pages show what is in every other.
    """

    of_game: str | None
    internal: bool = False


# A table stands before those that it refers to, which is the order for deleting.
TABLES = {
    "revisions": Table(None),
    "retired_ids": Table(None, internal=True),
    "form_ids": Table(None, internal=True),
    "moves": Table(None, internal=True),
    "dismissals": Table(None, internal=True),
    "finding_places": Table(f"passage in {_PASSAGES}", internal=True),
    "findings": Table(f"book in {_BOOKS}", internal=True),
    "vectors": Table(_OF_GAME, internal=True),
    "meanings": Table(_OF_GAME, internal=True),
    "snapshots": Table(_OF_GAME, internal=True),
    "lexicons": Table(_OF_GAME, internal=True),
    "postings": Table(_OF_GAME, internal=True),
    "stemmed": Table(f"entry in {_ENTRIES}", internal=True),
    "names": Table(f"entry in {_ENTRIES}", internal=True),
    "redirects": Table(f"entry in {_ENTRIES}", internal=True),
    "originals": Table(f"book in {_BOOKS}", internal=True),
    "fields": Table(f"entry in {_ENTRIES}"),
    "tags": Table(f"entry in {_ENTRIES}"),
    "aliases": Table(f"entry in {_ENTRIES}"),
    "doubts": Table(f"passage in {_PASSAGES}"),
    "links": Table(f"target in {_ENTRIES}"),
    "notes": Table(f"book in {_BOOKS}"),
    "passages": Table(f"book in {_BOOKS}"),
    "entries": Table(_OF_GAME),
    "catalogues": Table(_OF_GAME),
    "books": Table(_OF_GAME),
    "games": Table("id = :game"),
}
