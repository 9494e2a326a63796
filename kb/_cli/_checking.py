"""The `check` command."""

from itertools import groupby
from pathlib import Path
from textwrap import shorten

import click

from kb._cli._options import db_option, game_option, json_option, own_binder
from kb._cli._terminal import counted, note_place, say, say_json, wrapped
from kb._types import Finding


@click.command()
@game_option
@json_option
@db_option
def check(game: str | None, as_json: bool, db: Path | None) -> None:
    """List what the books lack, and what was left out of them."""
    with own_binder(db) as binder:
        report = binder.check(game=game)
    if as_json:
        say_json(report)
        return
    for finding in report["findings"]:
        say(wrapped(f"{note_place(finding)}: {finding['message']} {finding['remedy']}", "", "  "))
    _print_left_out(report["left_out"])
    say(f"{counted(len(report['findings']), 'finding')}, {len(report['left_out']):,} left out.")


def _print_left_out(notes: list[Finding]) -> None:
    def kind(note: Finding) -> tuple[str, str, str]:
        return note["book"], note["message"], note["remedy"]

    for (book, message, remedy), group in groupby(sorted(notes, key=kind), kind):
        say(wrapped(f"{book}: {message} {remedy}"), bold=True)
        for note in group:
            say(
                f"  {note_place(note)}  {shorten(note['text'][:300], 70, placeholder='…')}".rstrip()
            )
        say()
