"""Gathers the text of one paragraph, with white space collapsed as a browser does it."""

import re
from collections import Counter

from glossary.model.rich_text import Mark, Rich, Style
from ingest.readers.html.dom import Element, clean
from ingest.readers.html.styles import TextStyle
from ingest.readers.superscripts import scripted

_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$", re.IGNORECASE)
_ICON_CLASS = re.compile(r"icon|emoji|glyph|symbol")
_PIXELS = re.compile(r"(\d{1,5})(?:px)?")
_ICON_PIXELS = 48  # three lines of ordinary text; anything larger is an illustration
_MOST_ICON_WORDS = 3  # an icon is named, as in `two actions`, and a picture is described


class Run:
    def __init__(self) -> None:
        self.line: int | None = None
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""
        self._marks: list[Mark] = []
        self._open: dict[tuple[Style, str], int] = {}  # indexes of the last words' marks
        self._sizes: Counter[float] = Counter()

    def add(self, text: str, text_style: TextStyle, line: int, picture: str | None = None) -> None:
        """`picture` is the address of the picture that the text stands for."""
        if text[:1].isspace():
            self._gap = self._gap or " "
        if not (words := " ".join(scripted(text, text_style.script).split())):
            return
        if self._parts:
            self._parts.append(self._gap)
            self._length += len(self._gap)
        else:
            self.line = line + text.count("\n", 0, len(text) - len(text.lstrip()))
        start, self._length = self._length, self._length + len(words)
        self._parts.append(words)
        self._sizes[text_style.size] += len(words)
        self._mark(start, _styles(text_style) if picture is None else [("picture", picture)])
        self._gap = " " if text[-1].isspace() else ""

    def _mark(self, start: int, styles: list[tuple[Style, str]]) -> None:
        previous, self._open = self._open, {}
        for style in styles:
            if style in previous and self._gap != "\n" and style[0] != "picture":
                index = previous[style]
                self._marks[index] = self._marks[index]._replace(end=self._length)
            else:
                index = len(self._marks)
                self._marks.append(Mark(start, self._length, *style))
            self._open[style] = index

    @property
    def after_break(self) -> bool:
        return self._gap == "\n"

    def break_line(self) -> None:
        self._gap = "\n"

    @property
    def size(self) -> float | None:
        return self._sizes.most_common(1)[0][0] if self._sizes else None

    @property
    def rich(self) -> Rich:
        return Rich("".join(self._parts), tuple(self._marks))


def _styles(text_style: TextStyle) -> list[tuple[Style, str]]:
    flags: dict[Style, bool] = {
        "bold": text_style.bold,
        "italic": text_style.italic,
        "code": text_style.code,
    }
    styles: list[tuple[Style, str]] = [(style, "") for style, on in flags.items() if on]
    return [*styles, ("link", text_style.link)] if text_style.link else styles


def description(picture: Element) -> str:
    title = picture.find("title")
    text = picture.get("alt") or picture.get("aria-label") or picture.get("title")
    text = " ".join(clean(text or (title or picture).text).split())
    return "" if _FILE_NAME.search(text) else text


def is_icon(picture: Element, amid_text: bool) -> bool:
    """An icon stands for a word, so it belongs in its sentence."""
    if _ICON_CLASS.search(picture.get("class")):
        return True
    sizes = [_PIXELS.fullmatch(picture.get(name)) for name in ("width", "height")]
    if known := [int(size[1]) for size in sizes if size]:
        return max(known) <= _ICON_PIXELS
    if picture.tag == "svg":
        return not description(picture) and not picture.find("image", "text")
    return amid_text and 0 < len(description(picture).split()) <= _MOST_ICON_WORDS
