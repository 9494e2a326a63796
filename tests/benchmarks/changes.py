"""Small changes to a large game, each against the time that adding its book took."""

import re
import statistics
import time
from contextlib import closing

from benchmarks.generated import Rulebook
from kb import Binder
from kb._model.fixes import EntryFix
from kb._service.binder_file import BinderFile
from kb._service.fixes.commands import fix_entry

ROUNDS = 5


def run(options, folder):
    source = options.source or Rulebook().write(folder / "generated")
    path = folder / "binder.db"
    with Binder(path) as binder, closing(BinderFile(path)) as file:
        adding = _timed(lambda: binder.add(source, game="Benchmark"))
        (game,) = binder.games()
        book, sections = game["books"][0]["id"], _sections(binder)
        print(f"{source.name}: {game['entries']:,} entries, added in {adding:.2f} s; wall time")

        def erratum(entry):
            path = folder / f"{entry['id'].partition('/')[2]}.md"
            path.write_text(f"# Errata for {path.stem}\n\n## {entry['title']}\n\nAdd 2.", "utf-8")
            binder.add(path, game=game["id"], layer="errata", book=path.stem)

        def fix(kind, entry, value):
            """As the owner's pages do it."""
            fix_entry(file, kind + entry["id"], EntryFix(kind, entry["id"], value))

        changes = {
            "A house rule": lambda e: binder.house(e["id"], f"It costs 2 more than {e['title']}."),
            "An erratum": erratum,
            "An alias": lambda e: fix("alias", e, _phrase_of(next(sections))),
            "An entry's title": lambda e: fix("retitle", e, f"Xq {e['title']}"),
            "A book's title": lambda e: binder.edit(book, title=f"Handbook of {e['title']}"),
        }
        print(f"{'':18}{'median s':>10}{'of adding':>11}")
        for name, change in changes.items():
            median = statistics.median(_timed(change, next(sections)) for _ in range(ROUNDS))
            print(f"{name:18}{median:>10.2f}{median / adding:>11.2f}")


def _sections(binder):
    """Entries that their titles alone name."""
    hits = binder.search("game:benchmark", limit=500)
    return (hit for hit in hits if not hit["qualifier"] and hit["snippet"])


def _phrase_of(hit):
    """Words that the book has, so that there is something to link."""
    return " ".join(re.findall(r"\w+", hit["snippet"])[-3:-1])


def _timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
