import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kb import RulebinderError

RULES = """
    # Free Action

    An action that costs no action, so take any action of this sort at will, action after action.

    # Action

    One thing done on your turn.

    # Two-Handed

    It needs both hands.

    # Thrown [X/Y]

    It can be hurled.

    # Knight’s Oath

    Sworn at dawn.
    """


@pytest.fixture
def rules(binder, write):
    binder.add(write("core.md", RULES), game="G")
    return binder


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("action", "Action"),
        ("ACTION", "Action"),
        ("two handed", "Two-Handed"),
        ("Thrown [X/Y]", "Thrown [X/Y]"),
        ("thrown", "Thrown [X/Y]"),
        ("knight's oath", "Knight’s Oath"),
        ("knights oath", "Knight’s Oath"),
        ("hurling", "Thrown [X/Y]"),
    ],
)
def test_the_right_entry_comes_first(rules, query, title):
    assert rules.search(query)[0]["title"] == title


@pytest.mark.parametrize(("query", "title"), [("dieing", "Dying"), ("xcard", "The X-Card")])
def test_a_name_need_not_start_as_the_query_does(binder, write, query, title):
    text = "# Dice\n\nRoll one die.\n\n# Dying\n\nYou fade.\n\n# The X-Card\n\nTap it to stop."
    binder.add(write("core.md", text), game="G")
    assert binder.search(query)[0]["title"] == title


def test_a_snippet_marks_the_words_found(rules):
    (hit,) = rules.search("hurling")
    assert [hit["snippet"][start:end] for start, end in hit["marks"]] == ["hurled"]


def test_a_game_filter_keeps_other_games_out(binder, binder_path):
    assert {hit["game"] for hit in binder.search("move")} == {"lanterns", "tides"}
    assert [hit["id"] for hit in binder.search("move", game="tides")] == [
        "tides/move",
        "tides/squall",
    ]


def test_pages_join_up(binder, binder_path):
    pages = [binder.search("move", limit=2, offset=offset) for offset in (0, 2, 4, 6)]
    assert [hit for page in pages for hit in page] == binder.search("move")


def test_a_very_long_query_is_refused(rules):
    with pytest.raises(RulebinderError, match="500 characters"):
        rules.search("action " * 100)


OPERATORS = [*"\"'*-:()^{}[]+\\ \0\ud800", "AND", "OR", "NOT", "NEAR", "title:", "game:", "action"]


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(OPERATORS) | st.text(max_size=4), max_size=12).map("".join))
def test_no_query_raises(rules, query):
    assert {hit["game"] for hit in rules.search(query)} <= {"g"}
    assert {entry["game"] for entry in rules.lookup(query)["entries"]} <= {"g"}


GAME = """
    # Opportunity Range

    The faces that bring you luck.

    # Advantage

    Roll two dice and keep the better.

    # Shardmail

    Glass armor. While it is cracked, you are Slowed.

    # Slow Turn

    A slow turn comes late, as slow things do.

    # Mud

    Mud leaves you Slowed, and may not be jumped.

    # Physical Defense

    It guards the body.

    # Difficulty Class

    What a roll must meet.

    # Cumbersome [X]

    It needs that much brawn.

    # Hit Points

    How much harm you can bear.

    # Déjà Vu

    Repeat your last deed.

    # Æther

    The stuff between stars.

    # Prices

    | Item | Marks |
    |---|---|
    | Spyglass | 40 |
    """


@pytest.fixture
def game(binder, write):
    binder.add(write("core.md", GAME), game="G")
    return binder


def results(binder, query, **options):
    return binder.search_page(query, **options)


def titles(binder, query):
    return [hit["title"] for hit in binder.search(query)]


@pytest.mark.parametrize(
    ("query", "title", "corrected"),
    [
        ("opp ran", "Opportunity Range", None),
        ("advantages", "Advantage", None),
        ("advantge", "Advantage", "Advantage"),
        ("shard mail", "Shardmail", None),
        ("physical defence", "Physical Defense", None),
        ("DC", "Difficulty Class", None),
        ("cumbersome 3", "Cumbersome [X]", None),
        ("hp", "Hit Points", None),
        ("deja vu", "Déjà Vu", None),
        ("aether", "Æther", None),
        ("spyglass", "Prices", None),
        ("spyglas marks", "Prices", "spyglass marks"),
        ("glass armour", "Shardmail", None),
        ("how much harm can I take?", "Hit Points", None),
        ("may not", "Mud", None),
    ],
)
def test_however_it_is_asked(game, query, title, corrected):
    found = results(game, query)
    assert (found["hits"][0]["title"], found["corrected"]) == (title, corrected)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"keep the better"', ["Advantage"]),
        ('"the keep"', []),
        ("roll -dice", ["Difficulty Class"]),
        ('roll -"two dice"', ["Difficulty Class"]),
        ("opportunit*", ["Opportunity Range"]),
        ("title:slow", ["Slow Turn"]),
        ("brawn game:g", ["Cumbersome [X]"]),
        ("brawn game:chess", []),
        ("brawn book:core", ["Cumbersome [X]"]),
        ("brawn book:atlas", []),
        ('brawn "', ["Cumbersome [X]"]),
        ("colour:brawn", ["Cumbersome [X]"]),
        ("-roll", []),
    ],
)
def test_syntax(game, query, expected):
    assert titles(game, query) == expected


def test_the_command_line_takes_a_minus_word_and_shows_corrections(game, run):
    assert "Advantage" not in run("search", "roll", "-dice").stdout
    assert run("search", "roll", "--limt", "3").exit_code == 2
    assert "Showing results for “Advantage”" in run("search", "advantge").stderr


def test_a_term_that_is_never_defined_shows_the_entries_that_use_it(game):
    found = results(game, "slowed")
    assert found["undefined"]
    assert {hit["title"] for hit in found["hits"][:2]} == {"Shardmail", "Mud"}
    assert not results(game, "brawn")["undefined"]


def test_nothing_found_offers_near_names(game):
    found = results(game, "cumbrosity")
    assert (found["hits"], [each["title"] for each in found["suggestions"]]) == (
        [],
        ["Cumbersome [X]"],
    )


@pytest.fixture
def bestiary(binder, write):
    beast = "# Beast{0}\n\nIt prowls.\n\n## Actions\n\n**Flurry.** It strikes {0} times.\n\n"
    text = "".join(map(beast.format, range(60)))
    binder.add(write("beasts.md", text), game="G")
    rules = "# Flurry\n\nSeveral blows at once.\n\n# Parry\n\nIt stops one blow of a flurry.\n"
    binder.add(write("rules.md", rules), game="G")
    return binder


def test_the_general_rule_leads_and_namesakes_do_not_fill_the_page(bestiary):
    hits = bestiary.search("flurry", limit=200)
    assert hits[0]["id"] == "g/flurry"
    assert "Parry" in [hit["title"] for hit in hits[:10]]
    assert sum(hit["title"] == "Flurry" for hit in hits) == 61
    pages = [bestiary.search("flurry", limit=25, offset=at) for at in range(0, 200, 25)]
    assert [hit for page in pages for hit in page] == hits


def test_an_ancestor_picks_out_one_namesake(bestiary):
    assert bestiary.search("beast47 flurry")[0]["id"] == "g/flurry-beast47"


def test_a_filter_loses_no_hit(bestiary):
    assert titles(bestiary, "flurry book:rules") == ["Flurry", "Parry"]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Los personajes que están heridos no pueden correr por el bosque en la noche.", "herida"),
        ("Die Figuren, die sich in den Wäldern verirren, sind für eine Nacht verloren.", "wald"),
        ("キャラクターは毎回ダイスを二つ振り、目標値と比べます。", "目標値"),
        ("角色每回合掷两个骰子，并与目标值比较。", "骰子"),
    ],
)
def test_each_book_is_searched_in_its_own_language(game, write, text, query):
    game.add(write("other.md", f"# Regel\n\n{text}\n"), game="G")
    (hit,) = game.search(query)
    assert (hit["title"], len(hit["marks"])) == ("Regel", 1)


def test_search_sees_a_book_that_was_added_since(game, write):
    assert titles(game, "oar") == []
    game.add(write("boats.md", "# Oar\n\nIt rows.\n"), game="G")
    assert titles(game, "oar") == ["Oar"]


def test_a_filter_can_be_negated(bestiary):
    assert titles(bestiary, "flurry -book:beasts") == ["Flurry", "Parry"]
    assert titles(bestiary, "flurry -game:g") == titles(bestiary, '"-"') == []


@pytest.mark.parametrize("title", ["Strike", "Strike+", "Edge +1", "Edge -1"])
def test_signs_tell_titles_apart(binder, write, title):
    names = ["Strike", "Strike+", "Edge +1", "Edge -1"]
    text = "".join(f"# {name}\n\nThis is rule {at}.\n\n" for at, name in enumerate(names))
    binder.add(write("b.md", text), game="G")
    assert titles(binder, title)[0] == binder.lookup(title)["entries"][0]["title"] == title


@pytest.mark.parametrize(
    "query", ["épée", "epee", "l'épée", "épé*", '"avec l’épée"', "title:attaque"]
)
def test_a_french_word_is_found_after_its_article(binder, write, query):
    text = "# Jet d’attaque\n\nOn frappe avec l’épée contre l’Armure.\n\n# Armure\n\nElle protège."
    binder.add(write("core.md", text), game="G", language="fr")
    (hit,) = binder.search(query)
    assert [link["text"] for link in binder.entry(hit["id"])["passages"][0]["links"]] == ["Armure"]


def test_a_french_book_does_not_cut_up_an_english_query(binder, write):
    binder.add(write("en.md", "# Duration\n\nA spell's length is an hour."), game="G")
    binder.add(write("fr.md", "# Armure\n\nElle protège."), game="G", language="fr")
    assert [hit["title"] for hit in binder.search('"spell\'s length"')] == ["Duration"]
