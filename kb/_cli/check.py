"""The `check` command."""

from itertools import groupby
from pathlib import Path
from textwrap import shorten

import click

from glossary.notes import DOUBT_TITLES, FINDING_TITLES
from kb._cli.options import db_option, game_option, json_option, own_binder
from kb._cli.terminal import counted, note_place, say, say_json, wrapped
from kb._model.records import DoubtFinding, Finding

_DOUBTS_SHOWN = 30


@click.command()
@game_option
@json_option
@click.option("--strict", is_flag=True, help="Exit with status 1 if there are findings.")
@db_option
def check(game: str | None, as_json: bool, strict: bool, db: Path | None) -> None:
    """List what may be misread, what the books lack, and what was left out of them."""
    with own_binder(db) as binder:
        report = binder.check(game=game)
    if as_json:
        say_json(report)
    else:
        _print_doubts(report["doubts"])
        _print_findings(report["findings"])
        _print_left_out(report["left_out"])
        more = f" ({report['more']:,} more will show once these are mended)" * bool(report["more"])
        left_out = counted(len(report["left_out"]), "piece")
        doubts = f"{counted(len(report['doubts']), 'doubt')}; " * bool(report["doubts"])
        say(f"{doubts}{counted(len(report['findings']), 'finding')}{more}; {left_out} left out.")
    if strict and report["findings"]:
        raise SystemExit(1)


def _print_doubts(doubts: list[DoubtFinding]) -> None:
    for (game, code), group in groupby(doubts, lambda each: (each["game"], each["code"])):
        notes = list(group)
        say(f"{game}: {DOUBT_TITLES.get(code, code)} ({len(notes):,})", bold=True)
        for note in notes[:_DOUBTS_SHOWN]:
            say(wrapped(f"{note_place(note)}: {note['entry']}: {note['message']}", "  ", "      "))
        if notes[_DOUBTS_SHOWN:]:
            say(f"  And {len(notes) - _DOUBTS_SHOWN:,} more, which --json lists.")
        say(wrapped(notes[0]["remedy"], "  ") + "\n", dim=True)


def _print_findings(findings: list[Finding]) -> None:
    for (game, code), group in groupby(findings, lambda each: (each["game"], each["code"])):
        say(f"{game}: {FINDING_TITLES[code]}", bold=True)
        notes = list(group)
        remedies = list(dict.fromkeys(note["remedy"] for note in notes))
        for note in notes:
            own = f" {note['remedy']}" * (len(remedies) > 1)
            say(wrapped(f"{note_place(note)}: {note['message']}{own}", "  ", "      "))
        say(wrapped(remedies[0], "  ") + "\n" if len(remedies) == 1 else "", dim=True)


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
