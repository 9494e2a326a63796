import asyncio
import json
import re

import pytest
from datasette.app import Datasette

BOOK = """
    # Mud

    Wading leaves you Mired, and a fall leaves you Winded. It is common in Fenland.

    # Nets

    A net leaves its target Mired and Winded (see "Grappling").

    # Grapple Test

    The loser is Mired. Wrestling is a sport in Fenland.

    # Omens

    **Twist.** The story bends your way.

    **Twist.** A stranger comes to town.
    """


@pytest.fixture
def findings(binder, write):
    binder.add(write("core.md", BOOK), game="G")
    return [(f["code"], f["line"], f["message"], f["remedy"]) for f in binder.check()["findings"]]


def test_undefined_terms_come_most_used_first_and_places_are_not_terms(findings):
    assert [finding[1:3] for finding in findings if finding[0] == "undefined-term"] == [
        (1, "“Mired” is used in 3 passages."),
        (1, "“Winded” is used in 2 passages."),
    ]


def test_a_reference_that_leads_nowhere_names_the_nearest_entries(findings):
    ((_, line, message, remedy),) = (f for f in findings if f[0] == "dangling-reference")
    assert (line, "“Grappling”" in message, remedy) == (5, True, "Nearest: Grapple Test.")


def test_a_title_defined_twice_gives_both_places(findings):
    ((_, line, message, _),) = (f for f in findings if f[0] == "defined-twice")
    assert (line, "core.md:17" in message) == (15, True)


def test_strict_fails_until_the_findings_are_mended(findings, run, write):
    assert run("check").exit_code == 0
    result = run("check", "--strict")
    assert (result.exit_code, "core.md:1: “Mired”" in result.stdout) == (1, True)
    write("rulebinder.toml", 'split = ["Twist"]\naliases."Grapple Test" = ["Grappling"]')
    write("more.md", "# Mired\n\nStuck fast.\n\n# Winded\n\nOut of breath.\n")
    run("add", "core.md", "more.md", "--game", "G")
    result = run("check", "--strict", "--json")
    assert (result.exit_code, json.loads(result.stdout)["findings"]) == (0, [])


def test_the_first_games_lack_what_their_readers_miss(corpus, binder):
    for game in ("cosmere-rpg", "cool-name-rpg"):
        binder.add(corpus / game / "source", game=game)
    said = " ".join(finding["message"] for finding in binder.check()["findings"])
    for term in (
        "Slowed",
        "Exhausted",
        "Unconscious",
        "Strike",
        "Brace",
        "Action Chart",
        "Attacking",
    ):
        assert f"“{term}”" in said


def test_the_site_has_the_same_report(findings, binder):
    client = Datasette([str(binder.path)]).client

    async def visit():
        return await client.get("/-/rules/-/check"), await client.get(
            "/-/rules/-/check.json?game=g"
        )

    page, data = asyncio.run(visit())
    assert "“Mired” is used in 3 passages." in page.text
    assert data.json() == binder.check()


def test_gaps_in_lists_italics_and_see_also_and_rules_that_disagree(binder, write):
    text = """
        # Unarmed Strike

        You may Strike a *dazed* foe. Ida rolls, so we cheer Ida. See also Mud, Nothingness.

        # Mud

        - No Strike while *dazed*, says Ida

        ## Cover

        A wall gives you +2 against arrows.

        # Sieges

        ## Cover

        A wall gives you +5 against arrows.
        """
    binder.add(write("b.md", text), game="G")
    named = [re.search("“(.*?)”", each["message"])[1] for each in binder.check()["findings"]]
    assert named == ["Strike", "dazed", "Nothingness", "Cover"]


@pytest.mark.parametrize(
    "text", ["See Sieges.", "Walls help (see Sieges).", "See also Mud, Nets and Sieges."]
)
def test_a_bare_name_after_see_must_exist(binder, write, text):
    binder.add(
        write("core.md", f"# Walls\n\n{text}\n\n# Mud\n\nWet.\n\n# Nets\n\nKnotted."), game="G"
    )
    (finding,) = binder.check()["findings"]
    assert finding["message"].startswith("“Sieges”")


def test_settings_for_a_file_that_the_folder_lacks_are_reported(binder, write, tmp_path):
    write("book/a.md", "# Mud\n\nWet.\n")
    write("book/rulebinder.toml", '[files."gone.pdf"]\ntitle = "Gone"')
    (added,) = binder.add(tmp_path / "book", game="G")
    assert ["gone.pdf" in note["message"] for note in added["notes"]] == [True]


def test_parts_of_names_and_pointers_to_places_are_no_findings(binder, write):
    text = """
        # Pay the Price

        Suffer.

        # See Invisibility

        Spot the unseen (see Below). See Appendix II.

        # Rowing

        On a miss you Pay the Price, or cast See Invisibility.

        # Wading

        If it is deep you Pay the Price too.
        """
    binder.add(write("core.md", text), game="G")
    assert binder.check()["findings"] == []


def test_terms_in_formulas_count_and_proper_names_do_not(binder, write):
    text = """
        # Guard

        It equals 10 + Poise + Wits. A Marrish trader may lend you a shield.

        # Nerve

        It equals 8 + Wits + Poise, as in adventures like Cold Harbour.

        # Trade

        Haggle with a Marrish pedlar, such as the one in Cold Harbour.

        # Bog Captain

        If the Captain is hurt, it flees.

        ## Rally

        Allies near the Captain are bold.
        """
    binder.add(write("core.md", text), game="G")
    found = [each["id"] for each in binder.check()["findings"]]
    assert found == ["undefined-term/poise", "undefined-term/wits"]


def test_a_name_is_cited_once_in_a_passage_however_it_is_spelt(binder, write):
    text = '# Mud\n\nSee "Sieges", and see "sieges".\n\n# Nets\n\nSee "SIEGES".\n'
    binder.add(write("core.md", text), game="G")
    (finding,) = binder.check()["findings"]
    assert [place["entry"] for place in finding["places"]] == ["g/mud", "g/nets"]
