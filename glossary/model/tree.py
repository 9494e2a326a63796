"""One game's books, and how their passages hang together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol, TypeVar

from glossary.model.body import Content, readable_text
from glossary.model.book import LAYERS, TABLE_ROW, Book, Passage

_BOOK_ORDER = ("rules", "summary", "errata", "house")


class Tree:
    """Books are in a fixed order, except that a later erratum stands above an earlier."""

    def __init__(self, books: Iterable[Book]) -> None:
        self.books = sorted(
            books,
            key=lambda book: (_BOOK_ORDER.index(book.layer), "" if book.is_overlay else book.slug),
        )
        self.book_of = {passage: book for book in self.books for passage in book.passages}
        self.order = {passage: at for at, passage in enumerate(self.book_of)}
        self.depth: dict[Passage, int] = {}
        self._children: dict[Passage, list[Passage]] = defaultdict(list)
        self._run_ins: dict[Passage, list[Passage]] = defaultdict(list)
        for passage in self.book_of:
            self.depth[passage] = self.depth[passage.parent] + 1 if passage.parent else 0
            if passage.parent and passage.kind != TABLE_ROW:
                self._children[passage.parent].append(passage)
                if passage.kind == "run-in":
                    self._run_ins[passage.parent].append(passage)

        roots = [[each for each in book.passages if not each.parent] for book in self.books]
        # Headings that span a whole book, and so tell none of its parts from another.
        self.book_titles = {tops[0] for tops in roots if len(tops) == 1}

    def __iter__(self) -> Iterator[Passage]:
        return iter(self.book_of)

    @cached_property
    def descendants(self) -> Counter[Passage]:
        """How many passages stand anywhere beneath each."""
        counts: Counter[Passage] = Counter()
        for passage in reversed(self.book_of):
            if passage.parent:
                counts[passage.parent] += 1 + counts[passage]
        return counts

    def children(self, passage: Passage) -> list[Passage]:
        return self._children.get(passage, [])

    def run_ins(self, passage: Passage) -> list[Passage]:
        return self._run_ins.get(passage, [])

    def layer(self, passage: Passage) -> int:
        return LAYERS.index(self.book_of[passage].layer)

    def whole_text(
        self, passage: Passage, of_run_in: Callable[[Passage], str] | None = None
    ) -> str:
        """A passage's text with its run-in terms, as printed or as `of_run_in` has them."""
        run_ins = self.run_ins(passage)
        if not run_ins:
            return passage.body.readable
        parts = (
            f"{run_in_lead(part.title)} {(of_run_in or self.whole_text)(part)}".rstrip()
            if isinstance(part, Passage)
            else readable_text(part)
            for part in interleaved(passage.body.blocks, run_ins)
        )
        return "\n\n".join(parts)


def run_in_lead(title: str) -> str:
    """A run-in's title as it stands before its text."""
    return title if title.endswith(tuple(".?!…。")) else f"{title}."


class Anchored(Protocol):
    @property
    def anchor(self) -> int: ...


AnchoredT = TypeVar("AnchoredT", bound=Anchored)


def interleaved(
    blocks: Sequence[Content], run_ins: Iterable[AnchoredT]
) -> Iterator[list[Content] | AnchoredT]:
    """Runs of a passage's own blocks, and its run-ins, in reading order."""
    done = 0
    for run_in in run_ins:
        if before := list(blocks[done : run_in.anchor]):
            yield before
            done += len(before)
        yield run_in
    if rest := list(blocks[done:]):
        yield rest
