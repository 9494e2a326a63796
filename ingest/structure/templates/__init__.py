"""A book's repeated templates, such as its monsters and spells, say which lines are titles."""

from dataclasses import replace

from ingest.blocks import Document
from ingest.structure.templates.alphabet import with_alphabetical_levels
from ingest.structure.templates.doubts import with_doubts
from ingest.structure.templates.labels import find_templates
from ingest.structure.templates.siblings import with_sibling_instances
from ingest.structure.templates.tagged_titles import with_tagged_titles
from ingest.structure.templates.titles import with_titles, without_data_headings


def with_templates(document: Document) -> Document:
    blocks = with_tagged_titles(document.blocks)
    templates = find_templates(blocks)
    blocks = with_titles(without_data_headings(blocks, templates), templates)
    blocks = with_sibling_instances(blocks)
    return replace(document, blocks=with_doubts(with_alphabetical_levels(blocks), document.file))
