"""Signs, list markers and text that looks like markup are read as their author meant them."""

import pytest

from ingest.pipeline import read_source

OPENINGS = {
    "txt": "Tolls\n\nEach lock has its price.\n\n",
    "md": "# Tolls\n\nEach lock has its price.\n\n",
    "html": "<h1>Tolls</h1>\n\n<p>Each lock has its price.</p>\n\n",
}


@pytest.fixture
def read(write):
    def read(suffix, text):
        (found,) = read_source(write(f"book.{suffix}", OPENINGS[suffix] + text), game="G")
        return found.book

    return read


def said(book):
    return book.passages[0].body.readable.removeprefix("Each lock has its price.\n\n")


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize(
    "text",
    [
        "+ 2 with a pilot\n\n- 1 at night",
        "- 2 at night\n\n- 1d4 in fog",
        "+ Quick to load\n\n- Slow to turn",
        "+ your rank",
        "- a rope\n- an oar",
        "2. Eels\n7. Reeds\n12. Silver",
        "3. Gold\n2. Silver\n1. Tin",
        "1) Row\n2) Rest",
        "(a) Row hard\n(b) Rest well",
        "i. Row hard\nii. Rest well",
        "Pay 2*SIZE*locks, or SIZE*CREW*2, or (1+2)*3 and 4*(5), or 2**3 and 3**2.",
        "Pay if a==1 or b==2, and if a<b and c>d.",
        "<Guild>",
        "> 10 opens the gate.",
        ">= 10 opens the gate.",
        '[Wet]: Slows "a lot"',
        "[Pace]: 1/2",
        "12.",
    ],
)
def test_it_reads_as_it_was_typed(read, suffix, text):
    assert said(read(suffix, text)) == text


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("txt", "- 2 oars\n- a rope", "• 2 oars\n- a rope"),
        ("md", "- 2 oars\n- a rope", "• 2 oars\n- a rope"),
        ("md", "+ an oar\n+ a rope", "- an oar\n- a rope"),
        ("md", "* + 2 by day\n* - 1 by night", "- + 2 by day\n- - 1 by night"),
        ("md", "1. Row\n1. Rest", "1. Row\n2. Rest"),
        ("md", "Two *eel*s and **2**d6 *reeds*.", "Two eels and 2d6 reeds."),
        ("md", "See [the map][m].\n\n[m]: maps/river.html", "See the map."),
        ("md", "<table><tr><td>*Eel*, **2**</td><td>2*3*4</td></tr></table>", "Eel, 2\t2*3*4"),
        ("html", "<ol><li value=2>Eels<li value=7>Reeds<li>Tin</ol>", "2. Eels\n7. Reeds\n8. Tin"),
        ("html", "<ol reversed><li>Gold<li>Tin</ol>", "2. Gold\n1. Tin"),
        ("html", "<ol start=-1><li>Ebb<li>Slack</ol>", "-1. Ebb\n0. Slack"),
        ("html", "<ol type=A start=26><li>Row<li>Rest</ol>", "Z. Row\nAA. Rest"),
        ("html", "<ol type=i start=4><li>Row<li type=a>Rest</ol>", "iv. Row\ne. Rest"),
        ("html", "<ol style='list-style: upper-roman'><li>Row</ol>", "I. Row"),
        ("html", "<ul><li>2 oars</ul>", "• 2 oars"),
        (
            "html",
            "<table><tr style='text-decoration:line-through'><td>Eel<td>2<tr><td>Eel<td>3</table>",
            "~~Eel~~\t~~2~~\nEel\t3",
        ),
    ],
)
def test_markup_reads_as_it_was_meant(read, suffix, text, expected):
    book = read(suffix, text)
    assert (said(book), list(book.notes)) == (expected, [])


@pytest.mark.parametrize("opener", ["<!--", "<script>", "<style>"])
@pytest.mark.parametrize(
    ("suffix", "rest"), [("md", "# Weirs\n\nGo round."), ("html", "<h1>Weirs</h1>Go round.")]
)
def test_what_is_never_closed_hides_nothing(read, suffix, opener, rest):
    book = read(suffix, f"{opener} mend\n\n{rest}")
    assert said(book) == f"{opener} mend"
    assert (book.passages[1].title, book.passages[1].body.text) == ("Weirs", "Go round.")
    assert [(note.code, note.line) for note in book.notes] == [("unclosed", 5)]


def test_a_link_definition_that_nothing_uses_is_noted(read):
    assert [note.text for note in read("md", "[Wet]: oars/poles").notes] == ["[Wet]: oars/poles"]


def test_scores_copied_as_a_column_are_a_table_in_one_creature(write):
    text = (
        "Weir Pike\nLarge fish\nMIG\n9 (-1)\nAGI\n14 (+2)\nWIT\n3 (-4)\n"
        "Guard 11\nVigour 6 (1d10)\nThreat ¼ (50 XP)\nIt lurks below the weir and bites at oars.\n"
    )
    (found,) = read_source(write("pike.txt", text), game="G")
    (pike,) = found.book.passages
    assert pike.title == "Weir Pike"
    assert pike.body.text.startswith("Large fish\n\nMIG\tAGI\tWIT\n9 (-1)\t14 (+2)\t3 (-4)\n")
    assert "Threat ¼ (50 XP)" in pike.body.text


def test_a_hyphen_between_a_term_and_an_amount_is_kept(read):
    book = read("md", "**Fog** - 2 to every roll that you make to steer the barge at night.")
    assert (book.passages[1].title, book.passages[1].body.text[:6]) == ("Fog", "- 2 to")


def test_what_a_page_embeds_is_marked_or_noted(read):
    book = read("html", "<p>Watch: <video src=knot.mp4></video></p><iframe src=fees.html></iframe>")
    assert said(book) == "Watch: [video]"
    assert sorted(note.text for note in book.notes) == ["fees.html", "knot.mp4"]
