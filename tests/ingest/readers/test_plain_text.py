"""Pasted text gets back the structure that its markup carried."""

import random
import re
import textwrap

import pytest

from glossary.model.body import Paragraph, Table
from ingest.blocks import Document, Heading
from ingest.readers.text import text_blocks
from ingest.structure.outline import outline

PROSE = "Every barge on the canal has a crew, and every crew owes somebody a favour."
LONG = " ".join([PROSE] * 3)
JAPANESE = "船には必ず乗組員がいて、乗組員は誰かに借りがあるものとして扱います。"
GERMAN = "Jeder Kahn auf dem Kanal hat eine Mannschaft, die jemandem einen Gefallen schuldet."
RUSSIAN = "У каждой баржи на канале есть команда, и каждая команда кому-то должна."


def tree(text):
    passages = outline(Document("canal.txt", text_blocks(text)), "Canal")
    return [" > ".join([*passage.path, passage.title]) for passage in passages]


def contents(text, kind):
    return [block.content for block in text_blocks(text) if isinstance(block.content, kind)]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["BOATS", PROSE, "Crews", PROSE, "LOCKS", PROSE], ["BOATS", "BOATS > Crews", "LOCKS"]),
        (["¿Quién rema?", PROSE, "¡Al agua!", PROSE], ["¿Quién rema?", "¡Al agua!"]),
        (["Kapitel 1", GERMAN, "Die Schleuse", GERMAN], ["Kapitel 1", "Kapitel 1 > Die Schleuse"]),
        (
            ["Écluses", f"Droit de passage : {PROSE}", f"Attente : {PROSE}"],
            ["Écluses", "Écluses > Droit de passage", "Écluses > Attente"],
        ),
        (
            ["Шлюзы", f"Плата за проход: {RUSSIAN}", f"Очередь: {RUSSIAN}"],
            ["Шлюзы", "Шлюзы > Плата за проход", "Шлюзы > Очередь"],
        ),
        (
            ["第1章 運河", JAPANESE, "水門", f"通行料：{JAPANESE}", f"待機：{JAPANESE}"],
            [
                "第1章 運河",
                "第1章 運河 > 水門",
                "第1章 運河 > 水門 > 通行料",
                "第1章 運河 > 水門 > 待機",
            ],
        ),
        (
            ["2.1 Locks", f"2.1.1 {PROSE}", f"2.1.2 Lock Fees. {PROSE}"],
            ["2.1 Locks", "2.1 Locks > 2.1.2 Lock Fees"],
        ),
        (
            ["Eel", f"Bite (Night Only; 2/Day). {PROSE}"],
            ["Eel", "Eel > Bite (Night Only; 2/Day)"],
        ),
        (
            [
                "Crew",
                "It has:",
                "Grit: how long it rows",
                "Wit: how well it lies",
                "Luck: all the rest",
            ],
            ["Crew", "Crew > Grit", "Crew > Wit", "Crew > Luck"],
        ),
    ],
)
def test_headings_and_terms_are_found(lines, expected, gap):
    assert tree(gap.join(lines)) == expected


def test_a_list_gets_its_bullets_back_and_ends_at_a_heading():
    text = f"Cargo\nA hold takes these:\nCoal\nSalt\nWool\nTolls\nA toll is due. {PROSE}"
    assert tree(text) == ["Cargo", "Tolls"]
    items = [each.rich.text for each in contents(text, Paragraph) if each.marker]
    assert items == ["Coal", "Salt", "Wool"]


def test_a_stat_block_stays_under_its_name():
    names = ["Eel", "Pike", "Heron"]
    stats = "Small Beast, Hungry\nArmour 12\nSpeed 30 ft.\nTongues None\nThreat 2"
    text = "".join(f"{name}\n{stats}\nActions\n{PROSE}\n" for name in names)
    assert tree(text) == [title for name in names for title in (name, f"{name} > Actions")]


def test_a_table_keeps_its_caption_and_ragged_rows():
    text = f"Tolls\n{PROSE}\nTolls by Boat\t\t\nBoat\tUp\tDown\nSkiff\t1\nBarge\t3\t2"
    [table] = contents(text, Table)
    assert [cell.text for cell in table.rows[1]] == ["Skiff", "1", ""]
    assert contents(text, Paragraph)[-1].kind == "caption"


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_wrapping_at_any_width_keeps_the_headings(width, gap):
    text = gap.join(textwrap.fill(each, width) for each in ["Crews", LONG, "Locks", LONG])
    assert [block.text for block in text_blocks(text)] == ["Crews", LONG, "Locks", LONG]


def test_text_without_spaces_is_unwrapped_without_them():
    text = "水門\n" + textwrap.fill(JAPANESE * 4, 25)
    assert [block.text for block in text_blocks(text)] == ["水門", JAPANESE * 4]


@pytest.mark.parametrize(
    ("divided", "elsewhere", "whole"),
    [
        ("navi-\ngation", "", "navigation"),
        ("lock-\nkeeper", "Ask the lock-keeper.", "lock-keeper"),
        ("one-\nor two-oared", "", "one- or two-oared"),
    ],
)
def test_a_word_divided_at_a_line_end_is_mended(divided, elsewhere, whole):
    text = f"Nobody on the canal has ever had much love for the {divided} rules.\n\n{elsewhere}"
    assert text_blocks(text)[0].text.endswith(f"for the {whole} rules.")


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_or_moved(seed):
    pieces = [PROSE, textwrap.fill(LONG, 50), JAPANESE, "", "", "Locks", "LOCKS", "Take these:"]
    pieces += ["a\tb", "\tc\td\te", "Fees\t\t", "- item", "2. Step", "3.1 Oars", "Range: 3 feet."]
    pieces += [f"Last Orders. {PROSE}", "Wit: how well it lies", "and so on", "Speed 30", "?"]
    text = "\n".join(random.Random(seed).choices(pieces, k=60))
    read = " ".join(
        getattr(block.content, "marker", "") + block.text for block in text_blocks(text)
    )
    assert re.findall(r"\w", read) == re.findall(r"\w", text)


def test_empty_text_has_no_headings():
    assert contents(" \n\n", Heading) == []
