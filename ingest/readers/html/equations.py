"""Puts a line of text in the place of each MathML equation of a page."""

from xml.etree.ElementTree import Element as Xml

from glossary.notes import Note, make_note
from ingest.readers.equations import UnreadEquation, mathml_text
from ingest.readers.html.dom import Element


def write_out_equations(body: Element, file: str) -> list[Note]:
    notes = []
    for element in body.descendants():
        if element.tag.rpartition(":")[2] != "math":
            continue
        try:
            text = mathml_text(_xml(element))
        except UnreadEquation:
            text, words = "[equation]", element.get("alttext") or element.text
            notes.append(make_note("unread-part", file, element.line, text=words, kind="equation"))
        element.children = [f" {text} " if element.get("display") == "block" else text]
    return notes


def _xml(element: Element) -> Xml:
    xml = Xml(element.tag.rpartition(":")[2], element.attributes)
    xml.text = "".join(child for child in element.children if isinstance(child, str))
    xml.extend(map(_xml, element.elements))
    return xml
