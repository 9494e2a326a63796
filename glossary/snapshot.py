"""What a build has learned from a game's text, as plain data that a later build can start from.

Passages are known by their places in the tree without its changes, and entries by theirs.
"""

import hashlib
from collections import Counter
from dataclasses import astuple, fields
from typing import Any

from glossary.catalogues.fields import Labels
from glossary.linking import Conventions
from glossary.linking.term_statistics import TermCounts, TermStats
from glossary.model.book import Dangling, Entry, Passage
from glossary.model.fields import Field
from glossary.model.glossary import BookNotes, Glossary, UndefinedTerm
from glossary.model.tree import Tree
from glossary.notes import Note

# Raise it whenever a pass comes to give other results, so that stored games are built afresh.
_VERSION = 2
_STATS = [each.name for each in fields(TermStats)]

Snapshot = dict[str, Any]


def take(printed: Glossary, notes: BookNotes, labels: Labels, learned: Conventions) -> Snapshot:
    """`notes` are those of merging."""
    order, places = printed.tree.order, {entry: at for at, entry in enumerate(printed.entries)}
    book_of = printed.tree.book_of

    def in_print(passages: list[Passage]) -> list[int]:
        return [order[each] for each in passages if not book_of[each].is_overlay]

    return {
        "books": books_digest(printed.tree),
        "layers": layers_digest(printed),
        "merged": [
            [
                in_print(e.passages),
                in_print(e.covered),
                e.owner and order[e.owner],
                e.local,
                e.specific,
            ]
            for e in printed.entries
            if not book_of[e.home].is_overlay
        ],
        "names": [[entry.aliases, entry.inner_terms] for entry in printed.entries],
        "fields": [entry.fields for entry in printed.entries],
        "notes": [[book.slug, *astuple(note)] for book, note in notes],
        "dangling": [[order[passage], name] for passage, name in printed.dangling],
        "undefined": [[term, [order[p] for p in at]] for term, at in printed.undefined_terms],
        "labels": [
            sorted(labels.recurring),
            sorted(labels.terse),
            sorted(places[e] for e in labels.parts),
        ],
        "terms": [[places[e], *_counted(stats)] for e, stats in learned.counts.terms.items()],
        "ambiguous": sorted(places[entry] for entry in learned.counts.ambiguous),
        "frequencies": learned.frequencies,
        "is_short": learned.is_short,
    }


def _counted(stats: TermStats) -> list[object]:
    *figures, followers, frames = (getattr(stats, name) for name in _STATS)
    return [*figures, Counter(followers), Counter(frames)]


def books_digest(tree: Tree) -> str:
    """Of all that merging goes by."""
    corrections = [
        (book.corrections.merge, book.corrections.split)
        for book in tree.books
        if book.corrections.merge or book.corrections.split
    ]
    return _digest([_VERSION, corrections, _text(tree, overlays=False)])


def layers_digest(printed: Glossary) -> str:
    """Of all else that the learning passes go by."""
    tree = printed.tree
    linking = [(book.corrections.never_link, book.corrections.link) for book in tree.books]
    laid = [
        (tree.order[each], each.effect, tree.order[printed.entry_of[each].home])
        for each in tree
        if tree.book_of[each].is_overlay
    ]
    return _digest(
        [
            _text(tree, overlays=True),
            laid,
            [each for each in linking if any(each)],
            [(at, e.withdrawn) for at, e in enumerate(printed.entries) if not e.listed],
        ]
    )


def _text(tree: Tree, *, overlays: bool) -> list[object]:
    return [
        (
            (book.slug, book.layer, book.language),
            [
                (p.title, p.kind, p.aliases, p.anchor, p.parent and tree.order[p.parent])
                for p in book.passages
            ],
            _digest("\0".join([passage.body.text for passage in book.passages])),
        )
        for book in tree.books
        if book.passages and book.is_overlay == overlays
    ]


def _digest(value: object) -> str:
    text = value if isinstance(value, str) else repr(value)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def restore_entries(glossary: Glossary, snapshot: Snapshot) -> None:
    """As merging left them, and with the names that errata may call them by."""
    passages, books = list(glossary.tree), {book.slug: book for book in glossary.tree.books}
    for merged, (aliases, _) in zip(snapshot["merged"], snapshot["names"], strict=False):
        in_force, covered, owner, local, specific = merged
        own = [passages[at] for at in in_force]
        glossary.add(
            Entry(
                own,
                covered=[passages[at] for at in covered],
                owner=None if owner is None else passages[owner],
                local=local,
                specific=specific,
                listed=any(each.body.text or each.kind != "heading" for each in own),
                aliases=aliases,
            )
        )
    glossary.notes += ((books[slug], Note(*note)) for slug, *note in snapshot["notes"])


def restore_learning(printed: Glossary, snapshot: Snapshot) -> tuple[Labels, Conventions]:
    passages, entries = list(printed.tree), printed.entries
    for entry, names, stated in zip(entries, snapshot["names"], snapshot["fields"], strict=True):
        entry.aliases, entry.inner_terms = names
        entry.fields = list(map(Field._make, stated))
    printed.dangling = [Dangling(passages[at], name) for at, name in snapshot["dangling"]]
    printed.undefined_terms = [
        UndefinedTerm(term, [passages[at] for at in places])
        for term, places in snapshot["undefined"]
    ]
    recurring, terse, parts = snapshot["labels"]
    terms = {entries[at]: _stats(counted) for at, *counted in snapshot["terms"]}
    counts = TermCounts(terms, {entries[at] for at in snapshot["ambiguous"]})
    frequencies, sampled = snapshot["frequencies"]
    return (
        Labels(set(recurring), set(terse), {entries[at] for at in parts}),
        Conventions(counts, (Counter(frequencies), sampled), snapshot["is_short"]),
    )


def _stats(counted: list[Any]) -> TermStats:
    counted[-2:] = (
        [word for word, count in counts.items() for _ in range(count)] for counts in counted[-2:]
    )
    return TermStats(*counted)
