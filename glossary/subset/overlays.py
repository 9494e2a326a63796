"""The errata and house rules that apply to what is visible."""

from dataclasses import replace
from typing import NamedTuple

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.body import Body
from glossary.model.book import Book, LayerReason, Passage
from glossary.model.glossary import Glossary
from glossary.text.names import words


class Sight(NamedTuple):
    """The books that are `shown`, and the overlays that show only their `changes` to those.

    Changes to a book that is neither are left out, unless that book is `unshown_but_open`.
    """

    shown: list[Book]
    changes: list[Book]
    unshown_but_open: list[Book]


class Overlays:
    """A change goes by the rule that it has in the whole game, and never turns into a new rule."""

    def __init__(self, whole: PreviousBuild, sight: Sight) -> None:
        self._tree, self._sight = whole.tree, sight
        self._books = [b for b in whole.tree.books if b in sight.shown or b in sight.changes]
        # For each change, the passages that it is laid over.
        self._beneath: dict[Passage, list[Passage]] = {}
        self._ambiguous: set[Passage] = set()
        self._left_out: set[Passage] = set()
        self._retitled: set[Passage] = set()
        self._rules: dict[Passage, Passage] = {}
        self._hides = len(sight.shown) + len(sight.unshown_but_open) < len(whole.tree.books)
        if self._hides and any(book.is_overlay for book in self._books):
            self._find_targets(build_glossary(whole.tree.books, whole))
            self._ambiguous |= self._ambiguous_before_export(whole)

    def visible_books(self) -> list[Book]:
        visible = {p for book in self._sight.unshown_but_open for p in book.passages}
        books = []
        for book in self._books:
            kept = self._kept(book, visible) if book.is_overlay else book.passages
            visible.update(kept)
            if kept == book.passages and book in self._sight.shown:
                books.append(book)
            elif kept:
                # Its notes may quote what is left out, and its pages show it.
                books.append(replace(book, passages=kept, notes=[], originals={}))
        return books

    def correct(self, built: Glossary) -> bool:
        """Mend what only a hidden book gave its meaning. True if the game must be built again."""
        unsettled = {p for p in self._ambiguous if p in built.entry_of and not _is_unsure(built, p)}
        self._left_out |= unsettled
        strays = [
            change
            for change, rule in self._rules.items()
            if change in built.entry_of
            and rule in built.entry_of
            and built.entry_of[change] is not built.entry_of[rule]
            and change not in self._retitled
        ]
        for change in strays:
            change.title = _title_for(change, self._rules[change])
        self._retitled.update(strays)
        return bool(unsettled or strays)

    def shows_history(self, passage: Passage) -> bool:
        """The earlier wording of a list of changes may hold some to hidden rules."""
        is_overlay = self._tree.book_of[passage].is_overlay
        return not (self._hides and is_overlay and self._tree.run_ins(passage))

    def _find_targets(self, whole: Glossary) -> None:
        book_of, order = self._tree.book_of, self._tree.order
        for passage in (p for book in self._books if book.is_overlay for p in book.passages):
            others = whole.entry_of[passage].every_passage
            if beneath := [
                each
                for each in others
                if order[each] < order[passage] and book_of[each] is not book_of[passage]
            ]:
                self._beneath[passage] = beneath
            elif _is_unsure(whole, passage):
                self._ambiguous.add(passage)

    def _ambiguous_before_export(self, whole: PreviousBuild) -> set[Passage]:
        """An export says only that such a change is an entry of its own, as a new rule is."""
        passages = (p for book in self._books if book.is_overlay for p in book.passages)
        states = {p: p.exported for p in passages if p.exported and p not in self._beneath}
        if not states:
            return set()
        for passage in states:
            passage.exported = None
        afresh = build_glossary(whole.tree.books, whole)
        for passage, state in states.items():
            passage.exported = state
        return {passage for passage in states if _is_unsure(afresh, passage)}

    def _has_hidden_name(self, change: Passage, visible: set[Passage]) -> bool:
        """Whether it names a visible rule by that rule's title or place in a hidden book."""
        seen: set[str] = set()
        unseen: set[str] = set()
        for each in self._beneath[change]:
            names = " ".join([*each.path, each.title, *each.aliases])
            (seen if each in visible else unseen).update(words(names))
        return not (unseen - seen).isdisjoint(words(change.title))

    def _kept(self, book: Book, visible: set[Passage]) -> list[Passage]:
        """What changes no rule goes with its parent. A bare heading stays for what is under it."""
        is_shown = book in self._sight.shown
        wanted: set[Passage] = set()
        barred = set(self._left_out)
        for passage in book.passages:
            if passage in self._beneath:
                rule = next((each for each in self._beneath[passage] if each in visible), None)
                if rule is None:
                    barred.add(passage)
                    continue
                self._rules[passage] = rule
                if self._has_hidden_name(passage, visible):
                    passage.title = _title_for(passage, rule)
                wanted.add(passage)
            elif passage in barred or passage.parent in barred:
                barred.add(passage)
            elif is_shown or (passage.kind == "run-in" and passage.parent in wanted):
                wanted.add(passage)
        kept: set[Passage] = set()
        for passage in reversed(book.passages):
            children = self._tree.children(passage)
            leads_on = not kept.isdisjoint(children)
            says_something = passage.body.text or (is_shown and not children)
            if passage not in barred and (leads_on or (passage in wanted and says_something)):
                kept.add(passage)
        for passage in kept:
            if passage not in wanted:
                passage.body = Body([])
            if passage.parent and passage.parent not in kept:
                passage.parent = next((each for each in passage.ancestors() if each in kept), None)
                passage.kind, passage.anchor = "heading", 0
        return [passage for passage in book.passages if passage in kept]


def _is_unsure(glossary: Glossary, passage: Passage) -> bool:
    return glossary.entry_of[passage].reasons.get(passage) is LayerReason.AMBIGUOUS_NAME


def _title_for(change: Passage, rule: Passage) -> str:
    """It states the effect, which the title that it replaces may have done."""
    name = " > ".join([*rule.path, rule.title])
    return f"{name} ({change.effect})" if change.effect else name
