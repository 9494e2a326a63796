"""A Markdown file to a document."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from markdown_it.common.utils import normalizeReference

from glossary.model.body import Content, Paragraph, Table
from glossary.notes import Note, make_note
from glossary.text.names import name_key
from ingest.blocks import Block, Document, Heading, HeadingReason
from ingest.limits import MAX_NESTING, too_deep
from ingest.readers.dialects.homebrewery import with_variables
from ingest.readers.dialects.obsidian import with_plugins_written
from ingest.readers.front_matter import front_matter
from ingest.readers.markdown.blocks import Walker, with_linked_bars_escaped
from ingest.readers.markdown.inline import InlineReader
from ingest.readers.markdown.parser import IS_EXPORT, WIKILINK, block_parser
from ingest.readers.markdown.preprocess import Source, plain_markdown, refuse_tangled_quotes
from ingest.readers.text import text_blocks
from ingest.structure.run_ins import emphasis_end
from ingest.structure.text_predicates import is_fragment, is_short

_BRACKETED = re.compile(r"\[([^\[\]]+)\]")
# Lists are no sign of Markdown: plain text has them too.
_MARKUP = frozenset(
    {"heading_open", "table_open", "fence", "blockquote_open", "html_block"}
    | {"admonition_open", "dl_open", "footnote_reference_open"}
)


def read_markdown(text: str, file: str) -> Document:
    front = front_matter(text, file)
    text, variable_notes = with_variables(front.text, file)
    text, plugin_notes = with_plugins_written(text, file)
    source = plain_markdown(with_linked_bars_escaped(text), file)
    source.notes += variable_notes + plugin_notes
    text = "\n".join(source.lines)
    env: dict[str, object] = {}
    tokens = block_parser().parse(text, env)
    # The parser drops, without a word, whatever lies deeper than this.
    if any(token.level >= MAX_NESTING - 1 for token in tokens):
        raise too_deep(file)
    inline = InlineReader(file, env)
    blocks = Walker(tokens, source, inline, file).blocks()
    if inline.found_markup or any(token.type in _MARKUP for token in tokens):
        blocks = _with_bold_lines_ranked(blocks)
        source.notes += _unused_definitions(source.lines, env, file)
    else:
        blocks = text_blocks(text)
    title = front.meta.get("title")
    if title and blocks:
        blocks = _under_title(title, blocks)
    document = Document(file, blocks, [*front.notes, *source.notes], front.meta, front.aliases)
    return as_vault_note(document) if front.aliases or WIKILINK.search(text) else document


def as_vault_note(document: Document) -> Document:
    """A note's name is its title, unless it has one of its own."""
    blocks = document.blocks
    is_titled = any(isinstance(b.content, Heading) and b.content.level <= 1 for b in blocks)
    if is_titled or document.meta.get("title") or not blocks:
        return document
    return replace(document, blocks=_under_title(PurePosixPath(document.file).stem, blocks))


def written_content(markdown: str, file: str) -> list[Content]:
    """Markdown that an export holds: one passage's own, in no dialect, with nothing to guess."""
    source = Source(markdown.split("\n"))
    refuse_tangled_quotes(source.lines, file)
    env: dict[str, object] = {IS_EXPORT: True}
    tokens = block_parser().parse(markdown, env)
    blocks = Walker(tokens, source, InlineReader(file, env), file, is_export=True).blocks()
    return [block.content for block in blocks if isinstance(block.content, Paragraph | Table)]


def _unused_definitions(lines: list[str], env: dict[str, Any], file: str) -> Iterator[Note]:
    defined = env.get("references", {})
    labels = _BRACKETED.findall("\n".join(lines)) if defined else []
    uses = Counter(map(normalizeReference, labels))
    unused = [each for label, each in defined.items() if uses[label] < 2]
    for definition in unused + env.get("duplicate_refs", []):
        start, end = definition["map"]
        yield make_note(
            "comment.link-definition", file, start + 1, text="\n".join(lines[start:end])
        )


def _under_title(title: str, blocks: list[Block]) -> list[Block]:
    first = blocks[0].content
    if isinstance(first, Heading) and name_key(first.title) == name_key(title):
        return blocks
    return [Block(Heading(title, 0, reason=HeadingReason.FILE_TITLE), 1), *blocks]


def _with_bold_lines_ranked(blocks: list[Block]) -> list[Block]:
    """A line all in bold is a table's caption, or a heading in a file that has no others."""
    has_headings = any(isinstance(block.content, Heading) for block in blocks)
    ranked = []
    for index, block in enumerate(blocks):
        line = block.content
        if isinstance(line, Paragraph) and _is_bold_line(line) and index + 1 < len(blocks):
            if isinstance(blocks[index + 1].content, Table):
                block = replace(block, content=replace(line, kind="caption"))
            elif not has_headings and not line.quoted and is_fragment(line.rich.text):
                heading = Heading(line.rich.text, 2, reason=HeadingReason.BOLD_TYPE)
                block = replace(block, content=heading)
        ranked.append(block)
    return ranked


def _is_bold_line(paragraph: Paragraph) -> bool:
    text = paragraph.rich.text
    if paragraph.kind != "text" or paragraph.depth or "\n" in text:
        return False
    return emphasis_end(paragraph.rich, ("bold",)) == len(text) and is_short(text)
