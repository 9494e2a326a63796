"""The commands that look up rules."""

import shlex
from contextlib import closing
from pathlib import Path

import click

from glossary.model.book import LAYER_LABELS, OVERLAYS
from kb._cli.options import binder_or_starter, db_option, game_option, json_option
from kb._cli.terminal import say, say_json, tell, wrapped
from kb._model.records import EntryRef, FoundBy, Hit
from kb._model.views import Backlinks
from kb._service import BinderFile, diagnosed
from kb._service.queries import did_you_mean

_BACKLINKS = 50
_NAMESAKES_SHOWN = 10


# So that a query may hold "-word". Long options are still checked, below.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("query", nargs=-1, required=True)
@game_option
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, metavar="N")
@json_option
@db_option
def search(
    query: tuple[str, ...], game: str | None, limit: int, as_json: bool, db: Path | None
) -> None:
    """Find rules by name or by words in them.

    A query may use "a phrase", -word, pre*, title:, game: and book:, and filters such
    as speed:fly, 'cost<5', tag:huge and in:spells.
    """
    for word in query:
        if word.startswith("--") and word[2:3].isalpha() and " " not in word:
            raise click.NoSuchOption(word)
    with binder_or_starter(db) as binder:
        results = binder.search_page(" ".join(query), game=game, limit=limit)
    with diagnosed(binder.path):
        if as_json:
            say_json(results)
        else:
            if listed := results["filtered"]:
                again = ["search", listed["query"], "--game", listed["game"]]
                again += ["--limit", str(listed["total"]), *(["--db", str(db)] if db else [])]
                tell(
                    f"For a list of the {listed['total']} that fit: rulebinder {shlex.join(again)}"
                )
            if results["corrected"]:
                tell(f"Showing results for “{results['corrected']}”.")
            if results["undefined"]:
                tell(f"No entry is named “{results['query']}”. These use it:")
            if results["missing"] and results["hits"]:
                tell(f"No rule has “{'” or “'.join(results['missing'])}”. These come nearest:")
            for hit in results["hits"]:
                say(_label(hit) + _found_by(hit["found_by"]), bold=True)
                say("  " + " › ".join([hit["game"], *hit["path"]]) + f"  [{hit['id']}]", dim=True)
                say(wrapped(hit["snippet"], "  "))
            if results["more"]:
                tell("There are more. Raise --limit to see them.")
    if not results["hits"]:
        near = did_you_mean(results["suggestions"])
        tell(f"Nothing found for “{results['query']}”. {near}".strip())
        if elsewhere := [f"{ref['title']} [{ref['id']}]" for ref in results["elsewhere"]]:
            tell(f"In other games: {', '.join(elsewhere)}.")
        raise SystemExit(1)


def _found_by(by: FoundBy | None) -> str:
    return (
        f" · {'found as' if by['kind'] == 'alias' else 'related to'} “{by['name']}”" if by else ""
    )


@click.command()
@click.argument("name", nargs=-1, required=True)
@game_option
@click.option("--history", is_flag=True, help="Also what it replaces, and its earlier wordings.")
@json_option
@db_option
def show(
    name: tuple[str, ...], game: str | None, history: bool, as_json: bool, db: Path | None
) -> None:
    """Print one rule, by its name, an alias or its id."""
    from kb._cli.print_entry import print_entry

    with (
        binder_or_starter(db) as binder,
        closing(BinderFile(binder.path)) as file,
        file.queries() as queries,
    ):
        view, others = queries.resolve(" ".join(name), game)
        page = queries.entry_page(view, _BACKLINKS)
    with diagnosed(binder.path):
        if as_json:
            say_json(page)
        else:
            backlinks = Backlinks(page["backlinks"], page["backlinks_total"])
            print_entry(view, backlinks, page["questions"], history)
    if others:
        tell("\nOthers have this name too. Show one by its id:")
        for other in others[:_NAMESAKES_SHOWN]:
            tell(f"  {other['id']}  {_label(other)}")
        if len(others) > _NAMESAKES_SHOWN:
            tell(f"  and {len(others) - _NAMESAKES_SHOWN} more")


def _label(entry: EntryRef | Hit) -> str:
    qualifier = f" ({entry['qualifier']})" if entry["qualifier"] else ""
    layer = f" [{LAYER_LABELS[entry['layer']]}]" if entry["layer"] in OVERLAYS else ""
    return entry["title"] + qualifier + layer
