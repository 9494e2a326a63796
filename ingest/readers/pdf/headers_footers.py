"""What is printed on pages without being rules: headers, footers, watermarks, credits, indexes."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

from glossary.text.names import name_key
from glossary.text.sentences import ends_sentence
from ingest.readers.pdf.model import Line, Notes, Page, Style
from ingest.structure.contents_lists import CONTENTS_TITLE

# Headers and footers stand within this share of the page's height from its edge.
_EDGE = 0.14
_NUMBER = re.compile(r"\d+|\b[ivxl]+\b|^[IVXL]+$")
_CREDIT = re.compile(
    r"^\W*(?:art(?:work|ist)?|illus(?:tration|trated|trator)?s?|image|photo|map|cartography)\.?"
    r"(?: credit)?\s*(?::|by\b|©)",
    re.IGNORECASE,
)
_BUYER = re.compile(r"(?:purchased by|prepared (?:exclusively )?for)\b", re.I)
_ORDER = re.compile(r"\(order #\s?\d+\)", re.I)
_NAVIGATION = re.compile(
    r"\W*(?:back|return|go) to (?:the )?(?:top|index|(?:table of )?contents|toc)\W*", re.I
)
_EMAIL = re.compile(r"\w@\w")
_LEADERS = re.compile(r"(?:[.·…_] ?){4,}\s*(?:\d+(?:(?:, ?|[-–])\d+)*,?)?$|…\s*\d+$")
# Contents may run a chapter's sections together: "Oars 12 Sails 12 Tides 14".
_RUN_TOGETHER = re.compile(r"(?:\D{2,40} \d{1,4}(?: |$)){3,}\D{0,40}")
_PAGE_LIST = re.compile(r"(?:[^\W\d]\)?,? |^)\d{1,4}(?:(?:, ?|[-–])\d{1,4})*,?$")
_INDEX_TITLE = re.compile(r"(?:\w+ )?(?:index|indice|register|stichwortverzeichnis)")

# In ems. No heading stands this far from its text.
_FAR = 3
# A header is on most pages, but not on those that open a chapter.
_MOST_PAGES = 0.7
# Repeats on a smaller share of the book's pages may be chance.
_FEWEST_PAGES = 0.15
# In characters. A header, a credit or a line of an index is shorter than a line of prose.
_LONGEST_LINE = 70
# Text this much larger than the body may be a heading.
_LARGER = 1.1
# In ems. A header stands further from the text than one line does from the next.
_MIN_GAP = 1.7
# In points. A large page number needs no wider gap than text of this size.
_MAX_GAP_EM = 12
# Relative to the body. Larger text is a heading, unless it repeats and stands far off.
_LARGEST_HEADER = 1.3
_LARGEST_REPEATED_HEADER = 1.6
# A shop stamps nearly every page, but may skip the covers.
_STAMPED_PAGES = 0.8
# The darkest colour channel of a watermark: lighter than text, and darker than white.
_PALE = range(150, 240)
# A credit with no label is only a name.
_MAX_NAME_WORDS = 4
# Relative to the body. Such a credit is smaller than a caption.
_CREDIT_SIZE = 0.72
# In points. It stands at the foot of its picture.
_CREDIT_OUTDENT = 9
_CREDIT_REACH = 14
# So many lines that end in page numbers make a list under a title. With none, it takes more.
_MIN_LISTED = 3
_MIN_UNTITLED = 5
# In characters. There is room for "Table of Contents" in any language.
_LONGEST_TITLE = 25
# In characters. A longer line with no page number is the rules going on.
_LONGEST_INDEX_ENTRY = 40


def remove_running_lines(pages: list[Page], notes: Notes) -> dict[int, list[str]]:
    """Take out what comes back page after page. Returns the text at each page's edges."""
    styles = Counter(line.style for page in pages for line in page.lines)
    running = _running_lines(pages) | _navigation_lines(pages)
    stamped = _stamped_lines(pages, styles)
    edges: dict[int, list[str]] = {}
    for page in pages:
        edges[page.number] = [line.text for line in page.lines if line in running]
        if edges[page.number]:
            text = " ".join(edges[page.number])
            notes.add("running-head", page.number, text)
        for line in page.lines:
            if line in stamped and line not in running:
                notes.add("watermark", line.page, line.text)
        page.lines = [line for line in page.lines if line not in running and line not in stamped]
        if text := "".join(page.turned).strip():
            notes.add("turned-text", page.number, text)
    return edges


def _navigation_lines(pages: list[Page]) -> set[Line]:
    """A link back to the contents follows each section, at whatever height that ends."""
    links = [line for page in pages for line in page.lines if _NAVIGATION.fullmatch(line.text)]
    uses = Counter(line.text for line in links)
    return {line for line in links if uses[line.text] > 1}


def _running_lines(pages: list[Page]) -> set[Line]:
    """Lines at a height where the book, on most pages, has nothing but repeats and numbers."""
    slots: dict[tuple[bool, int], dict[int, list[Line]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for line in page.lines:
            at_top = line.y < page.height / 2
            distance = line.y if at_top else page.height - line.y
            if distance < _EDGE * page.height:
                slots[at_top, round(distance / 2)][page.number].append(line)
    by_number = {page.number: page for page in pages}
    letters: Counter[Style] = Counter()
    for page in pages:
        for line in page.lines:
            letters[line.style] += len(line.text)
    body = max(letters, key=letters.__getitem__, default=None)
    running: set[Line] = set()
    for (at_top, _), slot in slots.items():
        texts = Counter(text for row in slot.values() for text in {line.text for line in row})
        gaps = {number: _gap(row, by_number[number]) for number, row in slot.items()}
        apart = [
            row
            for number, row in slot.items()
            if body and _is_apart(row, gaps[number], body, texts)
        ]
        shapes = [{shape for line in row for shape in _shapes(line, body)} for row in apart]
        uses = Counter(shape for found in shapes for shape in found)
        repeats = sum(any(uses[shape] >= 2 or shape == "#" for shape in found) for found in shapes)
        # A header that names the page's subject never repeats, but is small and far from the text.
        far = sum(
            at_top and gaps[row[0].page] > _FAR * row[0].style.size and _is_slight(row, body)
            for row in apart
        )
        repeating = repeats >= max(
            min(2, len(pages)), _MOST_PAGES * len(slot), _FEWEST_PAGES * len(pages)
        )
        if repeating or far >= max(2, _MOST_PAGES * len(pages)):
            running.update(line for row in apart for line in row)
    return running


def _shapes(line: Line, body: Style | None) -> list[str]:
    """What it shares with its like on other pages. After a label, a number has to count."""
    shape = _NUMBER.sub("#", line.text)
    if ":" not in shape or all(span.style != body for span in line.spans):
        return [shape]
    numbers = [int(number) for number in re.findall(r"\d{1,6}", line.text)]
    # A spread holds two printed pages.
    counts = [f"{shape} {step} {n - step * line.page}" for n in numbers for step in (1, 2)]
    return [line.text if numbers else shape, *counts]


def _is_slight(row: list[Line], body: Style | None) -> bool:
    return body is not None and all(
        line.style != body and line.style.size <= body.size and len(line.text) < _LONGEST_LINE
        for line in row
    )


def _gap(row: list[Line], page: Page) -> float:
    """From a row at the page's edge to the text. Nothing, if the row is within the text."""
    y, size = row[0].y, row[0].style.size
    inward = 1 if y < page.height / 2 else -1
    distances = sorted([(line.y - y) * inward for line in page.lines])
    if bisect_left(distances, -size) > 3:
        return 0
    return next(iter(distances[bisect_right(distances, size) :]), page.height)


def _is_apart(row: list[Line], gap: float, body: Style, texts: Counter[str]) -> bool:
    """Whether a row is set off from the text, and is neither its heading nor its last sentence."""
    size = row[0].style.size
    words = [line for line in row if not _NUMBER.fullmatch(line.text)]
    largest = max((line.style.size for line in words), default=0) / body.size
    same, far = all(texts[line.text] > 1 for line in words), gap > _FAR * size
    like_text = largest > _LARGER or any(w.style == body and ends_sentence(w.text) for w in words)
    if like_text and not (same or far):
        return False
    return gap > _MIN_GAP * min(size, _MAX_GAP_EM) and largest <= (
        _LARGEST_REPEATED_HEADER if same and far else _LARGEST_HEADER
    )


def _stamped_lines(pages: list[Page], styles: Counter[Style]) -> set[Line]:
    """The same words in the same spot of nearly every page, or a shop's own stamp."""
    spots: dict[tuple[str, int, int], list[Line]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            spots[line.text, round(line.x0), round(line.y)].append(line)

    def is_stamp(text: str, lines: list[Line]) -> bool:
        if len(lines) < max(2, _STAMPED_PAGES * len(pages)):
            return False
        is_pale = min(lines[0].style.colour.to_bytes(3, "big")) in _PALE
        # A book of forms, such as one monster to a page, repeats lines too, in its text's styles.
        own_style = styles[lines[0].style] <= 2 * len(lines)
        return bool(_EMAIL.search(text)) or (
            own_style and " " in text and (is_pale or len(lines) > 3)
        )

    return {
        line
        for (text, _, _), lines in spots.items()
        if is_stamp(text, lines) or _BUYER.match(text) or _ORDER.search(text)
        for line in lines
    }


def remove_credits(page: Page, body: Style, notes: Notes) -> None:
    def is_credit(line: Line) -> bool:
        if len(line.text) > _LONGEST_LINE or line.style.size > body.size or line.style == body:
            return False
        if _CREDIT.match(line.text):
            return True
        is_name = 1 < len(line.text.split()) <= _MAX_NAME_WORDS and (
            line.text.istitle() or line.text.isupper()
        )
        return (
            is_name
            and line.style.size < _CREDIT_SIZE * body.size
            and any(
                box.x0 - _CREDIT_OUTDENT < line.x0 < box.x1
                and abs(line.y - box.bottom) < _CREDIT_REACH
                for box in page.pictures
            )
        )

    for line in [line for line in page.lines if is_credit(line)]:
        notes.add("art-credit", page.number, line.text)
        page.lines.remove(line)


def remove_listings(pages: list[Page], notes: Notes) -> None:
    """Take out the contents and the index, which point at pages that a binder does not have."""
    kind = ""
    for page in pages:
        lines = page.lines if _may_list(page) else []
        titled = _listing_named(lines)
        ending = [line for line in lines if not line.text[-1].isalpha()]
        led = [line for line in ending if _LEADERS.search(line.text)]
        listed = [
            line
            for line in ending
            if len(line.text) < _LONGEST_LINE and _PAGE_LIST.search(line.text)
        ]
        run_together = [line for line in lines if _RUN_TOGETHER.fullmatch(line.text)] if led else []
        listed += led + run_together
        if titled and len(listed) >= _MIN_LISTED and _stand_together(listed, lines):
            kind = titled
        elif not (kind and 3 * len(listed) > len(page.lines)):
            # Leaders also join a thing to its price, so without a title the place has to tell.
            early = page.number <= 2 + len(pages) / 10 and 2 * len(set(listed)) > len(page.lines)
            kind = "contents" if early and len(led) >= _MIN_UNTITLED and _counts_up(led) else ""
        if kind:
            _remove_listing(page, listed, kind, notes)


def _may_list(page: Page) -> bool:
    return sum(line.text[-1].isdigit() for line in page.lines) >= _MIN_LISTED


def _listing_named(lines: list[Line]) -> str:
    """A table of what is in a chest has "Contents" too, but as one cell of a row."""
    cells = Counter((round(line.y), line.style) for line in lines)
    alone = [line for line in lines if cells[round(line.y), line.style] == 1]
    titles = [name_key(line.text) for line in alone if len(line.text) < _LONGEST_TITLE]
    if any(map(CONTENTS_TITLE.fullmatch, titles)):
        return "contents"
    return "index" if any(map(_INDEX_TITLE.fullmatch, titles)) else ""


def _stand_together(listed: list[Line], lines: list[Line]) -> bool:
    """Whether they make a list, and are not a few lines of prose that end in numbers."""
    heights = {round(line.y) for line in listed}
    top, bottom = min(heights), max(heights)
    between = {round(line.y) for line in lines if top <= round(line.y) <= bottom}
    return 5 * len(heights) >= 2 * len(between)


def _counts_up(lines: list[Line]) -> bool:
    numbers = [int(found[0]) for line in lines if (found := re.search(r"\d{1,4}$", line.text))]
    return 5 * sum(after < before for before, after in pairwise(numbers)) <= len(numbers)


def _remove_listing(page: Page, listed: list[Line], kind: str, notes: Notes) -> None:
    """The rules may go on above a listing or below it, on the same page."""
    size = max(line.style.size for line in listed)
    top, bottom = min(line.y for line in listed), max(line.y for line in listed)
    titles = (CONTENTS_TITLE, _INDEX_TITLE)
    tops = [each.y for each in page.lines if any(t.fullmatch(name_key(each.text)) for t in titles)]
    top = min([top, *tops])
    for line in sorted(page.lines, key=lambda line: line.y):
        # An index may end in "wharf, see docks".
        is_entry = (
            line.style.size <= size
            and not ends_sentence(line.text)
            and len(line.text) < _LONGEST_INDEX_ENTRY
        )
        if is_entry and 0 < line.y - bottom < 2 * size:
            bottom = line.y
    inside = [line for line in page.lines if top - size <= line.y <= bottom + size / 2]
    text = "\n".join(line.text for line in inside)
    notes.add("index" if kind == "index" else "contents.page", page.number, text)
    page.lines = [line for line in page.lines if not top - size <= line.y <= bottom + size / 2]
