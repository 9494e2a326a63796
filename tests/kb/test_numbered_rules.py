"""Numbered clauses, from the file to lookup and links."""

import sqlite3
from contextlib import closing

import pytest

from ingest import read_source
from kb import Binder
from support.pdfs import HEADING, Book, Text, column, prose

WAR = """# Canal War

## 5.0 Movement

[5.1] Each barge moves 1.5 inches (5.32).

5.2 **Towing.** A barge may tow another. See rules 5.1 and 5.4.

## 5.3 Locks

5.31 A lock holds one barge, for 5.1 minutes.

5.32 A full lock is closed [5.2]; see 5.31.

### 5.4 Weirs

5.41 No barge passes a weir.

5.5 Barges stop at night.
"""


def passages(tmp_path, text, name="canal.md"):
    (tmp_path / name).write_text(text)
    [found] = read_source(tmp_path / name, game="Canal")
    return found.book.passages


def test_numbers_decide_the_levels(tmp_path):
    parents = {each.title: each.parent.title for each in passages(tmp_path, WAR) if each.parent}
    assert parents["5.32"] == "5.3 Locks"
    for title in ("5.1", "5.2 Towing", "5.3 Locks", "5.4 Weirs", "5.5"):
        assert parents[title] == "5.0 Movement"


@pytest.mark.parametrize("line", ["1.{} metres is one pace.", "{}. Pull the oar.", "{}.5 Oars do."])
def test_figures_and_lists_are_no_clauses(tmp_path, line):
    text = "# Oars\n\n" + "\n\n".join(line.format(n) for n in range(1, 7))
    assert [each.title for each in passages(tmp_path, text)] == ["Oars"]


def test_clauses_are_found_and_linked_after_a_rebuild(tmp_path):
    (tmp_path / "canal.md").write_text(WAR + "\n5.6 **Towing.** A barge may tow another.\n")
    (tmp_path / "more.md").write_text("# Mooring\n\nTie up at the bank.\n")
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(tmp_path / "canal.md", game="Canal")
        binder.add(tmp_path / "more.md", game="Canal")
        for name, titles in {
            "5.32": ["5.32"],
            "rule 5.2": ["5.2 Towing"],
            "5.6": ["5.6 Towing"],
            "5.3.2": [],
            "53.2": [],
        }.items():
            assert [each["title"] for each in binder.lookup(name)["entries"]] == titles
    with closing(sqlite3.connect(tmp_path / "binder.db")) as db:
        linked = sorted(text for (text,) in db.execute("select text from links") if "." in text)
    assert linked == ["5.1", "5.2", "5.31", "5.32", "5.4"]


NUMBERINGS = [
    ("1.", "1.1", "1.1.1", "1.1.2", "1.2", "1.2.1"),
    ("1.0", "1.1", "1.11", "1.12", "1.2", "1.21"),
    ("100.", "100.1", "100.1a", "100.1b", "100.2", "100.2a"),
    ("A.", "A.1", "A.1.1", "A.1.2", "A.2", "A.2.1"),
]
CITATIONS = ["(see {})", "as described in {}", "under {}", "(Exception: {})", "per {}"]


def linked_titles(binder, name):
    [passage] = binder.show(name)["passages"]
    return [binder.show(link["to"])["title"] for link in passage["links"]]


@pytest.mark.parametrize("suffix", ["md", "txt", "pdf"])
@pytest.mark.parametrize("numbering", NUMBERINGS, ids=lambda numbers: numbers[2])
def test_each_numbering_gives_clauses_that_cite_each_other(binder, tmp_path, numbering, suffix):
    chapter, *numbers = numbering
    cited = dict(zip(numbers, numbers[1:] + numbers[:1], strict=True))
    clauses = [
        f"{number} {prose(seed, 2)} A barge may pass {citation.format(cited[number])}."
        for seed, (number, citation) in enumerate(zip(numbers, CITATIONS, strict=True))
    ]
    path, title = tmp_path / f"canal.{suffix}", f"{chapter} Waterways"
    if suffix == "pdf":
        Book(path).draw(column([Text(title, HEADING), *clauses])).save()
    else:
        path.write_text("\n\n".join(["# " * (suffix == "md") + title, *clauses]))
    binder.add(path, game="Canal")
    assert {n: linked_titles(binder, n) for n in numbers} == {n: [cited[n]] for n in numbers}


@pytest.mark.parametrize("amount", ["in 5.1 turns", "times 5.1", "for 1d8 (5.1)", "at 5.1m"])
def test_an_amount_that_is_also_a_rules_number_is_no_link(binder, tmp_path, amount):
    (tmp_path / "canal.md").write_text(WAR + f"\n5.6 A punt is poled {amount}.\n")
    binder.add(tmp_path / "canal.md", game="Canal")
    assert linked_titles(binder, "5.6") == []
