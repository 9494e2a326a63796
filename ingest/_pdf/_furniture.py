"""What is printed on pages without being rules: running heads, watermarks, credits, indexes."""

import re
from collections import Counter, defaultdict

from glossary._names import name_key
from ingest._contents_lists import CONTENTS_TITLE
from ingest._pdf._model import Line, Notes, Page, Style

# Running heads and feet stand within this share of the page's height from its edge.
_EDGE = 0.14
_NUMBER = re.compile(r"\d+|^[ivxlc]+$", re.IGNORECASE)
_CREDIT = re.compile(
    r"^\W*(?:art(?:work|ist)?|illus(?:tration|trated|trator)?s?|image|photo|map|cartography)\.?"
    r"(?: credit)?\s*(?::|by\b|©)",
    re.IGNORECASE,
)
_BUYER = re.compile(r"\(order #\s?\d+\)|^(?:purchased by|prepared (?:exclusively )?for)\b", re.I)
_LEADERS = re.compile(r"(?:[.·…_] ?){4,}\s*\d*$|…\s*\d+$")
_PAGE_LIST = re.compile(r"(?:[^\W\d]\)?,? |^)\d{1,4}(?:(?:, ?|[-–])\d{1,4})*,?$")
_INDEX_TITLE = re.compile(r"(?:\w+ )?(?:index|indice|register|stichwortverzeichnis)")
_NOTHING_LOST = "If it belongs to the rules, add it from a text file of your own."


def remove_running_lines(pages: list[Page], notes: Notes) -> dict[int, list[str]]:
    """Take out what comes back page after page. Returns the text at each page's edges."""
    running = _running_lines(pages)
    stamped = _stamped_lines(pages)
    edges: dict[int, list[str]] = {}
    for page in pages:
        edges[page.number] = [line.text for line in page.lines if line in running]
        if edges[page.number]:
            message = "Left out a running head, foot or page number."
            text = " ".join(edges[page.number])
            notes.add("running-head", message, _NOTHING_LOST, page.number, text)
        for line in page.lines:
            if line in stamped and line not in running:
                notes.add("watermark", "Left out a watermark.", _NOTHING_LOST, line.page, line.text)
        page.lines = [line for line in page.lines if line not in running and line not in stamped]
        if text := "".join(page.turned).strip():
            message = "Left out text set at an angle, such as an art credit, a tab or a watermark."
            notes.add("turned-text", message, _NOTHING_LOST, page.number, text)
    return edges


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
    running: set[Line] = set()
    for slot in slots.values():
        shapes = {number: {_NUMBER.sub("#", each.text) for each in slot[number]} for number in slot}
        uses = Counter(shape for found in shapes.values() for shape in found)
        repeating = [
            number
            for number, found in shapes.items()
            if any(uses[shape] >= 2 or shape == "#" for shape in found)
            and _stands_apart(slot[number], by_number[number])
        ]
        if len(repeating) < max(min(2, len(pages)), 0.7 * len(slot), 0.15 * len(pages)):
            continue
        for number, lines in slot.items():
            if _stands_apart(lines, by_number[number]):
                running.update(lines)
    return running


def _stands_apart(row: list[Line], page: Page) -> bool:
    """Whether a row is outside the page's text, no larger than it, and set off from it."""
    y, size = row[0].y, row[0].style.size
    inward = 1 if y < page.height / 2 else -1
    distances = [(line.y - y) * inward for line in page.lines]
    inner = min((distance for distance in distances if distance > size), default=page.height)
    outer = sum(distance < -size for distance in distances)
    largest = max((line.style.size for line in row if not _NUMBER.fullmatch(line.text)), default=0)
    sizes = sorted(line.style.size for line in page.lines)
    return outer <= 3 and inner > 1.7 * min(size, 12) and largest <= 1.3 * sizes[len(sizes) // 2]


def _stamped_lines(pages: list[Page]) -> set[Line]:
    """The same words in the same spot of nearly every page, or a shop's own stamp."""
    spots: dict[tuple[str, int, int], list[Line]] = defaultdict(list)
    for page in pages:
        for line in page.lines:
            spots[line.text, round(line.x0), round(line.y)].append(line)
    often = max(4, 0.8 * len(pages))
    return {
        line
        for (text, _, _), lines in spots.items()
        if (len(lines) >= often and " " in text and _is_alone(lines, pages)) or _BUYER.search(text)
        for line in lines
    }


def _is_alone(lines: list[Line], pages: list[Page]) -> bool:
    """A book of forms, such as one monster to a page, repeats lines too, but in its text's style."""
    styles = Counter(line.style for page in pages for line in page.lines)
    return styles[lines[0].style] <= 2 * len(lines)


def remove_credits(page: Page, body: Style, notes: Notes) -> None:
    def is_credit(line: Line) -> bool:
        if len(line.text) > 70 or line.style.size > body.size or line.style == body:
            return False
        if _CREDIT.match(line.text):
            return True
        is_name = 1 < len(line.text.split()) <= 4 and (line.text.istitle() or line.text.isupper())
        return (
            is_name
            and line.style.size < 0.72 * body.size
            and any(
                box.x0 - 9 < line.x0 < box.x1 and abs(line.y - box.bottom) < 14
                for box in page.pictures
            )
        )

    for line in [line for line in page.lines if is_credit(line)]:
        notes.add("art-credit", "Left out an art credit.", _NOTHING_LOST, page.number, line.text)
        page.lines.remove(line)


def remove_listings(pages: list[Page], notes: Notes) -> None:
    """Take out the contents and the index, which point at pages that a binder does not have."""
    kind = ""
    for page in pages:
        titles = (
            [name_key(line.text) for line in page.lines[:400] if len(line.text) < 25]
            if _may_list(page)
            else []
        )
        titled = "contents" * any(map(CONTENTS_TITLE.fullmatch, titles))
        titled = titled or "index" * any(map(_INDEX_TITLE.fullmatch, titles))
        led = [line for line in page.lines if _LEADERS.search(line.text)] if titles else []
        listed = [line for line in page.lines if _PAGE_LIST.search(line.text)] if titles else []
        listed = [line for line in listed if len(line.text) < 70] + led
        if titled and len(listed) >= 3:
            kind = titled
        elif not (kind and 3 * len(listed) > len(page.lines)):
            # Leaders also join a thing to its price, so without a title the place has to tell.
            early = page.number <= 2 + len(pages) / 10 and 2 * len(led) > len(page.lines)
            kind = "contents" if early and len(led) >= 5 else ""
        if kind:
            _remove_listing(page, listed, kind, notes)


def _may_list(page: Page) -> bool:
    return (
        sum(line.text[-1] in "0123456789." and len(line.text) < 200 for line in page.lines) >= 3
        and sum(line.text[-1].isdigit() for line in page.lines) >= 3
    )


def _remove_listing(page: Page, listed: list[Line], kind: str, notes: Notes) -> None:
    """The rules may go on above a listing or below it, on the same page."""
    size = max(line.style.size for line in listed)
    top, bottom = min(line.y for line in listed), max(line.y for line in listed)
    titles = (CONTENTS_TITLE, _INDEX_TITLE)
    tops = [each.y for each in page.lines if any(t.fullmatch(name_key(each.text)) for t in titles)]
    top = min([top, *tops])
    inside = [line for line in page.lines if top - size <= line.y <= bottom + size / 2]
    text = "\n".join(line.text for line in inside)
    remedy = "Nothing is lost: the site has its own contents and search."
    notes.add(kind, f"Left out a page of the {kind}.", remedy, page.number, text)
    page.lines = [line for line in page.lines if not top - size <= line.y <= bottom + size / 2]
