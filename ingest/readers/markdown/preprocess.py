"""Takes out what editors and site builders add to Markdown, leaving every line in its place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from glossary.errors import SourceError
from glossary.notes import Note, make_note
from glossary.text.list_markers import LIST_BREAK

_HIDDEN_OR_CODE = re.compile(
    r"^[ \t>]{0,40}(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})|`[^`\n]{1,200}`"
    r"|(?P<opener><!--|(?<![\d%])%%|\{%|<style\b|<script\b)",
    re.MULTILINE,
)
_CLOSERS = {"<!--": "-->", "%%": "%%", "{%": "%}", "<style": "</style>", "<script": "</script>"}
_BREW = re.compile(r"^(?:\\(?:page|column)|\{\{[^{}\n]*$|```metadata)", re.MULTILINE)
_LAYOUT = re.compile(
    r"\\(?:page|column|newpage|clearpage)(?:break)?(?:Num)?(?: ?\{.*\})?|:+|\^[\w-]+|\[TOC\]"
    r"|(?:</?(?:div|center|details|section|aside|hr|br)\b[^<>]*> *)+"
)
_BOX_OPENS = re.compile(
    r":{3,} *(?:\{[^{}]*\}|[\w-]+)(?P<title>.*)|\{\{(?:[^\s\"{}]|\"[^\"{}]*\")*(?P<text> [^{}]*)?"
)
_BOX_CLOSES = re.compile(r":{3,}|\}\}")
_CALLOUT = re.compile(r"([ >]*>) ?\[!([\w-]+)[^\]]*\][+-]?(.*)")
_SPAN = re.compile(r"\{\{((?:[^\s\"{}]|\"[^\"{}]*\")+)(?: ([^{}]*))?\}\}")
_ATTRIBUTES = re.compile(
    r"(?<!\{)\{(?::[^{}]*|[ ]?[#.][^\W\d][^{}]*|-|(?:[\w-]+,)*[a-z-]+(?:=|:(?! ))[^{}]+)\}"
)
_INJECTION = re.compile(r"(?:^|(?<=[)}*]))\{[a-z][\w,-]*\}")
_BRACKETED_SPAN = re.compile(r"\[([^\[\]]*)\](?=\{[.#])")
_BLOCK_ID = re.compile(r" \^[A-Za-z0-9-]{4,}$")
_DEFINITION_LINE = re.compile(r"([ >]*+)([^:|`]{1,80}?):?(?: ::|:: )(?!:)(.*)")
_CODE_SPAN = re.compile(r"(`[^`]*`)")
_QUOTE_MARKS = re.compile(r"[ \t>]*")
_SPAN_DEPTH = 4  # each round unwraps one level of `{{spans}}`, and authors seldom nest more
# The lines that the parser may read again: a real book's quotes need a few for each line.
_RESCANS_ALLOWED = 100_000
_RESCANS_PER_LINE = 5


@dataclass(slots=True)
class Source:
    """`boxed` holds the lines, counted from 0, that stood between a box's fences."""

    lines: list[str] = field(default_factory=list)
    boxed: set[int] = field(default_factory=set)
    notes: list[Note] = field(default_factory=list)


def plain_markdown(text: str, file: str) -> Source:
    source = Source()
    is_brew = bool(_BREW.search(text))
    text, code_lines = _without_hidden(text, file, source.notes)
    boxes = 0
    for index, line in enumerate(text.split("\n")):
        if index not in code_lines and (bare := line.strip()):
            indent = line[: len(line) - len(line.lstrip())]
            if _BOX_CLOSES.fullmatch(bare):
                boxes, line = max(boxes - 1, 0), ""
            elif _LAYOUT.fullmatch(bare):
                line = ""
            elif box := _BOX_OPENS.fullmatch(bare):
                boxes += 1
                line = indent + (box["text"] or _box_title(box["title"] or "")).strip()
            elif "[!" in line and (callout := _CALLOUT.match(line)):
                line = f"{callout[1]} {_box_title(callout[3].strip() or callout[2].capitalize())}"
            elif "{" in line or "::" in line or "^" in line:
                line, dropped = _without_styling(line, is_brew)
                source.notes += (_hidden(each, file, index + 1) for each in dropped)
        if boxes:
            source.boxed.add(index)
        source.lines.append(line)
    refuse_tangled_quotes(source.lines, file)
    return source


def _box_title(title: str) -> str:
    """As a heading of the lowest rank, which the reader knows for a caption by its sign."""
    title = title.strip(' :[]"')
    return f"###### {BOX_TITLE}{title}" if title else ""


# A control character: decoding has taken any out of the text, so no author can have typed it.
BOX_TITLE = "\x01"


def _without_hidden(text: str, file: str, notes: list[Note]) -> tuple[str, set[int]]:
    """The text without comments, styles and scripts, and which of its lines are fenced code."""
    if not any(sign in text for sign in ("```", "~~~", *_CLOSERS)):
        return text, set()
    parts: list[str] = []
    code_lines: set[int] = set()
    unclosed: set[str] = set()
    position = line = 0
    while found := _HIDDEN_OR_CODE.search(text, position):
        start, end = found.span()
        parts.append(text[position:start])
        line += parts[-1].count("\n")
        hidden = False
        if fence := found["fence"]:
            closer = re.compile(rf"\n[ \t>]*{fence[0]}{{{len(fence)},}}[ \t]*$", re.MULTILINE)
            closed = closer.search(text, end)
            hidden = text.startswith(("css\n", "metadata\n"), end) and closed is not None
            end = closed.end() if closed else len(text)
            code_lines.update(range(line, line + text.count("\n", start, end) + 1))
        elif (opener := found["opener"]) and opener not in unclosed:
            at = text.find(_CLOSERS[opener], end)
            if at >= 0:
                end = at + len(_CLOSERS[opener])
                hidden = text[start:end] != LIST_BREAK
            else:
                unclosed.add(opener)
                if opener.startswith("<"):
                    notes.append(make_note("unclosed", file, line + 1, opener=opener))
        piece = text[start:end]
        if hidden:
            notes.append(_hidden(piece, file, line + 1))
        parts.append("\n" * piece.count("\n") if hidden else piece)
        line += piece.count("\n")
        position = end
    return "".join(parts) + text[position:], code_lines


def _hidden(text: str, file: str, line: int) -> Note:
    return make_note("comment", file, line, text=text)


def _without_styling(line: str, is_brew: bool) -> tuple[str, list[str]]:
    """The line, and the running feet and empty spans that were taken from it."""
    dropped: list[str] = []

    def span_text(span: re.Match[str]) -> str:
        if is_brew and span[1].startswith(("footnote", "pageNumber")) and span[2]:
            dropped.append(span[2])
            return ""
        if is_brew and not span[2]:
            dropped.append(span[0])
        return span[2] or ("" if is_brew else span[0])

    def pieces() -> Iterator[str]:
        for index, piece in enumerate(_CODE_SPAN.split(line)):
            if index % 2 == 0:
                piece = _INJECTION.sub("", piece) if is_brew else piece
                for _ in range(_SPAN_DEPTH):
                    piece = _SPAN.sub(span_text, piece)
                piece = _ATTRIBUTES.sub("", _BRACKETED_SPAN.sub(r"\1", piece))
            yield piece

    line = _BLOCK_ID.sub("", "".join(pieces()))
    if (pair := _DEFINITION_LINE.fullmatch(line)) and pair[2][0] not in "#-":
        line = f"{pair[1]}**{pair[2].strip('*_ ')}:** {pair[3].strip()}"
    return line, dropped


def refuse_tangled_quotes(lines: list[str], file: str) -> None:
    """The parser looks ahead to the next blank line each time a quote opens: quadratic time."""
    opened = previous = rescans = 0
    for number, line in enumerate(lines, 1):
        marks = _QUOTE_MARKS.match(line) if ">" in line else None
        depth = marks[0].count(">") if marks else 0
        opened = opened + (depth > previous) if line.strip() else 0
        previous = depth
        rescans += opened
        if rescans > _RESCANS_ALLOWED + _RESCANS_PER_LINE * number:
            raise SourceError(
                f"{file} has too many quotes run together, near line {number}. "
                "Put a blank line after each quote."
            )
