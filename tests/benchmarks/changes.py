"""Small changes to a large game, each against the time that adding its book took."""

import statistics
import time

from benchmarks.generated import Rulebook
from kb import Binder

ROUNDS = 3


def run(options, folder):
    source = options.source or Rulebook().write(folder / "generated")
    with Binder(folder / "binder.db") as binder:
        adding = _timed(lambda: binder.add(source, game="Benchmark"))
        (game,) = binder.games()
        book, sections = game["books"][0]["id"], _sections(binder)
        print(f"{source.name}: {game['entries']:,} entries, added in {adding:.2f} s; wall time")

        def erratum(entry):
            path = folder / f"{entry['id'].partition('/')[2]}.md"
            path.write_text(f"# Errata for {path.stem}\n\n## {entry['title']}\n\nAdd 2.", "utf-8")
            binder.add(path, game=game["id"], layer="errata")

        changes = {
            "A house rule": lambda e: binder.house(e["id"], f"It costs 2 more than {e['title']}."),
            "An erratum": erratum,
            "An alias": lambda e: binder.fix_entry(e["id"], alias=f"Xq{len(e['id'])} {e['title']}"),
            "A book's title": lambda e: binder.edit(book, title=e["title"]),
        }
        print(f"{'':16}{'median s':>10}{'of adding':>11}")
        for name, change in changes.items():
            median = statistics.median(_timed(change, next(sections)) for _ in range(ROUNDS))
            print(f"{name:16}{median:>10.2f}{median / adding:>11.2f}")


def _sections(binder):
    """Entries that their titles alone name."""
    hits = binder.search("game:benchmark", limit=500)
    return (hit for hit in hits if not hit["qualifier"] and hit["snippet"])


def _timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
