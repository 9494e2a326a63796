"""Sidebars, examples and tables that have titles, and the rules that go on after them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ingest.readers.pdf.model import Style, Unit

_LABEL = re.compile(
    r"(?:example|beispiel|ejemplo|exemple)(?: \d+)?(?::|$)|(?:table|tabelle|tabla|figure) \d",
    re.IGNORECASE,
)
# A style titles asides if at least so many of its headings, and most, have nothing else.
_MIN_ASIDES = 2
# A title used this often, such as `Actions`, heads a part of a stat block and ends no section.
_MIN_PART_USES = 4


def with_asides_last(units: list[Unit], body: Style) -> Iterator[Unit]:
    """An aside with a heading waits for its section's end, or it would take the text after it."""
    interruptions = _interruptions(units, body)
    waiting: list[Unit] = []
    titled: set[int] = set()
    aside: set[Unit] = set()
    uses = Counter(unit.text for unit in units if unit.level)
    level = 0
    for unit in units:
        if unit.sidebar and unit.level:
            titled.add(unit.sidebar)
        if unit in interruptions and unit.level > level > 0:
            aside = {unit, *interruptions[unit]}
        if unit.sidebar in titled or unit in aside:
            unit.level = unit.level and max(unit.level, level + 1)
            waiting.append(unit)
            continue
        is_part = unit.level > level > 0 and uses[unit.text] >= _MIN_PART_USES
        if unit.level and not is_part:
            yield from waiting
            waiting, level = [], unit.level
        yield unit
    yield from waiting


def _interruptions(units: list[Unit], body: Style) -> dict[Unit, list[Unit]]:
    """The titles of asides that plain text follows, each with its own units.

    A section may also open with a box or a table. So the title must say that it is an aside's,
    or be in a style that the book mostly keeps for them.
    """
    starts = [at for at, unit in enumerate(units) if unit.level and not unit.sidebar]
    votes: Counter[tuple[Style, bool]] = Counter()
    found: dict[Unit, list[Unit]] = {}
    for start, end in pairwise([*starts, len(units)]):
        title, *content = units[start:end]
        own = _set_off(title, content, body)
        has_text = not all(unit.is_picture for unit in own)
        votes[title.lines[0].style, has_text and own == content] += 1
        if has_text and own != content and content[len(own)].lines[0].style == body:
            found[title] = own
    return {
        title: own
        for title, own in found.items()
        if _LABEL.match(title.text)
        or votes[title.lines[0].style, True] >= max(_MIN_ASIDES, votes[title.lines[0].style, False])
    }


def _set_off(title: Unit, content: list[Unit], body: Style) -> list[Unit]:
    """What a title has before any plain text. With no label, other type may be a subtitle."""
    is_labelled = bool(_LABEL.match(title.text))

    def is_set_off(unit: Unit) -> bool:
        is_table_note = unit.text.startswith(("*", "†"))
        is_example = is_labelled and all(line.style != body for line in unit.lines)
        return bool(unit.sidebar) or not unit.is_text or is_table_note or is_example

    return list(takewhile(is_set_off, content))
