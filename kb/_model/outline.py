"""A book as a reader goes through it: its headings, and its text in stretches of a page each."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from glossary.errors import NotFound
from glossary.model.book import TABLE_ROW
from kb._model.records import Book
from kb._model.urls import spot
from kb._model.views import Section

# Characters on a page of continuous text: some twenty minutes of reading.
_STRETCH = 30_000
# What a title and its markup weigh, so that a thousand bare headings are paged too.
_TITLE_SIZE = 80
# More would bury a book's chapters, and the A–Z has them all.
_MAX_GLOSSARY_ROWS = 16


@dataclass(eq=False, slots=True)
class Heading:
    """`size` is that of its text and run-in terms; `whole` adds all that stands beneath it."""

    position: int
    title: str
    entry: str
    parent: "Heading | None" = None
    children: list["Heading"] = field(default_factory=list)
    size: int = 0
    whole: int = 0
    spot: str = ""
    is_glossary_row: bool = False

    @property
    def ancestors(self) -> list["Heading"]:
        """The top one first, without the book itself."""
        above = self.parent
        return [*above.ancestors, above] if above and above.parent else []


@dataclass(frozen=True, slots=True)
class Stretch:
    """One page of a book's text. It is page `number` of the `total` that its chapter takes."""

    chapter: Heading
    number: int
    total: int
    sections: list[tuple[Heading, Section]]
    previous: Heading | None
    next: Heading | None


class OutlineRow(NamedTuple):
    """A passage. `size` is the length of its text."""

    number: int
    parent: int | None
    position: int
    title: str
    kind: str
    size: int
    entry: str


class Outline:
    """`root` stands for the book, at position 0."""

    def __init__(self, book: Book, rows: Iterable[OutlineRow]) -> None:
        self.book = book
        self.root = Heading(0, self.book["title"], "")
        self._headings: list[Heading] = []
        self._holders = {0: self.root}
        self._positions: dict[str, list[int]] = defaultdict(list)
        by_id: dict[int | None, Heading] = {}
        for number, parent, position, title, kind, size, ref in rows:
            self._positions[ref].append(position)
            holder = by_id.get(parent, self.root)
            if kind == TABLE_ROW:
                self._holders[position] = holder
                continue
            if kind != "run-in" or holder is self.root:
                holder = Heading(
                    position, title, ref, holder, spot=spot(ref, len(self._positions[ref]))
                )
                holder.is_glossary_row = kind == "row"
                by_id.get(parent, self.root).children.append(holder)
                self._headings.append(holder)
            holder.size += size + _TITLE_SIZE
            by_id[number] = self._holders[position] = holder
        for heading in reversed(self._headings):
            heading.whole += heading.size
            (heading.parent or self.root).whole += heading.whole

    @property
    def top(self) -> Heading:
        """What holds the chapters: a lone top heading is the book's title."""
        tops = self.root.children
        return tops[0] if len(tops) == 1 and tops[0].children else self.root

    def overview(self, limit: int) -> list[Heading]:
        """At most `limit` of the top headings, in order. The slightest are the first to go."""
        tops = self.top.children
        chapters = [each for each in tops if not each.is_glossary_row]
        if chapters and len(tops) - len(chapters) > _MAX_GLOSSARY_ROWS:
            tops = chapters
        kept = set(sorted(tops, key=lambda each: not each.children)[:limit])
        return [each for each in tops if each in kept]

    def at(self, position: int) -> Heading:
        """The heading at a position, or the one that holds the run-in term there."""
        if position not in self._holders:
            raise NotFound(f"{self.book['title']} has no passage {position}.")
        return self._holders[position]

    def position_of(self, entry: str, nth: int) -> int:
        """That of an entry's nth passage in the book, or of its last if it has fewer now."""
        if entry not in self._positions:
            raise NotFound(f"{self.book['title']} has no passage of {entry}.")
        return self._positions[entry][:nth][-1]

    def stretch(self, position: int, load: Callable[[list[Heading]], list[Section]]) -> Stretch:
        """The page that holds a position. `load` gives the text under its headings."""
        wanted = self.at(position or 1)
        pages = self._pages()
        at = next(number for number, page in enumerate(pages) if wanted in page)
        chapter = self._chapter(pages[at][0])
        own = [number for number, page in enumerate(pages) if self._chapter(page[0]) is chapter]
        return Stretch(
            chapter=chapter,
            number=own.index(at) + 1,
            total=len(own),
            sections=list(zip(pages[at], load(pages[at]), strict=True)),
            previous=pages[at - 1][0] if at else None,
            next=pages[at + 1][0] if at + 1 < len(pages) else None,
        )

    def _chapter(self, heading: Heading) -> Heading:
        """Top headings with nothing beneath them are too slight for chapters, and run together."""
        top = self.top
        line = [*heading.ancestors, heading]
        return next((each for each in line if each.parent is top and each.children), top)

    def _pages(self) -> list[list[Heading]]:
        pages: list[list[Heading]] = []
        size, chapter = 0, None
        for heading in self._headings:
            # What fits on one page, such as a stat block, is never parted.
            coming = heading.whole if heading.whole <= _STRETCH else heading.size
            is_full = size + coming > _STRETCH and pages and pages[-1][-1] is not heading.parent
            if self._chapter(heading) is not chapter or is_full:
                pages.append([])
                size, chapter = 0, self._chapter(heading)
            pages[-1].append(heading)
            size += heading.size
        return pages
