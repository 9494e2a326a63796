"""Laying errata and house rules over the entries of the same name."""

import re

from glossary.entries.passage_lookup import PassageLookup
from glossary.entries.previous_build import PreviousBuild, former_targets
from glossary.layers.entry_names import EntryNames, listed, short_path, split_path
from glossary.layers.replace_or_amend import accounts_for, closest, is_instruction, parts, restates
from glossary.layers.rulings import RulingTargets, ruling_effect
from glossary.memo import memoized
from glossary.model.book import RULINGS, Book, Effect, Entry, LayerReason, Passage
from glossary.model.glossary import Glossary
from glossary.notes import Note, make_note
from glossary.text.names import title_tag

_REPLACES_TAG = re.compile(r"replace[sd]?|replacement|rewritten|in full", re.IGNORECASE)
_AMENDS_TAG = re.compile(r"amend(?:s|ed|ment)?|addition|adds", re.IGNORECASE)
_SAYS_IT_REPLACES = re.compile(
    r"this (?:rule )?replaces\b|replace (?:the|this) (?:whole |entire )?(?:rule|entry|text) with\b"
    r"|(?:the|this) (?:rule|entry) now reads\b",
    re.IGNORECASE,
)
# Headings that gather changes, and are no rule themselves.
GROUPING = re.compile(
    r"house|errat|change|correction|update|clarif|homebrew|rules|chapter|\bpage\b|\bp\. ?\d",
    re.IGNORECASE,
)
PAGE = r"(?:pages?|pp?\.?) ?\d+(?:[-–]\d+)?"
_PLACE = re.compile(
    rf"^(?:{PAGE}|house rule|errat(?:a|um)) ?[,:.–—-] *|[,:]? [–—-]? ?{PAGE}$", re.IGNORECASE
)
_INTRODUCES_CHANGES = re.compile(
    r"\b(?:we|our table|house rules?|errata|misprint\w*|corrections?|tweaks?"
    r"|these (?:rules|changes))\b",
    re.IGNORECASE,
)
# A text this many times as long as another says things that the other leaves out.
_MUCH_LONGER = 2

_EFFECTS: dict[LayerReason, Effect | None] = {
    LayerReason.RESTATES_RULE: "replaces",
    LayerReason.ADDS_TO_RULE: "amends",
    LayerReason.ADDS_RUN_INS: "amends",
    LayerReason.BARE_HEADING: None,
}


def lay_over(
    glossary: Glossary,
    lookup: PassageLookup,
    previous: PreviousBuild,
    earlier: dict[Passage, Passage],
) -> None:
    """Put each passage of the upper layers into its entry, or into a new one.

    One whose name no longer fits any rule stays on its former one, which has been retitled.
    `earlier` has the passage of the previous build that each of today's was.
    """
    layers = _Layers(glossary, lookup, former_targets(glossary.tree, previous, earlier))
    for book in glossary.tree.books:
        if book.is_overlay and book.slug != RULINGS:
            layers.lay(book)
    # Rulings come last, since one may be about a rule that any other book made.
    for book in glossary.tree.books:
        if book.slug == RULINGS:
            layers.lay_rulings(book, previous, earlier)


class _Layers:
    def __init__(
        self, glossary: Glossary, lookup: PassageLookup, former: dict[Passage, Passage]
    ) -> None:
        self._former = former
        self._glossary, self._tree, self._lookup = glossary, glossary.tree, lookup
        self._entry_of, self._notes = glossary.entry_of, glossary.notes
        self._names = EntryNames(glossary.entries)
        self._gathers_changes = memoized(self._is_a_list_of_changes)

    def lay(self, book: Book) -> None:
        stated: dict[Passage, Effect] = {}
        for name in book.corrections.replaces:
            stated |= dict.fromkeys(
                self._lookup.find(name, book, "replaces", self._notes), "replaces"
            )
        for name in book.corrections.amends:
            stated |= dict.fromkeys(self._lookup.find(name, book, "amends", self._notes), "amends")
        fresh = []
        for passage in book.passages:
            candidates = self._candidates(passage)
            if not candidates and passage in self._former:
                candidates = [self._entry_of[self._former[passage]]]
            passage.effect = None
            if len(candidates) == 1:
                self._apply(passage, candidates[0], stated.get(passage))
            else:
                fresh.append(self._add_entry(passage, candidates))
        # Indexed only now, so that a book does not change its own new rules.
        for entry in fresh:
            self._names.add(entry)

    def lay_rulings(
        self, book: Book, previous: PreviousBuild, earlier: dict[Passage, Passage]
    ) -> None:
        targets = RulingTargets(self._glossary, previous, earlier, self._names)
        for ruling in book.passages:
            candidates, ruling.effect = targets.of(ruling), None
            if len(candidates) == 1:
                self._apply(ruling, candidates[0], ruling_effect(ruling))
            else:
                self._names.add(self._add_entry(ruling, candidates))

    def _add_entry(self, passage: Passage, candidates: list[Entry]) -> Entry:
        entry = Entry([passage], listed=bool(passage.body.text) or passage.kind != "heading")
        entry.reasons[passage] = LayerReason.AMBIGUOUS_NAME if candidates else LayerReason.NEW_RULE
        self._glossary.add(entry)
        if note := self._note(passage, candidates):
            self._notes.append((self._tree.book_of[passage], note))
        return entry

    def _candidates(self, passage: Passage) -> list[Entry]:
        """The entries that it may mean. Its own place in its book can narrow them to one."""
        name = _without_place(passage.title)
        found = self._names.named(split_path(name)[-1])
        if passage.exported and any(entry.exported for entry in found):
            return [
                entry
                for entry in found
                if entry.exported and entry.exported.slug == passage.exported.slug
            ]
        if owner := self._rule_around(passage):
            # It is part of that rule's wording, whatever else in the game has its name.
            return [entry for entry in found if self._is_under(entry, self._entry_of[owner])]
        found = self._names.meant(name, hints=passage.path[::-1])
        if len(found) > 1 and len({tuple(entry.home.path) for entry in found}) == 1:
            # No path can tell these apart.
            at = closest(passage.body.text, [entry.home.body.text for entry in found])
            return found if at is None else [found[at]]
        return found

    def _is_ruling(self, passage: Passage) -> bool:
        return self._tree.book_of[passage].slug == RULINGS

    def _rule_around(self, passage: Passage) -> Passage | None:
        """The replacement or the new rule, such as a creature, that a run-in belongs to."""
        owner = next((each for each in passage.ancestors() if each.body.text), None)
        if passage.kind != "run-in" or owner is None or owner.effect == "amends":
            return None
        return owner if owner.effect or not self._gathers_changes(owner) else None

    def _is_a_list_of_changes(self, owner: Passage) -> bool:
        """A creature's traits can have rules' names too, so its words have to speak of changes."""
        if owner.body.text.endswith(":") or GROUPING.search(owner.title):
            return True
        run_ins = self._tree.run_ins(owner)
        known = [
            each
            for each in run_ins
            if self._names_a_rule(each.title)
            or (not self._names.named(each.title) and self._names.has_typo_of(each.title))
        ]
        return 2 * len(known) > len(run_ins) and bool(
            _INTRODUCES_CHANGES.search(owner.body.text)
            or any(is_instruction(run_in.body.text) for run_in in known)
        )

    def _known_run_ins(self, owner: Passage) -> list[Passage]:
        """Those that have the name of a general rule."""
        return [each for each in self._tree.run_ins(owner) if self._names_a_rule(each.title)]

    def _names_a_rule(self, title: str) -> bool:
        entries = self._names.named(_without_place(title))
        return any(entry.listed and not entry.local for entry in entries)

    def _is_under(self, entry: Entry, owner: Entry) -> bool:
        above = (each for passage in entry.every_passage for each in passage.ancestors())
        return any(self._entry_of.get(each) is owner for each in above)

    def _apply(self, passage: Passage, entry: Entry, stated: Effect | None) -> None:
        self._entry_of[passage] = entry
        entry.printed = entry.printed or list(entry.passages)
        if not self._is_ruling(passage):
            exported = passage.exported and passage.exported.effect
            stated = exported or stated or _stated_effect(passage)
        reason = LayerReason.EFFECT_STATED if stated else self._infer_effect(passage, entry)
        passage.effect, entry.reasons[passage] = stated or _EFFECTS[reason], reason
        if passage.effect is None:
            entry.covered.append(passage)
            return
        if passage.effect == "replaces" or entry.withdrawn:
            # One ruling never puts another out of force.
            kept = [each for each in entry.passages if each.effect and self._is_ruling(each)]
            replaced, entry.passages = [each for each in entry.passages if each not in kept], kept
            self._note_clash(passage, replaced)
            entry.covered[:0] = replaced
            for run_in in (each for old in replaced for each in self._tree.run_ins(old)):
                self._withdraw(run_in, entry)
        entry.passages.insert(0, passage)
        if entry.withdrawn and passage.effect != "replaces":
            passage.effect, entry.reasons[passage] = "replaces", LayerReason.RESTORES_RULE
        entry.listed, entry.withdrawn = True, False

    def _note_clash(self, passage: Passage, replaced: list[Passage]) -> None:
        book = self._tree.book_of[passage]
        for other in replaced:
            if other.effect and self._tree.book_of[other].layer == book.layer:
                place = (passage.file, passage.line, passage.page)
                note = make_note("layer-clash", *place, title=passage.title, other=other.file)
                self._notes.append((book, note))

    def _withdraw(self, run_in: Passage, replaced: Entry) -> None:
        """A run-in goes with the rule that it is part of, and so does what was laid over it."""
        entry = self._entry_of.get(run_in)
        if entry is None or entry is replaced:
            return
        entry.printed = entry.printed or list(entry.passages)
        if entry.printed == [run_in] and not self._is_ruling(entry.passages[0]):
            entry.withdrawn, entry.listed = True, False
        elif run_in in entry.passages and len(entry.passages) > 1:
            entry.passages.remove(run_in)
            entry.covered.append(run_in)

    def _infer_effect(self, passage: Passage, entry: Entry) -> LayerReason:
        """When in doubt it amends, which leaves the reader both texts."""
        run_ins = self._tree.run_ins(passage)
        if not passage.body.text:
            # A heading that only leads to other rules says nothing of its own.
            is_new = any(not self._names.named(run_in.title) for run_in in run_ins)
            return LayerReason.ADDS_RUN_INS if is_new else LayerReason.BARE_HEADING
        # A passing mention of a rule is not the rule. Its definition, or a full account, is.
        wordings = [old for old in entry.passages if old.effect != "amends"]
        longest = max((len(old.body.text) for old in wordings), default=0)
        accounts = [
            old
            for old in wordings
            if old is wordings[0]
            or old.kind != "run-in"
            or _MUCH_LONGER * len(old.body.text) > longest
        ]
        whole_text, ours = self._tree.whole_text, parts(passage, self._tree)
        restated = any(
            restates(passage.body.text, old.body.text)
            or restates(whole_text(passage), whole_text(old))
            for old in accounts
        ) and all(accounts_for(ours, parts(old, self._tree)) for old in accounts)
        return LayerReason.RESTATES_RULE if restated else LayerReason.ADDS_TO_RULE

    def _note(self, passage: Passage, candidates: list[Entry]) -> Note | None:
        place = (passage.file, passage.line, passage.page)
        if candidates:
            paths = list(map(short_path, candidates))
            return make_note(
                "ambiguous-layer.same-path" if len(set(paths)) == 1 else "ambiguous-layer",
                *place,
                title=passage.title,
                count=len(candidates),
                paths=listed(paths),
            )
        is_part = passage.kind == "run-in" and (
            self._rule_around(passage) or (passage.parent and passage.parent.effect)
        )
        is_preface = not passage.parent and not all(
            map(self._rule_around, self._tree.children(passage))
        )
        if not passage.body.text or is_part or is_preface:
            return None
        if known := ", ".join(each.title for each in self._known_run_ins(passage)):
            return make_note("new-layer-entry.run-ins", *place, title=passage.title, terms=known)
        if near := ", ".join(self._names.near(_without_place(passage.title))):
            return make_note("new-layer-entry.near", *place, title=passage.title, nearest=near)
        return make_note("new-layer-entry", *place, title=passage.title)


def _stated_effect(passage: Passage) -> Effect | None:
    tag = title_tag(passage.title)
    if _REPLACES_TAG.fullmatch(tag) or _SAYS_IT_REPLACES.match(passage.body.text):
        return "replaces"
    return "amends" if _AMENDS_TAG.fullmatch(tag) else None


def _without_place(title: str) -> str:
    """`Falling` for `Page 12, Falling` or `House Rule: Falling`."""
    return _PLACE.sub("", title) or title
