"""Glyphs in words that a font gives no text for. Most are ligatures, which spelling can tell."""

import re
from collections import Counter, defaultdict

from ingest.readers.pdf.model import Page, Span

# Such a glyph stands as this Unicode noncharacter plus its code in the font, which is under 32.
UNKNOWN_GLYPH = 0xFDD0
_UNKNOWN = re.compile("[\ufdd0-\ufdef]")
_WORD = re.compile(r"(?:[^\W\d_]|[\ufdd0-\ufdef])+")
_AFTER_LIGATURE = re.compile(r"f[fil] [a-z]")
_PARTED = re.compile(r"\b([^\W\d_]*f[fil]) (?=([a-z]+))")
_LIGATURES = ("fi", "fl", "ff", "ffi", "ffl", "ft", "tt", "ti", "th")
# Where TeX's encodings keep them. Other programs use the later codes for anything, so those
# count only in the nameless bitmap fonts that TeX makes.
_TEX = dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x0B))
_TEX_BITMAP = _TEX | {code + 0x10: letters for code, letters in _TEX.items()}
# A ligature must make words that the book has elsewhere, of this share of those that it is in.
_KNOWN_SHARE = 0.3
_FEWEST_KNOWN = 2


def restore_ligatures(pages: list[Page]) -> None:
    """A glyph that cannot be told stands as U+FFFD, so that the gap shows."""
    spans = [span for page in pages for span in page.spans]
    _join_parted_words(spans)
    broken = [span for span in spans if _UNKNOWN.search(span.text)]
    for page in pages:
        page.turned = [_UNKNOWN.sub("\ufffd", text) for text in page.turned]
    if not broken:
        return
    vocabulary = set(_WORD.findall(" ".join(span.text for span in spans).lower()))
    uses: dict[tuple[str, str], set[str]] = defaultdict(set)
    for span in broken:
        for word in _WORD.findall(span.text.lower()):
            for glyph in _UNKNOWN.findall(word):
                uses[span.style.font, glyph].add(word)
    tables: dict[str, dict[int, str]] = defaultdict(dict)
    # The commonest come first, since their words help to spell those of other fonts.
    for (font, glyph), words in sorted(uses.items(), key=lambda use: -len(use[1])):
        tex = _TEX_BITMAP if font.startswith("unnamed") else _TEX
        usual = tex.get(ord(glyph) - UNKNOWN_GLYPH, "\ufffd")
        if usual == "\ufffd" and "fi" in tables[font].values() and _stands_like_fl(glyph, words):
            usual = "fl"
        letters = tables[font][ord(glyph)] = _spelt(glyph, words, vocabulary) or usual
        vocabulary.update(word.replace(glyph, letters.lower()) for word in words)
    for span in broken:
        span.text = span.text.translate(tables[span.style.font])


def _join_parted_words(spans: list[Span]) -> None:
    """Drop a space after a ligature, if the book has the whole word and never one half alone."""
    parted = [span for span in spans if _AFTER_LIGATURE.search(span.text)]
    if not parted:
        return
    words = Counter(" ".join([span.text for span in spans]).lower().split())
    vocabulary: Counter[str] = Counter()
    for text, count in words.items():
        for word in set(_WORD.findall(text)):
            vocabulary[word] += count
    pairs = (pair for span in parted for pair in _PARTED.findall(span.text.lower()))
    halves = Counter(half for pair in pairs if vocabulary["".join(pair)] for half in pair)

    def mended(found: re.Match[str]) -> str:
        left, right = found[1].lower(), found[2]
        is_fragment = any(vocabulary[half] <= halves[half] for half in (left, right))
        return found[1] if is_fragment and vocabulary[left + right] else found[0]

    for span in parted:
        span.text = _PARTED.sub(mended, span.text)


def _stands_like_fl(glyph: str, words: set[str]) -> bool:
    """Of the ligatures, only it both opens words and stands inside them, always before a vowel."""
    opening = sum(word.startswith(glyph) for word in words)
    before_vowels = not any(re.search(f"{glyph}[^aeiouyà-ü]", word) for word in words)
    return before_vowels and min(opening, len(words) - opening) >= _FEWEST_KNOWN


def _spelt(glyph: str, words: set[str], vocabulary: set[str]) -> str:
    def known(letters: str) -> int:
        return sum(word.replace(glyph, letters) in vocabulary for word in words)

    best = max(_LIGATURES, key=known)
    if known(best) < max(_FEWEST_KNOWN, _KNOWN_SHARE * len(words)):
        return ""
    # Fonts join these two only with a capital.
    return "Th" if best == "th" else best
