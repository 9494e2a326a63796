"""A file's text becomes the same passages, whether or not it has markup."""

import textwrap

import pytest

from glossary.model.body import readable_text
from glossary.model.rich_text import Mark
from ingest.pipeline import read_source

PROSE = "Every barge on the canal has a crew, and every crew owes somebody a favour."
GLOSSARY = [
    ("Ballast", "Weight carried low to steady a barge."),
    ("Lock Fee", "What the keeper asks before opening a gate."),
    ("Towline", "The rope between a horse and a barge."),
]


@pytest.fixture
def read(tmp_path):
    def read(text, suffix=".txt"):
        path = tmp_path / f"canal-rules{suffix}"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        [found] = read_source(path)
        return found.book

    return read


def tree(book):
    return [" > ".join([*passage.path, passage.title]) for passage in book.passages]


def texts(book):
    return {passage.title: passage.body.text for passage in book.passages}


def tabbed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Crews\n\n{PROSE}\n\nLocks\n\n{PROSE}", ["Crews", "Locks"]),
        (f"Crews\n{PROSE}\nWhat is a Lock?\n{PROSE}", ["Crews", "What is a Lock?"]),
        (f"Crews #\n{PROSE}\nLocks ¶\n{PROSE}\nWeirs[edit]\n{PROSE}", ["Crews", "Locks", "Weirs"]),
        (f"Boats\nCrews\n{PROSE}\nCargo\n{PROSE}", ["Boats", "Boats > Crews", "Boats > Cargo"]),
        (f"1. Boats\n{PROSE}\n1.1 Crews\n{PROSE}", ["1. Boats", "1. Boats > 1.1 Crews"]),
        (f"Boats\n=====\n{PROSE}\n\nCrews\n-----\n{PROSE}", ["Boats", "Boats > Crews"]),
        (f"{PROSE}\n\nLocks\n\n{PROSE}", ["Canal Rules", "Locks"]),
        (f"Cargo\nA hold takes these:\nCoal\nSalt\nWool\n{PROSE}", ["Cargo"]),
        (f"Horn\nRange: 30 feet\nCost: 2 favours\n{PROSE}", ["Horn"]),
        ("Docking\n1. Slow down. Drop the line.\n2. Find a post.", ["Docking"]),
        (
            "Docking\n1. Slow Down. Drop the line.\n2. Tie Up. Find a post.",
            ["Docking", "Docking > 1. Slow Down", "Docking > 2. Tie Up"],
        ),
        (f"Crews\nThey are proud. {PROSE}\nNote: a crew never works for free.", ["Crews"]),
        (f"Crews\nLast Orders. {PROSE}", ["Crews", "Crews > Last Orders"]),
        (
            f"Crews\nSlow waters: {PROSE}\nOld debts and new: {PROSE}",
            ["Crews", "Crews > Slow waters", "Crews > Old debts and new"],
        ),
    ],
)
@pytest.mark.parametrize("suffix", [".txt", ".md"])
def test_structure_is_found_without_markup(read, text, expected, suffix):
    assert tree(read(text, suffix)) == expected


@pytest.mark.parametrize(
    "opening",
    ["**Tow.**", "**Tow**.", "**Tow:**", "_Tow._", "***Tow.***", "**Tow** —", "- **Tow**:"],
)
def test_spellings_of_a_run_in(read, opening):
    assert texts(read(f"# Crews\n\n{opening} {PROSE}", ".md")) == {"Crews": "", "Tow": PROSE}


@pytest.mark.parametrize(
    "paragraph",
    [
        "**Range:** 30 feet",
        "**Speed:** 10 ft.",
        f"**Cost:** Two favours\n**Lasts:** One day\n{PROSE}",
        "**Barges** are slow and hard to turn.",
        "**Example:** Mara drops the line too late.",
    ],
)
def test_other_emphasis_is_no_run_in(read, paragraph):
    assert tree(read(f"# Horn\n\n{paragraph}", ".md")) == ["Horn"]


@pytest.mark.parametrize(
    ("following", "owner"),
    [
        ("- it sinks", "Leak"),
        ("| Roll | Depth |\n|-|-|\n| 1 | it sinks |", "Leak"),
        ("If the leaks go on, it sinks.", "Leak"),
        ("After three mishaps it sinks.\n\n**Fire.** The cargo burns.", "Mishaps"),
        ("By morning it sinks.\n\n**Fire.** The cargo burns.", "Leak"),
        ("By morning it sinks.", "Mishaps"),
    ],
)
def test_what_follows_a_run_in_finds_its_owner(read, following, owner):
    book = read(f"# Mishaps\n\n**Leak.** Water comes in.\n\n{following}", ".md")
    assert [title for title, text in texts(book).items() if "it sinks" in text] == [owner]


def test_a_bullet_term_takes_its_sublist_and_keeps_its_place(read):
    source = "# Mishaps\n\nPick one.\n\n- **Leak.** Water comes in.\n  - Bail.\n- Or nothing."
    mishaps, leak = read(source, ".md").passages
    assert (leak.kind, leak.anchor, leak.line) == ("run-in", 1, 5)
    assert readable_text(leak.body.blocks) == "Water comes in.\n\n- Bail."
    assert readable_text(mishaps.body.blocks) == "Pick one.\n\n- Or nothing."


def test_markdown_formatting_is_kept_beside_the_text(read):
    source = "# Locks\n\nPay *the* [keeper](#keeper). ![A gate](gate.png)\n\n> Hush.\n\n3. Go."
    paragraph, quote, step = read(source, ".md").passages[0].body.blocks
    assert paragraph.rich.text == "Pay the keeper. [Picture: A gate]"
    assert paragraph.rich.marks == (
        Mark(4, 7, "italic"),
        Mark(8, 14, "link", "#keeper"),
        Mark(16, 33, "picture"),
    )
    assert quote.quoted
    assert (step.depth, step.marker) == (1, "3.")


@pytest.mark.parametrize("header", [[], [("Term", "Meaning")]])
def test_a_glossary_becomes_rows(read, header):
    book = read(tabbed(header + GLOSSARY))
    assert texts(book) == dict(GLOSSARY)
    assert {passage.kind for passage in book.passages} == {"row"}
    assert book.passages[0].line == 1 + len(header)


@pytest.mark.parametrize(
    "rows",
    [
        [("d6", "Event"), *((str(n), text) for n, (_, text) in enumerate(GLOSSARY, 1))],
        [("Item", "Price"), ("Rope", "2 gp"), ("Pole", "1 gp"), ("Lamp", "5 gp")],
    ],
)
def test_other_tables_stay_tables(read, rows):
    [passage] = read("Tables\n\n" + tabbed(rows)).printed
    [table] = passage.body.blocks
    assert [tuple(cell.text for cell in row) for row in table.rows] == rows
    assert table.header


def test_a_split_sentence_is_rejoined(read):
    book = read(f"Crews\n\n{PROSE} Mark it with the anchor\n\n() on your sheet.")
    assert texts(book) == {"Crews": f"{PROSE} Mark it with the anchor () on your sheet."}


def test_hard_wrapping_is_undone(read):
    paragraph = " ".join([PROSE] * 4)
    book = read(f"Crews\n\n{textwrap.fill(paragraph, 60)}\n\nLocks\n{textwrap.fill(paragraph, 60)}")
    assert texts(book) == {"Crews": paragraph, "Locks": paragraph}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(read, encoding, newline):
    data = f"# Café{newline}{newline}It’s two\u00a0coins.".encode(encoding)
    assert texts(read(data, ".md")) == {"Café": "It’s two coins."}


def test_navigation_and_a_repeated_table_are_noted(read):
    table = tabbed((f"Knot {letter}", PROSE) for letter in "ABCDEFGHIJKL")
    book = read(f"Home\n\nMaps\n\nKnots\n\n12 knots\n\n{table}\nKnots\n\n12 knots\n\n{table}")
    assert len(book.passages) == 12
    assert [note.code for note in book.notes] == ["navigation"] * 6 + ["repeat"]
    assert (book.notes[1].file, book.notes[1].line, book.notes[1].text) == (
        "canal-rules.txt",
        3,
        "Maps",
    )


def test_link_captions_go_and_stat_labels_stay(read):
    book = read(
        'Locks\n\nPay first (see "Fees").\n\nPage: Fees\n\nDepth: Low\n\n'
        'Then wait (see "Time").\n\nPage: Time\n\nDepth: High'
    )
    assert [(note.code, note.text) for note in book.notes] == [
        ("link-caption", "Page: Fees"),
        ("link-caption", "Page: Time"),
    ]
    assert texts(book)["Locks"].count("Depth") == 2


def test_a_small_table_may_recur(read):
    table = "Pull\tPace\n3\t2\n"
    book = read(f"Mule\n\n{table}\nPony\n\n{table}")
    assert texts(book) == {"Mule": table.strip(), "Pony": table.strip()}
