"""A creature is one thing: in its text, on the terminal, and in its note or journal page."""

import csv
import json
import re

import pytest
import yaml

from kb import Binder
from kb._model.stats import unprinted_fields, unprinted_tags
from support.samples import BEASTS, BESTIARY

NEWT = "marsh/bog-newt"
PARTS = (
    "\n\nActions\n\nGnaw. The bog newt deals 1 harm to a boat beside it."
    "\n\nBog Newt Shriek. Everyone who hears it drops an oar."
    "\n\nHabits\n\nIt sleeps through hour 1 of the night."
)


@pytest.fixture
def marsh(binder, write):
    binder.add(write("marsh.md", BESTIARY), game="Marsh")
    return binder


def vault(binder, tmp_path, **options):
    binder.export(tmp_path / "vault", format="obsidian", **options)
    return {note.stem: note.read_text("utf-8") for note in (tmp_path / "vault").rglob("*.md")}


def properties(note):
    return yaml.safe_load(note.split("---\n")[1])


def test_its_text_ends_with_its_parts_and_a_chapter_has_only_its_own(marsh):
    assert marsh.entry(NEWT)["text"].endswith(PARTS)
    assert marsh.entry("marsh/beasts")["text"] == ""


def test_parts_that_are_headings_within_a_part_are_in_its_text(binder, write):
    book = re.sub(r"\*\*(Gnaw|.* Shriek)\.\*\* ", r"#### \1\n\n", BESTIARY)
    binder.add(write("marsh.md", book), game="Marsh")
    assert binder.entry(NEWT)["text"].endswith(
        PARTS.replace("Gnaw. ", "Gnaw\n\n").replace("Shriek. ", "Shriek\n\n")
    )


def test_an_export_added_again_says_nothing_twice(marsh, tmp_path):
    marsh.export(tmp_path / "marsh.json")
    with Binder(tmp_path / "copy.db") as copy:
        copy.add(tmp_path / "marsh.json")
        assert copy.entry(NEWT)["text"] == marsh.entry(NEWT)["text"]


def test_a_ruling_on_a_part_shows_in_the_whole(marsh, run, tmp_path):
    marsh.house("Bog Newt > Habits", "It never rests.", replaces=True)
    notes = vault(marsh, tmp_path, whole=True)
    for text in (marsh.entry(NEWT)["text"], run("show", NEWT).output, notes["Bog Newt"]):
        assert "It never rests." in text
        assert "It sleeps" not in text
    assert not [name for name in notes if name.startswith("Habits")]


def test_a_spreadsheet_has_the_parts_of_an_amended_creature(marsh, tmp_path):
    marsh.house("Bog Newt", "It also fears salt.")
    marsh.export(tmp_path / "marsh.csv", format="csv")
    with open(tmp_path / "marsh.csv", encoding="utf-8-sig", newline="") as file:
        (text,) = [row["text"] for row in csv.DictReader(file) if row["id"] == NEWT]
    assert "fears salt" in text
    assert text.endswith(PARTS)


def test_the_terminal_prints_each_stat_and_part_once(marsh, run):
    shown = run("show", NEWT).output
    assert [shown.count(word) for word in ("Vigour", "vermin", "Actions", "Gnaw.")] == [1] * 4
    assert "Catalogue: Beasts" in shown


def test_only_tags_and_fields_that_the_text_lacks_are_added():
    text = "2nd-circle charm (Witch)\n\nRange: 30 paces\n\nA hedge priest may resist it."
    tags = ["2nd-circle", "witch", "priest", "arm"]
    assert unprinted_tags(tags, "Lull", text) == ["priest", "arm"]
    fields = [{"name": "Range", "value": "30 paces"}, {"name": "Cost", "value": "30"}]
    assert unprinted_fields(fields, text) == fields[1:]


def test_a_note_has_its_fields_as_properties(marsh, tmp_path):
    found = properties(vault(marsh, tmp_path)["Bog Newt"])
    assert (found["Guard"], found["Vigour"], found["MGT"]) == (11, "20 (4d8 + 2)", 21)
    assert found["catalogue"] == "Beasts"
    assert "vermin" in found["descriptors"]


@pytest.mark.parametrize(
    "value", ["no", "1e3", "08", "+2", "1:30", 'a: "b" #c', "{x}", "2020-01-01"]
)
def test_a_property_reads_back_as_printed(binder, write, tmp_path, value):
    stats = f"**Tags:** old\n\n**Mark:** {value}\n\n**Kin:** \\[\\[Moth\\]\\]\n\n**Cost:** 2\n"
    book = "".join(f"# {name}\n\n{stats}\n" for name in BEASTS)
    binder.add(write("marsh.md", book), game="Marsh")
    note = vault(binder, tmp_path)["Bog Newt"]
    found = properties(note)
    assert (found["Mark"], found["Kin"]) == (value, "[ [Moth]]")
    assert '\nMark: "' in note
    assert (found["tags"], found["Tags (field)"]) == (["rules/marsh"], "old")


def test_a_whole_vault_has_one_note_for_a_creature_and_no_broken_link(marsh, tmp_path):
    assert sum(name.startswith("Actions") for name in vault(marsh, tmp_path)) == len(BEASTS)
    notes = vault(marsh, tmp_path, whole=True)
    assert set(notes) == {"Marsh", "Travel", "Poling", "Beasts", *BEASTS}
    assert "## Actions\n\n**Gnaw.** The bog newt deals 1 harm" in notes["Bog Newt"]
    assert "[[Marsh/Bog Newt|shriek]]" in notes["Travel"]
    assert set(re.findall(r"\[\[Marsh/(.+?)\\?\|", "".join(notes.values()))) <= set(notes)


def test_a_whole_journal_has_one_page_for_a_creature_and_no_broken_link(marsh, run):
    journal = run("export", "--format", "foundry", "--whole").stdout
    pages = {page["name"]: page for page in json.loads(journal)["pages"]}
    assert set(pages) == {"Licence and credit", "Travel", "Poling", "Beasts", *BEASTS}
    newt = pages["Bog Newt"]
    assert "<strong>Gnaw.</strong> The bog newt deals 1 harm" in newt["text"]["content"]
    assert f"@UUID[.{newt['_id']}]{{shriek}}" in pages["Travel"]["text"]["content"]
    assert set(re.findall(r"@UUID\[\.(\w+)", journal)) <= {page["_id"] for page in pages.values()}


def test_things_that_a_section_lists_keep_their_notes(binder, write, tmp_path):
    kits = "".join(
        f"**{name} Trap**\n**Bait:** worms\n**Cost:** {cost}\n\n"
        for cost, name in enumerate(BEASTS, 1)
    )
    book = f"# Gear\n\nBuy it in town.\n\n## Traps\n\n{kits}# Travel\n\nGo by boat.\n"
    binder.add(write("gear.md", book), game="Marsh")
    assert properties(vault(binder, tmp_path, whole=True)["Fen Leech Trap"])["Cost"] == 2


def test_whole_says_where_it_makes_no_difference(marsh, run):
    result = run("export", "--whole")
    assert result.stdout == run("export").stdout
    assert "It is for obsidian and foundry" in result.stderr
