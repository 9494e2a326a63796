"""Printing. Text from books and queries goes through here, so it can never steer the terminal."""

import json
import re
import shutil
import textwrap

import click

from kb._model.records import Note

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_WIDEST = 100


def inert(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(text: str = "", *, bold: bool = False, dim: bool = False) -> None:
    """A result, on standard output."""
    click.secho(inert(text), bold=bold or None, dim=dim or None)


def tell(text: str) -> None:
    """Progress or a note, on standard error."""
    click.echo(inert(text), err=True)


def say_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    click.echo(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def width() -> int:
    return max(30, min(shutil.get_terminal_size().columns, _WIDEST))


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    indent = first if rest is None else rest
    return "\n".join(
        textwrap.fill(
            line,
            width(),
            initial_indent=indent if at else first,
            subsequent_indent=indent,
            break_on_hyphens=False,
        )
        for at, line in enumerate(text.split("\n"))
    )


def note_place(note: Note) -> str:
    if note["page"]:
        return f"{note['file']} p. {note['printed_page'] or note['page']}"
    return f"{note['file']}:{note['line']}" if note["line"] else note["file"]


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
