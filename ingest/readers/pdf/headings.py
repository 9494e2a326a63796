"""Which looks a book uses for headings, judged from all their uses."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise, takewhile

from glossary.text.names import name_key
from ingest.blocks import HeadingReason
from ingest.readers.pdf.heading_ranks import follow_bookmarks, rank, settle_levels
from ingest.readers.pdf.model import Notes, Page, Style, Unit
from ingest.readers.pdf.title_lines import (
    LARGER,
    MOST_LINES,
    Candidate,
    Look,
    candidates,
    is_name,
    is_remark,
    is_title,
    remove_chapter_numbers,
)
from ingest.structure.text_predicates import is_short

_DATE = re.compile(r"(?:\d\d?\w{0,2}\.? )?[^\W\d]+\.? (?:\d\d?\w{0,2}, )?(?:19|20)\d\d")
_CHAPTER_LABEL = re.compile(r"[^\W\d]+ (?:\d{1,2}|[IVX]+|[A-H]|(?i:one|two|three|four|five))[.:]?")
_LISTED_TITLE = re.compile(r"^(.*?[^\W\d]\W?)[\s.·…_\d]*$", re.MULTILINE)
_LABELLED = re.compile(r"\b(\w+)(?::| [-–=]) (.+)")
# In characters.
_LONGEST_STAT = 110

# So many uses of a look are a habit, and no accident.
_HABIT = 3
# What holds for this share of a look's uses is the rule for it.
_MOSTLY, _NEARLY_ALL = 0.7, 0.8
# Of many titles at least this share differ. Labels and stats repeat far more.
_MANY, _VARIED = 8, 0.4
# Relative to the text that it heads, and to the book's. Anything smaller is a caption.
_SMALLER, _SMALLEST = 0.93, 0.8
# In characters: two or three pages. A book with fewer headings than this has some unfound.
_LONGEST_SECTION = 6000
# In ems, between the baselines of one title.
_TITLE_LEADING = 1.5
# A title's text starts within this many units: a subtitle and tags may come first.
_TEXT_REACH = 4


@dataclass(frozen=True, slots=True)
class _Book:
    """`titled` has the index of each unit that is known to open with a heading."""

    units: list[Unit]
    body: Style
    listed: set[str]
    looks: dict[int, Look]
    titled: set[int]


def mark_headings(
    units: list[Unit],
    body: Style,
    bookmarks: dict[int, list[tuple[str, int]]],
    pages: list[Page],
    notes: Notes,
) -> None:
    """Give headings their levels, parting them from text that shares their unit."""
    remove_chapter_numbers(units, notes)
    found = candidates(units, body, pages)
    uses: dict[Look, list[Candidate]] = defaultdict(list)
    for each in found:
        uses[each.look].append(each)
    book = _Book(units, body, _listed_titles(notes), {each.at: each.look for each in found}, set())
    chosen: dict[int, Candidate] = {}
    letters = sum(len(line.text) for unit in units for line in unit.lines)
    for lenient in (False, True):
        if lenient and letters < _LONGEST_SECTION * (len(chosen) + 1):
            break
        for look in sorted(uses, key=rank):
            for each in _headings(uses[look], book, lenient):
                chosen[each.at] = each
                book.titled.add(each.at)
    for each in chosen.values():
        each.title.level, each.title.reason = 1, _reason(each.look, body)
    looks = {each.title: each.look for each in chosen.values()}
    parts = (
        [chosen[at].title, *chosen[at].rest] if at in chosen else [unit]
        for at, unit in enumerate(units)
    )
    units[:] = _with_whole_titles([unit for part in parts for unit in part], looks)
    settle_levels(units, looks)
    _unmark_bylines(units)
    follow_bookmarks(units, bookmarks)


def _listed_titles(notes: Notes) -> set[str]:
    """The titles in the printed contents, which the notes keep."""
    texts = (note.text for note in notes if note.code == "contents")
    return {name_key(title) for text in texts for title in _LISTED_TITLE.findall(text)}


def _headings(uses: list[Candidate], book: _Book, lenient: bool) -> list[Candidate]:
    """The uses of one look that are headings: all that are brief, the clear ones, or none."""
    look, body = uses[0].look, book.body
    size = look.style.size
    stats = _stats(uses, is_large=size >= LARGER * body.size)
    titles = [each for each in uses if is_title(each.title) and each not in stats]
    if not titles:
        return []
    # A few words that lead in to a box ("For example,") may look like its title.
    prose = len(stats) + sum(
        len(each.title.lines)
        for each in uses
        if not is_title(each.title) and not is_short(each.title.text)
    )
    below = Counter(_size_below(each, book) for each in titles).most_common(1)[0][0]
    clear = [each for each in titles if is_name(each.title) and _heads_text(each, book)]
    listed = [each for each in clear if name_key(each.title.text) in book.listed]
    if size < LARGER * body.size and _are_labels(titles, book):
        return listed if 2 * len(listed) > len(titles) else []
    if size >= LARGER * max(below, 0.9 * body.size):
        if prose > 1.5 * len(titles):
            return clear if len(clear) >= _HABIT or lenient else listed
        return [each for each in titles if size > 1.1 * body.size or not is_remark(each.title)]
    if size < _SMALLEST * body.size:
        return []
    if size < _SMALLER * below:
        marked = look.capitals or look.style.bold
        return clear if marked and lenient and len(clear) >= _HABIT else listed
    plain = [each for each in titles if not is_remark(each.title)]
    spaced = [each for each in clear if each.is_spaced and each.at - 1 not in book.titled]
    strong = _reason(look, body) != HeadingReason.SPACE_ABOVE
    if prose <= 0.5 * len(titles) and not (look.tagged or look.placed):
        if strong and 2 * len(plain) > len(titles) and (clear or size >= LARGER * body.size):
            return plain
        nearly_all_spaced = sum(each.is_spaced for each in plain) > _NEARLY_ALL * len(titles)
        if len(titles) > 1 and 2 * len(clear) > len(titles) and nearly_all_spaced:
            return plain
    # The look has other work too, so each heading has to show by its own place and words.
    marked = strong or look.capitals or look.placed or lenient
    is_habit = len(spaced) >= _HABIT and _are_varied(spaced)
    if look.tagged and not lenient:
        is_habit = is_habit and 2 * len(spaced) > len(titles)
    if not (is_habit and (marked or 2 * len(listed) > len(spaced))):
        return listed
    return clear if len(spaced) > _MOSTLY * len(titles) else spaced


def _stats(uses: list[Candidate], is_large: bool) -> set[Candidate]:
    """Lines that give a value after a label that recurs. `Variant: Fog` in large type is none."""
    labelled: dict[str, list[Candidate]] = defaultdict(list)
    for each in uses:
        found = _LABELLED.search(each.title.text[:_LONGEST_STAT])
        if found and (not is_large or found[2].lstrip("+-−").isdigit()):
            labelled[found[1]].append(each)
    return {each for alike in labelled.values() if len(alike) >= _HABIT for each in alike}


def _size_below(each: Candidate, book: _Book) -> float:
    following = [*each.rest, *book.units[each.at + 1 : each.at + _TEXT_REACH]]
    below = next((unit for unit in following if not is_title(unit)), None)
    return below.lines[0].style.size if below else book.body.size


def _heads_text(each: Candidate, book: _Book) -> bool:
    """Whether text or a table follows it before another title does, and it cuts no sentence."""
    if any(not is_title(unit) for unit in each.rest):
        return True
    for at in range(each.at + 1, min(each.at + 1 + _TEXT_REACH, len(book.units))):
        unit = book.units[at]
        if at in book.titled or (book.looks.get(at) == each.look and is_name(unit)):
            return False
        if not unit.is_picture and not is_name(unit):
            return at > each.at + 1 or not (unit.is_text and unit.text[0].islower())
    return False


def _are_labels(titles: list[Candidate], book: _Book) -> bool:
    """Whether they say the same few things, or follow every title as a spell's level does."""
    following = sum(each.at - 1 in book.titled for each in titles)
    is_subtitle = following > _MOSTLY * len(titles)
    is_subtitle = is_subtitle and (len(titles) >= _HABIT or not titles[0].look.style.bold)
    return is_subtitle or not _are_varied(titles)


def _are_varied(titles: list[Candidate]) -> bool:
    """Whether enough of them are said only once or twice."""
    counts = Counter(name_key(each.title.text) for each in titles)
    rare = sum(count for count in counts.values() if count < _HABIT)
    return len(titles) < _MANY or rare >= _VARIED * len(titles)


def _reason(look: Look, body: Style) -> HeadingReason:
    style = look.style
    if style.size >= LARGER * body.size:
        return HeadingReason.LARGER_TYPE
    if style.bold:
        return HeadingReason.BOLD_TYPE
    if style.font != body.font and not style.italic and style.size >= body.size:
        return HeadingReason.OTHER_FONT
    return HeadingReason.SPACE_ABOVE


def _with_whole_titles(units: list[Unit], looks: dict[Unit, Look]) -> list[Unit]:
    """Join the lines of one title, and put `Chapter 3` under the name that it stands over."""
    result: list[Unit] = []
    for unit in units:
        above = result[-1] if result else unit
        last, first = above.lines[-1], unit.lines[0]
        stacked = unit.level and above.level and last.page == first.page and last.y < first.y
        if stacked and looks[above].style.size < first.style.size and _is_chapter_label(above):
            above.level = 0
            result.insert(-1, unit)
        elif (
            stacked
            and looks[above] == looks[unit]
            and first.y - last.y < _TITLE_LEADING * first.style.size
            and len(above.lines) + len(unit.lines) <= MOST_LINES
            and not first.marker
        ):
            above.lines += unit.lines
        else:
            result.append(unit)
    return result


def _is_chapter_label(unit: Unit) -> bool:
    return bool(_CHAPTER_LABEL.fullmatch(unit.text))


def _unmark_bylines(units: list[Unit]) -> None:
    """Under a book's title, its author and date are set large, but head nothing."""
    opening = list(takewhile(lambda unit: unit.level, (u for u in units if not u.is_picture)))
    for unit, below in pairwise(opening[1:]):
        if unit.lines[0].page == opening[0].lines[0].page and below.level <= unit.level:
            unit.level = 0
    # `Season 2020` could head a section, but not under a byline.
    if len(opening) > 2 and not opening[-2].level and _DATE.fullmatch(opening[-1].text):
        opening[-1].level = 0
