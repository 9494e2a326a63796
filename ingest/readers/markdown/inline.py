"""Markdown's inline tokens to text with marks."""

import re
from collections.abc import Sequence

from markdown_it.token import Token

from glossary.model.pictures import picture_label
from glossary.model.rich_text import Mark, Rich, Style
from glossary.text.list_markers import LETTERED
from glossary.text.sentences import ends_sentence
from glossary.text.struck import TILDES
from ingest.limits import MAX_NESTING, too_deep
from ingest.readers.markdown.parser import inline_parser, with_cells_as_html
from ingest.readers.superscripts import Script, scripted
from ingest.sources.discover import PICTURE_SUFFIXES
from ingest.structure.text_predicates import LABELLED, leads_in

_STYLES: dict[str, Style] = {
    "strong": "bold",
    "b": "bold",
    "em": "italic",
    "i": "italic",
    "a": "link",
}
_SCRIPTS: dict[str, Script] = {"sub": "sub", "sup": "sup"}
_STRUCK = ("del", "s", "strike")
_STRUCK_END = re.compile("</(?:del|s|strike)>", re.IGNORECASE)
# Other words in angle brackets are the author's own, as in `<your name>`.
_TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>a|abbr|b|blockquote|br|caption|center|code|col|colgroup|details|div"
    r"|em|font|h[1-6]|hr|i|kbd|li|mark|ol|p|section|small|span|strong|sub|summary|sup|table|tbody"
    r"|td|tfoot|th|thead|tr|u|ul|del|ins|s|strike)(?:\s[^<>=]*=[^<>]*| open|\s*)/?>",
    re.IGNORECASE,
)
_IMAGE_TAG = re.compile(r"<img\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(alt|src)=["']([^"']*)""")
_SPECIAL = re.compile(r"[*_`\[<&\\\n]")
_HIGHLIGHT = re.compile(r"(?<![=A-Za-z0-9)])==(?=[^\s=])([^=]{1,2000})(?<=\S)==")
_SPACES = re.compile(r"\s+")
_LABEL_LENGTH = 8  # in tokens
# One long address, defined once and used often, would be stored for each use.
_MAX_TARGET = 500
_OPEN_BRACKETS = re.compile(rf"(?:\[[^\[\]]*+){{{MAX_NESTING}}}")


class InlineReader:
    """Reads the text of one file's blocks. `cited` gathers the footnotes that they refer to."""

    def __init__(self, file: str, env: dict[str, object]) -> None:
        self._file = file
        self._env = env
        self.cited: list[str] = []
        self.found_markup = False

    def read(self, source: str) -> Rich:
        if "==" in source:
            source = _HIGHLIGHT.sub(r"\1", source)
        if "\n" in source and all(map(_is_plain_label, source.split("\n"))):
            source = source.replace("\n", "  \n")
        elif "\n" in source and sum(bool(LETTERED.match(each)) for each in source.split("\n")) > 1:
            source = re.sub(rf"\n(?={LETTERED.pattern})", "  \n", source)
        if not _SPECIAL.search(source):
            return Rich(" ".join(source.split()))
        rich = self._parsed(source)
        self.found_markup |= bool(rich.marks)
        return rich

    def cells_as_html(self, html: str) -> str:
        self._refuse_deep(html)
        return with_cells_as_html(html, self._env)

    def _refuse_deep(self, source: str) -> None:
        if source.count("[") >= MAX_NESTING and _OPEN_BRACKETS.search(source):
            raise too_deep(self._file)

    def _parsed(self, source: str) -> Rich:
        self._refuse_deep(source)
        parser = inline_parser()
        parsed = parser.inline.parse(source, parser, self._env, [])
        tokens = [token for token in parsed if token.content or token.type != "text"]
        self.cited += (token.meta["label"] for token in tokens if token.type == "footnote_ref")
        writer = _Writer(has_struck=bool(_STRUCK_END.search(source)))
        meant = _meant_breaks(tokens)
        for index, token in enumerate(tokens):
            writer.take(token, index in meant)
        return writer.finish()


def _is_plain_label(line: str) -> bool:
    return line[:1].isupper() and not line.endswith("\\") and bool(LABELLED.match(line))


def _meant_breaks(tokens: Sequence[Token]) -> set[int]:
    """Markdown ignores a line break, but an author who puts a label on each line meant it."""
    breaks = [index for index, token in enumerate(tokens) if token.type == "softbreak"]
    if not breaks:
        return set()
    if all(tokens[i + 1].tag == "strong" for i in [-1, *breaks] if i + 1 < len(tokens)):
        return set(breaks)
    stops = {index: _label_stop(tokens[index + 1 : index + 1 + _LABEL_LENGTH]) for index in breaks}
    in_labels = _label_stop(tokens[:_LABEL_LENGTH]) == ":" and ":" in stops.values()
    meant = {breaks[0]} if _is_under_title(tokens, breaks[0]) else set()
    for index, stop in stops.items():
        before = tokens[index - 1].content
        opens_sentence = index + 1 < len(tokens) and not tokens[index + 1].content[:1].islower()
        is_label = stop and (ends_sentence(before) or leads_in(before))
        if is_label or (in_labels and (stop == ":" or opens_sentence)):
            meant.add(index)
    return meant


def _is_under_title(tokens: Sequence[Token], first_break: int) -> bool:
    """Whether the first line is all in bold, and the second does not go on with its sentence."""
    kinds = [token.type for token in tokens[:first_break] if token.tag != "em"]
    goes_on = any(token.content[:1].islower() for token in tokens[first_break + 1 :][:1])
    return kinds == ["strong_open", "text", "strong_close"] and not goes_on


def _label_stop(tokens: Sequence[Token]) -> str:
    """The stop with which `**Label:**` or `_Label_.` ends, if the tokens open with one."""
    depth = 0
    label = ""
    for index, token in enumerate(tokens):
        depth += token.nesting if token.tag in ("strong", "em") else 0
        label += token.content
        if not depth:
            after = "".join(each.content for each in tokens[index + 1 : index + 2])
            stops = (stop for stop in ":." if label.endswith(stop) or after.startswith(stop))
            return next(stops, "") if index else ""
    return ""


class _Writer:
    def __init__(self, has_struck: bool) -> None:
        self._has_struck = has_struck
        self._parts: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self._open: dict[Style, list[tuple[int, str]]] = {"bold": [], "italic": [], "link": []}
        self._script: Script = ""

    def take(self, token: Token, meant_break: bool) -> None:
        if token.nesting:
            self._toggle(token.tag, token.nesting > 0, str(token.attrs.get("href", "")))
        elif token.type == "softbreak":
            if self._parts[-1:] != ["\n"]:
                self._write("\n" if meant_break else " ")
        elif token.type == "hardbreak":
            self._write("" if self._parts[-1:] == ["\n"] else "\n")
        elif token.type == "footnote_ref":
            self._write(f"[{token.meta['label']}]")
        elif token.type in ("wikilink", "embed"):
            self._take_wikilink(token)
        elif token.type == "code_inline":
            self._write_marked(token.content, "code")
        elif token.type == "image":
            caption = "".join(child.content or " " for child in token.children or ())
            caption = " ".join(caption.split()) or str(token.attrs.get("title", ""))
            self._write_picture(caption, str(token.attrs.get("src", "")))
        elif token.type == "html_inline":
            self._take_html(token.content)
        else:
            self._write(scripted(_SPACES.sub(" ", token.content), self._script))

    def finish(self) -> Rich:
        marks = sorted(self._marks, key=lambda mark: (mark.start, -mark.end))
        return Rich("".join(self._parts), tuple(marks)).stripped()

    def _take_html(self, source: str) -> None:
        if tag := _TAG.fullmatch(source):
            name = tag["name"].lower()
            if name == "br":
                self._write("\n")
            elif name in _STRUCK:
                self._write(TILDES if self._has_struck else source)
            elif name in _SCRIPTS:
                self._script = "" if tag["closing"] else _SCRIPTS[name]
            self._toggle(name, not tag["closing"])
        elif _IMAGE_TAG.match(source):
            attributes = dict(_ATTRIBUTE.findall(source))
            self._write_picture(attributes.get("alt", ""), attributes.get("src", ""))
        else:
            self._write(source)

    def _take_wikilink(self, token: Token) -> None:
        target = str(token.attrs["href"])
        if token.type == "embed" and target.lower().endswith(PICTURE_SUFFIXES):
            # What follows the bar is a size as often as a caption.
            is_size = token.content.replace("x", "").isdigit()
            self._write_picture("" if is_size else token.content, f"[[{target}]]")
            return
        target = target.partition("#^")[0] or target
        note, _, heading = target.partition("#")
        name = heading.rpartition("#")[2] or note.rpartition("/")[2]
        self._write_marked(token.content or name or target, "link", target)

    def _write_picture(self, caption: str, target: str) -> None:
        text = picture_label(caption[:_MAX_TARGET])
        self._write_marked(text, "picture", target if len(target) <= _MAX_TARGET else "")

    def _toggle(self, tag: str, opening: bool, target: str = "") -> None:
        style = _STYLES.get(tag)
        if style and opening:
            self._open[style].append((self._length, target))
        elif style and self._open[style]:
            start, target = self._open[style].pop()
            if start < self._length and (0 < len(target) <= _MAX_TARGET or style != "link"):
                self._marks.append(Mark(start, self._length, style, target))

    def _write_marked(self, text: str, style: Style, target: str = "") -> None:
        self._marks.append(Mark(self._length, self._length + len(text), style, target))
        self._write(text)

    def _write(self, text: str) -> None:
        # A line neither ends nor starts with a space.
        if text == "\n" and self._parts and self._parts[-1].endswith(" "):
            self._parts[-1] = self._parts[-1][:-1]
            self._length -= 1
        elif self._parts[-1:] == ["\n"]:
            text = text.lstrip(" ")
        if text:
            self._parts.append(text)
            self._length += len(text)
