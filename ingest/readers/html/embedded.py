"""Leaves a mark where a page embeds something that has no text."""

from glossary.notes import Note, make_note
from ingest.readers.html.dom import Element, clean

_KINDS = {"video": "video", "audio": "sound", "canvas": "drawing"}
_KINDS |= dict.fromkeys(("object", "embed"), "embedded file")


def mark_embedded(body: Element, file: str) -> list[Note]:
    notes = []
    for element in body.descendants():
        if (kind := _KINDS.get(element.tag)) and not element.text and not element.find("img"):
            address = clean(element.get("src") or element.get("data")).partition(",")[0]
            notes.append(make_note("unread-part", file, element.line, text=address, kind=kind))
            element.children = [f" [{kind}] "]
    return notes
