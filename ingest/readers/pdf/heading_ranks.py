"""The levels of a book's headings: from their type, their order, their numbers and bookmarks."""

import re
from collections import Counter
from itertools import groupby, pairwise

from glossary.text.names import name_key
from ingest.blocks import HeadingReason
from ingest.readers.pdf.model import Unit
from ingest.readers.pdf.title_lines import MOST_LINES, Look

_SECTION_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2})+)\.?\s")
# One look stands directly over another this often before that shows which is the higher.
_MIN_STACKED = 3
# So many headings of one level are a book's chapters.
_MIN_CHAPTERS = 3
_APPENDIX = re.compile(r"(?i:appendix|annex) (?:[A-Z]|\d{1,2}|[IVX]+)\b")


def rank(look: Look) -> tuple[float, bool, bool, bool]:
    """Sorts the most prominent first. Colour is no rank: books give each chapter its own."""
    return -look.style.size, not look.capitals, not look.style.bold, look.style.italic


def settle_levels(units: list[Unit], looks: dict[Unit, Look]) -> None:
    headings = [unit for unit in units if unit.level]
    lower = _lower_fonts(units, looks)
    keys = {
        unit: (rank(look), (rank(look), look.style.font) in lower)
        for unit in headings
        for look in [looks[unit]]
    }
    levels = {key: level for level, key in enumerate(sorted(set(keys.values())), 1)}
    for unit in headings:
        unit.level = levels[keys[unit]]
    _lower_outsized(headings)
    _raise_appendices(headings)
    _follow_section_numbers(headings)
    _close_sidebars(units)


def _lower_fonts(units: list[Unit], looks: dict[Unit, Look]) -> set[tuple[object, str]]:
    """Of two fonts of one rank, the one that often stands directly under the other."""
    stacked = Counter(
        (rank(looks[unit]), looks[above].style.font, looks[unit].style.font)
        for above, unit in pairwise(units)
        if above.level and unit.level and rank(looks[above]) == rank(looks[unit])
    )
    return {
        (key, lower)
        for (key, upper, lower), count in stacked.items()
        if count >= _MIN_STACKED * (stacked[key, lower, upper] + 1)
    }


def _lower_outsized(headings: list[Unit]) -> None:
    """A size that is used once, amid the chapters, is display type and opens no part."""
    counts = Counter(unit.level for unit in headings)
    chapter = _chapter_level(headings)
    places = [at for at, unit in enumerate(headings) if unit.level == chapter]
    if len(places) >= 2 * _MIN_CHAPTERS:
        higher = [
            unit
            for unit in headings[places[_MIN_CHAPTERS - 1] : places[-_MIN_CHAPTERS]]
            if unit.level < chapter
        ]
        if len(higher) == 1 and counts[higher[0].level] == 1:
            higher[0].level = chapter


def _raise_appendices(headings: list[Unit]) -> None:
    """An appendix in small type is no part of the last chapter."""
    chapter = _chapter_level(headings)
    for unit in reversed(headings):
        if _APPENDIX.match(unit.text):
            unit.level = min(unit.level, chapter or unit.level)
        elif unit.level <= chapter:
            break


def _chapter_level(headings: list[Unit]) -> int:
    counts = Counter(unit.level for unit in headings)
    return min((level for level in counts if counts[level] >= _MIN_CHAPTERS), default=0)


def _follow_section_numbers(headings: list[Unit]) -> None:
    """5.5 stands beside 5.4, and 5.4.1 beneath it, whatever their type."""
    levels: dict[str, int] = {}
    children: dict[str, int] = {}
    for unit in headings:
        if found := _SECTION_NUMBER.match(f"{unit.lines[0].marker} {unit.text}".lstrip()):
            parent = found[1].rpartition(".")[0]
            unit.level = children.setdefault(parent, max(unit.level, levels.get(parent, 0) + 1))
            levels[found[1]] = unit.level


def _close_sidebars(units: list[Unit]) -> None:
    """Lower a sidebar's headings until the main text's next heading is not beneath them."""
    following = 0
    for sidebar, group in groupby(reversed(units), key=lambda unit: unit.sidebar):
        members = list(group)
        headings = [unit for unit in members if unit.level]
        # A heading alone in a box is on a band, and heads the main text.
        if headings and (not sidebar or len(headings) == len(members)):
            following = headings[-1].level
        elif headings:
            drop = max(0, following - min(unit.level for unit in headings))
            for unit in headings:
                unit.level += drop


def follow_bookmarks(units: list[Unit], bookmarks: dict[int, list[tuple[str, int]]]) -> None:
    """A bookmark makes a heading of a line with its words, and ranks headings that look alike."""
    depths = {
        (page, name_key(title)): depth for page in bookmarks for title, depth in bookmarks[page]
    }
    marked: dict[Unit, int] = {}
    for unit in sorted(units, key=lambda unit: not unit.level) if depths else ():
        if len(unit.lines) <= MOST_LINES and not unit.cells and unit.lines[0].marker != "-":
            depth = depths.pop((unit.lines[0].page, name_key(unit.text)), None)
            if depth is not None and not unit.is_picture:
                marked[unit] = depth
    lowest = max((unit.level for unit in units), default=0) + 1
    usual = {depth: unit.level for unit, depth in marked.items() if unit.level}
    for unit, depth in marked.items():
        if not unit.level:
            unit.level, unit.reason = usual.get(depth, lowest), HeadingReason.BOOKMARK
    # Depths only count where they cover every heading of a text style.
    unmarked = {unit.level for unit in units if unit not in marked}
    keys = {
        unit: (unit.level, 0 if unit.level in unmarked else marked[unit])
        for unit in units
        if unit.level
    }
    ranks = {key: rank for rank, key in enumerate(sorted(set(keys.values())), 1)}
    for unit, key in keys.items():
        unit.level = ranks[key]
