"""An id stays with its rule, and never comes to mean another."""

import re
import sqlite3
from contextlib import closing

import pytest

from glossary.entries.previous_build import PreviousBuild, match_previous_passages
from glossary.model.body import Body, Paragraph
from glossary.model.book import Book, Passage
from glossary.model.rich_text import Rich
from glossary.model.tree import Tree
from kb import NotFound
from support.site import Site, text_of

MOVE = "# Move\n\nOn your turn you may cross one room.\n\n"
RELICS = "# Relics\n\nA relic hums when its bearer lies, and cracks after three such lies.\n\n"
RETITLED = RELICS.replace("three", "four").replace("# Relics", "# Relics & Artifacts")
WOLF = "# Wolf\n\nIt hunts in packs.\n\n{}***Bite.*** It deals 2 harm to one foe.\n\n"
SPIDER = "# Spider\n\nShe waits on a web.\n\n{}***Bite.*** It deals 3 harm to one foe.\n\n"


@pytest.fixture
def add(binder, write):
    return lambda text, name="core.md", **how: binder.add(write(name, text), game="G", **how)


@pytest.mark.parametrize("title", ["Relics & Artifacts", "Heirlooms"])
def test_a_retitled_and_edited_rule_keeps_its_id_history_and_house_rules(add, binder, title):
    add(MOVE + RELICS)
    add("# Relics\n\nNobody may sell one.", "house.md", layer="house")
    add(MOVE + RELICS.replace("three", "four").replace("Relics", title))
    add("# Swim\n\nHold your breath.", "sea.md")
    entry = binder.entry("g/relics")
    assert (entry["id"], entry["title"]) == ("g/relics", title)
    assert "Nobody may sell" in entry["text"]
    assert [each["title"] for each in binder.history("g/relics")] == ["Relics"]


def test_every_title_of_a_big_book_may_change():
    def tree(title, verb, numbers):
        text = "Warden {0} {1} gate {0} from dusk until the bell of tower {0} rings."
        bodies = {n: Body([Paragraph(Rich(text.format(n, verb)))]) for n in numbers}
        passages = [Passage(f"{title} {n}", "heading", body, "a.md") for n, body in bodies.items()]
        return Tree([Book("b", "B", passages)])

    old, new = tree("Post", "guards", range(5000)), tree("Watch", "holds", range(4999, -1, -1))
    found = match_previous_passages(new, set(), PreviousBuild(old))
    assert len(found) == 5000
    assert all(a.title.split()[1] == b.title.split()[1] for a, b in found.items())


def test_a_newcomer_in_the_same_template_is_another_rule(add, binder):
    block = "# {}\n\nA wild beast with armour 12, speed 30 and keen senses. It has {} wounds.\n\n"
    add(block.format("Boar", 5) + block.format("Wolf", 6))
    add(block.format("Boar", 5) + block.format("Spider", 7))
    with pytest.raises(NotFound):
        binder.entry("g/wolf")


@pytest.mark.parametrize("label", ["", "## Actions\n\n"])
@pytest.mark.parametrize("between", ["nothing", "a version", "removal"])
def test_a_wolfs_bite_never_becomes_a_spiders(add, binder, label, between):
    add(MOVE + WOLF.format(label))
    if between == "a version":
        add(MOVE)
    elif between == "removal":
        binder.remove("g:core")
        assert b"wolf" not in binder.path.read_bytes().lower()
    for _ in range(2):
        add(MOVE + SPIDER.format(label))
        with pytest.raises(NotFound):
            binder.entry("g/bite")
    assert binder.entry("g/move")["title"] == "Move"
    add(MOVE + SPIDER.format(label) + WOLF.format(label))
    assert "2 harm" in binder.entry("g/bite")["text"]


def test_a_renamed_owner_keeps_its_parts(add, binder):
    add(MOVE + WOLF.format(""))
    add(MOVE + WOLF.format("").replace("Wolf", "Grey Wolf").replace("2", "4"))
    assert "4 harm" in binder.entry("g/bite")["text"]


@pytest.mark.parametrize("title", ["Cover", "Covers"])
def test_ids_do_not_depend_on_what_came_before_the_book(binder, write, exported, title):
    book = write(
        "core.md",
        "# Combat\n\nFight.\n\n## Cover\n\nA wall spoils their aim.\n\n"
        "# Spying\n\nSneak.\n\n## Cover\n\nYou pose as a merchant.\n",
    )
    extra = write("ours.md", f"# {title}\n\nDucks count double.")
    binder.add(book, game="A")
    binder.add(extra, game="A", layer="house")
    binder.add(extra, game="B", layer="house")
    binder.add(book, game="B")
    a, b = (
        {key[2:]: entry["text"] for key, entry in exported().items() if entry["game"] == game}
        for game in "ab"
    )
    assert a == b
    assert binder.entry(f"b/{title.lower()}")["title"].startswith("Cover")


def test_a_starter_summary_gives_way_to_its_book(binder, write, exported):
    book = write("core.md", "# Wounds\n\nOuch.\n\n**Defenses.** Duck.\n\n# Aspect\n\nA phrase.\n")
    binder.add_starter()
    binder.add(book, game="storypath")
    assert {"storypath/defenses", "storypath/aspect"} <= exported().keys()
    assert binder.entry("storypath/aspects")["id"] == "storypath/aspect"


def test_read_in_context_survives_an_inserted_section(add, binder):
    add(MOVE + RELICS + "## Curses\n\nThey linger.\n")
    page = Site([binder.path]).get("/-/rules/g/relics").text
    path, spot = re.search(r'href="([^"#]+)#([^"]+)">Read in context', page).groups()
    add("# Preface\n\nWelcome.\n\n## Thanks\n\nTo all.\n\n" + MOVE + RETITLED + "## Curses\n\nX.\n")
    site = Site([binder.path])
    assert "A relic hums" in text_of(site.get(path).text.partition(f'id="{spot}"')[2])[:90]
    contents = site.get("/-/rules/-/contents/g/core/at/relics.json").json()["contents"]
    assert [each["title"] for each in contents] == ["Curses"]
    assert site.get("/-/rules/-/read/g/core/2.json").json()["chapter"] == "Preface"
    assert site.get("/-/rules/-/read/g/core/at/nothing").status_code == 404


def test_an_old_slug_in_a_book_address_redirects_with_its_fragment(add, binder):
    add("# Relic\n\nNobody may sell one.", "house.md", layer="house")
    add(MOVE + RELICS)
    reply = Site([binder.path]).get("/-/rules/-/read/g/house/at/relic")
    assert reply.headers["location"] == "/-/rules/-/read/g/house/at/relics#at-relics"


def test_an_earlier_wording_keeps_its_layout_and_titles(add, binder, run):
    gear = (
        "# Gear\n\nPack well.\n\n- Rope\n- Chalk\n\n| Item | Cost |\n|---|---|\n| Lamp | {} |\n\n"
        "***Weight.*** Carry *ten* things.\n"
    )
    add("---\ntitle: First Printing\n---\n" + MOVE + gear.format(3))
    add("---\ntitle: Second Printing\n---\n" + MOVE + gear.format(5).replace("Gear", "Gear Lists"))
    (old,) = binder.history("g/gear")
    assert (old["book_title"], old["title"]) == ("First Printing", "Gear")
    assert "| Lamp | 3 |" in old["markdown"]
    history = Site([binder.path]).get("/-/rules/g/gear").text.partition("Earlier wording")[2]
    for part in ("First Printing", "“Gear”", "<td>3</td>", "<li>Rope", "<em>ten</em>"):
        assert part in history
    shown = run("show", "g/gear", "--history", "--db", binder.path).output
    assert re.search(r"In First Printing until .*, as “Gear”\n(.|\n)*Lamp +3", shown)

    with closing(sqlite3.connect(binder.path)) as conn, conn:
        conn.execute("update revisions set book_title = null, title = null, layout = null")
    assert "Lamp\t3" in Site([binder.path]).get("/-/rules/g/gear").text
