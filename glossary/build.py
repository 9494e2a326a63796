"""From a game's books to its glossary, in the passes that `PASSES` lists."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

from glossary import snapshot
from glossary.aside import Aside, in_turn
from glossary.catalogues.fields import Labels, amend_fields, assign_fields
from glossary.catalogues.grouping import assign_catalogues
from glossary.catalogues.name_lists import assign_list_tags
from glossary.catalogues.row_entries import add_rows
from glossary.catalogues.tables import catalogue_rows
from glossary.catalogues.tags import assign_tags
from glossary.entries.aliases import add_owner_aliases, find_aliases, owner_aliases
from glossary.entries.inner_terms import find_inner_terms
from glossary.entries.merge import merge
from glossary.entries.passage_lookup import PassageLookup
from glossary.entries.previous_build import PreviousBuild, match_previous_passages
from glossary.entries.rearrange import rearrange
from glossary.entries.slugs import keep_names, local_passages_of, name_entries
from glossary.entries.term_uses import KnownNames
from glossary.layers.apply import lay_over
from glossary.layers.changes import as_printed, find_changes, tree_without
from glossary.layers.errata_lists import split_changes
from glossary.linking import Conventions, find_links, link_again, link_changes
from glossary.linking.affected import mentioning
from glossary.linking.overrides import LinkOverrides, unlinked
from glossary.lint.undefined_terms import undefined_terms
from glossary.model.book import Book, Entry, Passage
from glossary.model.glossary import BookNotes, Glossary
from glossary.model.tree import Tree
from glossary.text.names import rule_key


@dataclass(slots=True)
class BuildState:
    glossary: Glossary
    previous: PreviousBuild
    lookup: PassageLookup
    aside: Aside
    # The passage of the previous build that each of today's was.
    earlier: dict[Passage, Passage] = field(default_factory=dict)
    merge_notes: BookNotes = field(default_factory=list)
    labels: Labels = field(init=False)
    conventions: Conventions = field(init=False)
    # The aliases and the `unlink` corrections that the printed passages' links were made with.
    linked_aliases: dict[str, list[str]] = field(init=False)
    unlinked: set[tuple[str, str]] = field(init=False)


class _OutOfDate(Exception):
    """The previous build's snapshot does not hold for these books."""


@contextmanager
def _readable() -> Iterator[None]:
    """A snapshot comes from a file, which anyone may have changed."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise _OutOfDate from error


def merge_passages(state: BuildState) -> None:
    glossary, tree = state.glossary, state.glossary.tree
    printed = tree_without(
        tree, {p for book in tree.books if book.is_overlay for p in book.passages}
    )
    for entry in merge(printed, state.lookup, state.merge_notes):
        glossary.add(entry)
    books = {book.slug: book for book in tree.books}
    glossary.notes += ((books[book.slug], note) for book, note in state.merge_notes)


def restore_merges(state: BuildState) -> None:
    stored = state.previous.snapshot
    if stored.get("books") != snapshot.books_digest(state.glossary.tree):
        raise _OutOfDate
    with _readable():
        snapshot.restore_entries(state.glossary, stored)


def add_table_rows(state: BuildState) -> None:
    add_rows(state.glossary)


def match_previous(state: BuildState) -> None:
    local = local_passages_of(state.glossary.entries)
    state.earlier.update(match_previous_passages(state.glossary.tree, local, state.previous))


def assign_aliases_for_layers(state: BuildState) -> None:
    """An erratum may use any name of its rule."""
    if any(book.is_overlay for book in state.glossary.tree.books):
        find_aliases(state.glossary)


def apply_layers(state: BuildState) -> None:
    glossary = state.glossary
    if any(book.is_overlay for book in glossary.tree.books):
        glossary.owner_aliases = owner_aliases(glossary, state.lookup, notes=[])
        add_owner_aliases(glossary)
        lay_over(glossary, state.lookup, state.previous, state.earlier)
    glossary.owner_aliases = owner_aliases(glossary, state.lookup, glossary.notes)
    add_owner_aliases(glossary)
    glossary.changes = find_changes(glossary)


def assign_slugs(state: BuildState) -> None:
    glossary = state.glossary
    glossary.redirects = name_entries(
        glossary.entries, glossary.tree, state.previous, state.earlier
    )


def keep_slugs(state: BuildState) -> None:
    glossary = state.glossary
    redirects = keep_names(glossary.entries, glossary.tree, state.previous, state.earlier)
    if redirects is None:
        assign_slugs(state)
    else:
        glossary.redirects = redirects


def learn(state: BuildState) -> None:
    """Aliases, links, catalogues and terms, all from the game without its changes."""
    glossary = state.glossary
    with as_printed(glossary) as printed:
        find_aliases(printed)
        size = sum(len(passage.body.text) for passage in printed.tree)
        shared = [*printed.tree, *printed.entries]
        # Links do not depend on catalogues and terms, nor those on links.
        with state.aside(lambda: _catalogued(printed), size, shared) as result:
            overrides = LinkOverrides(glossary, state.lookup, notes=[])
            state.conventions = find_links(printed, overrides, state.aside)
            state.labels, printed.undefined_terms, found = result()
        for entry, own in zip(printed.entries, found, strict=True):
            entry.fields, entry.tags, entry.catalogue, entry.inner_terms = own
        glossary.snapshot = snapshot.take(
            printed, state.merge_notes, state.labels, state.conventions
        )
    glossary.links, glossary.dangling = printed.links, printed.dangling
    glossary.undefined_terms = printed.undefined_terms
    state.linked_aliases = {entry.slug: entry.aliases for entry in printed.entries}
    state.unlinked = unlinked(glossary.tree.books)


def _catalogued(printed: Glossary) -> object:
    labels = assign_fields(printed)
    assign_tags(printed)
    assign_catalogues(printed)
    catalogue_rows(printed)
    assign_list_tags(printed)
    find_inner_terms(printed)
    found = [(each.fields, each.tags, each.catalogue, each.inner_terms) for each in printed.entries]
    return labels, undefined_terms(printed), found


def restore_learning(state: BuildState) -> None:
    glossary, stored = state.glossary, state.previous.snapshot
    with as_printed(glossary) as printed, _readable():
        is_stored = all(passage in state.previous.slugs for passage in printed.tree)
        if not is_stored or stored["layers"] != snapshot.layers_digest(printed):
            raise _OutOfDate
        state.labels, state.conventions = snapshot.restore_learning(printed, stored)
    glossary.dangling, glossary.undefined_terms = printed.dangling, printed.undefined_terms
    state.linked_aliases, state.unlinked = state.previous.aliases, state.previous.unlinked


def apply_owner_aliases(state: BuildState) -> None:
    """Nothing is learned from them, so one more alters only the passages that have its words."""
    glossary = state.glossary
    printed = {entry: entry.aliases for entry in glossary.owner_aliases}
    add_owner_aliases(glossary)
    for entry, aliases in printed.items():
        entry.owner_aliases = [alias for alias in entry.aliases if alias not in aliases]
    if given := KnownNames(chain(*glossary.owner_aliases.values())).keys:
        for entry in glossary.entries:
            entry.inner_terms = [term for term in entry.inner_terms if rule_key(term) not in given]
        terms = glossary.undefined_terms
        glossary.undefined_terms = [each for each in terms if rule_key(each.term) not in given]


def update_links(state: BuildState) -> None:
    glossary, tree = state.glossary, state.glossary.tree
    names = {
        name
        for entry in glossary.entries
        if entry.home not in glossary.changes
        and entry.aliases != (before := state.linked_aliases.get(entry.slug, []))
        for name in set(entry.aliases).symmetric_difference(before)
    }
    stale = mentioning(names, tree, tree)
    # What was learned has the references that dangle without any of the owner's aliases.
    given = list(chain(*glossary.owner_aliases.values()))
    stale |= mentioning(given, {each.passage for each in glossary.dangling}, tree)
    for source, _ in state.unlinked ^ unlinked(tree.books):
        stale.update(state.lookup.named(source))
    glossary.relinked = stale - glossary.changes
    if glossary.relinked:
        with as_printed(glossary) as printed:
            printed.links, printed.dangling = glossary.links, glossary.dangling
            overrides = LinkOverrides(glossary, state.lookup, notes=[])
            link_again(printed, glossary.relinked, state.conventions, overrides)
        glossary.links, glossary.dangling = printed.links, printed.dangling


def apply_changes(state: BuildState) -> None:
    glossary = state.glossary
    link_changes(glossary, state.conventions, LinkOverrides(glossary, state.lookup, glossary.notes))
    amend_fields(glossary, state.labels)


def assign_parents(state: BuildState) -> None:
    glossary, parents = state.glossary, state.glossary.parents

    def descends(entry: Entry | None, ancestor: Entry) -> bool:
        while entry and entry is not ancestor:
            entry = parents.get(entry)
        return entry is ancestor

    for entry in glossary.entries:
        # Two merged entries can each stand under the other, in different chapters.
        for owner in (glossary.entry_of[passage] for passage in entry.home.ancestors()):
            if not descends(owner, entry):
                parents[entry] = owner
                break


_Pass = Callable[[BuildState], None]
PASSES: tuple[_Pass, ...] = (
    merge_passages,
    add_table_rows,
    assign_aliases_for_layers,
    match_previous,
    apply_layers,
    assign_slugs,
    assign_parents,
    learn,
    apply_owner_aliases,
    update_links,
    apply_changes,
)
# The same, with the slow passes' results taken from the previous build.
_ENTRIES_FROM_SNAPSHOT = (restore_merges, match_previous, apply_layers, keep_slugs)
_FROM_SNAPSHOT = (
    *_ENTRIES_FROM_SNAPSHOT,
    assign_parents,
    restore_learning,
    *PASSES[PASSES.index(learn) + 1 :],
)


def build_glossary(books: list[Book], previous: PreviousBuild, aside: Aside = in_turn) -> Glossary:
    return _build(books, previous, PASSES, aside)


def build_changes(books: list[Book], previous: PreviousBuild) -> Glossary | None:
    """None unless the books differ from the previous build's only in small changes.

    It lacks what those cannot alter: most passages' links, tags and catalogues.
    """
    try:
        return _build(books, previous, _FROM_SNAPSHOT)
    except _OutOfDate:
        return None


def build_entries(books: list[Book], previous: PreviousBuild) -> Glossary:
    """The entries with their slugs and names, without the time that linking takes."""
    try:
        return _build(books, previous, _ENTRIES_FROM_SNAPSHOT)
    except _OutOfDate:
        return _build(books, previous, (*PASSES[: PASSES.index(assign_parents)], _assign_aliases))


def _assign_aliases(state: BuildState) -> None:
    find_aliases(state.glossary)
    add_owner_aliases(state.glossary)


def _build(
    books: list[Book], previous: PreviousBuild, passes: Sequence[_Pass], aside: Aside = in_turn
) -> Glossary:
    notes: BookNotes = []
    for book in books:
        rearrange(book, notes)
        if book.layer != "rules":
            # In other layers a table stands or falls whole, with the passage that holds it.
            book.passages = book.printed
    split_changes(books)
    tree = Tree(books)
    state = BuildState(Glossary(tree, notes=notes), previous, PassageLookup(tree), aside)
    for run in passes:
        run(state)
    return state.glossary
