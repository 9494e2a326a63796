from conftest import LANTERNS


def links(binder, entry_id):
    passages = binder.entry(entry_id)["passages"]
    return [(link["text"], link["to"]) for passage in passages for link in passage["links"]]


def test_links_stay_within_their_game(binder, binder_path):
    assert links(binder, "lanterns/stumble") == [("move", "lanterns/move")]
    assert {to for _, to in links(binder, "tides/squall")} <= {"tides/move"}


def test_the_longest_name_wins_once_and_never_itself(binder, write):
    text = """
        # Die

        A cube with pips.

        # Luck Die

        A red cube.

        # Gamble

        To gamble, roll a luck die, and then roll the luck die again.
        """
    binder.add(write("b.md", text), game="G")
    assert links(binder, "g/gamble") == [("luck die", "g/luck-die")]


def test_adding_and_removing_a_book_relinks_its_game(binder, write):
    binder.add(write("core.md", LANTERNS), game="G")
    binder.add(write("gear.md", "# Oil\n\nPressed from whales.\n"), game="G")
    assert links(binder, "g/lantern") == [("oil", "g/oil")]
    binder.remove("gear")
    assert links(binder, "g/lantern") == []
