"""A game's fixes, and the text that the owner's forms are about."""

import json

from glossary.entries.passage_lookup import unused_correction
from glossary.model.fixes import Fix, Keys, laid_over, names_in, reading_keys
from kb._model.fixes import BookText, LinkOut, ListedFix
from kb._queries.repository import Repository
from kb._storage.fixes_json import load_fixes


def fixes_of(repo: Repository, game: str) -> list[ListedFix]:
    """Book by book, oldest first."""
    unused = {
        message
        for (message,) in repo.rows(
            "select message from findings f join books b on b.id = f.book"
            " where b.game = ? and code = 'unused-correction'",
            [game],
        )
    }

    def is_idle(fix: Fix) -> bool:
        return any(unused_correction(*each).message in unused for each in names_in(fix.keys))

    return [
        ListedFix(fix, book, bool(reading_keys([fix])), is_idle(fix))
        for book, fixes in repo.rows("select id, fixes from books where game = ?", [game])
        for fix in load_fixes(fixes).made
    ]


def settings_of(repo: Repository, book: str) -> Keys:
    """The keys that the book was read with, if its original is kept, and those of its fixes."""
    [(source, corrections, fixes)] = repo.rows(
        "select source, corrections, fixes from books where id = ?", [book]
    )
    record = json.loads(source)
    keys: Keys = record.get("settings", {})
    for own in keys.pop("files", {}).values():
        keys |= {} if record.get("is_folder") else own
    return laid_over(keys | json.loads(corrections), [reading_keys(load_fixes(fixes).made)])


def texts_of(repo: Repository, book: str) -> list[BookText]:
    rows = repo.rows(
        "select e.ref, p.title, coalesce(json_extract(as_read, '$.title'), p.title), p.text,"
        " p.kind, position, page from passages p join entries e on e.id = p.entry"
        " where p.book = ? and p.kind != 'table-row' order by position",
        [book],
    )
    return [BookText(*row) for row in rows]


def headings_before(repo: Repository, book: str, position: int, limit: int) -> list[str]:
    """The ids of their entries, nearest first."""
    rows = repo.rows(
        "select e.ref from passages p join entries e on e.id = p.entry where p.book = ?"
        " and p.kind = 'heading' and position < ? order by position desc limit ?",
        [book, position, limit],
    )
    return [ref for (ref,) in rows]


def later_siblings(repo: Repository, book: str, position: int) -> int:
    """How many passages of its kind follow one under the same parent."""
    [(count,)] = repo.rows(
        "select count(*) from passages one join passages other on other.book = one.book"
        " and other.parent is one.parent and other.kind = one.kind"
        " and other.position > one.position where one.book = ? and one.position = ?",
        [book, position],
    )
    return int(count)


def links_out(repo: Repository, entry: str) -> list[LinkOut]:
    """Those in its own text and in its run-ins, which its page shows as its own."""
    rows = repo.rows(
        "with own as (select id from passages where entry = ?)"
        " select e.ref, e.title, e.qualifier, e.mentions, p.book, p.position from passages p"
        " join links l on l.passage = p.id join entries e on e.id = l.target"
        " where p.id in own or (p.parent in own and p.kind = 'run-in') order by p.id, l.start",
        [repo.entry_row(entry)["id"]],
    )
    return [LinkOut(*row) for row in rows]
