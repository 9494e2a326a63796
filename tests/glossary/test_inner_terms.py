import pytest

BOOK = """
    # Shelter

    | Degree | Benefit |
    |---|---|
    | Scant | +1 to your guard |
    | Deep | +4 to your guard |

    # Bulk

    The room that a beast takes: Wee 2.5 feet, Middling 5, and Vast 20 or more.

    # Fortune Tokens

    You start with three Fortune Tokens, or Lucks for short.

    # Hunger & Weariness

    Each day without food adds one Weariness.

    # Lamp, Shuttered

    It burns for an hour.

    # Stumbling

    If you roll a 1, you suffer a **bad step** and drop what you hold.

    # Hedges

    A hedge gives Scant Shelter to a Wee beast. Spend two Lucks or take a bad step into it.
    You may **never** be Mired here, and with a Shuttered Lamp you avoid Weariness.

    # Ditches

    A ditch gives Scant Shelter to a Wee beast, but leaves it Mired. It is never dry.
    """


@pytest.fixture
def game(binder, write):
    binder.add(write("core.md", BOOK), game="G")
    return binder


@pytest.mark.parametrize(
    ("term", "entry"),
    [
        ("scant shelter", "g/shelter"),
        ("wee", "g/bulk"),
        ("Vast", "g/bulk"),
        ("luck", "g/fortune-tokens"),
        ("weariness", "g/hunger-weariness"),
        ("shuttered lamp", "g/lamp-shuttered"),
        ("bad steps", "g/stumbling"),
    ],
)
def test_a_term_defined_inside_an_entry_finds_it(game, term, entry):
    found = game.search_page(term)
    assert (found["hits"][0]["id"], found["undefined"]) == (entry, False)
    assert [each["id"] for each in game.lookup(term)["entries"]] == [entry]


def test_only_what_is_never_defined_is_a_finding(game):
    assert [each["id"] for each in game.check()["findings"]] == ["undefined-term/mired"]
    assert not game.lookup("never")["entries"]


def test_they_are_not_other_names_for_the_whole_rule(game):
    entry = game.entry("g/bulk")
    assert (entry["aliases"], entry["defines"]) == ([], ["Wee", "Middling", "Vast"])


def test_an_entry_with_that_title_takes_the_name(game, write):
    game.add(write("more.md", "# Giants\n\n**Vast.** A giant fills a barn.\n"), game="G")
    assert game.search("vast")[0]["title"] == "Vast"
    assert game.entry("g/bulk")["defines"] == ["Wee", "Middling"]
