"""Icons that are set as text, such as an action's cost, and mean nothing without their font."""

import re
from collections import Counter, defaultdict

from ingest.readers.pdf.lines import spans_text
from ingest.readers.pdf.model import Line, Notes, Page, Span, Style

_PRIVATE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_DINGBATS = re.compile("[\u2700-\u27bf]+")
_ICON_FONT_NAME = re.compile(r"icon|ding|glyph|action|dice|symbol", re.IGNORECASE)
_FEWEST_USES = 3
# These say what they mean in any font.
_PLAIN_SIGNS = "✓✔✗✘"


def name_symbols(pages: list[Page], body: Style, names: dict[str, str], notes: Notes) -> None:
    """Put the owner's text for each icon, or else a mark that says how to give it some."""
    lines = [line for page in pages for line in page.lines]
    icon_fonts = _icon_fonts(lines, body)
    unnamed: dict[str, list[int]] = defaultdict(list)

    def named(character: str, span: Span, page: int) -> str:
        if character.isspace() or (character in _PLAIN_SIGNS and character not in names):
            return character
        key = f"U+{ord(character):04X}" if _PRIVATE.match(character) else character
        for written in (f"{span.style.font}:{key}", key, character):
            if written in names:
                return names[written]
        unnamed[key].append(page)
        return f"[symbol {key}]"

    for line in lines:
        if not (icon_fonts or (not line.text.isascii() and _PRIVATE.search(line.text))):
            continue
        for span in line.spans:
            whole = span.style.font in icon_fonts
            if whole or _PRIVATE.search(span.text):
                span.text = "".join(
                    named(c, span, line.page) if whole or _PRIVATE.match(c) else c
                    for c in span.text
                )
                others = (each.style for each in line.spans if each.style.font not in icon_fonts)
                span.style = (
                    next(others, body) if whole or span is not line.spans[0] else span.style
                )
                line.text = spans_text(line.spans) or " "
    for key, found in unnamed.items():
        notes.add("symbol", found[0], key=key, count=len(found))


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
