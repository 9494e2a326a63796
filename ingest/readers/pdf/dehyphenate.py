"""Lines to running text, with the book's own vocabulary to mend what typesetting broke."""

import re
from collections import Counter
from functools import cached_property

from glossary.model.rich_text import Mark, Rich
from glossary.text.names import CJK
from ingest.readers.pdf.lines import DROPPED
from ingest.readers.pdf.model import Line, Page, Style

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]+(?=-$)")
_FIRST_WORD = re.compile(r"[^\W\d_]+")
_DROP_CAP = re.compile(rf"(\w){DROPPED}(\w*)")
# A hyphen before one of these waits for a later word, as in "one- or two-handed".
_CONJUNCTIONS = frozenset(("and", "or", "und", "oder", "bzw"))
SYMBOL = re.compile(r"\[symbol[^\]]*\]")


class Words:
    def __init__(self, pages: list[Page], body: Style) -> None:
        self._pages, self._body = pages, body

    @cached_property
    def _counts(self) -> Counter[str]:
        text = "\n".join(line.text for page in self._pages for line in page.lines)
        counts: Counter[str] = Counter()
        # Far fewer distinct pieces need the pattern than there are words.
        for piece, uses in Counter(text.lower().split()).items():
            for word in _WORD.findall(piece):
                counts[word] += uses
        return counts

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether hyphens at the ends of lines mostly break words, or mostly join two."""
        votes = 0
        for page in self._pages:
            for above, line in zip(page.lines, page.lines[1:], strict=False):
                if above.text[-1] == "-" and (halves := self._halves(above.text, line.text)):
                    votes += ("".join(halves) in self._counts) - ("-".join(halves) in self._counts)
        return votes >= 0

    @staticmethod
    def _halves(before: str, after: str) -> tuple[str, str] | None:
        head, tail = _LAST_WORD.search(before[-40:]), _FIRST_WORD.match(after)
        return (head[0].lower(), tail[0].lower()) if head and tail else None

    def _breaks_word(self, before: str, after: str) -> bool:
        halves = self._halves(before, after)
        if not halves or (after[0].isupper() and not before[-2].isupper()):
            return False
        whole, compound = self._counts["".join(halves)], self._counts["-".join(halves)]
        if whole or compound:
            return whole >= compound
        # Each half was counted once, where it stands.
        both_words = all(len(half) > 3 and self._counts[half] > 1 for half in halves)
        return self._hyphenates and not both_words

    def _is_suspended(self, before: str, after: str) -> bool:
        halves = self._halves(before, after)
        if not halves or halves[1] not in _CONJUNCTIONS:
            return False
        if self._counts["".join(halves)] or after[len(halves[1]) :].startswith("-"):
            return False
        # "Or" also ends words such as "armor", so it needs the compound that follows.
        return halves[1] != "or" or "-" in "".join(after.split()[1:2])

    def _with_drop_cap(self, found: re.Match[str]) -> str:
        cap, rest = found[1], found[2]
        apart = (
            cap in "AIOY" and self._counts[rest.lower()] > 1 + self._counts[(cap + rest).lower()]
        )
        return f"{cap} {rest}" if apart else cap + rest

    def rich(self, lines: list[Line]) -> Rich:
        texts: list[str] = []
        styles: list[Style] = []
        for line in lines:
            for at, span in enumerate(line.spans):
                text = span.text
                if DROPPED in text:
                    text = _DROP_CAP.sub(self._with_drop_cap, text).replace(DROPPED, "")
                if texts and (at == 0 or span.spaced):
                    text = self._space(texts, line) + text if at == 0 else f" {text}"
                if styles and styles[-1] == span.style:
                    texts[-1] += text
                else:
                    texts.append(text)
                    styles.append(span.style)
        return Rich("".join(texts), self._marks(texts, styles))

    def _space(self, texts: list[str], line: Line) -> str:
        """What stands between two lines. Takes the hyphen off the first, if it broke a word."""
        before = "".join(texts[-2:])[-42:]
        if before.endswith("-") and not before.endswith(" -"):
            if self._is_suspended(before, line.text):
                return " "
            if self._breaks_word(before, line.text):
                texts[-1] = texts[-1][:-1]
            return ""
        return "" if before.endswith(("—", "/")) or CJK.match(before[-1:]) else " "

    def _marks(self, texts: list[str], styles: list[Style]) -> tuple[Mark, ...]:
        plain = [
            (len(t), s) for t, s in zip(texts, styles, strict=True) if not (s.bold or s.italic)
        ]
        base = self._body if self._body in styles else max(plain)[1] if plain else self._body
        marks: list[Mark] = []
        end = 0
        for text, style in zip(texts, styles, strict=True):
            start, end = end + text.startswith(" "), end + len(text)
            if style == base or start >= end:
                continue
            # A font may say nothing of its weight. An opening that differs is emphasis anyhow.
            differs = start == 0 and len(styles) > 1 and style.size >= base.size
            if style.bold > base.bold or (differs and not style.italic and not SYMBOL.match(text)):
                _extend(marks, Mark(start, end, "bold"))
            if style.italic > base.italic:
                _extend(marks, Mark(start, end, "italic"))
        return tuple(marks)


def _extend(marks: list[Mark], mark: Mark) -> None:
    for at in (-1, -2)[: len(marks)]:
        if marks[at].style == mark.style and mark.start - marks[at].end <= 1:
            marks[at] = marks[at]._replace(end=mark.end)
            return
    marks.append(mark)
