"""Slugs for entries: the same in every fresh build, and kept once they are given out."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count

from glossary.entries.previous_build import PreviousBuild, match_previous_passages
from glossary.model.book import Entry
from glossary.model.tree import Tree
from glossary.text.names import bare_title, slugify

# A qualifier that quotes an entry's opening is long enough to read as a phrase, and fits a line.
_FEWEST_OPENING_WORDS, _MOST_OPENING_WORDS = 3, 10
_OPENING_LENGTH = 300  # characters, which spares splitting a whole chapter into words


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

    wanted |= {entry: exported.slug for entry in entries if (exported := entry.exported)}
    successors = _successors(entries, tree, previous, wanted)
    # An entry with several former slugs keeps the one it would get today, else the shortest.
    for slug in sorted(
        successors, key=lambda slug: (slug != wanted[successors[slug]], len(slug), slug)
    ):
        successors[slug].slug = successors[slug].slug or slug
    taken = set(successors)
    # Plain names choose first: "Attack Roll" outranks the "Attack" that is qualified by "Roll".
    for entry in sorted(entries, key=lambda entry: (not entry.exported, bool(entry.qualifier))):
        if not entry.slug:
            entry.slug = next(slug for slug in _choices(wanted[entry], entry) if slug not in taken)
            taken.add(entry.slug)

    current = {entry.slug: entry for entry in entries}
    leads = {
        old: successors[new] for old, new in previous.redirects.items() if new in successors
    } | successors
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
        entry: tuple(entry.definition.body.text[:_OPENING_LENGTH].split()[:_MOST_OPENING_WORDS])
        for entry in group
    }
    starts = Counter(words[:n] for words in openings.values() for n in range(1, len(words) + 1))
    titles = Counter(slugify(entry.title) for entry in group)
    for entry, context in contexts.items():
        words = openings[entry]
        lengths = range(_FEWEST_OPENING_WORDS, len(words) + 1)
        own = next((words[:n] for n in lengths if starts[words[:n]] == 1), words)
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


def _successors(
    entries: list[Entry], tree: Tree, previous: PreviousBuild, wanted: dict[Entry, str]
) -> dict[str, Entry]:
    """The entry that each former slug stands for now."""
    earlier = match_previous_passages(tree, previous.tree)
    successors: dict[str, Entry] = {}
    # Where an entry has split, the part that is called so inherits, else the general rule.
    for entry in sorted(entries, key=lambda e: (tree.book_of[e.home].is_overlay, generality(e))):
        for passage in entry.every_passage:
            if passage in earlier:
                slug = previous.slugs[earlier[passage]]
                if slug not in successors or wanted[entry] == slug:
                    successors[slug] = entry
    return successors
