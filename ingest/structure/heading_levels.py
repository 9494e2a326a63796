"""Mends a heading that outranks its place in an alphabetical list, such as a list of spells."""

import re
from itertools import pairwise

from glossary.text.names import words
from ingest.blocks import Heading

# So many titles are hardly ever in alphabetical order by chance.
_LONG_RUN = 10
# The list has resumed when this many more titles are in order.
_RESUMED_RUN = 3
# So many headings of the list's rank may be the intruder's own, like the parts of a stat block.
_MOST_INSIDE = 5
# Titles that all begin with the same few letters are a series, like `Level One`.
_SHARED_PREFIX = 3
# Fractions of a level put the intruder beneath the list's last item, and its own beneath it.
_INTRUDER_DEPTH, _INSIDE_DEPTH = 0.25, 0.5
# `C`, `Spells (D-F)`: these divide an alphabetical list on purpose.
_LETTER = re.compile(r"\b[^\W\d_]\W?$")


def repaired_levels(headings: list[Heading], has_text: list[bool]) -> list[float]:
    """Each heading's level, lowered where it would swallow the rest of a list that it is in."""
    levels: list[float] = [heading.level for heading in headings]
    keys = [" ".join(words(heading.title)) for heading in headings]
    runs: dict[float, list[str]] = {}  # the titles so far at each open level
    for index, heading in enumerate(headings):
        # The parts of a stat block may intrude one after another.
        near = range(index + 1, min(index + 1 + _MOST_INSIDE, len(levels)))
        after = next((i for i in near if levels[i] != levels[index]), None)
        below = 0 if after is None else levels[after]
        run = runs.get(below, [])[-_LONG_RUN:]
        intrudes = below > levels[index] and _is_long_alphabet(run)
        if after and intrudes and has_text[after - 1] and not _LETTER.search(heading.title):
            following = range(after, min(after + _MOST_INSIDE + _RESUMED_RUN, len(levels)))
            inside = _resumes_after(
                run[-1], [keys[i] if levels[i] == below else None for i in following]
            )
            if inside is not None:
                in_order = not inside and _is_between(run[-1], keys[index], keys[after])
                for intruder in range(index, after):
                    is_item = in_order and intruder == index
                    levels[intruder] = below if is_item else below + _INTRUDER_DEPTH
                levels[after : after + inside] = [below + _INSIDE_DEPTH] * inside
        runs = {level: titles for level, titles in runs.items() if level <= levels[index]}
        runs.setdefault(levels[index], []).append(keys[index])
    return levels


def _is_between(*keys: str) -> bool:
    """Books sort either word by word or letter by letter."""
    joined = [key.replace(" ", "") for key in keys]
    return any(before < key < after for before, key, after in (keys, joined))


def _is_long_alphabet(run: list[str]) -> bool:
    """One title may be out of order. Numbered titles are in order for another reason."""
    is_series = len({key[:_SHARED_PREFIX] for key in run}) == 1
    if len(run) < _LONG_RUN or run[-1][:1].isdigit() or is_series:
        return False
    return sum(first > second for first, second in pairwise(run)) <= 1


def _resumes_after(last: str, following: list[str | None]) -> int | None:
    """How many headings pass before the list goes on from `last`. None stands for another rank."""
    keys = [key or "" for key in following[: [*following, None].index(None)]]
    for skipped in range(len(keys) - _RESUMED_RUN + 1):
        resumed = [last, *keys[skipped : skipped + _RESUMED_RUN]]
        # The tail of a new list that began again from A is no continuation.
        is_new_list = skipped > 0 and keys[: skipped + 1] == sorted(keys[: skipped + 1])
        if resumed == sorted(resumed) and not (is_new_list and last[:1] != resumed[1][:1]):
            return skipped
    return None
