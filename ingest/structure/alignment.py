"""Finding texts in a longer one that holds them in nearly the same order."""

from collections.abc import Iterator

Range = tuple[int, int]

# All in characters. A title loses its colon or stop, so the next text starts a little further on.
_DROPPED = 3
# A text this long is seldom found by chance.
_DISTINCTIVE = 24
# No text moves further than a few pages.
_REACH = 20_000
# A correction replaces at most this much of what was printed.
_CORRECTION = 40


def letters_of(text: str) -> str:
    """What stays the same when lines are joined, and words that they broke are mended."""
    return "".join(text.lower().split()).replace("-", "")


def aligned(texts: list[str], letters: str) -> list[list[Range]]:
    """The ranges of `letters` that each text takes up. No two texts share a letter.

    The sure ones are placed first, so that a short or altered one has few places left to go.
    """
    free = _Free(letters)
    found: list[list[Range]] = []
    cursor = 0
    for wanted in map(letters_of, texts):
        reach = _REACH if len(wanted) >= _DISTINCTIVE else _DROPPED
        found.append(free.take(wanted, cursor, reach))
        cursor = found[-1][0][1] if found[-1] else cursor
    for at, end in _unplaced(found, len(letters)):
        wanted = letters_of(texts[at])
        found[at] = free.take(wanted, end - len(wanted), _REACH)
    for at, end in _unplaced(found, len(letters)):
        found[at] = free.take_words(texts[at], end)
    for at, end in _unplaced(found, len(letters)):
        found[at] = free.take_gap(end) if letters_of(texts[at]) else []
    return found


def _unplaced(found: list[list[Range]], end: int) -> Iterator[tuple[int, int]]:
    """From the last, each text that has no place yet, and where the text after it starts."""
    for at in reversed(range(len(found))):
        if not found[at]:
            yield at, end
        if found[at]:
            end = found[at][0][0]


class _Free:
    """The letters that no text has taken. A taken one is overwritten with a space."""

    # With four bytes to each letter, a text can be searched for and struck out in place.
    _ENCODING, _WIDTH = "utf-32-be", 4
    _TAKEN = " ".encode(_ENCODING)

    def __init__(self, letters: str) -> None:
        self._letters = bytearray(letters.encode(self._ENCODING, "replace"))

    def take(self, wanted: str, near: int, reach: int) -> list[Range]:
        """The nearest occurrence, if there is one."""
        sought = wanted.encode(self._ENCODING, "replace")
        at, span = max(near, 0) * self._WIDTH, reach * self._WIDTH
        after = self._letters.find(sought, at, at + span + len(sought))
        span = after - at if after >= 0 else span
        before = self._letters.rfind(sought, max(at - span, 0), at + len(sought))
        start = before if before >= 0 else after
        if not wanted or start < 0 or start % self._WIDTH:
            return []
        return [self._struck(start // self._WIDTH, start // self._WIDTH + len(wanted))]

    def take_words(self, text: str, end: int) -> list[Range]:
        """What is left of a corrected text that should stop at `end`, and what lies between."""
        ranges: list[Range] = []
        for word in map(letters_of, reversed(text.split())):
            near = (ranges[0][0] if ranges else end) - len(word)
            ranges[:0] = self.take(word, near, _CORRECTION if ranges else len(text))
        starts = [start for start, _ in ranges[1:]]
        return sorted(ranges + [gap for start in starts for gap in self.take_gap(start)])

    def take_gap(self, end: int) -> list[Range]:
        """The few free letters before `end`, which a correction has replaced."""
        start = self._letters.rfind(self._TAKEN, 0, end * self._WIDTH) // self._WIDTH + 1
        return [self._struck(start, end)] if 0 < end - start <= _CORRECTION else []

    def _struck(self, start: int, end: int) -> Range:
        self._letters[start * self._WIDTH : end * self._WIDTH] = self._TAKEN * (end - start)
        return start, end
