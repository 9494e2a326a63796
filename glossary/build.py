"""From a game's books to its glossary, in the passes that `PASSES` lists."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, fields
from typing import Any

from glossary.catalogues.fields import assign_fields
from glossary.catalogues.grouping import assign_catalogues
from glossary.catalogues.name_lists import assign_list_tags
from glossary.catalogues.row_entries import add_rows
from glossary.catalogues.tables import catalogue_rows
from glossary.catalogues.tags import assign_tags
from glossary.entries.aliases import find_aliases
from glossary.entries.inner_terms import find_inner_terms
from glossary.entries.merge import merge
from glossary.entries.passage_lookup import PassageLookup
from glossary.entries.previous_build import PreviousBuild, match_previous_passages
from glossary.entries.rearrange import rearrange
from glossary.entries.slugs import local_passages_of, name_entries
from glossary.layers.apply import lay_over
from glossary.layers.errata_lists import split_changes
from glossary.linking import find_links
from glossary.model.book import Book, Entry, Passage
from glossary.model.glossary import BookNotes, Glossary
from glossary.model.tree import Tree

# Given some work, the length of its text and the objects that it shares with the caller, this may
# start the work on a copy of them. It yields a function that gives the result.
Aside = Callable[
    [Callable[[], Any], int, Sequence[object]], AbstractContextManager[Callable[[], Any]]
]


def in_turn(work: Callable[[], Any], *_: object) -> AbstractContextManager[Callable[[], Any]]:
    return nullcontext(work)


@dataclass(frozen=True, slots=True)
class BuildState:
    glossary: Glossary
    previous: PreviousBuild
    lookup: PassageLookup
    aside: Aside = in_turn
    # The passage of the previous build that each of today's was.
    earlier: dict[Passage, Passage] = field(default_factory=dict)


def merge_passages(state: BuildState) -> None:
    glossary = state.glossary
    for entry in merge(glossary.tree, state.lookup, glossary.notes):
        glossary.add(entry)


def add_table_rows(state: BuildState) -> None:
    add_rows(state.glossary)


def match_previous(state: BuildState) -> None:
    local = local_passages_of(state.glossary.entries)
    state.earlier.update(match_previous_passages(state.glossary.tree, local, state.previous))


def apply_layers(state: BuildState) -> None:
    glossary = state.glossary
    if any(book.is_overlay for book in glossary.tree.books):
        # An erratum may use any name of its rule. Notes on aliases come from their own pass.
        find_aliases(glossary, state.lookup, notes=[])
        lay_over(glossary, state.lookup, state.previous, state.earlier)


def assign_slugs(state: BuildState) -> None:
    glossary = state.glossary
    glossary.redirects = name_entries(
        glossary.entries, glossary.tree, state.previous, state.earlier
    )


def assign_aliases(state: BuildState) -> None:
    find_aliases(state.glossary, state.lookup, state.glossary.notes)


def link_passages(state: BuildState) -> None:
    glossary = state.glossary
    glossary.links, glossary.dangling = find_links(glossary, state.lookup)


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


def find_catalogues(state: BuildState) -> None:
    assign_fields(state.glossary)
    assign_tags(state.glossary)
    assign_catalogues(state.glossary)
    catalogue_rows(state.glossary)
    assign_list_tags(state.glossary)


def assign_inner_terms(state: BuildState) -> None:
    find_inner_terms(state.glossary)


def link_and_catalogue(state: BuildState) -> None:
    """Links do not depend on catalogues and inner terms, nor those on links."""
    glossary, names = state.glossary, [each.name for each in fields(Entry)]

    def catalogued() -> object:
        find_catalogues(state)
        assign_inner_terms(state)
        values = [[getattr(entry, name) for name in names] for entry in glossary.entries]
        return values, glossary.undefined

    size = sum(len(passage.body.text) for passage in glossary.tree)
    with state.aside(catalogued, size, [*glossary.tree, *glossary.entries]) as result:
        link_passages(state)
        values, glossary.undefined = result()
    for entry, own in zip(glossary.entries, values, strict=True):
        for name, value in zip(names, own, strict=True):
            setattr(entry, name, value)


PASSES: tuple[Callable[[BuildState], None], ...] = (
    merge_passages,
    add_table_rows,
    match_previous,
    apply_layers,
    assign_slugs,
    assign_aliases,
    link_and_catalogue,
    assign_parents,
)


def build_glossary(books: list[Book], previous: PreviousBuild, aside: Aside = in_turn) -> Glossary:
    return _build(books, previous, PASSES, aside)


def build_entries(books: list[Book], previous: PreviousBuild) -> Glossary:
    """The entries with their slugs and names, without the time that linking takes."""
    return _build(books, previous, PASSES[: PASSES.index(link_and_catalogue)])


def _build(
    books: list[Book],
    previous: PreviousBuild,
    passes: Sequence[Callable[[BuildState], None]],
    aside: Aside = in_turn,
) -> Glossary:
    notes: BookNotes = []
    for book in books:
        rearrange(book, notes)
        if book.layer != "rules":
            # In other layers a table stands or falls whole, with the passage that holds it.
            book.passages = book.printed
        if book.is_overlay:
            split_changes(book, books)
    tree = Tree(books)
    state = BuildState(Glossary(tree), previous, PassageLookup(tree), aside)
    state.glossary.notes += notes
    for run in passes:
        run(state)
    return state.glossary
