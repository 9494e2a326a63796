"""The table of notes agrees with the code that makes them."""

import ast
from pathlib import Path

import pytest

import glossary
from glossary.notes import (
    DOUBT_TITLES,
    FINDING_TITLES,
    NOTE_KINDS,
    Severity,
    make_note,
    severity_of,
)

ROOT = Path(glossary.__file__).parent.parent
NODES = [
    (path.relative_to(ROOT).as_posix(), node)
    for package in ("glossary", "ingest", "kb", "plugins")
    for path in (ROOT / package).rglob("*.py")
    if path != ROOT / "glossary/notes.py"
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]
CALLS = [(file, ast.unparse(n.func), n) for file, n in NODES if isinstance(n, ast.Call)]


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) | literals(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) else set()


def test_every_key_that_is_used_has_a_row():
    makers = ("make_note", "notes.add", "leave_out", "_finding")
    keys = {key for _, name, n in CALLS if name.endswith(makers) for key in literals(n.args[0])}
    assert {"symbol", "formula", "hidden-text", "undefined-term"} <= keys
    assert keys - set(NOTE_KINDS) == set()


def test_every_row_is_used():
    strings = {node.value for _, node in NODES if isinstance(node, ast.Constant)}
    assert set(NOTE_KINDS) - strings == set()


def test_no_note_is_worded_outside_the_table():
    """Loading a stored note unpacks a row, and so words nothing."""
    direct = [(file, call.args) for file, name, call in CALLS if name == "Note"]
    assert [file for file, args in direct if not (args and isinstance(args[0], ast.Starred))] == []


@pytest.mark.parametrize("key", NOTE_KINDS)
def test_a_row_has_its_codes_severity_and_only_findings_and_doubts_have_headings(key):
    code = key.partition(".")[0]
    assert NOTE_KINDS[key].severity is NOTE_KINDS[code].severity
    assert (key in FINDING_TITLES) == (key == code and severity_of(code) is Severity.FINDING)
    assert (key in DOUBT_TITLES) == (key == code and severity_of(code) is Severity.DOUBT)


def test_a_variant_keeps_its_code_and_details_stay_text():
    note = make_note("unread-sheet.hidden", "terms.xlsx", 1, sheet="{secret}")
    assert (note.code, note.file, note.line) == ("unread-sheet", "terms.xlsx", 1)
    assert note.message == "Left out the hidden sheet '{secret}'."
