"""A list keeps its printed markers, and struck-out text stays struck out, in every output."""

from types import SimpleNamespace

import pytest
from markdown_it import MarkdownIt

from glossary.model.body import Body, Paragraph
from glossary.model.rich_text import Rich
from ingest.readers.html import fragment_blocks
from ingest.readers.markdown import written_content
from kb._render.html import section_html
from kb._render.markdown import body_markdown

LISTS = [
    ["2.", "7.", "12."],
    ["3.", "2.", "1."],
    ["1.", "1."],
    ["a.", "b."],
    ["(a)", "(b)"],
    ["i)", "ii)"],
    ["1)", "100)"],
    ["01.", "A.1", "Step 3:", "<b>", "+", "#1"],
]


def items(markers, depth=1, quoted=False):
    return [Paragraph(Rich("2 oars"), "text", depth, marker, quoted) for marker in markers]


@pytest.mark.parametrize("markers", LISTS)
@pytest.mark.parametrize("quoted", [False, True])
def test_any_marker_comes_back_from_markdown(markers, quoted):
    blocks = items(markers, 1, quoted) + items(markers, 2, quoted) + items("-", 1, quoted)
    assert written_content(body_markdown(Body(blocks)), "export") == blocks


def test_a_markdown_viewer_cannot_renumber_a_list():
    html = MarkdownIt().render(body_markdown(Body(items(["2.", "7.", "8."]))))
    assert [line for line in html.split("\n") if line.startswith("<ol")] == [
        '<ol start="2">',
        '<ol start="7">',
    ]


@pytest.mark.parametrize("markers", LISTS)
def test_any_marker_comes_back_from_a_page(markers):
    section = SimpleNamespace(body=Body(items(markers)), run_ins=(), pictures=(), links=())
    blocks, _ = fragment_blocks(section_html(section, str), "page.html", 1)
    assert [block.content for block in blocks] == items(markers)
