"""Units to the blocks that every reader produces."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from glossary.model.body import Paragraph, Table
from glossary.model.rich_text import Mark, Rich
from ingest.blocks import Block, Heading, Term
from ingest.readers.pdf.dehyphenate import SYMBOL, Words
from ingest.readers.pdf.model import Line, Unit
from ingest.structure.run_ins import emphasis_end
from ingest.structure.text_predicates import is_sentence, is_short

_Content = Heading | Paragraph | Table | Term

_PICTURE = Rich("[Picture]", (Mark(0, 9, "picture"),))
# Words that open more paragraphs than this are a label.
_MOST_USES = 8


def blocks_of(units: list[Unit], words: Words, printed: dict[int, str]) -> list[Block]:
    contents = _with_open_run_ins(list(_with_listed_terms(list(_contents(units, words)))))
    return [
        Block(content, page=unit.lines[0].page, printed_page=printed.get(unit.lines[0].page))
        for unit, content in zip(units, contents, strict=True)
    ]


def _contents(units: list[Unit], words: Words) -> Iterator[Heading | Paragraph | Table]:
    items: list[Line] = []
    for unit in units:
        first = unit.lines[0]
        if unit.is_picture:
            yield Paragraph(_PICTURE)
        elif unit.level:
            items = []
            yield Heading(_title(unit, words), unit.level)
        elif unit.cells:
            yield _table(unit, words)
        else:
            items = _open_items(items, unit)
            depth = len(items) if first.marker else 0
            yield Paragraph(words.rich(unit.lines), "text", depth, first.marker, bool(unit.aside))


def _title(unit: Unit, words: Words) -> str:
    """An icon before a title is an ornament. One after it may be a cost, and stays."""
    text = words.rich(unit.lines).text
    if icon := SYMBOL.match(text):
        text = text[icon.end() :].strip() or text
    return f"{unit.lines[0].marker.strip('-')} {text}".strip()


def _open_items(items: list[Line], unit: Unit) -> list[Line]:
    """The first lines of the list items around a unit, itself included."""
    line = unit.lines[0]
    if not line.marker:
        return items if unit.aside else []
    if unit.opens_column:
        # Indents cannot be compared between columns.
        return [line]
    # The texts are compared, since numbers may be set flush right.
    start, size = line.spans[0].x0, line.style.size
    return [*(item for item in items if 0.8 * size < start - item.spans[0].x0 < 6 * size), line]


def _table(unit: Unit, words: Words) -> Table:
    head, rest = (
        {line.style for cell in row for line in cell} for row in (unit.cells[0], unit.cells[-1])
    )
    rows = [tuple(words.rich(cell) for cell in row) for row in unit.cells]
    figures = any(cell.text[:1].isdigit() for cell in rows[0][:1])
    header = len(rows) > 1 and (head != rest or not figures)
    if header:
        rows[0] = tuple(Rich(cell.text) for cell in rows[0])
    return Table(tuple(rows), header)


def _with_listed_terms(contents: list[_Content]) -> Iterator[_Content]:
    """A list of phrases with a short value each defines them. A stat's label would recur."""
    labels = [_item_label(content) for content in contents]
    uses = Counter(labels)
    for _, run in groupby(zip(contents, labels, strict=True), lambda pair: bool(pair[1])):
        items = list(run)
        defines = len(items) > 2 and all(" " in each and uses[each] < 4 for _, each in items)
        for content, label in items:
            if defines and isinstance(content, Paragraph):
                rest = Paragraph(content.rich.cut(len(label) + 1).stripped())
                yield Term(label, (rest,), "run-in")
            else:
                yield content


def _item_label(content: _Content) -> str:
    if not isinstance(content, Paragraph) or content.marker != "-" or content.depth != 1:
        return ""
    label, _, value = content.rich.text.partition(": ")
    is_bold = 0 <= emphasis_end(content.rich, ("bold",)) - len(label) <= 1
    return label if is_bold and value and is_short(label) and not is_sentence(value) else ""


def _with_open_run_ins(contents: list[_Content]) -> Iterator[_Content]:
    """Bold words that begin their own sentence are terms, where several paragraphs begin so."""
    # A section that opens with its own title in bold defines nothing more.
    titles = [each.title if isinstance(each, Heading) else "" for each in contents]
    opened = zip(map(_open_lead, contents), ["", *titles], strict=False)
    leads = ["" if lead == title else lead for lead, title in opened]
    uses = Counter(leads)
    pairs = zip(contents, leads, strict=True)
    in_series = False
    for is_heading, run in groupby(pairs, lambda pair: isinstance(pair[0], Heading)):
        section = list(run)
        terms = [lead for _, lead in section if lead and uses[lead] <= _MOST_USES]
        prose = sum(isinstance(each, Paragraph) and not each.quoted for each, _ in section)
        if not is_heading:
            # One term is enough in a section that follows another of terms.
            in_series = len(terms) >= max(1 if in_series else 2, prose / 3)
        for content, lead in section:
            if in_series and lead and uses[lead] <= _MOST_USES and isinstance(content, Paragraph):
                rest = Paragraph(content.rich.cut(len(lead)).stripped())
                yield Term(lead, (rest,), "run-in")
            else:
                yield content


def _open_lead(content: _Content) -> str:
    if not isinstance(content, Paragraph) or content.depth or content.quoted:
        return ""
    text, marks = content.rich
    if not marks or marks[0].start or marks[0].style != "bold":
        return ""
    lead, rest = text[: marks[0].end], text[marks[0].end :]
    is_open = lead[-1].isalpha() and rest[:1] == " " and rest[1:2].isalpha()
    return lead if is_open and is_short(lead) and is_sentence(rest, min_words=6) else ""
