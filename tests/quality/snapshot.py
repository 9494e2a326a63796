"""Prints as JSON what the tree on PYTHONPATH makes of one book: `snapshot.py SOURCE [--exported]`.

`quality.compare` runs each commit's own copy of this file, so the JSON's keys must stay as they
are. A commit that has no copy is read through its public export, which holds no reason codes.
"""

import json
import sys
from collections import Counter
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from kb import Binder, RulebinderError

GAME = "Game"


def from_build(source):
    """The passages by label, each with its parent, its entry's first passage and its links."""
    # These are private, so other commits may lack them.
    from glossary.build import build_glossary
    from glossary.entries.slugs import PreviousBuild
    from ingest.pipeline import read_source

    books = [found.book for found in read_source(source, game=GAME)]
    glossary = build_glossary(books, PreviousBuild())
    passages = [passage for book in books for passage in book.passages]
    labels = _labels((p.title, p.file, p.line, p.page) for p in passages)
    label_of = dict(zip(passages, labels, strict=True))
    first = {glossary.entry_of[passage]: label_of[passage] for passage in reversed(passages)}
    snapshot = {
        label_of[passage]: {
            "reason": passage.reason,
            "parent": label_of.get(passage.parent),
            "entry": first[glossary.entry_of[passage]],
            "entry_reason": glossary.entry_of[passage].reasons.get(passage),
            "links": [],
        }
        for passage in passages
    }
    for link in glossary.links:
        text = link.passage.body.text[link.start : link.end]
        snapshot[label_of[link.passage]]["links"].append([text, first[link.target], link.reason])
    return snapshot


def from_export(source):
    """The same without the reasons, through the public API alone."""
    with TemporaryDirectory() as folder, Binder(Path(folder) / "binder.db") as binder:
        books = [added["book"]["id"] for added in binder.add(source, game=GAME)]
        binder.export(export := StringIO())
    entries = json.loads(export.getvalue())["entries"]
    entry_of = {passage["id"]: entry["id"] for entry in entries for passage in entry["passages"]}
    passages = [passage for entry in entries for passage in entry["passages"]]
    passages.sort(key=lambda passage: (books.index(passage["book"]), passage["position"]))
    labels = _labels((p["title"], p["file"], p["line"], p["page"]) for p in passages)
    label_of = dict(zip((passage["id"] for passage in passages), labels, strict=True))
    first = {entry_of[passage["id"]]: label_of[passage["id"]] for passage in reversed(passages)}
    return {
        label_of[passage["id"]]: {
            "reason": None,
            "parent": label_of.get(passage["parent"]),
            "entry": first[entry_of[passage["id"]]],
            "entry_reason": None,
            "links": [[link["text"], first[link["to"]], None] for link in passage["links"]],
        }
        for passage in passages
    }


def _labels(places):
    """A passage is known by its title and place, since ids shift when others come and go."""
    seen = Counter()
    for title, file, line, page in places:
        label = f"{title} ({file} p. {page})" if page else f"{title} ({file}:{line})"
        seen[label] += 1
        yield label if seen[label] == 1 else f"{label} #{seen[label]}"


def main(source, *flags):
    read = from_export if "--exported" in flags else from_build
    try:
        result = {"passages": read(Path(source)), "refused": None}
    except RulebinderError as error:
        result = {"passages": {}, "refused": str(error)}
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
