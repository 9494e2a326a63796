import pytest

from kb import SourceError

BOOK = """
    # Fights

    Blades come out.

    Chases

    Whoever is faster gets away.

    Feint. You draw their guard low.

    ## Roll twice

    Keep the better die.

    **Beware.** Ropes fray.

    ## Flee

    Leave the fight at a run.

    ## Cover

    A hedge gives cover against arrows.

    # Travel

    ## Running Away

    Drop your pack and go.

    ## Cover

    A hedge gives cover against arrows and rain.
    """


@pytest.fixture
def corrected(binder, write, exported):
    def corrected(settings):
        write("rulebinder.toml", settings)
        binder.add(write("core.md", BOOK), game="G")
        return exported()

    return corrected


def test_this_is_a_heading(corrected):
    entries = corrected('headings = ["## Chases", "Feint"]')
    assert (entries["g/chases"]["parent"], entries["g/fights"]["text"]) == (
        "g/fights",
        "Blades come out.",
    )
    (feint,) = entries["g/feint"]["passages"]
    assert (feint["kind"], feint["text"]) == ("run-in", "You draw their guard low.")


def test_that_is_not_a_heading(corrected):
    entries = corrected('not_headings = ["Roll twice", "Beware"]')
    assert not {"g/roll-twice", "g/beware"} & set(entries)
    assert entries["g/fights"]["text"].endswith(
        "Roll twice\n\nKeep the better die.\n\nBeware. Ropes fray."
    )


def test_retitle_by_path(corrected):
    entries = corrected('[retitle]\n"Travel > Cover" = "Shelter"')
    assert entries["g/shelter"]["text"].endswith("and rain.")
    assert entries["g/cover"]["parent"] == "g/fights"


def test_merge_and_split_hold_when_the_game_is_rebuilt(corrected, binder, write, exported):
    assert len(corrected("")["g/cover"]["passages"]) == 2
    corrected('merge = [["Flee", "Running Away"]]\nsplit = ["Cover"]')
    binder.add(write("other/extra.md", "# Oil\n\nIt burns.\n"), game="G")
    entries = exported()
    assert len(binder.entry("g/running-away")["passages"]) == 2
    assert binder.entry("g/running-away") == binder.entry("g/flee")
    assert len(entries["g/cover"]["passages"]) == len(entries["g/cover-travel"]["passages"]) == 1


def test_a_correction_that_matches_nothing_is_reported(corrected, binder):
    corrected('headings = ["Chasms"]\nsplit = ["Covet"]')
    messages = [finding["message"] for finding in binder.check()["findings"]]
    assert {"“Chasms”", "“Covet”"} <= {word.strip(".") for m in messages for word in m.split()}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("game = Unquoted", "not valid TOML"),
        ('heading = ["x"]', "unknown key, 'heading'. Use: headings"),
        ('merge = ["a", "b"]', r'merge = \[\["text", "text"\]'),
        ("files = 3", r"\[files"),
        ('language = "Old Elvish"', "not a language code"),
    ],
)
def test_a_wrong_setting_says_how_to_write_it(corrected, settings, message):
    with pytest.raises(SourceError, match=message):
        corrected(settings)


def test_flags_outrank_settings_which_outrank_front_matter(run, write, binder):
    write(
        "a.md", "---\ntitle: Front\nlicense: CC0\ncredit: Front\ngame: Front\n---\n# R\n\nText.\n"
    )
    write("rulebinder.toml", 'credit = "Filed"\ngame = "Filed"\n[files."a.md"]\ntitle = "Own"')
    run("add", "a.md", "--credit", "Flagged")
    ((book,),) = (game["books"] for game in binder.games())
    assert book == {
        "id": "filed:a",
        "game": "filed",
        "title": "Own",
        "as": "rules",
        "licence": "CC0",
        "credit": "Flagged",
        "language": "en",
        "gm_only": False,
    }
    assert "Flagged CC0" in run("show", "R").stdout
