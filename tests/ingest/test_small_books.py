"""Two or three rules, in the many ways that people write them down."""

import pytest

from ingest.pipeline import read_source
from support.documents import write_docx
from support.pdfs import Book, column

TOW, ROW = "You pull a barge along.", "You work the oars hard."
PULL, WORK = "Pull a barge along", "Work the oars hard"
BOTH = {"Tow": TOW, "Row": ROW}


@pytest.fixture
def read(tmp_path):
    def read(suffix, text):
        path = tmp_path / f"canal{suffix}"
        if suffix == ".docx":
            write_docx(path, text)
        elif suffix == ".pdf":
            Book(path).draw(column(text.split("\n"))).save()
        else:
            path.write_text(text, encoding="utf-8")
        [found] = read_source(path)
        return found

    return read


def rules(found):
    return {each.title: each.body.text for each in found.book.passages if each.body.text}


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", f"Tow\t{TOW}\nRow\t{ROW}"),
        (".txt", f"Tow = {TOW}\nRow = {ROW}"),
        (".txt", f"Tow:\n{TOW}\n\nRow:\n{ROW}"),
        (".txt", f"**Tow.** {TOW}\n\n**Row.** {ROW}"),
        (".txt", f"== Tow ==\n{TOW}\n=== Row ===\n{ROW}"),
        (".txt", f"# Tow\n{TOW}\nRow\n{ROW}"),
        (".md", f"#Tow\n{TOW}\n\n##Row\n{ROW}"),
        (".md", f"# Boats\nTow: {TOW}\nRow: {ROW}"),
        (".md", f"# Boats\n**Tow**\n{TOW}\n\n**Row**\n\n{ROW}"),
        (".md", f"# Boats\n**Tow:**\n\n{TOW}\n\n**Row:**\n\n{ROW}"),
        (".html", f"<h1>Boats</h1><p>Tow: {TOW}<p>Row: {ROW}"),
        (".html", f"<h1>Boats</h1><p><b>Tow</b><br>{TOW}<p><b>Row</b><br>{ROW}"),
        (".html", f"<pre>Tow\n{TOW}\n\nRow\n{ROW}</pre>"),
        (".docx", f"# Boats\n\nTow: {TOW}\n\nRow: {ROW}"),
        (".pdf", f"Boats\nTow: {TOW}\nRow: {ROW}"),
    ],
)
def test_every_way_gives_the_same_rules(read, suffix, text):
    assert rules(read(suffix, text)) == BOTH


@pytest.mark.parametrize("gap", ["\t", ": ", " - "])
def test_definitions_need_no_full_stop(read, gap):
    expected = {"Tow": PULL, "Row": WORK, "Moor": "Tie up at a post"}
    assert rules(read(".txt", "\n".join(map(gap.join, expected.items())))) == expected


def test_japanese_squares_and_brackets(read):
    text = "■水門\n水門は朝に開く。\n【通行料】銅貨を二枚払う。\n錨：船をその場に止める。"
    paths = [" > ".join([*each.path, each.title]) for each in read(".txt", text).book.passages]
    assert paths == ["水門", "水門 > 通行料", "水門 > 錨"]


def test_a_bold_line_above_stat_labels_names_them(read):
    stats = "**Skill:** Wits **Weight:** 2 lb."
    text = f"# Gear\n**Pole (2 GP)**\n{stats}\n\n**Rope**\n{stats}\n\n## Horn\n{stats}"
    expected = dict.fromkeys(["Pole (2 GP)", "Rope", "Horn"], "Skill: Wits Weight: 2 lb.")
    assert rules(read(".md", text)) == expected


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".txt", "Boats\nPace = Your Wits plus your Brawn.\nLoad = Twice your Brawn + 2."),
        (".txt", "Boats\n" + "".join(f"{n}. Odd Cargo: {TOW}\n" for n in range(1, 13))),
        (".txt", f"Boats\n{TOW}\n#Urgent\n{ROW}"),
        (".md", f"# Boats\n**Example**\n{TOW}\n\n**Note**\n{ROW}"),
        (".md", f"# Boats\n**Never**\nrow against the tide.\n\n**Look out!**\n\n{ROW}"),
        (".md", f"# Boats\n{TOW}\n\n{ROW}\n\nMind You: {TOW}\n\nThen Again: {ROW}"),
    ],
)
def test_what_only_looks_like_a_rule_stays_text(read, suffix, text):
    assert list(rules(read(suffix, text))) == ["Boats"]


def test_a_brief_aside_is_no_term(read):
    terms = ["Bow", "Stern", "Keel", "Mast", "Helm"]
    text = "\n".join(["Boats", *(f"{term}: {TOW}" for term in terms), "Note: See above."])
    assert [each.title for each in read(".txt", text).book.passages] == ["Boats", *terms]


def test_a_template_tag_is_kept_whole_or_noted(read):
    text = f"# Boats\n{{{{table:a/b}}}}\n\n{TOW}"
    assert rules(read(".md", text)) == {"Boats": f"{{{{table:a/b}}}}\n\n{TOW}"}
    brew = read(".md", f"{text}\n\\page")
    assert rules(brew) == {"Boats": TOW}
    assert [note.text for note in brew.book.notes] == ["{{table:a/b}}"]


@pytest.mark.parametrize(("site", "game"), [("Canals SRD", "Canals"), ("My Blog", "Tow")])
def test_a_site_names_the_game_only_if_it_says_so(read, site, game):
    assert read(".html", f"<title>Tow - {site}</title><h1>Tow</h1><p>{TOW}").game == game
