"""How often the one HTML file and the server give the same first hit.

    PYTHONPATH=tests python -m quality.agreement BOOK_OR_BINDER... [--count 500] [--seed 1]

The queries are made from the entries' own names, and the file is searched in Chromium.
"""

import argparse
import json
import random
import shutil
import sys
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from glossary.text.names import bare_title, words
from kb import Binder
from kb._search.synonyms import respellings, synonyms

TARGET = 0.98
FIRST_HITS = """async (queries) => {
  const found = [];
  for (const query of queries) found.push((await Rulebinder.source.search(query, "")).hits[0]?.id ?? null);
  return found;
}"""  # noqa: E501


def typo(name, chance):
    at, letter = chance.randrange(len(name) - 1), chance.choice(ascii_lowercase)
    head, (one, two), tail = name[:at], name[at : at + 2], name[at + 2 :]
    return head + chance.choice([two + one, one, one + letter, one + letter + two]) + tail


def inflected(name, chance):
    stem = name.removesuffix("s")
    return chance.choice([stem if stem != name else name + "s", stem.removesuffix("e") + "ing"])


def reworded(name):
    """With one word respelt or replaced by a synonym, or the whole name by one."""
    parts = words(name)
    yield from synonyms(" ".join(parts))
    for at, word in enumerate(parts):
        for other in (*respellings(word), *synonyms(word)):
            yield " ".join([*parts[:at], other, *parts[at + 1 :]])


def queries_for(entries, count, seed):
    """By kind, at most `count` of each."""
    chance = random.Random(seed)
    titles = sorted({each["title"] for each in entries})
    names = sorted({bare_title(title).lower() for title in titles})
    long = [name for name in names if len(name) > 4]
    kinds = {
        "name": [*titles, *names],
        "alias": [name for each in entries for name in each["aliases"] + each["defines"]],
        "prefix": [name[: chance.randrange(3, len(name))].strip() for name in long],
        "typo": [typo(name, chance) for name in long],
        "inflected": [inflected(name, chance) for name in long],
        "reordered": [" ".join(words(name)[::-1]) for name in names if len(words(name)) > 1],
        "reworded": [other for name in names for other in reworded(name)],
    }
    pools = {kind: sorted(set(filter(None, found))) for kind, found in kinds.items()}
    return {kind: chance.sample(pool, min(count, len(pool))) for kind, pool in pools.items()}


def entries_of(binder, folder):
    binder.export(folder / "export.json")
    return json.loads((folder / "export.json").read_text(encoding="utf-8"))["entries"]


def disagreements(binder, queries, first_hits):
    """Each as the query, the server's first hit and the export's."""
    served = [next((hit["id"] for hit in binder.search(q, limit=1)), None) for q in queries]
    return [each for each in zip(queries, served, first_hits, strict=True) if each[1] != each[2]]


def report(source, page, count, seed, shown):
    """Prints the agreement on each kind of query, and returns that on all."""
    with TemporaryDirectory() as name:
        folder, is_binder = Path(name), source.suffix == ".db"
        with Binder(source if is_binder else folder / "binder.db") as binder:
            if not is_binder:
                binder.add(source)
            binder.export(folder / "rules.html", format="html")
            page.goto((folder / "rules.html").as_uri())
            total = missed = 0
            for kind, queries in queries_for(entries_of(binder, folder), count, seed).items():
                wrong = disagreements(binder, queries, page.evaluate(FIRST_HITS, queries))
                print(f"  {kind:10} {len(queries) - len(wrong)} of {len(queries)}")
                for query, served, exported in wrong[:shown]:
                    print(f"      {query!r}: {served} on the server, {exported} in the file")
                total, missed = total + len(queries), missed + len(wrong)
    return 1 - missed / total


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=500, help="queries of each kind")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=3, help="disagreements of each kind to print")
    options, shares = parser.parse_args(), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for source in options.sources:
            print(source)
            shares.append(report(source, page, options.count, options.seed, options.show))
            print(f"  {'all':10} {shares[-1]:.1%}", flush=True)
    return min(shares) < TARGET


if __name__ == "__main__":
    sys.exit(main())
