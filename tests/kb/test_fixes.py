import itertools
import sqlite3
import tomllib
from contextlib import closing

import pytest

from glossary.errors import NotFound, RulebinderError
from ingest.options import Options
from kb import Binder
from kb._model.fixes import EntryFix
from kb._model.selection import Selection
from kb._service import BinderFile
from kb._service.fixes import commands, lines, words
from support.misread_book import RELICS, relics
from support.pdfs import HEADING, LEFT, Book, Text, column, line, prose

BOOK = """
    # Travel

    Roads are slow in the fens.

    ## Cover

    Reeds hide a walker from the rain. See Wading.

    ## Wading

    You cross a ford at half speed.

    **Leeches.** Each ford costs you one drop of blood.

    **Mud.** Your boots come off on a roll of one.

    ### Rafts

    A raft carries four.

    ### Punts

    A punt carries two, and is a cure for Wading.

    # Fights

    Blades come out at dusk.

    ## Cover

    A wall stops any arrow that is loosed at you.

    ## Fleeing

    You drop your pack and run.

    ## Running Away

    Nobody chases a coward for more than a mile.
"""


class Owner:
    def __init__(self, binder):
        self.binder, self.file, self._ids = binder, BinderFile(binder.path), itertools.count(1)

    def fix(self, kind, entry, value=""):
        fix_id = f"fix{next(self._ids)}"
        value = value if kind in ("retitle", "alias", "split") or not value else f"fens/{value}"
        commands.fix_entry(self.file, fix_id, EntryFix(kind, f"fens/{entry}", value))
        return fix_id

    def reread_with(self, fix):
        fix = fix._replace(id=f"fix{next(self._ids)}")
        commands.reread_with(self.file, "fens:core", fix, Options())
        return fix.id

    def undo(self, fix_id):
        commands.undo(self.file, "fens", fix_id)

    def ask(self, query, *arguments):
        with self.file.queries() as queries:
            return getattr(queries, query)(*arguments)

    def entry(self, slug):
        return self.binder.entry(f"fens/{slug}")

    def outline(self):
        return outline(self.binder)

    def reaches(self, text, nth=0):
        printed = lines.survey(self.file.path, self.ask("paged_files", "fens:core")[0]).result()
        at = [at for at, each in enumerate(printed) if each.text.startswith(text)][nth]
        return printed[at], {reach.name: reach for reach in lines.reaches(printed, at)}

    def mark(self, text, reach, role, rank="", nth=0):
        picked, reaches = self.reaches(text, nth)
        return self.reread_with(lines.fix_for(picked, reaches[reach], role, rank))


def outline(binder):
    with closing(BinderFile(binder.path)) as file, file.queries() as queries:
        passages = queries.passages("fens:core", 0, None)
    return [" > ".join([*each["path"], each["title"]]) for each in passages]


def state(binder):
    """All that a reader can see, whatever the ids."""
    with closing(sqlite3.connect(binder.path)) as conn:
        return conn.execute(
            "select p.title, p.text, anchor, e.title, e.text,"
            " (select title from passages where id = p.parent),"
            " (select group_concat(alias) from aliases where entry = e.id),"
            " (select group_concat(text) from links where passage = p.id),"
            " (select group_concat(code) from doubts where passage = p.id)"
            " from passages p join entries e on e.id = p.entry order by p.book, position"
        ).fetchall()


@pytest.fixture
def empty(binder):
    owner = Owner(binder)
    yield owner
    owner.file.close()


@pytest.fixture
def owner(empty, write):
    empty.binder.add(write("core.md", BOOK), game="Fens")
    return empty


@pytest.fixture
def printed(empty, tmp_path):
    empty.binder.add(relics(tmp_path / "core.pdf"), game="Fens")
    return empty


def fix_much(owner):
    return [
        owner.fix("alias", "cover", "Umbrella"),
        owner.fix("retitle", "cover", "Shelter"),
        owner.fix("retitle", "travel", "Journeys"),
        owner.fix("move-with-rest", "rafts", "travel"),
        owner.fix("move", "mud", "cover"),
        owner.fix("move", "cover", "fights"),
        owner.fix("merge", "fleeing", "running-away"),
        owner.fix("unlink", "cover", "wading"),
    ]


def test_fixes_change_just_the_entry_meant_and_keep_its_id(owner):
    fix_much(owner)
    assert owner.outline() == [
        "Journeys",
        "Journeys > Wading",
        "Journeys > Wading > Leeches",
        "Journeys > Rafts",
        "Journeys > Punts",
        "Fights",
        "Fights > Shelter",
        "Fights > Shelter > Mud",
        "Fights > Cover",
        "Fights > Fleeing",
        "Fights > Running Away",
    ]
    shelter = owner.entry("cover")
    assert (shelter["id"], shelter["aliases"]) == ("fens/cover", ["Umbrella"])
    assert [link for each in shelter["passages"] for link in each["links"]] == []
    assert owner.entry("cover-fights")["aliases"] == []
    assert owner.entry("running-away") == owner.entry("fleeing")
    assert not any(each.is_idle for each in owner.ask("fixes", "fens"))


@pytest.mark.parametrize("order", [range(8), range(7, -1, -1), (2, 5, 1, 7, 3, 0, 6, 4)])
def test_fixes_are_undone_in_any_order(owner, order):
    before, made = state(owner.binder), fix_much(owner)
    for at in order:
        owner.undo(made[at])
        assert not any(each.is_idle for each in owner.ask("fixes", "fens"))
    assert state(owner.binder) == before


def test_fixes_outlast_rereading_a_new_version_and_another_game(owner, write):
    fix_much(owner)
    owner.reread_with(words.correction(owner.ask("book_texts", "core"), "four", "five").fix)
    fixed, titles = state(owner.binder), owner.outline()
    owner.binder.reread()
    assert state(owner.binder) == fixed
    owner.binder.add(write("new/core.md", BOOK.replace("slow", "bad")), game="Fens")
    assert owner.outline() == titles
    assert owner.entry("rafts")["text"] == "A raft carries five."
    owner.binder.edit("core", game="Marsh")
    assert len(owner.ask("fixes", "marsh")) == 9


def test_the_download_gives_the_same_book_and_keeps_the_files_own_keys(empty, write, tmp_path):
    write("rulebinder.toml", '[files."core.md".aliases]\nPunts = [\'"skiff"\']\n')
    empty.binder.add(write("core.md", BOOK), game="Fens")
    fix_much(empty)
    empty.reread_with(words.correction(empty.ask("book_texts", "core"), "four", "five").fix)
    write("other/rulebinder.toml", empty.ask("settings_file", "core"))
    with Binder(tmp_path / "other.db") as other:
        other.add(write("other/core.md", BOOK), game="Fens")
        assert state(other) == state(empty.binder)
        assert other.entry("fens/punts")["aliases"] == ['"skiff"']


def test_undoing_a_title_brings_back_the_one_in_the_file(empty, write):
    write("rulebinder.toml", '[retitle]\nPunts = "Skiffs"\n')
    empty.binder.add(write("core.md", BOOK), game="Fens")
    empty.undo(empty.fix("retitle", "skiffs", "Canoes"))
    assert empty.entry("skiffs")["title"] == "Skiffs"


def test_namesakes_under_one_heading_are_told_apart_by_their_opening(empty, write):
    text = "# Omens\n\n## Crow\n\nIt brings rain by noon.\n\n## Crow\n\nA friend will lie to you.\n"
    empty.binder.add(write("core.md", text), game="Fens")
    [second] = [each.entry for each in empty.ask("book_texts", "core") if "friend" in each.text]
    empty.fix("retitle", second.removeprefix("fens/"), "Rook")
    assert empty.outline() == ["Omens", "Omens > Crow", "Omens > Rook"]
    settings = tomllib.loads(empty.ask("settings_file", "core"))
    assert settings == {"retitle": {"Omens > Crow ~ A friend will": "Rook"}}


def test_a_bare_heading_is_told_from_its_namesake_further_down(empty, write):
    text = "# Fens\n\n## Maps\n\nDraw one.\n\n### Fens\n\nThey are wet.\n\n### Ink\n\nIt runs.\n"
    empty.binder.add(write("core.md", text), game="Fens")
    empty.fix("move", "ink", empty.ask("book_texts", "core")[0].entry.removeprefix("fens/"))
    assert empty.outline()[-1] == "Fens > Ink"


def test_a_retitled_entry_keeps_its_other_books_and_its_rulings(owner, write):
    more = "# Boats\n\n## Rafts\n\nA raft carries four, or two and a goat.\n"
    owner.binder.add(write("more.md", more), game="Fens")
    owner.binder.house("Rafts", "Goats ride free.")
    made = owner.fix("retitle", "rafts", "Floats")
    owner.fix("alias", "punts", "Skiff")
    entry = owner.entry("rafts")
    assert (entry["title"], len(entry["passages"])) == ("Floats", 3)
    owner.undo(made)
    assert [each["title"] for each in owner.entry("rafts")["passages"]][1:] == ["Rafts", "Rafts"]
    owner.fix("split", "rafts", "fens:more#1")
    assert len(owner.binder.lookup("Rafts")["entries"]) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("retitle", "rafts", " "), "Type a name"),
        (("alias", "rafts", "rafts"), "already finds"),
        (("move", "wading", "rafts"), "cannot go there"),
        (("move", "rafts", "mud"), "not a heading"),
        (("merge", "rafts", "rafts"), "with itself"),
        (("split", "rafts", "fens:core#1"), "no longer one of several"),
    ],
)
def test_a_fix_that_cannot_be_made_changes_nothing(owner, arguments, message):
    with pytest.raises(RulebinderError, match=message):
        owner.fix(*arguments)
    assert owner.ask("fixes", "fens") == []


def test_players_get_the_fixes_but_no_word_of_a_hidden_book(owner, write, tmp_path):
    secret = "# Plots\n\n## Hag\n\nShe waits beside Wading.\n\n## Vampire\n\nHe owns the ferry.\n"
    owner.binder.add(write("plots.md", secret), game="Fens")
    owner.fix("merge", "rafts", "vampire")
    owner.binder.edit("plots", gm_only=True)
    owner.fix("merge", "punts", "hag")
    owner.fix("retitle", "plots", "Treachery")
    owner.fix("alias", "plots", "Doom")
    owner.binder.house("fens/plots", "It is worse on Sundays.")
    owner.fix("retitle", "wading", "Fording")
    owner.fix("move", "mud", "fights")
    owner.ask("write_subset", Selection(for_players=True), tmp_path / "players.db")
    stored = (tmp_path / "players.db").read_bytes().lower()
    assert [w for w in (b"vampire", b"hag", b"treachery", b"doom", b"plots") if w in stored] == []
    with Binder(tmp_path / "players.db") as players:
        assert outline(players) == owner.outline()


def test_a_word_is_corrected_in_one_entry_or_in_all(owner):
    texts = owner.ask("book_texts", "core")
    assert len(words.correction(texts, "carries", "holds").places) == 2
    made = owner.reread_with(words.correction_in(texts, "fens/punts", "carries", "holds").fix)
    assert owner.entry("punts")["text"].startswith("A punt holds two")
    assert owner.entry("rafts")["text"] == "A raft carries four."
    with pytest.raises(RulebinderError, match="undo that one first"):
        owner.reread_with(words.correction(owner.ask("book_texts", "core"), "holds", "fits").fix)
    commands.reread_without(owner.file, "core", made, Options())
    assert owner.entry("punts")["text"].startswith("A punt carries two")


def test_a_title_is_made_and_unmade_in_any_format(owner):
    owner.reread_with(words.no_title(owner.ask("book_texts", "core"), "fens/fleeing").fix)
    owner.reread_with(words.new_title(owner.ask("book_texts", "core"), "A raft carries four").fix)
    assert "Fights > Fleeing" not in owner.outline()
    assert "Travel > Wading > A raft carries four" in owner.outline()


def test_books_that_are_joined_keep_the_fixes_of_each(empty, write):
    write("pile/a.md", "# Lamps\n\nWick RPG is a roleplaying game of lamps.\n")
    pile = write("pile/b.md", "# Boats\n\nKeel RPG is a roleplaying game of b0ats.\n").parent
    empty.binder.add(pile)
    for entry, title in (("wick-rpg/lamps", "Lights"), ("keel-rpg/boats", "Hulls")):
        commands.fix_entry(empty.file, title, EntryFix("retitle", entry, title))
    word = words.correction(empty.ask("book_texts", "b"), "b0ats", "boats").fix
    commands.reread_with(empty.file, "b", word._replace(id="word"), Options())
    empty.binder.add(pile, game="Fens")
    assert empty.binder.entry("wick-rpg/lamps")["title"] == "Lights"
    boats = empty.binder.entry("keel-rpg/boats")
    assert (boats["title"], boats["text"][-14:]) == ("Hulls", "game of boats.")
    empty.undo("Hulls")
    assert empty.binder.entry(boats["id"])["title"] == "Boats"


def test_without_an_original_only_entries_can_be_fixed(empty, write):
    empty.binder.add(write("core.md", BOOK), game="Fens", original=False)
    empty.undo(empty.fix("move", "rafts", "fights"))
    with pytest.raises(NotFound, match="has no original"):
        empty.reread_with(words.correction(empty.ask("book_texts", "core"), "four", "five").fix)


def test_a_doubt_that_was_checked_stays_away_until_that_is_undone(empty, write):
    empty.binder.add(write("core.md", "# Oars\n\nThey cr#ak at dawn.\n"), game="Fens")
    empty.undo(empty.fix("checked", "oars"))
    made = empty.fix("checked", "oars")
    empty.binder.reread()
    assert empty.ask("doubts", "fens") == []
    empty.undo(made)
    assert [each["code"] for each in empty.ask("doubts", "fens")] == ["garbled"]


SECTIONS = ["Sailing", "Ahoy There", "Rowing", "Relics"]


@pytest.mark.parametrize(("role", "kind"), [("heading", "heading"), ("term", "run-in")])
def test_every_line_with_a_look_gets_a_role_even_in_a_new_version(printed, tmp_path, role, kind):
    assert printed.outline() == SECTIONS
    assert [each.lead for each in printed.reaches("Tide")[1]["look"].lines] == RELICS
    printed.mark("Tide Bell", "look", role)
    bell = printed.entry("tide-bell")
    assert (bell["passages"][0]["kind"], bell["text"].split()) == (
        kind,
        f"two crowns {prose(10)}".split(),
    )
    names = [*RELICS, "Kelp Crown"]
    printed.binder.add(relics(tmp_path / "v2/core.pdf", names, [prose(20)]), game="Fens")
    assert printed.outline() == ["Foreword", *SECTIONS, *(f"Relics > {name}" for name in names)]


def test_a_close_list_has_one_look_and_a_word_that_wrapped_has_another(empty, tmp_path):
    book = Book(tmp_path / "core.pdf")
    wrapped = "Whoever takes the last watch before the boats leave the shore must"
    book.draw(column([Text("Gear", HEADING), prose(1, 4)], width=250))
    book.draw(line(LEFT, 300, wrapped), line(LEFT, 312, "**Bail Out** the hull with a pail."))
    for at, name in enumerate(["Pail", "Oar", "Tow Rope"]):
        book.draw(line(LEFT, 400 + 12 * at, f"**{name}** sold for {at + 2} pence"))
    empty.binder.add(book.save(), game="Fens")
    assert [each.lead for each in empty.reaches("Oar")[1]["look"].lines] == [
        "Pail",
        "Oar",
        "Tow Rope",
    ]


def test_what_is_said_of_one_line_holds_against_its_look(printed):
    printed.mark("Salt Lantern", "line", "text")
    printed.mark("Tide Bell", "look", "heading", "beside")
    printed.mark("Ahoy There", "line", "text")
    assert printed.outline() == ["Sailing", "Rowing", "Relics", "Tide Bell", "Gull Whistle"]
    assert "Ahoy There" in printed.entry("sailing")["text"]


def test_clutter_goes_from_one_place_or_from_all_with_a_note(printed):
    assert {n: len(r.lines) for n, r in printed.reaches("Turn")[1].items()} == {
        "line": 1,
        "words": 2,
    }
    printed.mark("Turn the leaf", "line", "clutter", nth=1)
    assert ["Turn" in printed.entry(each)["text"] for each in ("sailing", "rowing")] == [
        True,
        False,
    ]
    printed.mark("Turn the leaf", "words", "clutter")
    assert "Turn" not in printed.entry("sailing")["text"]
    with closing(sqlite3.connect(printed.file.path)) as conn:
        notes = conn.execute("select text from notes where code = 'clutter'").fetchall()
    assert notes == [("Turn the leaf",)] * 2


def test_lines_are_read_from_the_file_and_kept_for_rereading(printed, write, tmp_path):
    printed.mark("Tide Bell", "look", "heading")
    write("other/rulebinder.toml", printed.ask("settings_file", "core"))
    with Binder(tmp_path / "other.db") as other:
        other.add(relics(tmp_path / "other/core.pdf"), game="Fens")
        other.reread()
        assert outline(other) == printed.outline() != SECTIONS


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('lines = ["Oars"]', r"Start each one with \[\[lines\]\]"),
        ('[[lines]]\ntext = "Oars"', "give a role"),
        ('[[lines]]\nrole = "term"', "text or its look"),
        ('[[lines]]\nrole = "term"\npage = "3"', "no key 'page'"),
    ],
)
def test_a_mistake_under_lines_is_named(binder, write, settings, message):
    write("rulebinder.toml", settings)
    with pytest.raises(RulebinderError, match=message):
        binder.add(write("core.md", BOOK))
