"""The `check` command."""

from itertools import groupby
from pathlib import Path
from textwrap import shorten

import click

from glossary.notes import DOUBT_TITLES, FINDING_TITLES
from kb._cli.options import db_option, game_option, json_option, own_binder
from kb._cli.terminal import counted, note_place, say, say_json, wrapped
from kb._model.records import DoubtFinding, Finding, ListedFinding, Report

_DOUBTS_SHOWN, _PLACES_SHOWN = 30, 4


@click.command()
@game_option
@json_option
@click.option("--strict", is_flag=True, help="Exit with status 1 if there are findings.")
@click.option(
    "--dismiss", metavar="FINDING", multiple=True, help="Stop reporting it. Give its id or name."
)
@click.option("--restore", metavar="FINDING", multiple=True, help="Report it again.")
@click.option("--dismissed", is_flag=True, help="List the dismissed findings instead.")
@db_option
def check(
    game: str | None,
    as_json: bool,
    strict: bool,
    dismiss: tuple[str, ...],
    restore: tuple[str, ...],
    dismissed: bool,
    db: Path | None,
) -> None:
    """List what may be misread, what the books lack, and what was left out of them."""
    if sum(map(bool, (dismiss, restore, dismissed, strict))) > 1:
        raise click.UsageError("Give only one of --dismiss, --restore, --dismissed and --strict.")
    with own_binder(db) as binder:
        if dismiss or restore:
            changed = (binder.dismiss if dismiss else binder.restore)(*dismiss, *restore, game=game)
            _print_changed(changed, "Dismissed" if dismiss else "Restored", as_json)
            return
        report = binder.check(game=game)
    if as_json:
        say_json(report["dismissed"] if dismissed else report)
    elif dismissed:
        _print_findings(report["dismissed"])
        say(f"{counted(len(report['dismissed']), 'finding')} dismissed.")
    else:
        _print_report(report)
    if strict and report["findings"]:
        raise SystemExit(1)


def _print_changed(findings: list[ListedFinding], verb: str, as_json: bool) -> None:
    if as_json:
        say_json(findings)
        return
    for each in findings:
        say(wrapped(f"{verb} {each['id']} in {each['game']}: {each['message']}", "", "  "))


def _print_report(report: Report) -> None:
    _print_doubts(report["doubts"])
    _print_findings(report["findings"])
    _print_left_out(report["left_out"])
    doubts = f"{counted(len(report['doubts']), 'doubt')}; " * bool(report["doubts"])
    more = f" ({report['more']:,} more will show once these are mended)" * bool(report["more"])
    dismissed = f"{len(report['dismissed']):,} dismissed; " * bool(report["dismissed"])
    left_out = counted(len(report["left_out"]), "piece")
    findings = counted(len(report["findings"]), "finding")
    if report["findings"]:
        say(f"To set one aside: rulebinder check --dismiss {report['findings'][0]['id']}", dim=True)
    say(f"{doubts}{findings}{more}; {dismissed}{left_out} left out.")


def _print_doubts(doubts: list[DoubtFinding]) -> None:
    for (game, code), group in groupby(doubts, lambda each: (each["game"], each["code"])):
        notes = list(group)
        say(f"{game}: {DOUBT_TITLES.get(code, code)} ({len(notes):,})", bold=True)
        for note in notes[:_DOUBTS_SHOWN]:
            say(wrapped(f"{note_place(note)}: {note['entry']}: {note['message']}", "  ", "      "))
        if notes[_DOUBTS_SHOWN:]:
            say(f"  And {len(notes) - _DOUBTS_SHOWN:,} more, which --json lists.")
        say(wrapped(notes[0]["remedy"], "  ") + "\n", dim=True)


def _print_findings(findings: list[ListedFinding]) -> None:
    for (game, code), group in groupby(findings, lambda each: (each["game"], each["code"])):
        say(f"{game}: {FINDING_TITLES.get(code, code)}", bold=True)
        notes = list(group)
        remedies = list(dict.fromkeys(note["remedy"] for note in notes))
        for note in notes:
            own = f" {note['remedy']}" * (len(remedies) > 1)
            say(wrapped(f"{note_place(note)}: {note['message']}{own}", "  ", "      "))
            say(wrapped(f"{note['id']}{_entries(note)}", "      ", "      "), dim=True)
        say(wrapped(remedies[0], "  ") + "\n" if len(remedies) == 1 else "", dim=True)


def _entries(finding: ListedFinding) -> str:
    shown = [place["entry"] for place in finding["places"][:_PLACES_SHOWN]]
    rest = finding["count"] - len(shown)
    return f", in {', '.join(shown)}" * bool(shown) + f" and {rest:,} more" * bool(rest)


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
