"""The commands that manage a binder's books."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import click

from glossary.notes import FINDING_TITLES
from kb._binder import Binder
from kb._cli.house import report_landings
from kb._cli.options import command_line, db_option, json_option, own_binder
from kb._cli.progress import progress_bar
from kb._cli.terminal import counted, note_place, say, say_json, tell
from kb._model.records import Added, Book, GameSummary, Moved, Note

_CHANGES_SHOWN = 40
_KINDS_SHOWN = 10
_PLACES_SHOWN = 3


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1)
@click.option("--game", metavar="NAME", help="The game. Default: the name that the text gives.")
@click.option("--book", metavar="ID", help="The book's id. Default: its file or folder name.")
@click.option("--replace", metavar="ID", help="Put it in the place of this book.")
@click.option(
    "--as",
    "layer",
    type=click.Choice(["rules", "errata", "house"]),
    help="Errata and house rules are laid over the game's entries.",
)
@click.option("--title", metavar="TEXT", help="The book's title. Default: the one that it gives.")
@click.option("--gm-only", is_flag=True, help="Hide it from players.")
@click.option(
    "--original/--no-original", default=None, help="Keep a copy of its file. Default: yes."
)
@click.option("--starter", is_flag=True, help="Add the starter library of unofficial summaries.")
@click.option("--language", metavar="CODE", help="The book's language. Default: detected.")
@click.option("--licence", "--license", metavar="TEXT", help="Shown on each of its entries.")
@click.option("--credit", metavar="TEXT", help="Shown on each of its entries.")
@click.option("--term-column", metavar="NAME", help="In a glossary table, by name or number.")
@click.option("--definition-column", metavar="NAME", help="Likewise.")
@click.option("--password", metavar="TEXT", help="For a PDF that needs one.")
@click.option(
    "--encoding", metavar="NAME", help="Of text files, such as cp1250. Default: detected."
)
@click.option("--meaning", is_flag=True, help="Search it by meaning too: rulebinder[meaning].")
@click.option("--model", metavar="NAME_OR_FOLDER", help="The sentence model for --meaning.")
@db_option
def add(sources: tuple[str, ...], starter: bool, db: Path | None, **options: Any) -> None:
    """Read rulebooks into the binder: files, folders, zips, or - for standard input."""
    meaning = {name: options.pop(name) for name in ("meaning", "model")}
    if starter and (sources or any(options.values())):
        raise click.UsageError("--starter stands alone. Add your own books with a second command.")
    if not (starter or sources):
        raise click.UsageError("Name a file or a folder to add, or use --starter.")
    if options["book"] and options["replace"]:
        raise click.UsageError("Give --book for a new book or --replace for a new version.")
    if starter:
        with own_binder(db) as binder:
            with progress_bar() as progress:
                added = binder.add_starter(**meaning, progress=progress)
            _report(binder, added, db)
    else:
        add_and_report(db, sources, **options, **meaning)
    say(f"Next: {command_line(db, 'serve', '--open')}")


@click.command()
@click.argument("books", metavar="[BOOK...]", nargs=-1)
@click.option("--password", metavar="TEXT", help="For a PDF that needs one.")
@json_option
@db_option
def reread(books: tuple[str, ...], password: str | None, as_json: bool, db: Path | None) -> None:
    """Read books again from their originals, with today's readers."""
    with own_binder(db) as binder:
        with progress_bar() as progress:
            result = binder.reread(*books, password=password, progress=progress)
        if as_json:
            say_json(result)
            return
        for each in result["skipped"]:
            tell(f"Passed over: {each['reason']}")
        if result["books"]:
            _report(binder, result["books"], db, "Reread")


def add_and_report(db: Path | None, sources: tuple[str, ...], **options: Any) -> None:
    with own_binder(db) as binder:
        with progress_bar() as progress:
            added = binder.add(*sources, **options, progress=progress)
        _report(binder, added, db)
    games = Counter(each["game"]["name"] for each in added)
    if len(games) > 1 and all(each["game_from"] != "given" for each in added):
        name = games.most_common(1)[0][0]
        say(f"These are {len(games)} games. If they are one, type:")
        say(f"  {command_line(db, 'add', *sources, '--game', name)}")


def _report(binder: Binder, added: list[Added], db: Path | None, again: str = "Replaced") -> None:
    for each in added:
        book, game = each["book"], each["game"]
        _report_moves(each["moved"])
        verb = again if each["replaced"] else "Added"
        say(f"{verb} {book['title']} ({book['id']}): {counted(each['passages'], 'passage')}")
        if each["game_from"] != "given":
            say(f"  Game: {game['name']}, from {each['game_from']}. Use --game to name another.")
        _report_changes(each)
        report_landings(each["landings"])
        _report_notes(each)
    if notes := sum(len(each["notes"]) for each in added):
        tell(f"{counted(notes, 'note')} in all. For the list: {command_line(db, 'check')}")
    games = binder.games()
    entries, links = (sum(game[key] for game in games) for key in ("entries", "links"))
    say(f"{binder.path} holds {counted(len(games), 'game')}, {_size(entries, links)}:")
    for summary in games:
        say(f"  {_game_line(summary)}")
    for each in added:
        if each["book"]["as"] != "summary":
            verdict = each["verdict"]
            say(f"{each['book']['title']}: {verdict['message']}", bold=verdict["grade"] != "good")
    if any(each["verdict"]["doubted"] for each in added):
        say(f"Each says so on its page. For the list: {command_line(db, 'check')}")


def _report_moves(moves: list[Moved]) -> None:
    for move in moves:
        say(f"Moved {move['old']} to {move['new']}. Its old addresses lead there.")


def _report_changes(added: Added) -> None:
    if (changes := added["changes"]) is None:
        return
    lists = {
        "added": changes["added"],
        "removed": changes["removed"],
        "changed": changes["changed"],
    }
    if not any(lists.values()):
        say("  No entry has changed.")
    for change, ids in lists.items():
        if ids:
            more = f" and {len(ids) - _CHANGES_SHOWN:,} more" * (len(ids) > _CHANGES_SHOWN)
            listed = ", ".join(ids[:_CHANGES_SHOWN])
            say(f"  {counted(len(ids), 'entry', 'entries')} {change}: {listed}{more}")


def _report_notes(added: Added) -> None:
    """A line for each kind of note, with the first places where it applies."""
    kinds: dict[str, list[Note]] = defaultdict(list)
    for note in added["notes"]:
        kinds[note["message"]].append(note)
    for message, notes in list(kinds.items())[:_KINDS_SHOWN]:
        places = list(dict.fromkeys(map(note_place, notes)))
        where = ", ".join(places[:_PLACES_SHOWN]) + ", …" * (len(places) > _PLACES_SHOWN)
        times = f"{len(notes):,} times: " if len(notes) > 1 else ""
        remedy = f" {notes[0]['remedy']}" * (notes[0]["code"] in FINDING_TITLES)
        tell(f"  {message} ({times}{where}){remedy}")
    if rest := sum(map(len, list(kinds.values())[_KINDS_SHOWN:])):
        tell(f"  And {counted(rest, 'more note')}.")


def _size(entries: int, links: int) -> str:
    return f"{counted(entries, 'entry', 'entries')} and {counted(links, 'link')}"


def _game_line(game: GameSummary) -> str:
    return f"{game['name']} ({game['id']}): {_size(game['entries'], game['links'])}"


@click.command("list")
@json_option
@db_option
def list_books(as_json: bool, db: Path | None) -> None:
    """List the binder's games and books."""
    with own_binder(db) as binder:
        games = binder.games()
    if as_json:
        say_json({"games": games})
        return
    if not games:
        tell(f"{binder.path} holds no books. Add one with: {command_line(db, 'add', 'BOOK')}")
    for game in games:
        say(_game_line(game), bold=True)
        for book in game["books"]:
            say(f"  {_book_line(book)}")


def _book_line(book: Book) -> str:
    layer = "" if book["as"] == "rules" else f" [{book['as']}]"
    return f"{book['id']}  {book['title']}{layer}{' [game master only]' * book['gm_only']}"


@click.command()
@click.argument("book")
@click.option("--title", metavar="TEXT", help="The book's title.")
@click.option("--game", metavar="NAME", help="Move it to this game, which may be a new one.")
@click.option("--as", "layer", type=click.Choice(["rules", "errata", "house"]), help="Its layer.")
@click.option("--licence", "--license", metavar="TEXT", help="Shown on each of its entries.")
@click.option("--credit", metavar="TEXT", help="Shown on each of its entries.")
@click.option("--gm-only/--no-gm-only", default=None, help="Hide it from players, or show it.")
@json_option
@db_option
def edit(book: str, as_json: bool, db: Path | None, **changes: Any) -> None:
    """Change a book's title, game, layer, licence, credit or audience."""
    if all(value is None for value in changes.values()):
        raise click.UsageError("Say what to change, such as --title TEXT or --game NAME.")
    with own_binder(db) as binder:
        edited = binder.edit(book, **changes)
    if as_json:
        say_json(edited)
        return
    _report_moves(edited["moved"])
    say(f"Edited {_book_line(edited['book'])}")


@click.command()
@click.argument("game")
@click.argument("name")
@json_option
@db_option
def rename(game: str, name: str, as_json: bool, db: Path | None) -> None:
    """Give a game another name. Its id stays, so bookmarks do."""
    with own_binder(db) as binder:
        renamed = binder.rename(game, name)
    if as_json:
        say_json(renamed)
    else:
        say(f"The game {renamed['id']} is now called {renamed['name']}.")


@click.command()
@click.argument("book")
@db_option
def remove(book: str, db: Path | None) -> None:
    """Take a book out of the binder. `rulebinder list` gives the ids."""
    with own_binder(db) as binder:
        shown = {b["id"] for game in binder.games() for b in game["books"] if not b["gm_only"]}
        removed = binder.remove(book)
        hidden = [b for game in binder.games() for b in game["books"] if b["gm_only"]]
    say(f"Removed {removed['title']} ({removed['id']}).")
    for each in hidden:
        if each["id"] in shown:
            say(f"{each['title']} ({each['id']}) changes its rules, so is now hidden from players.")
