"""Finding what is wrong with a binder that was damaged, or changed by hand. Reads all of it."""

import sqlite3

from kb._storage.tables import TABLES

# For each JSON column: its own type, and those of its members.
_JSON = {
    ("books", "corrections"): ("object", "'array', 'object', 'text', 'true', 'integer'"),
    ("books", "options"): ("object", "'text'"),
    ("books", "source"): ("object", "'text', 'object', 'true', 'false'"),
    ("books", "fixes"): ("object", "'array', 'object'"),
    ("passages", "as_read"): ("object", "'text', 'array', 'integer', 'null'"),
    ("entries", "path"): ("array", "'text'"),
    ("passages", "given_aliases"): ("array", "'text'"),
    ("passages", "boxes"): ("array", "'array'"),
    ("passages", "pin"): ("array", "'text', 'array', 'null', 'integer', 'true', 'false'"),
    ("lexicons", "stems"): ("object", "'array'"),
}
_FORMS = {
    ("games", "id"): "id = '' or id glob '*[/:<> ]*'",
    ("books", "id"): "instr(id, game || ':') != 1",
    ("books", "layer"): "layer glob '*[^a-z]*'",
    ("entries", "layer"): "layer glob '*[^a-z]*'",
    ("entries", "ref"): "instr(ref, game || '/') != 1",
    ("entries", "kind"): "kind glob '*[^a-z_ -]*'",
    ("passages", "kind"): "kind glob '*[^a-z_ -]*'",
    ("passages", "effect"): "effect glob '*[^a-z]*'",
}


def has_broken_pages(conn: sqlite3.Connection) -> bool:
    return bool(conn.execute("pragma quick_check(1)").fetchone()[0] != "ok")


def flaw(conn: sqlite3.Connection) -> str | None:
    if has_broken_pages(conn):
        return "broken pages"
    if conn.execute("pragma foreign_key_check").fetchone():
        return "a row refers to one that is missing"
    for table in TABLES:
        for _, column, kind, *_ in conn.execute(f"pragma table_info({table})").fetchall():
            if not column.isidentifier():
                continue
            wrong = f"typeof([{column}]) not in ('null', lower(?)) or {_misshapen(table, column)}"
            if conn.execute(f"select 1 from {table} where {wrong}", [kind]).fetchone():
                return f"a bad value in {table}.{column}"
    return None


def _misshapen(table: str, column: str) -> str:
    if (table, column) not in _JSON:
        return _FORMS.get((table, column), "0")
    kind, members = _JSON[table, column]
    value = f"{table}.{column}"
    return (
        f"case when {value} is null then 0 when not json_valid({value}) then 1"
        f" else json_type({value}) != '{kind}'"
        f" or exists (select 1 from json_each({value}) where type not in ({members})) end"
    )
