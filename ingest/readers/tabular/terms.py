"""The entries of a tabular file, whatever its format, and the blocks that they become."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from glossary.model.body import Content, Paragraph
from glossary.model.rich_text import Rich, joined
from glossary.text.list_markers import possible_signs
from glossary.text.names import name_key
from ingest.blocks import Block, Heading, HeadingReason, Term
from ingest.sources.encoding import cleaned

_HTML = re.compile(r"</(?:p|b|i|em|strong|li|td|div|span|a|h\d)>|<(?:br ?/?|p|li)>", re.IGNORECASE)
_MARKDOWN = re.compile(
    r"(?<![\w*])(\*{1,3}|_{1,3}|`)[^\s*_`][^*_`\n]{0,500}(?<!\s)\1(?![\w*])"
    r"|\]\([^()\s]{1,500}\)|^#{1,6} \S.*\n|^\|? ?:?-{3,}:? ?\||&(?:amp|nbsp|quot|[lg]t|#\d+);",
    re.MULTILINE,
)
_ITEM = re.compile(r"( *)(?:[-*+•]|(\d{1,3})[.)]) +(?=\S)")
_ALIAS_GAP = re.compile(r"[,;|\n]| / ")
_WRAPPED = re.compile(r"(\*{1,3}|__)([^*_]+)\1|<(b|strong|i|em)>([^<]+)</\3>")


@dataclass(slots=True)
class Entry:
    """A term, or with `children` a category."""

    title: str
    line: int
    content: list[Content] = field(default_factory=list)
    aliases: tuple[str, ...] = ()
    category: str = ""
    children: list["Entry"] = field(default_factory=list)


def entry_blocks(entries: list[Entry], level: int = 1) -> Iterator[Block]:
    """Plain terms come first: after a heading they would be taken for its own."""
    for entry in sorted(_by_category(entries), key=lambda entry: bool(entry.children)):
        if entry.children:
            heading = Heading(entry.title, level, entry.aliases, HeadingReason.CATEGORY)
            yield Block(heading, entry.line)
            yield from (Block(content, entry.line) for content in entry.content)
            yield from entry_blocks(entry.children, level + 1)
        else:
            yield Block(Term(entry.title, tuple(entry.content), "row", entry.aliases), entry.line)


def _by_category(entries: list[Entry]) -> list[Entry]:
    groups: dict[str, Entry] = {}
    for entry in entries:
        if entry.category:
            group = groups.setdefault(name_key(entry.category), Entry(entry.category, entry.line))
            group.children.append(replace(entry, category=""))
    return [*(entry for entry in entries if not entry.category), *groups.values()]


def cell_text(text: str) -> str:
    return cleaned(text).strip()


def title_of(text: str) -> str:
    text = " ".join(text.split())
    return wrapped[2] or wrapped[4] if (wrapped := _WRAPPED.fullmatch(text)) else text


def aliases_of(cells: Iterable[str]) -> tuple[str, ...]:
    names = (title_of(name) for cell in cells for name in _ALIAS_GAP.split(cell))
    return tuple(dict.fromkeys(name for name in names if name.strip("-–— ")))


def content_of(text: str, file: str) -> list[Content]:
    """Only a cell that shows markup is worth the cost of a parser."""
    if not (_HTML.search(text) or _MARKDOWN.search(text)):
        return [_plain(line) for line in _unwrapped(text)]
    if text.startswith("<") and _HTML.search(text):
        from ingest.readers.html import read_html

        document = read_html(f"<body>{cleaned(text)}</body>", file)
    else:
        from ingest.readers.markdown import read_markdown

        # The blank line keeps a leading rule from being taken for front matter.
        document = read_markdown("\n" + text, file)
    content = [each for block in document.blocks for each in block.as_content()]
    # A cell has no boilerplate: what a reader of whole pages sets aside is part of the definition.
    return content + [Paragraph(Rich(note.text)) for note in document.notes if note.text]


def labelled(label: str, text: str, file: str) -> list[Content]:
    content = content_of(text, file)
    if not label or not content:
        return content
    label = " ".join(label.replace("_", " ").split()).rstrip(":")
    lead = Rich(f"{label[:1].upper()}{label[1:]}:")
    first = content[0]
    if isinstance(first, Paragraph) and not first.depth:
        return [replace(first, rich=joined((lead, first.rich), " ")), *content[1:]]
    return [Paragraph(lead), *content]


def _unwrapped(text: str) -> list[str]:
    """A line that goes on in lower case was only wrapped."""
    paragraphs: list[list[str]] = [[]]
    for line in text.split("\n"):
        if line.lstrip()[:1].islower() and paragraphs[-1]:
            paragraphs[-1].append(line.strip())
        else:
            paragraphs.append([line.rstrip()] if line.strip() else [])
    return [" ".join(lines) for lines in paragraphs if lines]


def _plain(line: str) -> Paragraph:
    item = _ITEM.match(line)
    if item and not possible_signs([(item[0].strip(), line[item.end() :])])[0]:
        return Paragraph(
            Rich(line[item.end() :]), depth=1, marker=f"{item[2]}." if item[2] else "-"
        )
    return Paragraph(Rich(line.strip()))
