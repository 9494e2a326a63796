"""Markdown's inline tokens to text with marks."""

import html
import re
from collections.abc import Sequence

from markdown_it.token import Token

from glossary._rich import Mark, Rich, Style

_STYLES: dict[str, Style] = {
    "strong": "bold",
    "b": "bold",
    "em": "italic",
    "i": "italic",
    "a": "link",
}
# Other words in angle brackets are the author's own, as in `<your name>`.
_TAG = re.compile(
    r"<(?P<closing>/?)(?P<name>a|abbr|b|blockquote|br|caption|center|code|col|colgroup|details|div"
    r"|em|font|h[1-6]|hr|i|kbd|li|mark|ol|p|section|small|span|strong|sub|summary|sup|table|tbody"
    r"|td|tfoot|th|thead|tr|u|ul)(?:\s[^<>]*)?/?>",
    re.IGNORECASE,
)
_LINE_TAGS = frozenset({"br", "caption", "div", "li", "p", "tr"})


def rich_text(tokens: Sequence[Token]) -> Rich:
    tokens = [token for token in tokens if token.content or token.type != "text"]
    breaks = [index for index, token in enumerate(tokens) if token.type == "softbreak"]
    # A stat block has a label on each line. Its author meant the breaks that Markdown ignores.
    is_stat_block = _opens_label(tokens[:4]) and any(
        _opens_label(tokens[index + 1 : index + 5]) for index in breaks
    )
    writer = _Writer(soft_break="\n" if is_stat_block else " ")
    for token in tokens:
        writer.take(token)
    return writer.finish()


def _opens_label(tokens: Sequence[Token]) -> bool:
    """Whether the tokens start with `**Label:**` or `**Label**:`."""
    if [token.type for token in tokens[:3]] != ["strong_open", "text", "strong_close"]:
        return False
    return tokens[1].content.endswith(":") or any(t.content.startswith(":") for t in tokens[3:])


def html_text(source: str) -> Rich:
    """The words of a block of raw HTML, a line for each row or paragraph."""
    text = _TAG.sub(
        lambda tag: "\n" if tag["name"].lower() in _LINE_TAGS else " ", " ".join(source.split())
    )
    lines = (" ".join(line.split()) for line in html.unescape(text).split("\n"))
    return Rich("\n".join(filter(None, lines)))


class _Writer:
    def __init__(self, soft_break: str) -> None:
        self._soft_break = soft_break
        self._parts: list[str] = []
        self._length = 0
        self._marks: list[Mark] = []
        self._open: dict[Style, list[tuple[int, str]]] = {"bold": [], "italic": [], "link": []}

    def take(self, token: Token) -> None:
        if token.nesting:
            self._toggle(token.tag, token.nesting > 0, str(token.attrs.get("href", "")))
        elif token.type == "softbreak":
            self._write("" if self._parts and self._parts[-1] == "\n" else self._soft_break)
        elif token.type == "hardbreak":
            self._write("\n")
        elif token.type == "code_inline":
            self._write_marked(token.content, "code")
        elif token.type == "image":
            caption = "".join(child.content or " " for child in token.children or ())
            caption = " ".join(caption.split()) or str(token.attrs.get("title", ""))
            text = f"[Picture: {caption}]" if caption else "[Picture]"
            self._write_marked(text, "picture", str(token.attrs.get("src", "")))
        elif token.type == "html_inline":
            self._take_html(token.content)
        else:
            self._write(re.sub(r"\s+", " ", token.content))

    def finish(self) -> Rich:
        marks = sorted(self._marks, key=lambda mark: (mark.start, -mark.end))
        return Rich("".join(self._parts), tuple(marks)).stripped()

    def _take_html(self, source: str) -> None:
        if tag := _TAG.fullmatch(source):
            if tag["name"].lower() == "br":
                self._write("\n")
            self._toggle(tag["name"].lower(), not tag["closing"])
        elif not source.startswith("<!--"):
            self._write(source)

    def _toggle(self, tag: str, opening: bool, target: str = "") -> None:
        style = _STYLES.get(tag)
        if style and opening:
            self._open[style].append((self._length, target))
        elif style and self._open[style]:
            start, target = self._open[style].pop()
            if start < self._length and (target or style != "link"):
                self._marks.append(Mark(start, self._length, style, target))

    def _write_marked(self, text: str, style: Style, target: str = "") -> None:
        self._marks.append(Mark(self._length, self._length + len(text), style, target))
        self._write(text)

    def _write(self, text: str) -> None:
        if text:
            self._parts.append(text)
            self._length += len(text)
