"""Nothing of a hidden book reaches players. Every part of one holds a word that starts with zq."""

import json
import re
import shutil
import sqlite3
import tempfile
from contextlib import closing

import pytest

from kb import Binder
from kb._exports import DOWNLOADS, FORMATS
from kb._model.selection import Selection
from kb._server.app import site
from kb._service import LiveCopy, Queries
from support.environment import ROOT
from support.server import fetch, served
from support.site import Site, ask, hrefs

CORE = """
    # Camp

    ## Snare

    A loop of wire hidden in the grass catches a leg.

    ## Rest

    Sleep for eight hours.

    ## Plummet

    You lose a heart for each storey.
    """
VAULT = """
    ---
    aliases: [zqfrontalias]
    licence: zqlicence
    credit: zqcredit
    ---
    # Zqchapter

    <!-- zqcomment -->

    ## Snare (Zqtagword)

    A loop of wire hidden in the grass catches a leg, zqshared.

    ## Zqheading

    It is zqearlier and never takes a Rest.

    **Zqrunin.** It bites the zqruntext.

    | Zqcolumn | Weight |
    |---|---|
    | zqcell | 3 |

    ## Rattle

    A drum in the zqcellar.

    # Zqtower

    ## Snare

    This drum rattles when anybody climbs the zqstairs.

    ## Rattle

    Beads on a string wake the zqguard.
    """
HOUSE = """
    # Our table

    ## Rest

    We also heal a heart.

    ## Zqheading

    We also give it zqhouse.

    **Zqhouserunin.** It has wings.

    ## Rattle

    We also ignore the zqambiguous.

    ## Snacks

    The host never pays.
    """
SETTINGS = """
    game = "Caves"
    merge = [["Zqheading", "Zqmerge"]]
    split = ["Zqsplit"]
    never_link = ["Zqnever"]
    [aliases]
    Zqheading = ["zqalias"]
    Rest = ["nap"]
    [unlink]
    Rest = ["Zqheading"]
    [link.Zqheading]
    zqlinkwords = "Rest"
    [link.Rest]
    Sleep = "Zqrunin"
    [files."core.md"]
    title = "Core"
    [files."zqfile.md"]
    title = "Zqtitle"
    [files."zqabsent.md"]
    title = "Gone"
    """
SECRET = re.compile(r"zq[a-z]{3,}")
# The words of the settings' last table, and of the skipped file, are planted too.
PLANTED = set(SECRET.findall(f"{VAULT}{HOUSE}{SETTINGS} zqtext zqruling zqskipped".lower()))
HIDDEN = ["caves:zqfile", "caves:zqrulings"]
AUDIENCES = {
    "gm-only": Selection(for_players=True, with_changes=True),
    "book": Selection(["caves:core"], for_players=True, with_changes=True),
}
GAME_MASTER = {"plugins": {"rulebinder": {"game_masters": {"id": "gm"}}}}


def hide(binder, books=HIDDEN):
    for book in (book["id"] for game in binder.games() for book in game["books"]):
        if book in books:
            binder.edit(book, gm_only=True)


@pytest.fixture
def campaign(binder, write):
    folder = write("core/rulebinder.toml", SETTINGS).parent
    write("rulebinder.toml", SETTINGS)
    write("core/zqskipped.docx", "not a document")
    for core, vault in [
        (CORE.replace("eight", "seven"), VAULT),
        (CORE, VAULT.replace("zqearlier", "zqtext")),
    ]:
        write("core/core.md", core)
        binder.add(folder)
        binder.add(write("zqfile.md", vault))
    binder.add(write("house.md", HOUSE), game="Caves", layer="house")
    return binder


def prepared(campaign, write, audience):
    if audience == "gm-only":
        ruling = write("zqrulings.md", "# Plummet\n\nWe also add a zqruling.")
        campaign.add(ruling, game="Caves", layer="house")
        hide(campaign)
    return PLANTED - ({"zqruling"} if audience == "book" else set())


def secrets_in(*texts):
    """Known by their starts, since an index holds stems, and a random token may hold a zq."""
    starts = tuple(word[:6] for word in PLANTED)
    found = {word for text in texts for word in SECRET.findall(text.lower())}
    return {word for word in found if word.startswith(starts)}


def crawl(client, path, actor=None):
    """Every page that links lead to and its JSON, every table, search and download."""
    with closing(sqlite3.connect(path)) as conn:
        tables = [
            row[0] for row in conn.execute("select name from sqlite_master where type='table'")
        ]
    waiting = ["/", "/-/rules", "/-/rules/-/check", "/binder", "/binder.db", "/-/rules/caves/zq"]
    waiting += (f"/binder/{table}.{form}?_size=max" for table in tables for form in ("json", "csv"))
    waiting += (f"/-/rules/-/download/caves/{form}" for form in DOWNLOADS)
    waiting += ["/binder.json?sql=select+text+from+passages", "/-/rules/-/entries/caves.json"]
    # Misspelt, since a page repeats its query and should have to suggest the rest.
    for word in ("snare", "drum", "bites", "zq", "zkheading", "zkalias", "zktitle"):
        waiting += [f"/-/rules/search?q={word}", f"/-/rules/lookup?name={word}"]
    for slug in ("snare", "rest", "rattle"):
        waiting += [f"/-/rules/-/card?id=caves/{slug}", f"/-/rules/-/compare/caves/{slug}"]
        waiting += [f"/-/rules/-/screen?pin=caves/{slug}"]
    pages = {}
    while waiting:
        if (page := waiting.pop()) not in pages:
            reply = client.get(page, actor)
            assert reply.status_code < 500, page
            pages[page] = f"{reply.text} {reply.headers.get('location', '')}"
            if reply.has_redirect_location:
                waiting.append(reply.headers["location"])
            links = {link.partition("#")[0] for link in hrefs(reply.text)}
            waiting += (link for link in links if link.startswith("/-/rules"))
            if page.startswith("/-/rules") and ".json" not in page:
                waiting.append(re.sub(r"(\?|$)", r".json\1", page, count=1))
    return {page: text for page, text in pages.items() if "/static/" not in page}


def without_code(text):
    """Less the hashes and packed data, in which any letters may meet."""
    return re.sub(r"[A-Za-z0-9+/=]{40,}", "", text)


def leaks(pages):
    return {
        page: found for page, text in pages.items() if (found := secrets_in(without_code(text)))
    }


@pytest.mark.parametrize("audience", AUDIENCES)
def test_serve_shows_nothing_of_a_hidden_book(campaign, write, audience):
    planted = prepared(campaign, write, audience)
    whole = crawl(Site([campaign.path], metadata=GAME_MASTER), campaign.path, "gm")
    assert planted - secrets_in(*whole.values()) == set()

    datasette = site(campaign.path, "127.0.0.1", selection=AUDIENCES[audience])
    with closing(datasette.get_database("binder")) as served_file:
        client = Site(datasette=datasette)
        pages = crawl(client, campaign.path)
        assert leaks(pages) == {}
        assert secrets_in(served_file.file.read_bytes().decode("latin-1")) == set()
        assert "loop of wire" in pages["/binder/passages.json?_size=max"]
        rest = client.get("/-/rules/caves/rest").text
        assert all(kept in rest for kept in ("heal a heart", "nap", "seven"))
        is_new_rule_shown = client.get("/-/rules/caves/snacks").status_code == 200
        assert is_new_rule_shown is (audience == "gm-only")
        assert client.get("/-/rules/caves/rattle").status_code == 404
    assert not served_file.file.exists()


@pytest.mark.parametrize("how", ["files", "immutables"])
def test_plain_datasette_shows_nothing_of_a_hidden_book(campaign, write, how):
    prepared(campaign, write, "gm-only")
    files = {how: [str(campaign.path)]}
    client = Site(**files, metadata=GAME_MASTER, crossdb=True)
    pages = crawl(client, campaign.path, "player")
    assert leaks(pages) == {}
    assert "heal a heart" in pages["/-/rules/caves/rest"]
    across = "/_memory.json?sql=select+text+from+binder.passages"
    across = client.get(across, "gm").headers.get("location", across)  # Datasette 1.0 moved it.
    for page in ("/binder", "/binder/entries.json", "/binder/ENTRIES/1", "/binder.db", across):
        assert client.get(page).status_code in (403, 404), page
    assert "zqtext" in client.get(across, "gm").text
    tags = {client.get("/-/rules/caves", actor).headers["etag"] for actor in (None, "gm")}
    assert len(tags) == 2


@pytest.mark.parametrize("form", FORMATS)
def test_no_export_for_players_holds_a_hidden_book(campaign, write, tmp_path, form):
    def exported(name, **options):
        campaign.export(to := tmp_path / name, format=form, **options)
        files = [file for file in [to, *to.rglob("*")] if file.is_file()]
        texts = (f"{file.relative_to(to)} {file.read_text(encoding='utf-8')}" for file in files)
        return without_code(" ".join(texts))

    chosen = exported("chosen", books=["core", "house"])
    prepared(campaign, write, "gm-only")
    assert {"zqtext", "zqhouse", "zqruling"} <= secrets_in(exported("whole"))
    for text in (chosen, exported("players", players=True)):
        assert secrets_in(text) == set()
        assert "heal a heart" in text


def test_a_binder_made_from_an_export_hides_as_much(campaign, tmp_path):
    hide(campaign)
    campaign.export(tmp_path / "all.json")
    with Binder(tmp_path / "again.db") as again:
        again.add(tmp_path / "all.json")
    datasette = site(again.path, "127.0.0.1")
    with closing(datasette.get_database("binder")) as served_file:
        assert secrets_in(served_file.file.read_bytes().decode("latin-1")) == set()
        assert "heal a heart" in Site(datasette=datasette).get("/-/rules/caves/rest").text


def test_house_rules_can_be_exported_alone(campaign, run):
    assert "zqhouse" in run("export", "--book", "house").stdout
    hide(campaign)
    assert "zqhouse" not in run("export", "--book", "house", "--players").stdout


def test_a_house_rule_stays_though_only_a_hidden_book_has_its_name(binder, write, run):
    binder.add(write("core.md", CORE), game="Caves")
    binder.add(write("zqfile.md", VAULT), game="Caves")
    house = write("house.md", "# Zqchapter > Snare\n\nWe also lose a boot.")
    binder.add(house, game="Caves", layer="house")
    hide(binder)
    text = run("export", "--players").stdout
    [snare] = [entry for entry in json.loads(text)["entries"] if "boot" in entry["text"]]
    assert ("loop of wire" in snare["text"], secrets_in(text)) == (True, set())


def test_export_warns_of_hidden_books(campaign, run):
    assert run("export").stderr == ""
    hide(campaign)
    assert "game-master-only books: caves:zqfile" in run("export").stderr
    assert run("export", "--players").stderr == run("export", "--book", "core").stderr == ""
    assert "would get nothing" in run("export", "--players", "--book", "zqfile").stderr


def test_a_book_is_hidden_while_the_server_runs_or_else_nothing_is_served(
    campaign, monkeypatch, tmp_path
):
    pages = ["/-/rules/caves", "/binder/entries.json"]
    datasette = site(campaign.path, "127.0.0.1")
    with closing(datasette.get_database("binder")):
        clients = [Site(datasette=datasette), Site([campaign.path])]

        def replies():
            found = [client.get(page) for client in clients for page in pages]
            return [(reply.status_code, "Zqheading" in reply.text) for reply in found]

        assert replies() == [(200, True)] * 4
        hide(campaign)
        with monkeypatch.context() as patched:
            patched.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
            assert replies() == [(503, False)] * 3 + [(403, False)]
        assert replies() == [(200, False)] * 3 + [(403, False)]


@pytest.mark.slow
def test_serve_says_what_it_hides_and_what_it_brings_along(campaign, capfd):
    hide(campaign)
    with served(campaign.path, "--book", "core") as (_, url):
        assert "heal a heart" in fetch(f"{url}-/rules/caves/rest")
    said = capfd.readouterr().err
    assert "house rules on those, from: caves:house" in said
    assert "game-master-only: caves:zqfile" in said


@pytest.mark.parametrize("is_hiding", [False, True])
def test_denying_revisions_hides_earlier_wordings_alone(campaign, is_hiding):
    hide(campaign, HIDDEN if is_hiding else [])
    rule = {"databases": {"binder": {"tables": {"revisions": {"allow": {"id": "gm"}}}}}}
    client = Site([campaign.path], metadata=rule)
    pages = crawl(client, campaign.path)
    earlier = [page for page, text in pages.items() if "seven hours" in text]
    assert [page for page in earlier if "/-/rules" in page] == []
    assert "eight hours" in pages["/-/rules/caves/rest"]
    allowed = client.get("/-/rules/caves/rest", "gm")
    assert "seven" in allowed.text
    assert ask(client, "/-/rules/caves/rest", if_none_match=allowed.headers["etag"]).is_success


@pytest.mark.parametrize("how", ["files", "immutables", "serve"])
def test_a_format_1_binder_is_served_without_being_written(tmp_path, how):
    path = shutil.copy(ROOT / "tests" / "binders" / "format-1" / "binder.db", tmp_path / "old.db")
    before = path.read_bytes()
    client = (
        Site(datasette=site(path, "127.0.0.1")) if how == "serve" else Site(**{how: [str(path)]})
    )
    assert "a flask of oil every day" in client.get("/-/rules/lanterns/lantern").text
    assert client.get("/-/rules/-/download/lanterns/json").json()["entries"]
    assert path.read_bytes() == before


def test_a_subset_keeps_old_addresses(tmp_path):
    path = shutil.copy(ROOT / "tests" / "binders" / "format-1" / "binder.db", tmp_path / "old.db")
    datasette = site(path, "127.0.0.1", selection=Selection(game="lanterns"))
    with closing(datasette.get_database("binder")):
        moved = Site(datasette=datasette).get("/-/rules/lanterns/dodge-chases")
    assert moved.headers["location"] == "/-/rules/lanterns/dodge"


def test_only_the_changed_game_is_built_again_and_nothing_of_its_past_stays(campaign, write):
    campaign.add(write("kites.md", "# Gust\n\nIt lifts every kite.\n"), game="Kites")
    campaign.add(write("plot.md", "# Storm\n\nIt is coming.\n"), game="Kites", gm_only=True)

    def served_now(copy):
        copy.refresh()
        with Binder(copy.path) as binder, copy.connection() as conn:
            entries = [[*Queries(conn).entries(game["id"])] for game in binder.games()]
            return Queries(conn).state(), entries

    players = Selection(for_players=True)
    with closing(LiveCopy(campaign.path, players)) as copy:
        before, _ = served_now(copy)
        assert secrets_in(copy.path.read_bytes().decode("latin-1"))
        prepared(campaign, write, "gm-only")
        after, entries = served_now(copy)
        assert [game for game in after if after[game] != before[game]] == ["caves"]
        assert secrets_in(copy.path.read_bytes().decode("latin-1")) == set()
        with closing(LiveCopy(campaign.path, players)) as fresh:
            assert entries == served_now(fresh)[1]
        campaign.remove("kites:kites")
        assert list(served_now(copy)[0]) == ["caves"]
