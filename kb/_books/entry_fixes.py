"""From what the owner asks of an entry to the keys that say it, each on the book it is about."""

from collections.abc import Iterable
from functools import cached_property

from glossary.entries.passage_lookup import PassageLookup
from glossary.entries.rearrange import can_move
from glossary.errors import RulebinderError
from glossary.model.book import RULINGS, Book, Passage
from glossary.model.fixes import Fix, Keys, laid_over
from glossary.model.ids import BookId, EntryId
from glossary.text.names import WORD, name_key, rule_key
from kb._books.draft import GameDraft
from kb._model.fixes import EntryFix
from kb._queries.fixes import links_out
from kb._queries.repository import Repository

_LONGEST_NAME = 200


class EntryFixer:
    """Makes one fix. It names passages as they were read, so no fix depends on another."""

    def __init__(self, repo: Repository, game: GameDraft, fix_id: str, slug: str) -> None:
        self._repo, self._game, self._id = repo, game, fix_id
        self._tree = game.previous.tree
        self._row = repo.entry_row(str(EntryId(game.id, slug)))
        self._title: str = self._row["title"]
        self._own = self._passages(slug)
        self._lookups: dict[Book | None, PassageLookup] = {}

    def apply(self, wanted: EntryFix) -> None:
        match wanted.kind:
            case "retitle":
                self._retitle(_typed(wanted.value))
            case "alias":
                self._alias(_typed(wanted.value))
            case "merge":
                self._merge(*self._other(wanted.value))
            case "split":
                self._split(wanted.value)
            case "move" | "move-with-rest":
                self._move(wanted.value, with_rest=wanted.kind != "move")
            case "unlink":
                self._unlink(wanted.value)
            case "never-link":
                self._never_link(*self._other(wanted.value))
            case "checked":
                self._checked()

    def _retitle(self, title: str) -> None:
        if title == self._title:
            raise RulebinderError(f"Its title is already “{title}”. Type another.")
        titled = [each for each in self._printed if rule_key(each.title) == rule_key(self._title)]
        self._store(
            f"Retitled “{self._title}” as “{title}”",
            ((each, {"retitle": {self._name_in_book(each, titled): title}}) for each in titled),
        )

    def _alias(self, alias: str) -> None:
        names = [self._title, *self._repo.entry(self._row["ref"])["aliases"]]
        if name_key(alias) in map(name_key, names):
            raise RulebinderError(f"“{alias}” already finds this rule. Type another name.")
        passage = self._most_visible(self._printed)
        keys = {"aliases": {self._name(passage, self._own): [alias]}}
        self._store(f"Gave “{self._title}” the name “{alias}”", [(passage, keys)])

    def _merge(self, title: str, theirs: list[Passage]) -> None:
        if theirs == self._own:
            raise RulebinderError("A rule cannot be merged with itself. Choose another.")
        one, other = map(self._most_visible, (self._own, theirs))
        keys = {"merge": [[self._name(one, self._own), self._name(other, theirs)]]}
        self._store(f"Merged “{self._title}” and “{title}”", [(self._holder(one, other), keys)])
        entry_of = self._game.built.glossary.entry_of
        if entry_of[one] is not entry_of[other]:
            raise RulebinderError("A table's row, an erratum or a house rule cannot be merged.")

    def _split(self, which: str) -> None:
        book, _, nth = which.rpartition("#")
        inside = [each for each in self._own if str(self._book_id(each)) == book]
        passage = next((each for at, each in enumerate(inside, 1) if str(at) == nth), None)
        if passage is None or len(self._own) < 2:
            raise RulebinderError("That text is no longer one of several here. Choose again.")
        name = self._lookup(None).name_of(passage) or self._name(passage, self._own)
        where = " > ".join([*passage.path[-1:], passage.title])
        self._store(f"Split “{where}” from “{self._title}”", [(passage, {"split": [name]})])
        entry_of = self._game.built.glossary.entry_of
        if all(entry_of[each] is entry_of[passage] for each in self._own):
            raise RulebinderError(
                "That text cannot stand alone under this title. "
                "If you merged it, undo that fix instead."
            )

    def _move(self, under: str, with_rest: bool) -> None:
        in_book = [each for each in self._own if str(self._book_id(each)) == self._row["book"]]
        passage = min(in_book, key=lambda each: (each.kind != "heading", each.kind == "table-row"))
        book = self._tree.book_of[passage]
        home = self._heading(under, book) if under else None
        if book.is_overlay or not can_move(passage, home):
            raise RulebinderError(f"“{self._title}” cannot go there. Choose another heading.")
        if home is passage.parent:
            raise RulebinderError(f"“{self._title}” is already there. Choose another heading.")
        siblings = [e for e in book.printed if e.parent is passage.parent and can_move(e, home)]
        later = [each for each in siblings[siblings.index(passage) :] if each.kind == passage.kind]
        moving = later if with_rest else [passage]
        target = self._name_in_book(home) if home else ""
        rest = f" and the {len(moving) - 1} after it" if len(moving) > 1 else ""
        place = f"under “{home.title}”" if home else "to the top of its book"
        keys = {"move": {self._name_in_book(each, moving): target for each in moving}}
        self._store(f"Moved “{self._title}”{rest} {place}", [(passage, keys)])

    def _unlink(self, entry_id: str) -> None:
        title, theirs = self._other(entry_id)
        target, to = self._most_visible(theirs), self._repo.entry_row(entry_id)["ref"]
        sources = [
            self._game.books[BookId.parse(link.book).slug].passages[link.position - 1]
            for link in links_out(self._repo, self._row["ref"])
            if link.to == to
        ]
        if not sources:
            raise RulebinderError(f"“{self._title}” no longer links to “{title}”.")
        names, allowed = [self._name(target, theirs)], [*self._own, *sources]
        self._store(
            f"Dropped the link from “{self._title}” to “{title}”",
            (
                (self._holder(each, target), {"unlink": {self._name(each, allowed): names}})
                for each in sources
            ),
        )

    def _never_link(self, title: str, theirs: list[Passage]) -> None:
        target = self._most_visible(theirs)
        keys = {"never_link": [self._name(target, theirs)]}
        self._store(f"Dropped every link to “{title}”", [(target, keys)])

    def _checked(self) -> None:
        doubted = [each for each in self._own if each.doubts]
        if not doubted:
            raise RulebinderError(f"“{self._title}” has no doubt any more.")
        self._store(
            f"Marked “{self._title}” as read correctly",
            ((each, {"checked": [self._name_in_book(each, doubted)]}) for each in doubted),
        )

    @cached_property
    def _printed(self) -> list[Passage]:
        """Without the errata and rulings that lie on it, which follow their rule."""
        books = self._tree.book_of
        own = [each for each in self._own if books[each].slug != RULINGS]
        if not own:
            raise RulebinderError("This is a ruling of yours. Edit or withdraw the ruling instead.")
        return [each for each in own if not books[each].is_overlay] or own

    def _passages(self, slug: str) -> list[Passage]:
        slugs = self._game.previous.slugs
        return [each for each in self._tree if slugs[each] == slug]

    def _other(self, entry_id: str) -> tuple[str, list[Passage]]:
        row = self._repo.entry_row(entry_id)
        if row["game"] != self._game.id:
            raise RulebinderError(f"“{row['title']}” is in another game. Choose one of this game.")
        return row["title"], self._passages(EntryId.parse(row["ref"]).slug)

    def _heading(self, entry_id: str, book: Book) -> Passage:
        title, passages = self._other(entry_id)
        for each in passages:
            if each.kind == "heading" and self._tree.book_of[each] is book:
                return each
        raise RulebinderError(f"“{title}” is not a heading of {book.title}. Choose one that is.")

    def _book_id(self, passage: Passage) -> BookId:
        return BookId(self._game.id, self._tree.book_of[passage].slug)

    def _most_visible(self, passages: list[Passage]) -> Passage:
        """A fix that names this one holds for players too, if they see the entry at all."""
        books = self._tree.book_of
        return min(
            passages, key=lambda p: (books[p].is_overlay, p.kind == "table-row", books[p].gm_only)
        )

    def _holder(self, one: Passage, other: Passage) -> Passage:
        """A fix that names a hidden book is kept on it, and so is removed with it."""
        return other if self._tree.book_of[other].gm_only else one

    def _lookup(self, book: Book | None) -> PassageLookup:
        return self._lookups.setdefault(book, PassageLookup(book.passages if book else self._tree))

    def _name_in_book(self, passage: Passage, allowed: Iterable[Passage] = ()) -> str:
        return self._name(passage, allowed, self._tree.book_of[passage])

    def _name(self, passage: Passage, allowed: Iterable[Passage], book: Book | None = None) -> str:
        if name := self._lookup(book).name_of(passage, allowed):
            return name
        raise RulebinderError(
            f"“{passage.title}” cannot be told from another passage with the same title, place and "
            "opening words. Fix its line on the printed page instead."
        )

    def _store(self, said: str, parts: Iterable[tuple[Passage, Keys]]) -> None:
        by_book: dict[Book, Keys] = {}
        for passage, keys in parts:
            book = self._tree.book_of[passage]
            by_book[book] = laid_over(by_book.get(book, {}), [keys])
        for book, keys in by_book.items():
            book.set_fixes([*book.fixes.made, Fix(self._id, said, keys)])


def _typed(text: str) -> str:
    name = " ".join(text.split())
    if not WORD.search(name) or len(name) > _LONGEST_NAME:
        raise RulebinderError(f"Type a name with a letter in it, of up to {_LONGEST_NAME} signs.")
    return name
