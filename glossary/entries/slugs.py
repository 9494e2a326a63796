"""Slugs for entries: the same in every fresh build, and kept once they are given out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, count

from glossary.entries.claims import Claims
from glossary.entries.previous_build import PreviousBuild, is_part
from glossary.model.book import Entry, LayerReason, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.names import bare_title, slugify

# A qualifier that quotes an entry's opening is long enough to read as a phrase, and fits a line.
_FEWEST_OPENING_WORDS, _MOST_OPENING_WORDS = 3, 10
_OPENING_LENGTH = 300  # characters, which spares splitting a whole chapter into words


def local_passages_of(entries: list[Entry]) -> set[Passage]:
    return {passage for entry in entries if entry.local for passage in entry.every_passage}


def name_entries(
    entries: list[Entry], tree: Tree, previous: PreviousBuild, earlier: dict[Passage, Passage]
) -> dict[str, Entry]:
    """Set each entry's slug and qualifier. Returns the former slugs that now lead elsewhere.

    `earlier` has the passage of the previous build that each of today's was.
    """
    local = local_passages_of(entries)
    printed = {
        entry
        for entry in entries
        if any(tree.book_of[passage].layer == "rules" for passage in entry.every_passage)
    }
    wanted = _wanted_slugs(entries, printed, tree)
    successors = _successors(entries, tree, previous, earlier, wanted)
    settled = {s for p, s in previous.slugs.items() if previous.tree.book_of[p].layer == "rules"}
    # An entry with several former slugs keeps the one it would get today, else the shortest.
    # A printed rule takes none from a house rule or a summary that was there before it.
    for slug in sorted(
        successors, key=lambda slug: (slug != wanted[successors[slug]], len(slug), slug)
    ):
        if slug in settled or successors[slug] not in printed:
            successors[slug].slug = successors[slug].slug or slug

    def stood_in(holder: Entry) -> bool:
        """A trait of a home-made creature is a rule of its own, and stands in for no other."""
        is_unplaced = LayerReason.AMBIGUOUS_NAME in holder.reasons.values()
        is_summary = tree.book_of[holder.home].layer == "summary" and not holder.local
        return (
            holder in printed or is_unplaced or is_summary or not is_part(holder.home, tree, local)
        )

    for entry in entries:
        slug = wanted[entry]
        holder = successors.get(slug)
        if entry in printed and not entry.slug and holder and slug not in settled:
            if not stood_in(holder) or (holder in printed and holder.slug == slug):
                continue
            if holder.slug == slug:
                holder.slug = ""
            entry.slug, successors[slug] = slug, entry

    leads = {
        old: successors[new] for old, new in previous.redirects.items() if new in successors
    } | successors
    # Plain names choose first: "Attack Roll" outranks the "Attack" that is qualified by "Roll".
    unnamed = sorted(
        (entry for entry in entries if not entry.slug),
        key=lambda entry: (not entry.exported, entry not in printed, bool(entry.qualifier)),
    )
    _give_slugs(unnamed, wanted, set(successors), Claims(previous, set(successors), tree, local))
    current = {entry.slug for entry in entries}
    return {slug: entry for slug, entry in leads.items() if slug not in current}


def keep_names(
    entries: list[Entry], tree: Tree, previous: PreviousBuild, earlier: dict[Passage, Passage]
) -> dict[str, Entry] | None:
    """As `name_entries`, if the entries are the previous build's but for some with unused names."""
    known = {e: previous.slugs[earlier[e.home]] for e in entries if e.home in earlier}
    by_slug = {slug: entry for entry, slug in known.items()}
    if len(by_slug) != len(known) or by_slug.keys() != previous.qualifiers.keys():
        return None
    if any(
        earlier[entry.home].title != entry.title
        for entry in known
        if entry.home not in previous.slugs
    ):
        return None
    if fresh := [entry for entry in entries if entry not in known]:
        bases = Counter(map(_base, entries))
        claims = Claims(previous, set(by_slug), tree, set())
        for entry in fresh:
            slug = _base(entry)
            if entry.exported or bases[slug] > 1 or slug in by_slug or not claims.is_unused(slug):
                return None
            by_slug[slug] = entry
    for slug, entry in by_slug.items():
        entry.slug, entry.qualifier = slug, previous.qualifiers.get(slug, "")
    # A book's title can qualify a namesake.
    if any(previous.book_titles.get(book.slug, book.title) != book.title for book in tree.books):
        for group in _namesakes(entries):
            if group[1:]:
                _qualify(group, tree)
    return {old: by_slug[new] for old, new in previous.redirects.items()}


def _namesakes(entries: list[Entry]) -> Iterable[list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[_base(entry)].append(entry)
    return groups.values()


def _wanted_slugs(entries: list[Entry], printed: set[Entry], tree: Tree) -> dict[Entry, str]:
    """Those of a fresh build, in which no other layer has a say in a printed rule's slug."""

    def among(group: list[Entry]) -> dict[Entry, str]:
        if len(group) == 1:
            group[0].qualifier = ""
            return {group[0]: _base(group[0])}
        _qualify(group, tree)
        general = min(group, key=generality)
        return {
            e: _base(e) if e is general and not e.local else _qualified_slug(_base(e), e)
            for e in group
        }

    wanted: dict[Entry, str] = {}
    for group in _namesakes(entries):
        in_print = [entry for entry in group if entry in printed]
        first = among(in_print) if 0 < len(in_print) < len(group) else {}
        wanted |= among(group) | first
    return wanted | {entry: exported.slug for entry in entries if (exported := entry.exported)}


def _give_slugs(
    entries: list[Entry], wanted: dict[Entry, str], taken: set[str], claims: Claims
) -> None:
    """A rule that comes back gets the slug that it had, and any other one that none has had."""

    def give(entry: Entry, slugs: Iterator[str]) -> None:
        if not entry.slug:
            entry.slug = next((slug for slug in slugs if slug not in taken), "")
            taken.add(entry.slug)

    if claims:
        for entry in entries:
            give(entry, (slug for slug in [wanted[entry]] if claims.belongs_to(slug, entry)))
        for entry in entries:
            give(entry, (slug for slug in _guesses(entry) if claims.belongs_to(slug, entry)))
    for entry in entries:
        slug, qualifier = wanted[entry], entry.qualifier
        if not (qualifier or claims.is_unused(slug)) and entry.owner:
            qualifier = bare_title(entry.owner.title)
        choices = _choices(slug, slugify(qualifier))
        give(entry, (s for s in choices if claims.is_unused(s) or claims.belongs_to(s, entry)))


def _guesses(entry: Entry) -> Iterator[str]:
    """The slugs that it may have had among other namesakes, or under a shorter title.

    A digest can only confirm a slug, and cannot give it back.
    """
    base = _base(entry)
    yield from (base, _qualified_slug(base, entry))
    yield from (f"{base}-{slugify(bare_title(title))}" for title in entry.home.path[::-1])
    yield from accumulate(base.split("-"), "{}-{}".format)


def _base(entry: Entry) -> str:
    return slugify(bare_title(entry.title)) or "entry"


def _qualified_slug(base: str, entry: Entry) -> str:
    if not entry.qualifier:
        return slugify(entry.title) or base
    return f"{base}-{slugify(entry.qualifier)}".rstrip("-")


def generality(entry: Entry) -> tuple[int, ...]:
    """Sorts the general rule before the special cases of the same name."""
    passages = without_table_rows(entry.printed or entry.passages)
    kinds = min((("row", "heading", "run-in").index(each.kind) for each in passages), default=0)
    return entry.local, entry.is_table_row, not entry.listed, kinds, entry.specific, -len(passages)


def _choices(wanted: str, qualifier: str) -> Iterator[str]:
    yield wanted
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
            entry.qualifier = ""  # Its title says which it is, as in "Rope (Silk)".
        elif uses[rarest] == 1 or not own:
            entry.qualifier = rarest
        else:
            entry.qualifier = " ".join(own).rstrip(".,;:") + "…"


def _successors(
    entries: list[Entry],
    tree: Tree,
    previous: PreviousBuild,
    earlier: dict[Passage, Passage],
    wanted: dict[Entry, str],
) -> dict[str, Entry]:
    """The entry that each former slug stands for now."""
    successors: dict[str, Entry] = {}
    # Where an entry has split, the part that is called so inherits, else the general rule.
    for entry in sorted(entries, key=lambda e: (tree.book_of[e.home].is_overlay, generality(e))):
        for passage in entry.every_passage:
            if passage in earlier:
                slug = previous.slugs[earlier[passage]]
                if slug not in successors or wanted[entry] == slug:
                    successors[slug] = entry
    return successors
