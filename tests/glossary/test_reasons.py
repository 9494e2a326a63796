"""The reason that each merge, layer and link decision carries."""

from dataclasses import replace

import pytest

from glossary.build import build_glossary
from glossary.entries.previous_build import PreviousBuild
from glossary.model.body import Body, Paragraph
from glossary.model.book import Book, Passage
from glossary.model.corrections import Corrections
from glossary.model.rich_text import Mark, Rich

DRIFT = "A boat without oars slides one league downstream every watch until it grounds."
DRIFT_AGAIN = "Every watch, an oarless boat slides one league downstream."
SNOW = "Wind heaps snow against fences and buries the road."


def book(*lines, slug="core", **fields):
    """Each line is `Path > To > Title: text`. A title that starts with `*` is a run-in."""
    passages, by_path = [], {}
    for line in lines:
        path, _, text = line.partition(": ")
        parent, titles = None, path.split(" > ")
        for depth, title in enumerate(titles, 1):
            key, is_last = tuple(titles[:depth]), depth == len(titles)
            if is_last or key not in by_path:
                kind = "run-in" if title.startswith("*") else "heading"
                body = Body([Paragraph(Rich(text))] if is_last and text else [])
                by_path[key] = Passage(title.lstrip("*"), kind, body, slug, parent=parent)
                passages.append(by_path[key])
            parent = by_path[key]
    return Book(slug, slug, passages, **fields)


def build(*books):
    return build_glossary(list(books), PreviousBuild())


def reasons_by_entry(glossary, title):
    return [
        [entry.reasons[passage] for passage in entry.every_passage]
        for entry in glossary.entries
        if entry.title.startswith(title)
    ]


RIVERS = f"Rivers > Drift: {DRIFT}"


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (f"Winter > Snow: {SNOW}", [["unique_name"]]),
        (f"Rivers > Drift > Drift: {SNOW}", [["unique_name", "repeats_parent"]]),
        (f"Boats > Drift: {DRIFT_AGAIN}", [["similar_text", "similar_text"]]),
        (f"Rivers > *Drift: {SNOW}", [["same_place", "same_place"]]),
        (f"Glossary > *Drift: {SNOW}", [["glossary_term", "glossary_term"]]),
        (f"Winter > Drift: {SNOW}", [["dissimilar_text"], ["dissimilar_text"]]),
        (f"Rivers > Drift: {DRIFT_AGAIN}", [["side_by_side"], ["side_by_side"]]),
    ],
)
def test_why_a_namesake_joins_a_rule_or_not(other, expected):
    assert reasons_by_entry(build(book(RIVERS, other)), "Drift") == expected


@pytest.mark.parametrize(
    ("paths", "reason"),
    [
        (["Rivers > Drift (Spell)", "Boats > Drift (Action)"], "different_tags"),
        (["Rivers > *Drift", "Boats > *Drift"], "both_run_ins"),
        (["Boats > Raft > Drift", "Boats > Barge > Drift"], "cousins"),
        (["Raft > *Drift", "Barge > *Drift", "Skiff > *Drift"], "local"),
    ],
)
def test_why_the_same_text_stays_apart(paths, reason):
    glossary = build(book("Preface: Welcome.", *(f"{path}: {DRIFT}" for path in paths)))
    assert reasons_by_entry(glossary, "Drift") == [[reason]] * len(paths)


def test_a_summary_joins_by_its_name():
    summary = book(f"Drift: {SNOW}", slug="notes", layer="summary")
    assert reasons_by_entry(build(book(RIVERS), summary), "Drift") == [["summary_of_rule"] * 2]


def test_a_correction_outranks_the_inferred_reason():
    split = Corrections(split=("Boats > Drift",))
    glossary = build(book(RIVERS, f"Boats > Drift: {DRIFT_AGAIN}", corrections=split))
    assert reasons_by_entry(glossary, "Drift") == [["split_correction"]] * 2
    merge = Corrections(merge=(("Drift", "Snow"),))
    glossary = build(book(RIVERS, f"Winter > Snow: {SNOW}", corrections=merge))
    assert reasons_by_entry(glossary, "Snow") == [["merge_correction"] * 2]


@pytest.mark.parametrize(
    ("lines", "reason", "effect"),
    [
        ([f"Drift: {DRIFT}", "Drift > *Eddy: The boat spins."], "restates_rule", "replaces"),
        ([f"Drift: {DRIFT.replace('one league', 'two leagues')}"], "adds_to_rule", "amends"),
        (["Drift: A raft also spins."], "adds_to_rule", "amends"),
        (["Drift (replaces): Boats stay put."], "effect_stated", "replaces"),
        (["Drift", "Drift > *Whirlpool: It spins."], "adds_run_ins", "amends"),
        (["Rivers", "Rivers > Drift: A raft also spins."], "bare_heading", None),
        (["Portage: Carry the boat."], "new_rule", None),
        (["Ice: It is slippery too."], "ambiguous_name", None),
    ],
)
def test_why_a_house_rule_has_its_effect(lines, reason, effect):
    rules = book(
        RIVERS,
        "Rivers > Drift > *Eddy: The boat stops.",
        "Rivers > Ice: Floes crush a hull.",
        "Winter > Ice: Horses need studded shoes.",
    )
    house = book(*lines, slug="house", layer="house")
    glossary, passage = build(rules, house), house.passages[0]
    assert (glossary.entry_of[passage].reasons[passage], passage.effect) == (reason, effect)
    assert all(set(entry.reasons) == set(entry.every_passage) for entry in glossary.entries)


def link_reasons(text, *marks, **fields):
    rules = book(
        f"Drift: {DRIFT}",
        "Hull Points (HP): What a boat can take before it sinks.",
        "2.4 Mooring: Tie up at dusk.",
        "漂流: 川を下る。",
        **fields,
    )
    rules.passages[0].page = 12
    body = Body([Paragraph(Rich(text, marks))])
    source = replace(rules.passages[1], title="Storms", body=body)
    rules.passages.append(source)
    return [link.reason for link in build(rules).links if link.passage is source]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('For loose boats, see "Drift".', "quoted_title"),
        ("Loose boats are lost (§2.4).", "section_number"),
        ("Loose boats are lost (page 12).", "page_number"),
        ("For loose boats, see Drift.", "cited"),
        ("A wave costs 2 HP.", "abbreviation"),
        ("A gale doubles any Drift.", "capitalised"),
        ("A wave costs some hull points.", "phrase"),
        ("A gale doubles any drift.", "related_text"),
        ("嵐で漂流する。", "caseless_script"),
    ],
)
def test_why_words_are_linked(text, reason):
    assert link_reasons(text) == [reason]


def test_why_marked_or_corrected_words_are_linked():
    text = "A gale doubles any drift."
    assert link_reasons(text, Mark(19, 24, "italic")) == ["emphasised"]
    assert link_reasons(text, Mark(19, 24, "link", "#drift")) == ["hyperlink"]
    forced = Corrections(link={"Storms": {"gale": "Drift"}})
    assert link_reasons(text, corrections=forced) == ["link_correction"]
