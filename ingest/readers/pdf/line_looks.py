"""How each line of a PDF looks, in words that an owner's `[[lines]]` can quote."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from glossary.entries.passage_lookup import unused_correction
from glossary.text.names import WORD
from glossary.text.sentences import ends_sentence
from ingest.readers.pdf.lines import DROPPED, spans_text
from ingest.readers.pdf.model import Line, Notes, Page, Span, Style
from ingest.readers.pdf.places import line_box
from ingest.sources.line_rules import LineRule, PrintedLine, lines_fitting

# In ems, between baselines. A line that is further down starts afresh.
_CLOSE = 1.5
# So many lines on each side show where a line's column ends.
_NEAR = 3
_FEWEST_CAPITALS = re.compile(r"[^\W\d_]{3}")


class Stated(NamedTuple):
    """What the owner says of a line. Its `lead` is the spans that are in its opening style."""

    rule: LineRule
    lead: list[Span]
    is_whole: bool
    stands_out: bool


def printed_lines(pages: list[Page], body: Style) -> Iterator[PrintedLine]:
    for page in pages:
        for at, line in enumerate(page.lines):
            lead, near = _lead(line), page.lines[max(at - _NEAR, 0) : at + _NEAR + 1]
            runs_on = at > 0 and _runs_on(line, page.lines[at - 1], near, body)
            yield PrintedLine(
                text=line.text.replace(DROPPED, ""),
                lead=spans_text(lead).replace(DROPPED, ""),
                look=_look(line, lead, runs_on),
                box=line_box(line, page),
                stands_out=_style(lead) != body or lead != line.spans or line.text.isupper(),
            )


def take_stated_lines(
    pages: list[Page], body: Style, rules: Sequence[LineRule], notes: Notes
) -> list[Stated]:
    """Clutter is taken off its page at once, so that it cannot disturb the layout."""
    if not rules:
        return []
    lines, printed = (
        [line for page in pages for line in page.lines],
        list(printed_lines(pages, body)),
    )
    said: dict[Line, LineRule] = {}
    # What is said of one line holds against what is said of its kind, whichever came first.
    for rule in sorted(rules, key=lambda rule: (bool(rule.text), bool(rule.after))):
        found = lines_fitting(rule, printed)
        said.update((lines[at], rule) for at in found)
        if not found:
            notes.append(unused_correction("lines", rule.text or rule.look))
    clutter = {line: None for line, rule in said.items() if rule.role == "clutter"}
    for line in clutter:
        notes.add("clutter", line.page, line.text)
    for page in pages:
        page.lines = [line for line in page.lines if line not in clutter]
    return [
        Stated(rule, lead, lead == line.spans, _style(lead) != body)
        for line, rule in said.items()
        if line not in clutter and (lead := _lead(line))
    ]


def _lead(line: Line) -> list[Span]:
    """Signs, icons and the end of `1st` have a style of their own, and yet belong to it."""
    style = _style(line.spans)
    others = (
        at
        for at, (before, span) in enumerate(pairwise(line.spans), 1)
        if span.style != style and WORD.search(span.text)
        if span.spaced or not (before.text[-1:] + span.text[:1]).isalnum()
    )
    end = next(others, len(line.spans))
    while end < len(line.spans) and end > 1 and line.spans[end - 1].text in ("(", "["):
        end -= 1
    return line.spans[:end]


def _style(spans: list[Span]) -> Style:
    return next((span for span in spans if WORD.search(span.text)), spans[0]).style


def _look(line: Line, lead: list[Span], runs_on: bool) -> str:
    style, text = _style(lead), spans_text(lead)
    traits = {
        "capitals": text.isupper() and _FEWEST_CAPITALS.search(text),
        "list item": line.marker,
        "carried over": text[:1].islower() or runs_on,
    }
    then = [f"then {_face(_style(rest))}"] if (rest := line.spans[len(lead) :]) else []
    return ", ".join([_face(style), *then, *(name for name, has_it in traits.items() if has_it)])


def _face(style: Style) -> str:
    """Sizes are rounded, since a book that is set again may scale them a little differently."""
    weight = " bold" * style.bold + " italic" * style.italic
    return f"{style.font}{weight} {round(style.size * 2) / 2:g} pt #{style.colour:06x}"


def _runs_on(line: Line, above: Line, near: list[Line], body: Style) -> bool:
    """Whether it is the rest of a sentence or a title, as a bold word that wrapped is."""
    lead, size = _lead(line), line.style.size
    is_below = 0 < line.y - above.y < _CLOSE * size and _shares_column(line, above)
    if not is_below or line.marker or ends_sentence(above.text) or above.text.endswith(":"):
        return False
    if rest := line.spans[len(lead) :]:
        is_label = spans_text(lead).endswith((":", ".")) or rest[0].text.startswith(":")
        # The items of a close list each have both styles, in the same order.
        if is_label or (_style(above.spans), above.spans[-1].style) == (
            _style(lead),
            rest[-1].style,
        ):
            return False
    edge = max(each.x1 for each in near if _shares_column(line, each) or each is line)
    word = (line.x1 - line.x0) * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    is_alike = above.spans[-1].style == _style(lead) or (
        above.spans[-1].style == body == line.spans[-1].style
    )
    return is_alike and above.x1 + word + size > edge


def _shares_column(line: Line, other: Line) -> bool:
    return other.x0 < line.x1 and line.x0 < other.x1
