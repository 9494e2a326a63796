import re

import pytest
from sqlite_utils import Database

from kb._render.html import section_html
from kb._service import Queries


def rendered(binder, entry_id, **options):
    with Database(binder.path) as db:
        (section,) = Queries(db.conn).view(entry_id).sections
    return section_html(section, lambda entry: f"/{entry}", **options)


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("Plain, *bent* and **bold**.", "<p>Plain, <em>bent</em> and <strong>bold</strong>.</p>"),
        (
            "- one\n  - inner\n- two",
            "<ul><li>one<ul><li>inner</li></ul></li><li>two</li></ul>",
        ),
        ("3. third\n4. fourth", '<ol><li value="3">third</li><li value="4">fourth</li></ol>'),
        ("2. one\n<!-- -->\n7. two", '<ol><li value="2">one</li><li value="7">two</li></ol>'),
        ("- (a)\tRow", '<ol><li type="none"><span class="marker">(a)</span> Row</li></ol>'),
        ("* 2 oars\n* 1 rope", "<ul><li>2 oars</li><li>1 rope</li></ul>"),
        (r"\- 2 in the dark", "<p>- 2 in the dark</p>"),
        ("It is ~~slow~~ quick.", "<p>It is <del>slow</del> quick.</p>"),
        ("Type `~~a~~`.", "<p>Type <code>~~a~~</code>.</p>"),
        ("> Said aside.", "<blockquote><p>Said aside.</p></blockquote>"),
        (r"Roll \<script> \* 2.", "<p>Roll &lt;script&gt; * 2.</p>"),
        ("Type `a*b` here.", "<p>Type <code>a*b</code> here.</p>"),
        (
            "See [the shop](https://example.com/a).",
            '<p>See <a href="https://example.com/a" rel="nofollow noreferrer">the shop</a>.</p>',
        ),
        (
            "| d6 | Loot |\n| --- | --- |\n| 9 | a \\| b |",
            '<div class="table-scroll" tabindex="0"><table><thead><tr><th scope="col">d6</th>'
            '<th scope="col">Loot</th></tr></thead><tbody><tr><td>9</td><td>a | b</td></tr>'
            "</tbody></table></div>",
        ),
    ],
)
def test_structure_survives_the_binder(binder, write, markdown, html):
    binder.add(write("b.md", f"# Rule\n\n{markdown}\n"), game="G")
    assert binder.entry("g/rule")["passages"][0]["markdown"] == markdown
    assert rendered(binder, "g/rule") == html


def test_a_die_in_the_name_of_a_rule_is_not_rolled(binder, write):
    text = """
        # D12 Trials

        A D12 Trial settles a doubt. Throw a d12 for it.

        # Leap

        Leaps are D12 Trials. Fail the D12 Trial and fall 2d6 paces.
        """
    binder.add(write("b.md", text), game="G")
    trial, leap = (rendered(binder, f"g/{slug}", dice=True) for slug in ("d12-trials", "leap"))
    assert '<a class="term" href="/g/d12-trials">D12 Trials</a>' in leap
    assert re.findall(r'class="dice"[^>]*>(\w+)', trial + leap) == ["d12", "2d6"]


def test_a_link_spans_the_emphasis_inside_it(binder, write):
    text = "# Luck Die\n\nA red cube.\n\n# Rule\n\nRoll *the Luck* Die now.\n"
    binder.add(write("b.md", text), game="G")
    assert rendered(binder, "g/rule") == (
        '<p>Roll <em>the </em><a class="term" href="/g/luck-die"><em>Luck</em> Die</a> now.</p>'
    )


@pytest.mark.parametrize(
    "layout",
    [
        '[{"text":[0,9,[0,4,"link","javascript:alert(1)"]]}]',
        '[{"text":[0,9,[0,4,"<script>",""],[5,9,"term","x"]]}]',
        '{"not": "a layout"}',
        "[{}]",
    ],
)
def test_a_doctored_layout_gives_plain_text(binder, write, layout):
    binder.add(write("b.md", "# Rule\n\nHold fast\n"), game="G")
    with Database(binder.path) as db:
        db.execute("update passages set layout = ?", [layout])
    assert rendered(binder, "g/rule") == "<p>Hold fast</p>"
