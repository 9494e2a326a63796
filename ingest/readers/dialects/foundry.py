"""Foundry VTT's journals, items and packs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from glossary.notes import Note, make_note
from glossary.text.names import name_key
from ingest.blocks import Block, Document, Heading
from ingest.readers.dialects.foundry_text import Commands, split_secrets
from ingest.readers.json_yaml import Node
from ingest.readers.tabular.terms import content_of

_BOOKKEEPING = ("sort", "folder", "ownership", "permission", "flags", "_stats")
_SECRET_FIELD = re.compile(
    r"[gd]m(?:[-_]?(?:notes?|description|only))?|secrets?|private(?:notes|description)?", re.I
)
# A page's own default. A journal's says nothing: it is 0 in every pack, whoever may read it.
_NO_ACCESS = "0"
_DEEPEST_LEVEL = 6


def read_foundry(root: Node, file: str) -> Document:
    """Takes the journals and secrets out of the tree, and leaves the rest as plain records."""
    notes = _drop_superseded(root, file)
    _wrap_lone_records(root)
    records = [node for node in root.walk() if node.kind == "mapping"]
    journals = [record for record in records if _is_journal(record)]
    hidden = [node for journal in journals for node in _take_hidden_pages(journal)]
    secrets = list(_take_secrets(root, file, is_foundry=False, seen=set()))
    # A link in the open must not give away the name of a hidden page.
    names = _names(root)
    shown = Commands(names, file)
    every = Commands(_names(root, *hidden), file)
    for commands, trees in ((shown, [root]), (every, [*hidden, *(text for _, text in secrets)])):
        for node in Node("list", 1, items=trees).walk():
            node.text = commands.written(node.text, node.line)

    document = Document(file, [], notes + shown.notes, names=names)
    for journal in journals:
        _add_journal(journal, document)
    for record in filter(_is_document, records):
        document.notes += record.take(_BOOKKEEPING, file)
    if journals == [root] and root.get("name").text:
        document.meta["title"] = root.get("name").text
    for journal in journals:
        journal.items = []

    secret = Document(file, [], every.notes)
    for page in hidden:
        _add_page(page, 1, secret)
    for index, (title, text) in enumerate(secrets):
        if not index or title != secrets[index - 1][0]:
            secret.blocks.append(Block(Heading(f"Secrets of {title}", 1), text.line))
        secret.blocks += (Block(each, text.line) for each in content_of(text.written(), file))
    document.secrets = secret if secret.blocks else None
    return document


def _wrap_lone_records(root: Node) -> None:
    """A record goes into a list, and a page into a journal with no name."""
    if _is_document(root) and not _is_journal(root):
        # Alone in its file, a record would be taken for a manifest.
        root.kind, root.items = "list", [replace(root)]
    for index, item in enumerate(root.items):
        if _is_document(item) and _is_page(item):
            pages = Node("list", item.line, items=[item])
            root.items[index] = Node("mapping", item.line, items=[Node("text", 1, "pages"), pages])


def _is_document(node: Node) -> bool:
    is_marked = node.get("_id").text or node.get("_stats").items or node.get("system").depth > 1
    return bool(node.get("name").text and is_marked)


def _is_journal(node: Node) -> bool:
    pages = node.get("pages").items
    return any(_is_page(page) or _is_document(page) for page in pages)


def _is_page(node: Node) -> bool:
    return any(node.get("text").get(key).text for key in ("content", "markdown", "format"))


def _names(*trees: Node) -> dict[str, str]:
    nodes = (node for tree in trees for node in tree.walk())
    return {node.get("_id").text: node.get("name").text for node in nodes if node.get("_id").text}


def _drop_superseded(root: Node, file: str) -> list[Note]:
    """A `.db` pack is a log, in which the last line with an id holds."""
    if not file.lower().endswith(".db") or root.kind != "list":
        return []
    latest = {item.get("_id").text or item: item for item in root.items}
    kept = {item: None for item in latest.values() if not item.get("$$deleted").text}
    # The notes quote nothing, since an earlier version may hold secrets.
    notes = [make_note("superseded", file, item.line) for item in root.items if item not in kept]
    root.items = list(kept)
    return notes


def _take_hidden_pages(journal: Node) -> list[Node]:
    pages = journal.get("pages")
    hidden = [p for p in pages.items if p.get("ownership").get("default").text == _NO_ACCESS]
    pages.items = [page for page in pages.items if page not in hidden]
    return hidden


def _take_secrets(
    node: Node, owner: str, is_foundry: bool, seen: set[Node]
) -> Iterator[tuple[str, Node]]:
    """Each with the name of the record that it stood in."""
    if node in seen:
        return
    seen.add(node)
    owner, is_foundry = node.get("name").text or owner, is_foundry or _is_document(node)
    if "<" in node.text:
        node.text, secrets = split_secrets(node.text)
        yield from ((owner, Node("text", node.line, text)) for text in secrets if text.strip())
    if node.kind == "mapping" and is_foundry:
        fields = [pair for pair in node.pairs() if _SECRET_FIELD.fullmatch(pair[0].text)]
        node.items = [each for pair in node.pairs() if pair not in fields for each in pair]
        for _, value in fields:
            texts = [each for _, each in value.pairs()] if value.kind == "mapping" else [value]
            yield from ((owner, t) for t in texts if t.written() not in ("", "true", "false"))
    if is_foundry and node.get("content").text and node.get("markdown").text:
        # The same text twice, of which only the HTML marks its secrets for certain.
        node.get("markdown").text = ""
    for item in node.items:
        yield from _take_secrets(item, owner, is_foundry, seen)


def _add_journal(journal: Node, document: Document) -> None:
    if name := journal.get("name").text:
        document.blocks.append(Block(Heading(name, 1), journal.line))
    for page in sorted(journal.get("pages").items, key=lambda page: _number(page.get("sort"))):
        level = min(max(_number(page.get("title").get("level")), 1), _DEEPEST_LEVEL)
        _add_page(page, 1 + level, document)
    document.notes += _unread(journal, ("name", "pages"), document.file)


def _add_page(page: Node, level: int, document: Document) -> None:
    from ingest.readers.html import fragment_blocks
    from ingest.readers.markdown import read_markdown

    name, text, file = page.get("name").text, page.get("text"), document.file
    if html := text.get("content").text:
        blocks, notes = fragment_blocks(html, file, page.line)
    else:
        read = read_markdown("\n" + (text.get("markdown").text or text.text), file)
        blocks, notes = read.blocks, read.notes
    document.blocks += [Block(Heading(name, level), page.line)] if name else []
    for index, block in enumerate(blocks):
        content = block.content
        if isinstance(content, Heading):
            if not index and name_key(content.title) == name_key(name):
                continue
            # Below every page, so that a later page never falls under this one's heading.
            content = replace(content, level=1 + _DEEPEST_LEVEL + max(content.level, 1))
        document.blocks.append(replace(block, content=content, line=page.line, row_lines=()))
    document.notes += (replace(note, line=page.line) for note in notes)
    document.notes += _unread(page, ("name", "text"), file)


def _unread(record: Node, read: tuple[str, ...], file: str) -> list[Note]:
    rest = [each for pair in record.pairs() if pair[0].text not in read for each in pair]
    text = Node("mapping", record.line, items=rest).written()
    return [make_note("unread-data", file, record.line, text=text)] if rest else []


def _number(node: Node) -> int:
    return int(node.text) if re.fullmatch(r"-?\d{1,18}", node.text) else 0
