"""The commonest Markdown, read without the parsers. Anything in doubt is left to them."""

import re

from glossary.model.body import Table
from glossary.model.rich_text import Mark, Rich, Style
from ingest.blocks import Block

_NOT_JUST_EMPHASIS = re.compile(r"[`\[<&\\\n]|\s\s|[^\S ]")
# Whole words between like delimiters, which can be read in only one way.
_EMPHASIS = re.compile(
    r"(?:^|(?<=[ (“\"—]))(?:\*\*_(?P<both>{0})_\*\*|\*\*\*(?P<triple>{0})\*\*\*"
    r"|\*\*(?P<bold>{0})\*\*|_(?P<italic>{0})_|\*(?P<starred>{0})\*)(?=$|[ .,;:)”\"—])".format(
        r"[^\W_](?:[^*_]*[^ *_])?"
    )
)
_STYLES: dict[str | None, tuple[Style, ...]] = {
    "both": ("italic", "bold"),
    "triple": ("bold", "italic"),
    "bold": ("bold",),
    "italic": ("italic",),
    "starred": ("italic",),
}
_ROW = r"\s*<tr>(?:\s*<td>(?:[^<&]*|<strong>\w+</strong>)</td>|\s*<th>[^<&]*</th>)++\s*</tr>"
_PLAIN_TABLE = re.compile(
    rf"\s*<table>(?P<head>\s*<thead>(?:{_ROW})++\s*</thead>)?"
    rf"\s*<tbody>(?:{_ROW})++\s*</tbody>\s*</table>\s*"
)
_CELL = re.compile(r"<t[dh]>(<strong>)?([^<]*)")


def plain_emphasis(source: str) -> Rich | None:
    if _NOT_JUST_EMPHASIS.search(source) or source != source.strip():
        return None
    parts: list[str] = []
    marks: list[Mark] = []
    done = length = 0
    for found in _EMPHASIS.finditer(source):
        before, words = source[done : found.start()], found[found.lastindex or 0]
        start, done = length + len(before), found.end()
        length = start + len(words)
        parts += (before, words)
        marks += [Mark(start, length, style) for style in _STYLES[found.lastgroup]]
    text = "".join(parts) + source[done:]
    return None if "*" in text or "_" in text else Rich(text, tuple(marks))


def plain_table(html: str, line: int) -> Block | None:
    """A full rectangle of bare or bold cells, with its header, if any, in a `thead`."""
    found = _PLAIN_TABLE.fullmatch(html)
    if not found or (not found["head"] and ("<th>" in html or "<strong>" in html)):
        return None
    opening, *sources = html.split("<tr>")
    rows, lines = [], []
    row_line = line + opening.count("\n")
    for source in sources:
        cells = [
            Rich(text, (Mark(0, len(text), "bold"),)) if bold else Rich(" ".join(text.split()))
            for bold, text in _CELL.findall(source)
        ]
        if not any(text for text, _ in cells):
            return None
        rows.append(tuple(cells))
        lines.append(row_line)
        row_line += source.count("\n")
    if len(set(map(len, rows))) > 1 or not 1 < len(rows[0]) < 40 or max(map(len, sources)) > 2000:
        return None
    return Block(Table(tuple(rows), bool(found["head"])), line, row_lines=tuple(lines))
