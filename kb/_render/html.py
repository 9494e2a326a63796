"""Passages as HTML. Every character of a book is escaped here, and no markup is ever stored."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import groupby, pairwise, zip_longest
from operator import attrgetter

from glossary.dice.tables import random_tables
from glossary.model.body import Content, Paragraph, Table
from glossary.model.book import OVERLAYS
from glossary.model.pictures import caption_of
from glossary.model.tree import interleaved, run_in_lead
from glossary.text.list_markers import BULLET, DECIMAL
from glossary.text.names import UNSPACED
from kb._model.pictures import Picture
from kb._model.stats import holds_stats
from kb._model.views import Anchor, Section
from kb._render.dice import dice_tag, head_cells, implied_dice, names_with_dice, result_attributes
from kb._render.inline import Span, events

Href = Callable[[str], str]
# The address of a picture, or None if it cannot be shown.
Src = Callable[[Picture], str | None]

_TAGS = {
    "bold": ("<strong>", "</strong>"),
    "italic": ("<em>", "</em>"),
    "code": ("<code>", "</code>"),
    "picture": ('<span class="picture">', "</span>"),
    "struck": ("<del>", "</del>"),
}
_ENDS = {"term": "</a>", "link": "</a>", "dice": "</span>"}
# An attribute, since an export may be shown without our style sheet.
_UNMARKED_ITEM = '<li type="none">'
# In characters: what the column of text holds of a table, and the space around a cell.
_COLUMN_WIDTH, _CELL_PADDING = 68, 2
# The style sheets set a table differently from each of these numbers of columns.
_COLUMN_STEPS = (4, 5, 7, 9, 12)


def section_html(
    section: Section,
    href: Href,
    *,
    ids: bool = False,
    dice: bool = False,
    src: Src = lambda picture: None,
) -> str:
    """A passage with its links and its run-in terms. `href` gives the address of an entry.

    `ids` lets an address point at a run-in term, on a page that keeps to one book.
    `dice` marks the dice in it, for dice.js to roll.
    """
    return _SectionWriter(section, href, src, ids, dice).html()


class _SectionWriter:
    def __init__(
        self, section: Section, href: Href, src: Src, ids: bool, dice: bool, lead: str = ""
    ) -> None:
        self._dice, self._src = dice, src
        self._images = {each.start: (each, at) for each in section.pictures if (at := src(each))}
        self._section, self._href, self._ids, self._lead = section, href, ids, lead
        self._common = {link.to for link in section.links if link.common}
        self._names = names_with_dice(section) if dice else []
        # Blocks are written in order, so each piece of text is simply the next.
        self._pieces = iter(section.body.pieces)

    def html(self) -> str:
        section = self._section
        parts = list(interleaved(section.body.blocks, section.run_ins))
        first = parts[0][0] if parts and isinstance(parts[0], list) else None
        opens_with_text = isinstance(first, Paragraph) and first.kind == "text" and not first.depth
        html = [f"<p>{self._take_lead()}</p>"] if self._lead and not opens_with_text else []
        for part in parts:
            html += [self._run_in(part)] if isinstance(part, Section) else self._quoted(part)
        return "".join(html)

    def _take_lead(self) -> str:
        lead, self._lead = self._lead, ""
        return lead

    def _run_in(self, run_in: Section) -> str:
        title, address = escape(run_in_lead(run_in.title)), escape(self._href(run_in.entry))
        lead = f'<a class="run-in-title" href="{address}">{title}</a> '
        if run_in.book["as"] in OVERLAYS and run_in.book != self._section.book:
            lead += f'<span class="label">{escape(run_in.label)}</span> '
        html = _SectionWriter(run_in, self._href, self._src, self._ids, self._dice, lead).html()
        if not self._ids:
            return f'<div class="run-in">{html}</div>'
        position = f'<span class="position" id="p{run_in.position}"></span>'
        return f'<div class="run-in" id="at-{escape(run_in.spot)}">{position}{html}</div>'

    def _quoted(self, blocks: list[Content]) -> Iterator[str]:
        for quoted, run in groupby(blocks, lambda b: isinstance(b, Paragraph) and b.quoted):
            html = "".join(self._listed(list(run)))
            yield f"<blockquote>{html}</blockquote>" if quoted else html

    def _listed(self, blocks: list[Content]) -> Iterator[str]:
        lists: list[str] = []
        for block in blocks:
            depth, marker = (block.depth, block.marker) if isinstance(block, Paragraph) else (0, "")
            tag = "ul" if marker in ("", BULLET) else "ol"
            while len(lists) > depth or (marker and len(lists) == depth > 0 and lists[-1] != tag):
                yield f"</li></{lists.pop()}>"
            if not (depth and (marker or len(lists) < depth)):
                yield self._block(block)
                continue
            item = _item(marker)
            if len(lists) == depth:
                yield f"</li>{item}"
            while len(lists) < depth:
                lists.append(tag)
                yield f"<{tag}>{item if len(lists) == depth else _UNMARKED_ITEM}"
            yield self._inline()
        yield from (f"</li></{tag}>" for tag in reversed(lists))

    def _block(self, block: Content) -> str:
        if isinstance(block, Table):
            return self._table(block)
        if block.kind == "code":
            return f'<pre tabindex="0"><code>{escape(next(self._pieces)[1].text)}</code></pre>'
        if block.kind == "caption":
            return f'<p class="caption">{self._inline()}</p>'
        opening = '<p class="stats">' if holds_stats(block, self._section.fields) else "<p>"
        return f"{opening}{self._take_lead()}{self._inline()}</p>"

    def _table(self, table: Table) -> str:
        rollable = random_tables(table) if self._dice else []
        heads, results = head_cells(rollable), result_attributes(rollable)
        rows = [
            [self._inline(heads.get((y, x))) for x in range(len(row))]
            for y, row in enumerate(table.rows)
        ]
        cut = _header_rows(rows) if table.header else 0
        head = "".join(_header(row, spans=at < cut - 1) for at, row in enumerate(rows[:cut]))
        head = f"<thead>{head}</thead>" if head else ""
        cells = [
            "".join(f"<td{results.get((y, x), '')}>{cell}</td>" for x, cell in enumerate(row))
            for y, row in enumerate(rows)
        ]
        body = "".join(f"<tr>{row}</tr>" for row in cells[cut:])
        # The tab stop lets a keyboard scroll a wide table.
        is_stats = holds_stats(table, self._section.fields)
        kind = " stats" if is_stats else " wide" if _least_width(table) > _COLUMN_WIDTH else ""
        scroller = f'<div class="table-scroll{kind}" tabindex="0">'
        head = implied_dice(rollable, self._section) + head
        columns = max(map(len, rows), default=0)
        steps = " ".join(f"columns-{step}" for step in _COLUMN_STEPS if step <= columns)
        opening = f'<table class="{steps}">' if steps else "<table>"
        return f"{scroller}{opening}{head}<tbody>{body}</tbody></table></div>"

    def _inline(self, rolls: int | None = None) -> str:
        """If it heads a random table, its dice roll the one numbered `rolls`, and are no link."""
        offset, rich = next(self._pieces)
        html, image = [], None
        links = self._links_within(offset, offset + len(rich.text)) if rolls is None else ()
        names = self._names if rolls is None else ()
        for event in events(rich, offset, links, dice=self._dice, names=names, images=self._images):
            if event[0] == "text":
                text = event[1]
                html.append(_image(*image, text) if image else escape(text).replace("\n", "<br>"))
            elif event[0] == "tildes":
                continue
            elif event[1][0] == "image":
                image = self._images[int(event[1][1])] if event[0] == "open" else None
            else:
                html.append(self._tag(event[1], rolls) if event[0] == "open" else _end(event[1]))
        return "".join(html)

    def _links_within(self, start: int, end: int) -> Sequence[Anchor]:
        """They are in order, and a long table has one in every row."""
        links, key = self._section.links, attrgetter("start")
        return links[bisect_left(links, start, key=key) : bisect_left(links, end, key=key)]

    def _tag(self, span: Span, rolls: int | None) -> str:
        style, target = span
        if style == "term":
            common = " common" if target in self._common else ""
            return f'<a class="term{common}" href="{escape(self._href(target))}">'
        if style == "link":
            return f'<a href="{escape(target)}" rel="nofollow noreferrer">'
        if style == "dice":
            return dice_tag(target, self._section, rolls)
        return _TAGS[style][0]


def _end(span: Span) -> str:
    return _ENDS.get(span[0]) or _TAGS[span[0]][1]


def _item(marker: str) -> str:
    if number := DECIMAL.fullmatch(marker):
        return f'<li value="{number[1]}">'
    if marker in ("", BULLET):
        return "<li>"
    return f'{_UNMARKED_ITEM}<span class="marker">{escape(marker)}</span> '


def _image(picture: Picture, address: str, label: str) -> str:
    """Spans, since it stands within a paragraph or a cell. The link opens it at its full size."""
    caption, address = escape(caption_of(label)), escape(address)
    attributes = f'src="{address}" alt="{caption or "Picture"}" loading="lazy"'
    if picture.is_icon:
        return f'<img class="glyph" {attributes}>'
    # A screen reader has just read the same words as the picture's.
    below = f'<span aria-hidden="true">{caption}</span>' if caption else ""
    return f'<span class="figure"><a href="{address}"><img {attributes}></a>{below}</span>'


def _least_width(table: Table) -> int:
    """In characters, with every cell wrapped. Chinese and Japanese wrap anywhere."""

    def longest_word(text: str) -> int:
        return max(map(len, UNSPACED.sub(" ", text).split()), default=0)

    rows = ([longest_word(cell.text) for cell in row] for row in table.rows)
    return sum(max(column) + _CELL_PADDING for column in zip_longest(*rows, fillvalue=0))


def _header_rows(rows: list[list[str]]) -> int:
    """Two where the second row has no label and titles the columns that the first left blank."""
    if len(rows) < 3 or not rows[1] or rows[1][0] or not any(rows[0][:1]):
        return 1
    beneath_blanks = [below for above, below in zip(*rows[:2], strict=False) if not above]
    return 2 if beneath_blanks and all(beneath_blanks) else 1


def _header(row: list[str], *, spans: bool) -> str:
    """With `spans`, a title reaches over the blank cells that follow it."""
    starts = [at for at, cell in enumerate(row) if cell or not spans or not at]
    cells = []
    for start, end in pairwise([*starts, len(row)]):
        span = f' colspan="{end - start}"' if end - start > 1 else ""
        cells.append(f'<th scope="col"{span}>{row[start]}</th>' if row[start] else "<td></td>")
    return f"<tr>{''.join(cells)}</tr>"
