"""Leads are judged by their series, and a run-in ends where the section goes on."""

import pytest

from ingest.pipeline import read_source
from support.pdfs import HEADING, Book, Text, column, prose

RULE = "You haul the barge one length along the towpath."
NAMES = ["Anchor", "Bilge", "Cleat", "Davit", "Eyelet", "Fender"]
NAMES += ["Gaff", "Hatch", "Jib", "Keel", "Lanyard", "Mast"]
TABLE = "**Fares**\n\n| Trip | Coins |\n|---|---|\n| Short | 2 |\n| Long | 5 |"


@pytest.fixture
def read(tmp_path):
    def read(*paragraphs):
        path = tmp_path / "canal.md"
        path.write_text("\n\n".join(["# Barges", "A barge is **slow** to turn.", *paragraphs]))
        return {p.title: p for found in read_source(path) for p in found.book.printed}

    return read


def run_ins(passages):
    return [title for title, passage in passages.items() if passage.kind == "run-in"]


@pytest.mark.parametrize(
    "form", ["**{}:** holds the boat", "- _{}_: holds the boat", "{}: " + RULE, "- {} - " + RULE]
)
def test_three_of_one_form_are_terms_and_one_is_not(read, form):
    assert run_ins(read(*map(form.format, NAMES[:3]))) == NAMES[:3]
    assert run_ins(read(form.format("Anchor"))) == []


def test_figures_and_recurring_labels_are_stats(read):
    assert run_ins(read("**Speed:** 3 knots", "**Crew:** 4", "**Hold:** 20 tons")) == []
    stats = "**Hull:** tarred oak\n\n**Sail:** patched linen\n\n**Cargo:** wet coal"
    assert run_ins(read(*(f"## {name}\n\n{stats}" for name in NAMES[:4]))) == []


def test_a_long_numbered_list_is_a_catalogue_only_in_alphabetical_order(read):
    def numbered(names):
        return "\n".join(f"{n}. {name}: {RULE}" for n, name in enumerate(names, 1))

    assert run_ins(read(numbered(NAMES))) == [f"{n}. {name}" for n, name in enumerate(NAMES, 1)]
    assert run_ins(read(numbered(NAMES[::-1]))) == []


def test_a_lead_ends_at_its_stop_though_the_bold_goes_on(read):
    assert read("**_Tow:_ Spend a coin** to haul the barge.")["Tow"].body.text.startswith("Spend")


@pytest.mark.parametrize(("text", "owner"), [(RULE, "Barges"), ("Pay as Fares shows.", "Tow")])
def test_a_table_after_the_last_run_in_is_its_own_only_if_it_says_so(read, text, owner):
    passages = read(f"**Pole.** {RULE}", f"**Tow.** {text}", TABLE)
    assert [title for title, each in passages.items() if "Coins" in each.body.text] == [owner]


def test_names_with_a_hanging_indent_keep_their_text_wherever_a_line_ends(tmp_path):
    # One of these lengths ends a sentence at the margin.
    names = [f"{name} {part}" for name in NAMES for part in ("Rope", "Ring", "Hook", "Pin")]
    texts = {name: f"You haul{' it' * n} up. {RULE}" for n, name in enumerate(names, 15)}
    entries = [Text(f"{name} - {text}", hang=14, space=0) for name, text in texts.items()]
    book = Book(tmp_path / "canal.pdf")
    for page, at in enumerate(range(0, len(entries), 8)):
        book.draw(
            column([Text(NAMES[page], HEADING), prose(page, 9), *entries[at : at + 8]])
        ).next_page()
    [found] = read_source(book.save())
    assert {p.title: p.body.text for p in found.book.printed if p.kind == "run-in"} == texts


def test_terms_that_share_a_paragraph_are_divided_unless_their_labels_recur(read, tmp_path):
    rule = "It must be tarred again before each winter of the war, or it rots."
    shared = " ".join(f"**{name}**: {rule}" for name in NAMES[:4])
    book = Book(tmp_path / "canal.pdf")
    book.draw(column([Text("Barges", HEADING), prose(1), shared]))
    found = {p.title: p for each in read_source(book.save()) for p in each.book.printed}
    assert [found[name].body.text for name in NAMES[:4]] == [rule] * 4
    assert "Bilge" not in read(shared, "## Rafts", shared)


def test_a_run_in_keeps_the_labelled_lines_that_it_announces(tmp_path):
    lines = ["At will: fog, gust", "Twice a day: hail", "1st night (2 uses): sleet"]
    page = [Text("Lock Wight", HEADING), prose(1), "**Weather.** It can call up these:"]
    book = Book(tmp_path / "canal.pdf")
    book.draw(column([*page, *(Text(line, space=8) for line in lines), Text(RULE, space=8)]))
    found = {p.title: p for each in read_source(book.save()) for p in each.book.printed}
    assert [line for line in lines if line in found["Weather"].body.text] == lines
    assert RULE in found["Lock Wight"].body.text


def test_speakers_who_take_turns_are_not_terms(read):
    turns = [f"**{name}:** {RULE}" for name in ("Mira (Pilot)", *("Host", "Mira") * 3)]
    assert run_ins(read(*turns, "# Knots", f"**Hitch:** {RULE}")) == ["Hitch"]


def test_the_letters_of_an_index_are_not_terms(read):
    lines = [line for name in NAMES for line in (f"**{name[0]}**", f"{name} {'. ' * 24}7")]
    assert run_ins(read(*lines)) == []
