import pytest

from glossary.errors import SourceError
from glossary.model.body import Paragraph
from ingest.blocks import Heading, Term
from ingest.readers.html import fragment_blocks, read_html

RULES = """<h1>Wading</h1>
<p>Deep water halves your pace, and you cannot run in it.</p>
<h2>Currents</h2>
<p>A current drags you one square downstream at the end of every turn you spend in it.</p>"""
KEPT = [
    "Wading",
    "Deep water halves your pace, and you cannot run in it.",
    "Currents",
    "A current drags you one square downstream at the end of every turn you spend in it.",
]
MENU = "<ul>" + "".join(f'<li><a href="/{n}">Stray {n}</a></li>' for n in "ABC") + "</ul>"


def page(html):
    return read_html(html, "page.html")


def texts(html):
    return [block.text for block in page(html).blocks]


def marked(html):
    rich = page(html).blocks[0].content.rich
    return [(rich.text[mark.start : mark.end], mark.style) for mark in rich.marks]


@pytest.mark.parametrize(
    "html",
    [
        f"<nav>{MENU}</nav><main>{RULES}</main><footer>Stray words.</footer>",
        f"<div>{MENU}</div><div>{RULES}</div><div>Stray Press. All rights reserved.</div>",
        f"<div>{RULES}</div><div><a href=a>Stray</a> | <a href=b>Up</a> | <a href=c>On</a></div>",
        f"<table><tr><td>{MENU}<td>{RULES}</table>",
        f'<div class="with-sidebar">{RULES}<div class="sidebar"><h3>More</h3>{MENU}</div></div>',
        f'<header><h1><a href="/">Stray</a></h1><p>A blog.</p></header><main>{RULES}</main>',
        f'<div id="cookie-banner">Stray crumbs are stored.<button>OK</button></div>{RULES}',
        f"<div>This site uses cookies. Stray ones too.</div>{RULES}",
        f'<div class="breadcrumbs"><a href="/">Stray</a> / Wading</div>{RULES}',
        f'{RULES}<div id="comments"><h2>Replies</h2><p>Stray praise.</p></div>',
        f'{RULES}<p hidden>Stray text.</p><p style="display: none">Stray text.</p>',
        f"<style>.off {{display:none}}</style>{RULES}<p class=off>Stray text.</p>",
        RULES.replace("</h2>", '<span class="mw-editsection">[<a href=e>Stray</a>]</span></h2>'),
        RULES.replace("</h2>", '<a href="#c">¶</a></h2><div id="toc">' + MENU + "</div>"),
    ],
)
def test_what_surrounds_the_rules_is_left_out_with_a_note(html):
    document = page(html)
    assert [block.text for block in document.blocks] == KEPT
    assert any("Stray" in note.text and note.line for note in document.notes)


@pytest.mark.parametrize(
    "html",
    [
        f"<main>{RULES}<aside><p>Eels bite.</p></aside></main>",
        f'{RULES}<div class="sidebar"><p>Eels bite.</p></div>',
        f'<article><header><h1><a href="/e">Eels bite.</a></h1></header>{RULES}</article>',
        f"{RULES}<details><summary>Fish</summary>Eels bite.</details>",
        f'{RULES}<div role="tabpanel" hidden>Eels bite.</div>',
        f"{RULES}<rule-box>Eels bite.</rule-box>",
        f'{RULES}<section id="cookies"><h2>Cookies</h2><p>Eels bite.</p></section>',
        f'{RULES}<div id="cookies"><h2>Cookies</h2><p>Eels bite.</p></div>',
        f'{RULES}<div class="card"><div class="card-footer">Eels bite.</div></div>',
        f"{RULES}<h2>Spells</h2><div>{MENU.replace('Stray A', 'Eels bite.')}</div>",
        f"{RULES}<h2>Carts</h2><p>Most are powered by mules.<br><br>Eels bite.</p>",
        f'<title/><script src="a.js"/>{RULES}<p>Eels bite.</p>',
    ],
)
def test_rules_that_look_like_surroundings_are_kept(html):
    assert "Eels bite." in texts(html)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p><b>Dive. </b>Go <i>down</i>.", [("Dive.", "bold"), ("down", "italic")]),
        ("<p><b>Deep</b> <b>Dive.</b> Go.", [("Deep Dive.", "bold")]),
        ('<p><span style="font-weight:700">Dive.</span> Go.', [("Dive.", "bold")]),
        ("<style>.c1{font:italic 9pt a}</style><span class=c1>Dive.</span>", [("Dive.", "italic")]),
        ('<b style="font-weight:normal">Dive.</b>', []),
        ("<style>@media print{.a{font-weight:bold}}</style><p class=a>Dive.", []),
        (
            "<figure><img src=a.png><figcaption>A ford</figcaption></figure>",
            [("[Picture: A ford]", "picture")],
        ),
    ],
)
def test_emphasis(html, expected):
    assert marked(html) == expected


def test_an_icon_reads_as_its_word():
    assert texts('<p>Spend <img alt="2 breath" src=b.png> to dive.') == [
        "Spend [2 breath] to dive."
    ]


def test_lists_keep_their_depth_numbers_and_lines():
    blocks, _ = fragment_blocks("<ol start=3>\n<li>Row\n<ul><li>Hard</ul>\n<li>Rest</ol>", "a", 10)
    assert [(b.text, b.content.depth, b.content.marker, b.line) for b in blocks] == [
        ("Row", 1, "3.", 11),
        ("Hard", 2, "-", 12),
        ("Rest", 1, "4.", 13),
    ]


def test_spanning_cells_keep_the_columns_in_line():
    html = """<table><caption>Boats</caption><tr><th>Hull<th colspan=2>Pace
        <tr><td rowspan=2>Oak<td>1<td>2
        <tr><td>3<td>4</table>"""
    (caption, table), _ = fragment_blocks(html, "a.md", 5)
    assert (caption.text, caption.content.kind) == ("Boats", "caption")
    assert table.text == "Hull\tPace\t\nOak\t1\t2\nOak\t3\t4"
    assert table.content.header
    assert table.row_lines == (5, 6, 7)


def test_a_definition_list_gives_terms():
    [block] = page("<dl><dt>Keel:<dt>Spine<dd>It steadies a boat.</dl>").blocks
    assert isinstance(block.content, Term)
    assert (block.text, block.content.aliases) == ("Keel\tIt steadies a boat.", ("Spine",))


def test_boxes_are_quoted_and_code_keeps_its_spaces():
    box, code = page("<aside>Mind the weir.</aside><pre>a  b\n c</pre>").blocks
    assert box.content.quoted
    assert (code.text, code.content.kind) == ("a  b\n c", "code")


def test_larger_text_is_a_heading():
    title, text = page("<div><font size=5>Wading</font></div><div>You go slowly.</div>").blocks
    assert isinstance(title.content, Heading)
    assert isinstance(text.content, Paragraph)


def test_a_link_to_a_heading_targets_its_title():
    html = '<p>Mind the <a href="#s%202">drag</a> here.</p><h2 id="s 2">Currents</h2><p>They pull.'
    assert page(html).blocks[0].content.rich.marks[0].target == "#Currents"


@pytest.mark.parametrize("title", ["Wading | River Wiki", "River Wiki - Wading"])
def test_a_page_describes_itself(title):
    head = f'<html lang="en-GB"><title>{title}</title><meta name=author content="A. Reed">'
    meta = page(f'{head}{RULES}<footer><a rel=license href="/l">CC0</a></footer>').meta
    assert meta.pop("site") == "River Wiki"
    assert meta == {"title": "Wading", "language": "en", "credit": "A. Reed", "licence": "CC0"}


@pytest.mark.parametrize("count", [200, 100_000])
def test_endless_nesting_is_refused(count):
    with pytest.raises(SourceError, match=r"page\.html is nested"):
        page("<div>" * count + "Deep.")


def test_tags_left_open_are_not_nesting():
    assert len(texts("<font color=red>Row on.<br><br>" * 300)) == 300


def test_list_items_that_are_larger_than_the_text_stay_items():
    small = f'<p style="font-size:.8em">{KEPT[3]}</p>'
    blocks = page(f"{small}<ol><li>Wade</li><li>Swim</li></ol>{small}").blocks
    assert [block.text for block in blocks if isinstance(block.content, Heading)] == []


def test_a_paragraph_that_is_struck_out_whole_has_its_tildes():
    assert texts('<p style="text-decoration:line-through">It <s>burns</s>.</p>') == [
        "~~It burns.~~"
    ]
