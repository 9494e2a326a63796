"""Slugs for entries: the same in every fresh build, and kept once they are given out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from itertools import count

from glossary.model.book import Entry, Passage
from glossary.model.tree import Tree
from glossary.text.names import bare_title, slugify

_MOST_OPENING_WORDS = 10
_MOST_PAIRS = 100


@dataclass(slots=True)
class PreviousBuild:
    """A game as it was: its passages, the slug each had, and the slugs that led to others."""

    tree: Tree = field(default_factory=lambda: Tree([]))
    slugs: dict[Passage, str] = field(default_factory=dict)
    redirects: dict[str, str] = field(default_factory=dict)


def name_entries(entries: list[Entry], tree: Tree, previous: PreviousBuild) -> dict[str, Entry]:
    """Set each entry's slug and qualifier. Returns the former slugs that now lead elsewhere."""
    namesakes: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        namesakes[slugify(bare_title(entry.title)) or "entry"].append(entry)
    wanted: dict[Entry, str] = {}
    for base, group in namesakes.items():
        general = min(group, key=generality)
        if len(group) > 1:
            _qualify(group, tree)
        for entry in group:
            plain = len(group) == 1 or (entry is general and not entry.local)
            wanted[entry] = base if plain else _qualified_slug(base, entry)

    wanted |= {entry: pin.slug for entry in entries if (pin := entry.exported)}
    heirs = _heirs(entries, tree, previous, wanted)
    # An entry with several former slugs keeps the one it would get today, else the shortest.
    for slug in sorted(heirs, key=lambda slug: (slug != wanted[heirs[slug]], len(slug), slug)):
        heirs[slug].slug = heirs[slug].slug or slug
    taken = set(heirs)
    # Plain names choose first: "Attack Roll" outranks the "Attack" that is qualified by "Roll".
    for entry in sorted(entries, key=lambda entry: (not entry.exported, bool(entry.qualifier))):
        if not entry.slug:
            entry.slug = next(slug for slug in _choices(wanted[entry], entry) if slug not in taken)
            taken.add(entry.slug)

    current = {entry.slug: entry for entry in entries}
    leads = {old: heirs[new] for old, new in previous.redirects.items() if new in heirs} | heirs
    return {slug: entry for slug, entry in leads.items() if slug not in current}


def _qualified_slug(base: str, entry: Entry) -> str:
    if not entry.qualifier:
        return slugify(entry.title) or base
    return f"{base}-{slugify(entry.qualifier)}".rstrip("-")


def generality(entry: Entry) -> tuple[bool, bool, int, int]:
    """Sorts the general rule before the special cases of the same name."""
    passages = entry.printed or entry.passages
    kinds = min(("row", "heading", "run-in").index(passage.kind) for passage in passages)
    return entry.local, not entry.listed, kinds, -len(passages)


def _choices(wanted: str, entry: Entry) -> Iterator[str]:
    yield wanted
    qualifier = slugify(entry.qualifier)
    if qualifier and not wanted.endswith(qualifier):
        wanted = f"{wanted}-{qualifier}"
        yield wanted
    yield from (f"{wanted}-{number}" for number in count(2))


def _qualify(group: list[Entry], tree: Tree) -> None:
    """Tell namesakes apart by the nearest ancestor that differs, or else by their opening words."""
    contexts = {
        entry: [*map(bare_title, entry.home.path[::-1]), tree.book_of[entry.home].title]
        for entry in group
    }
    uses = Counter(title for context in contexts.values() for title in set(context))
    openings = {
        entry: tuple(entry.definition.body.text[:300].split()[:_MOST_OPENING_WORDS])
        for entry in group
    }
    starts = Counter(words[:n] for words in openings.values() for n in range(1, len(words) + 1))
    titles = Counter(slugify(entry.title) for entry in group)
    for entry, context in contexts.items():
        words = openings[entry]
        own = next((words[:n] for n in range(3, len(words) + 1) if starts[words[:n]] == 1), words)
        rarest = min(context, key=lambda title: uses[title])
        if (
            uses[rarest] > 1
            and titles[slugify(entry.title)] == 1
            and entry.title != bare_title(entry.title)
        ):
            continue  # Its title says which it is, as in "Rope (Silk)".
        if uses[rarest] == 1 or not own:
            entry.qualifier = rarest
        else:
            entry.qualifier = " ".join(own).rstrip(".,;:") + "…"


_Identity = Callable[[str, Passage], Hashable]


def _by_title(book: str, passage: Passage) -> Hashable:
    return book, bare_title(passage.title)


# Ways to recognise a passage in a new version of its book, surest first.
_IDENTITIES: tuple[_Identity, ...] = (
    lambda book, passage: (book, *passage.path, passage.title, passage.body.text),
    lambda book, passage: (book, *passage.path, passage.title),
    lambda book, passage: (book, *map(bare_title, [*passage.path[-2:], passage.title])),
    lambda book, passage: (book, bare_title(passage.title), passage.body.text),
    _by_title,
    # Retitled, and otherwise the same.
    lambda book, passage: (book, passage.body.text or id(passage)),
)


def match_previous_passages(tree: Tree, previous: Tree) -> dict[Passage, Passage]:
    """For each passage that the game already had, the passage that it was."""
    found = {passage: passage for passage in tree if passage in previous.book_of}
    old = [passage for passage in previous if passage not in found]
    new = [passage for passage in tree if passage not in found]
    for identity in _IDENTITIES:
        if not (old and new):
            break
        sides: dict[Hashable, tuple[list[Passage], list[Passage]]] = defaultdict(lambda: ([], []))
        for passage in old:
            sides[identity(previous.book_of[passage].slug, passage)][0].append(passage)
        for passage in new:
            sides[identity(tree.book_of[passage].slug, passage)][1].append(passage)
        for before, after in sides.values():
            if len(before) == len(after):
                found.update(zip(after, before, strict=True))
            elif identity is _by_title and 0 < len(before) * len(after) <= _MOST_PAIRS:
                found.update(_likest(before, after))
        matched = set(found.values())
        old = [passage for passage in old if passage not in matched]
        new = [passage for passage in new if passage not in found]
    return found


def _likest(before: list[Passage], after: list[Passage]) -> dict[Passage, Passage]:
    """Where a namesake came or went, the edited passages are known by their words."""
    from rapidfuzz import fuzz

    pairs = [
        (fuzz.ratio(a.body.text[:1000], b.body.text[:1000]), a, b) for a in after for b in before
    ]
    found: dict[Passage, Passage] = {}
    for ratio, new, old in sorted(pairs, key=lambda pair: -pair[0]):
        if ratio >= 60 and new not in found and old not in found.values():
            found[new] = old
    return found


def _heirs(
    entries: list[Entry], tree: Tree, previous: PreviousBuild, wanted: dict[Entry, str]
) -> dict[str, Entry]:
    """The entry that each former slug stands for now."""
    earlier = match_previous_passages(tree, previous.tree)
    heirs: dict[str, Entry] = {}
    # Where an entry has split, the part that is called so inherits, else the general rule.
    for entry in sorted(entries, key=lambda e: (tree.book_of[e.home].is_overlay, generality(e))):
        for passage in entry.every_passage:
            if passage in earlier:
                slug = previous.slugs[earlier[passage]]
                if slug not in heirs or wanted[entry] == slug:
                    heirs[slug] = entry
    return heirs
