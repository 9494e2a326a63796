"""Foundry links from one file of a book to another, which name their target only by its id."""

from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote

from glossary.model.rich_text import Mark, Rich
from ingest.blocks import Document

NAMELESS = "[link]"
BY_ID = "foundry:"


def with_links_named(documents: list[Document]) -> list[Document]:
    names = {key: name for document in documents for key, name in document.names.items()}
    return [_named(each, names) if each.names else each for each in documents]


def _named(document: Document, names: Mapping[str, str]) -> Document:
    found: set[str] = set()

    def named(rich: Rich) -> Rich:
        for index in range(len(rich.marks)):
            link = rich.marks[index]
            key = link.target.removeprefix(BY_ID)
            if key != link.target and (name := names.get(key)):
                found.add(key)
                rich = _with_name(rich, link, name)
        return rich

    blocks = [block.with_each_text(named) for block in document.blocks]
    notes = [
        note
        for note in document.notes
        if not (note.code == "tool-tag" and note.text.removeprefix(BY_ID) in found)
    ]
    return replace(document, blocks=blocks, notes=notes)


def _with_name(rich: Rich, link: Mark, name: str) -> Rich:
    label = rich.text[link.start : link.end]
    shown = name if label == NAMELESS else label

    def moved(at: int) -> int:
        return at + len(shown) - len(label) if at >= link.end else at

    marks = (
        Mark(moved(m.start), moved(m.end), m.style, f"#{quote(name)}" if m is link else m.target)
        for m in rich.marks
    )
    return Rich(rich.text[: link.start] + shown + rich.text[link.end :], tuple(marks))
