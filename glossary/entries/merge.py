"""Passages into entries: one entry for each rule, however often the books define it."""

from collections import defaultdict

from glossary.entries.definitions import definition_first
from glossary.entries.local_passages import Scopes, find_scopes
from glossary.entries.namesakes import NamesakeGrouper
from glossary.entries.passage_lookup import PassageLookup
from glossary.model.book import Book, Entry, MergeReason, Passage
from glossary.model.glossary import BookNotes
from glossary.model.tree import Tree
from glossary.text.names import rule_key
from glossary.text.rule_numbers import opening_number

# A local passage is known by this many ancestors too: an attack by "Actions" and its creature.
_OWNERS_IN_NAME = 2


def merge(tree: Tree, lookup: PassageLookup, notes: BookNotes) -> list[Entry]:
    """Each passage outside errata, house rules and table rows in one entry, in the books' order."""
    numbered = {tree.book_of[passage] for passage in tree if _is_clause(passage)}
    keys = {passage: _key(passage, tree.book_of[passage] in numbered) for passage in tree}
    scopes = find_scopes(tree)
    # A unit is a passage, its root, with those beneath that repeat its title. They stay together.
    root_of: dict[Passage, Passage] = {}
    units: dict[Passage, list[Passage]] = defaultdict(list)
    for passage in (each for book in tree.books if not book.is_overlay for each in book.printed):
        parent = passage.parent
        root_of[passage] = root_of[parent] if parent and keys[parent] == keys[passage] else passage
        units[root_of[passage]].append(passage)

    namesakes: dict[tuple[str, ...], list[Passage]] = defaultdict(list)
    for root in units:
        owners = [keys[owner] for owner in root.ancestors()] if root in scopes.local else []
        namesakes[keys[root], *owners[:_OWNERS_IN_NAME]].append(root)

    grouper = NamesakeGrouper(tree, keys, scopes, units)
    groups: list[list[Passage]] = []
    reasons = dict.fromkeys(root_of, MergeReason.REPEATS_PARENT)
    for roots in namesakes.values():
        found, why = grouper.group(roots)
        groups += found
        reasons |= why

    def roots_named(name: str, book: Book, setting: str) -> list[Passage]:
        return [root_of[p] for p in lookup.find(name, book, setting, notes) if p in root_of]

    splits = [
        root
        for book in tree.books
        for name in book.corrections.split
        for root in roots_named(name, book, "split")
    ]
    merges = [
        [root for name in names for root in roots_named(name, book, "merge")]
        for book in tree.books
        for names in book.corrections.merge
    ]
    groups = _corrected(groups, splits, merges, reasons)
    groups.sort(key=lambda group: min(tree.order[root] for root in group))
    return [_entry([units[root] for root in group], tree, scopes, reasons) for group in groups]


def _is_clause(passage: Passage) -> bool:
    """Whether it is a numbered paragraph. Many a book numbers only its headings."""
    number = opening_number(passage.title)
    return "." in number and (passage.kind == "run-in" or passage.title == number)


def _key(passage: Passage, among_clauses: bool) -> str:
    """Clauses with different numbers are different rules, whatever they are called."""
    number = opening_number(passage.title) if among_clauses else ""
    return f"{number} {rule_key(passage.title)}" if number else rule_key(passage.title)


def _corrected(
    groups: list[list[Passage]],
    splits: list[Passage],
    merges: list[list[Passage]],
    reasons: dict[Passage, MergeReason],
) -> list[list[Passage]]:
    """The groups, after the splits and then the merges that corrections and exports ask for."""
    group_of = {root: group for group in groups for root in group}
    for root in splits:
        rest = group_of[root]
        rest.remove(root)
        group_of[root] = [root]
        reasons[root] = MergeReason.SPLIT_CORRECTION
        if len(rest) == 1:
            reasons[rest[0]] = MergeReason.SPLIT_CORRECTION

    def join(roots: list[Passage], reason: MergeReason) -> None:
        merged = list(dict.fromkeys(each for root in roots for each in group_of[root]))
        group_of.update(dict.fromkeys(merged, merged))
        reasons.update(dict.fromkeys(roots, reason))

    exported: dict[str, list[Passage]] = defaultdict(list)
    for root in group_of:
        if root.exported:
            exported[root.exported.slug].append(root)
    for roots in exported.values():
        join(roots, MergeReason.AS_EXPORTED)
    for roots in merges:
        join(roots, MergeReason.MERGE_CORRECTION)
    return list({id(group): group for group in group_of.values()}.values())


def _entry(
    units: list[list[Passage]], tree: Tree, scopes: Scopes, reasons: dict[Passage, MergeReason]
) -> Entry:
    passages = [passage for unit in definition_first(units, tree) for passage in unit]
    # A bare heading displaces nothing.
    with_text = [passage for passage in passages if tree.whole_text(passage)] or passages
    top = max(map(tree.layer, with_text))
    in_force = [passage for passage in passages if tree.layer(passage) >= top]
    return Entry(
        passages=in_force,
        covered=[passage for passage in passages if tree.layer(passage) < top],
        local=units[0][0] in scopes.local,
        specific=all(scopes.is_specific(unit[0]) for unit in units),
        owner=next((each for each in units[0][0].ancestors() if each not in scopes.local), None),
        listed=any(passage.body.text or passage.kind != "heading" for passage in in_force),
        reasons={passage: reasons[passage] for passage in passages},
    )
