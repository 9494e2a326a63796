"""The quick ways of reading Markdown agree with the parsers."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.readers.html import fragment_blocks
from ingest.readers.markdown.fast_paths import plain_emphasis, plain_table
from ingest.readers.markdown.inline import InlineReader

PIECES = ["oar", "3", "é", " ", " ", ".", ":", "(", ")", "—", '"', "*", "_", "**"]
PIECES += [" **a b.** ", " _c:_ ", "**_d._**", " *e* ", "***f***"]
CELLS = st.sampled_from(
    [
        "<td>oar</td>",
        "\n<td> a\n b </td>",
        "<th>d6</th>",
        "<td></td>",
        "<td><strong>STR</strong></td>",
    ]
)
ROWS = st.lists(st.lists(CELLS, min_size=2, max_size=3), min_size=1, max_size=3).map(
    lambda rows: "".join(f"\n<tr>{''.join(row)}</tr>" for row in rows)
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_emphasis(source):
    assert plain_emphasis(source) in (None, InlineReader("f", {}).parsed(source))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.just("") | ROWS.map("<thead>{}</thead>".format), ROWS)
def test_tables(head, body):
    html = f"<table>\n{head}<tbody>{body}</tbody></table>\n"
    quick = plain_table(html, 7)
    assert quick is None or fragment_blocks(html, "f", 7) == ([quick], [])


def test_the_fast_paths_are_taken():
    assert plain_emphasis("**_Bite._** _Hit:_ 3 harm.").text == "Bite. Hit: 3 harm."
    assert (
        plain_table("<table><tbody><tr><td>a</td><td>b</td></tr></tbody></table>", 1).text == "a\tb"
    )
