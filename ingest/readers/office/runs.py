"""A word processor's runs of formatted characters, to one clean piece of rich text."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from glossary.model.pictures import ICON, picture_label
from glossary.model.rich_text import Mark, Rich, Style
from ingest.readers.superscripts import Script, scripted
from ingest.sources.encoding import cleaned

_SPACES = re.compile(r"\s+")
_ICON_POINTS = 36  # three lines of ordinary text
_MONOSPACE = re.compile(r"courier|consolas|menlo|\bmono\b", re.IGNORECASE)


class Font(NamedTuple):
    """`link` is an address, or `#` and a bookmark's name. `size` is in points.

    `member` is where in the file a picture is. `symbol_face` names a font of signs.
    """

    bold: bool = False
    italic: bool = False
    code: bool = False
    hidden: bool = False
    size: float | None = None
    link: str = ""
    picture: bool = False
    member: str = ""
    script: Script = ""
    struck: bool = False
    symbol_face: str = ""


class Run(NamedTuple):
    text: str
    font: Font = Font()


def is_monospace(font_name: str) -> bool:
    return bool(_MONOSPACE.search(font_name))


def picture(caption: str, member: str, points: float) -> Run:
    """`points` is its longer side on the page, or 0 if that is not known."""
    member = ICON + member if 0 < points <= _ICON_POINTS else member
    return Run(picture_label(" ".join(caption.split())), Font(picture=True, member=member))


def usual_size(runs: list[Run]) -> float | None:
    amounts: Counter[float | None] = Counter()
    for text, font in runs:
        amounts[font.size] += len(text.strip())
    return amounts.most_common(1)[0][0] if amounts else None


def rich_text(runs: list[Run]) -> Rich:
    """Each stretch of white space becomes one line break, tab or space."""
    pieces = _tidied(runs)
    if any(piece.font.struck for piece in pieces):
        pieces = _with_tildes(pieces)
    text = "".join(piece.text for piece in pieces)
    marks = []
    for style in ("bold", "italic", "code", "link", "picture"):
        marks += _marks(pieces, style)
    return Rich(text, tuple(sorted(marks)))


def _tidied(runs: list[Run]) -> list[Run]:
    pieces: list[Run] = []
    gap = ""
    # Editing splits words between runs, and may part a letter from its accent.
    stretches = groupby(enumerate(runs), lambda at: (at[1].font, at[1].font.picture and at[0]))
    for (font, _), group in stretches:
        text = scripted(cleaned("".join(run.text for _, run in group)), font.script)
        if not (core := text.strip()):
            gap = _narrowed(gap + text)
            continue
        gap = _narrowed(gap + text[: len(text) - len(text.lstrip())])
        if gap and pieces:
            pieces.append(Run(gap))
        pieces.append(Run(_SPACES.sub(lambda found: _narrowed(found[0]), core), font))
        gap = text[len(text.rstrip()) :]
    return pieces


def _with_tildes(pieces: list[Run]) -> list[Run]:
    """Without them, struck-out text would read as a rule in force."""
    pieces = list(pieces)
    worded = [at for at, piece in enumerate(pieces) if not piece.text.isspace()]
    for struck, group in groupby(worded, lambda at: pieces[at].font.struck):
        if struck:
            places = list(group)
            first, last = places[0], places[-1]
            pieces[first] = pieces[first]._replace(text=f"~~{pieces[first].text}")
            pieces[last] = pieces[last]._replace(text=f"{pieces[last].text}~~")
    return pieces


def _narrowed(space: str) -> str:
    return "\n" if "\n" in space else "\t" if "\t" in space else " " * bool(space)


def _marks(pieces: list[Run], style: Style) -> list[Mark]:
    """Like formatting on both sides of a space is one mark. Italics part where bold does."""
    marks: list[Mark] = []
    end = last_end = 0
    was_bold = False
    for text, font in pieces:
        start, end = end, end + len(text)
        if text in (" ", "\t"):
            continue
        if getattr(font, style):
            target = {"link": font.link, "picture": font.member}.get(style, "")
            parted = style == "picture" or (style == "italic" and font.bold != was_bold)
            if marks and not parted and marks[-1].end == last_end and marks[-1].target == target:
                start = marks.pop().start
            marks.append(Mark(start, end, style, target))
        last_end, was_bold = end, font.bold
    return marks
