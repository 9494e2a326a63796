"""Laying errata and house rules over the entries of the same name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from glossary.entries.passage_lookup import PassageLookup
from glossary.layers.replace_or_amend import closest, is_instruction, restates
from glossary.model.book import Book, Effect, Entry, LayerReason, Passage
from glossary.model.glossary import Glossary
from glossary.notes import Note, make_note
from glossary.text.names import bare_title, rule_key, title_tag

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
_LEADS_IN = re.compile(r"(?::|\b(?:following|below)\b[^.!?]*\.)$")
# Enough of a text's end to hold the sentence that leads into a list.
_LAST_SENTENCE = 200
# A text this many times as long as another says things that the other leaves out.
_MUCH_LONGER = 2
# A note offers no more names than fit its line, and none less similar than this, in percent.
_NAMES_OFFERED, _NEAR_NAME = 3, 72

_EFFECTS: dict[LayerReason, Effect | None] = {
    LayerReason.RESTATES_RULE: "replaces",
    LayerReason.ADDS_TO_RULE: "amends",
    LayerReason.LEADS_INTO_OPTIONS: "amends",
    LayerReason.ADDS_RUN_INS: "amends",
    LayerReason.BARE_HEADING: None,
}


def lay_over(glossary: Glossary, lookup: PassageLookup, former: dict[Passage, Passage]) -> None:
    """Put each passage of the upper layers into its entry, or into a new one.

    One whose name no longer fits any rule stays on its `former` one, which has been retitled.
    """
    layers = _Layers(glossary, lookup, former)
    for book in glossary.tree.books:
        if book.is_overlay:
            layers.lay(book)


class _Layers:
    def __init__(
        self, glossary: Glossary, lookup: PassageLookup, former: dict[Passage, Passage]
    ) -> None:
        self._former = former
        self._glossary, self._tree, self._lookup = glossary, glossary.tree, lookup
        self._entry_of, self._notes = glossary.entry_of, glossary.notes
        self._named: dict[str, list[Entry]] = defaultdict(list)
        self._stated: set[Passage] = set()
        self._gathers_changes = cache(self._is_a_list_of_changes)
        for entry in glossary.entries:
            self._index(entry)

    def _index(self, entry: Entry) -> None:
        for key in dict.fromkeys(map(rule_key, [entry.title, *entry.aliases])):
            self._named[key].append(entry)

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
                continue
            entry = Entry([passage], listed=bool(passage.body.text) or passage.kind != "heading")
            entry.reasons[passage] = (
                LayerReason.AMBIGUOUS_NAME if candidates else LayerReason.NEW_RULE
            )
            self._glossary.add(entry)
            fresh.append(entry)
            if note := self._note(passage, candidates):
                self._notes.append((book, note))
        for passage in book.passages:
            self._note_dropped(passage)
        # Indexed only now, so that a book does not change its own new rules.
        for entry in fresh:
            self._index(entry)

    def _candidates(self, passage: Passage) -> list[Entry]:
        """The entries that it may mean. Its own place in its book can narrow them to one."""
        *owners, title = _without_place(passage.title).split(" > ")
        found = self._named.get(rule_key(title), [])
        if passage.exported and any(entry.exported for entry in found):
            return [
                entry
                for entry in found
                if entry.exported and entry.exported.slug == passage.exported.slug
            ]
        if owner := self._rule_around(passage):
            # It is part of that rule's wording, whatever else in the game has its name.
            return [entry for entry in found if self._is_under(entry, self._entry_of[owner])]
        found = [entry for entry in found if all(_has_ancestor(entry, each) for each in owners)]
        for hint in (title_tag(title), *passage.path[::-1]):
            found = [entry for entry in found if _has_ancestor(entry, hint)] or found
        for is_better in (
            lambda entry: entry.listed,
            lambda entry: not entry.local,
            lambda entry: rule_key(entry.title) == rule_key(title),
        ):
            found = list(filter(is_better, found)) or found
        found = [entry for entry in found if entry.title == title] or found
        if len(found) > 1 and len({tuple(entry.home.path) for entry in found}) == 1:
            # No path can tell these apart.
            at = closest(passage.body.text, [entry.home.body.text for entry in found])
            return found if at is None else [found[at]]
        # A single creature's trait is not local, but the wording can show that the rule is meant.
        rules = [entry for entry in found if entry.home.kind != "run-in"]
        is_plain = len(rules) == 1 and restates(passage.body.text, rules[0].home.body.text)
        return rules if is_plain else found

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
        known = self._known_run_ins(owner)
        return 2 * len(known) > len(self._tree.run_ins(owner)) and bool(
            _INTRODUCES_CHANGES.search(owner.body.text)
            or any(is_instruction(run_in.body.text) for run_in in known)
        )

    def _known_run_ins(self, owner: Passage) -> list[Passage]:
        """Those that have the name of a general rule."""
        return [each for each in self._tree.run_ins(owner) if self._names_a_rule(each.title)]

    def _names_a_rule(self, title: str) -> bool:
        entries = self._named.get(rule_key(_without_place(title)), [])
        return any(entry.listed and not entry.local for entry in entries)

    def _is_under(self, entry: Entry, owner: Entry) -> bool:
        above = (each for passage in entry.every_passage for each in passage.ancestors())
        return any(self._entry_of.get(each) is owner for each in above)

    def _apply(self, passage: Passage, entry: Entry, stated: Effect | None) -> None:
        self._entry_of[passage] = entry
        entry.printed = entry.printed or list(entry.passages)
        stated = (passage.exported and passage.exported.effect) or stated or _stated_effect(passage)
        if stated:
            self._stated.add(passage)
        reason = LayerReason.EFFECT_STATED if stated else self._infer_effect(passage, entry)
        passage.effect, entry.reasons[passage] = stated or _EFFECTS[reason], reason
        if passage.effect is None:
            entry.covered.append(passage)
            return
        if passage.effect == "replaces" or entry.withdrawn:
            self._note_clash(passage, entry)
            replaced, entry.passages = entry.passages, []
            entry.covered[:0] = replaced
            for run_in in (each for old in replaced for each in self._tree.run_ins(old)):
                self._withdraw(run_in, entry)
        entry.passages.insert(0, passage)
        if entry.withdrawn and passage.effect != "replaces":
            passage.effect, entry.reasons[passage] = "replaces", LayerReason.RESTORES_RULE
        entry.listed, entry.withdrawn = True, False

    def _note_clash(self, passage: Passage, entry: Entry) -> None:
        book = self._tree.book_of[passage]
        for other in entry.passages:
            if other.effect and self._tree.book_of[other].layer == book.layer:
                place = (passage.file, passage.line, passage.page)
                note = make_note("layer-clash", *place, title=passage.title, other=other.file)
                self._notes.append((book, note))

    def _note_dropped(self, passage: Passage) -> None:
        """Unless the author said so, a replacement may leave something out by oversight."""
        entry = self._entry_of[passage]
        if passage.effect != "replaces" or passage in self._stated:
            return
        covered, whole_text = entry.covered, self._tree.whole_text
        run_ins = (each for old in covered for each in self._tree.run_ins(old))
        gone = [each.title for each in run_ins if self._entry_of[each].withdrawn]
        if not gone and any(
            len(whole_text(o)) > _MUCH_LONGER * len(whole_text(passage)) for o in covered
        ):
            gone = ["its fuller wording"]
        if gone:
            names = ", ".join(dict.fromkeys(gone))
            place = (passage.file, passage.line, passage.page)
            note = make_note("layer-drops", *place, title=passage.title, names=names)
            self._notes.append((self._tree.book_of[passage], note))

    def _withdraw(self, run_in: Passage, replaced: Entry) -> None:
        """A run-in goes with the rule that it is part of, and so does what was laid over it."""
        entry = self._entry_of.get(run_in)
        if entry is None or entry is replaced:
            return
        entry.printed = entry.printed or list(entry.passages)
        if entry.printed == [run_in]:
            entry.withdrawn, entry.listed = True, False
        elif run_in in entry.passages and len(entry.passages) > 1:
            entry.passages.remove(run_in)
            entry.covered.append(run_in)

    def _infer_effect(self, passage: Passage, entry: Entry) -> LayerReason:
        """When in doubt it amends, which leaves the reader both texts."""
        run_ins = self._tree.run_ins(passage)
        if not passage.body.text:
            # A heading that only leads to other rules says nothing of its own.
            is_new = any(rule_key(run_in.title) not in self._named for run_in in run_ins)
            return LayerReason.ADDS_RUN_INS if is_new else LayerReason.BARE_HEADING
        has_options = any(map(self._tree.run_ins, entry.passages))
        if has_options and not run_ins and _LEADS_IN.search(passage.body.text[-_LAST_SENTENCE:]):
            return LayerReason.LEADS_INTO_OPTIONS
        # A passing mention of a rule is not the rule. Its definition, or a full account, is.
        longest = max(len(old.body.text) for old in entry.passages)
        pairs = (
            pair
            for old in entry.passages
            if old is entry.passages[0]
            or old.kind != "run-in"
            or _MUCH_LONGER * len(old.body.text) > longest
            for pair in (
                (passage.body.text, old.body.text),
                (self._tree.whole_text(passage), self._tree.whole_text(old)),
            )
        )
        restated = any(restates(new, old) for new, old in pairs)
        return LayerReason.RESTATES_RULE if restated else LayerReason.ADDS_TO_RULE

    def _note(self, passage: Passage, candidates: list[Entry]) -> Note | None:
        place = (passage.file, passage.line, passage.page)
        if candidates:
            paths = [" > ".join([*e.home.path[-2:], e.title]) for e in candidates[:_NAMES_OFFERED]]
            return make_note(
                "ambiguous-layer.same-path" if len(set(paths)) == 1 else "ambiguous-layer",
                *place,
                title=passage.title,
                count=len(candidates),
                paths="; ".join(paths),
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
        if near := ", ".join(self._near_titles(passage.title)):
            return make_note("new-layer-entry.near", *place, title=passage.title, nearest=near)
        return make_note("new-layer-entry", *place, title=passage.title)

    def _near_titles(self, title: str) -> Iterator[str]:
        from rapidfuzz import fuzz, process

        keys = list(self._named)
        near = process.extract(
            rule_key(title), keys, scorer=fuzz.WRatio, limit=_NAMES_OFFERED, score_cutoff=_NEAR_NAME
        )
        return (self._named[key][0].title for key, _, _ in near)


def _stated_effect(passage: Passage) -> Effect | None:
    tag = title_tag(passage.title)
    if _REPLACES_TAG.fullmatch(tag) or _SAYS_IT_REPLACES.match(passage.body.text):
        return "replaces"
    return "amends" if _AMENDS_TAG.fullmatch(tag) else None


def _has_ancestor(entry: Entry, title: str) -> bool:
    paths = (passage.path for passage in entry.every_passage)
    return (
        any(rule_key(title) in map(rule_key, path) for path in paths)
        if bare_title(title)
        else False
    )


def _without_place(title: str) -> str:
    """`Falling` for `Page 12, Falling` or `House Rule: Falling`."""
    return _PLACE.sub("", title) or title
