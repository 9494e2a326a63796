"""Icons that are set as text, such as an action's cost, and mean nothing without their font."""

import re
from collections import Counter, defaultdict

from glossary.model.pictures import ICON
from ingest.readers.pdf.lines import spans_text
from ingest.readers.pdf.model import PRIVATE, Box, Line, Notes, Page, Span, Style
from ingest.readers.pdf.places import page_target, span_box

_DINGBATS = re.compile("[\u2700-\u27bf]+")
_ICON_FONT_NAME = re.compile(r"icon|ding|glyph|action|dice|symbol", re.IGNORECASE)
_FEWEST_USES = 3
# These say what they mean in any font.
_PLAIN_SIGNS = "✓✔✗✘"


def name_symbols(
    pages: list[Page], body: Style, names: dict[str, str], notes: Notes
) -> dict[str, str]:
    """Put the owner's text for each icon, or else a mark that says how to give it some.

    Gives the target of a picture for each such mark, unless several fonts draw it differently.
    """
    lines = [line for page in pages for line in page.lines]
    icon_fonts = _icon_fonts(lines, body)
    unnamed: dict[str, list[int]] = defaultdict(list)
    by_number = {page.number: page for page in pages}
    fonts: dict[str, set[str]] = defaultdict(set)
    targets: dict[str, str] = {}

    def named(character: str, span: Span, page: int) -> str:
        if character.isspace() or (character in _PLAIN_SIGNS and character not in names):
            return character
        key = f"U+{ord(character):04X}" if PRIVATE.match(character) else character
        for written in (f"{span.style.font}:{key}", key, character):
            if written in names:
                return names[written]
        unnamed[key].append(page)
        text = f"[symbol {key}]"
        fonts[text].add(span.style.font)
        if text not in targets and (box := _glyph_box(character, span, by_number[page])):
            targets[text] = ICON + page_target(box, by_number[page])
        return text

    for line in lines:
        if not (icon_fonts or (not line.text.isascii() and PRIVATE.search(line.text))):
            continue
        for span in line.spans:
            whole = span.style.font in icon_fonts
            if whole or PRIVATE.search(span.text):
                span.text = "".join(
                    named(c, span, line.page) if whole or PRIVATE.match(c) else c for c in span.text
                )
                others = (each.style for each in line.spans if each.style.font not in icon_fonts)
                span.style = (
                    next(others, body) if whole or span is not line.spans[0] else span.style
                )
                line.text = spans_text(line.spans) or " "
    for key, found in unnamed.items():
        notes.add("symbol", found[0], key=key, count=len(found))
    return {text: target for text, target in targets.items() if len(fonts[text]) == 1}


def _glyph_box(character: str, span: Span, page: Page) -> Box | None:
    """Where it stands clear of other letters. It is as tall as its line, so a dot stays a dot."""
    line, ink = span_box(span), page.glyphs.get(character)
    if ink and ink.x0 < ink.x1 and ink.top < line.bottom and line.top < ink.bottom:
        return Box(ink.x0, min(ink.top, line.top), ink.x1, max(ink.bottom, line.bottom))
    return line if span.text == character else None


def _runs(line: Line) -> list[tuple[Style, str, bool]]:
    """Spans, with those that touch in one font joined: some programs draw each letter apart."""
    runs: list[tuple[Style, str, bool]] = []
    for span in line.spans:
        if runs and not span.spaced and runs[-1][0].font == span.style.font:
            style, text, spaced = runs.pop()
            runs.append((style, text + span.text, spaced))
        else:
            runs.append((span.style, span.text, span.spaced))
    return runs


def _icon_fonts(lines: list[Line], body: Style) -> set[str]:
    """Fonts that never spell a word, and yet put letters among the words of other fonts."""
    spelling = {body.font}
    uses: Counter[str] = Counter()
    for line in lines:
        for style, text, spaced in _runs(line):
            if style.font in spelling:
                continue
            if _DINGBATS.fullmatch(text):
                uses[style.font] += _FEWEST_USES * bool(_ICON_FONT_NAME.search(style.font))
            elif len(text) > 3 or (len(set(text)) > 2 and text.isalpha()):
                spelling.add(style.font)
            elif _ICON_FONT_NAME.search(style.font):
                uses[style.font] += _FEWEST_USES * (text.isascii() and text.isalnum())
            elif len(line.spans) > 1 and text.isascii() and text.isalpha():
                uses[style.font] += not (style.bold or style.italic) and spaced
    return {font for font, count in uses.items() if count >= _FEWEST_USES} - spelling
