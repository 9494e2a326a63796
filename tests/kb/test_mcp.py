"""`rulebinder mcp` as a real process, asked by the SDK's own client."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from textwrap import dedent

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from kb import Binder
from support.environment import ROOT
from support.printed_book import harbour
from support.processes import finish, start

pytestmark = pytest.mark.slow

CORE = """
    # Falling

    You take 2d6 harm for each storey.

    # Wading

    Water slows you. A pike bites anyone who stands still in the reeds.

    # Boats

    | Boat | Seats | Cost |
    |---|---|---|
    | Punt | 2 | 5 |
    | Wherry | 6 | 30 |
    | Barge | 20 | 90 |
    | Skiff | 3 | 12 |
    | Coracle | 1 | 2 |
    """


@contextmanager
def assistant(path, *options):
    code = ["-B", "-c", "from kb._cli import main; main()"]
    server = StdioServerParameters(
        command=sys.executable, args=[*code, "mcp", "--db", str(path), *options]
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server)) as client,
    ):

        def ask(tool, **arguments):
            """The reply, or the message of a refusal."""
            reply = portal.call(client.call_tool, tool, arguments)
            return reply.content[0].text if reply.is_error else reply.structured_content

        ask.tools = portal.call(client.list_tools).tools
        yield ask


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mcp")
    books = [
        ("Core", CORE, {}),
        ("Ours", "# Falling\n\nYou take 3d6 harm for each storey.", {"layer": "house"}),
        ("Plot", "# Miller\n\nThe miller feeds the pike.", {"gm_only": True}),
    ]
    with Binder(folder / "binder.db") as binder:
        for title, text, options in books:
            (folder / f"{title}.md").write_text(dedent(text).lstrip(), encoding="utf-8")
            binder.add(folder / f"{title}.md", game="Fens", title=title, **options)
        binder.add(harbour(folder / "harbour.pdf"), game="Harbour", title="Harbour Law")
    return binder.path


@pytest.fixture(scope="module")
def ask(library):
    before = library.read_bytes()
    with assistant(library) as ask:
        yield ask
    assert library.read_bytes() == before


def test_the_tools_only_read(ask):
    assert [tool.name for tool in ask.tools] == ["list_games", "search", "lookup", "filter"]
    assert all(tool.annotations.read_only_hint and tool.description for tool in ask.tools)


def test_the_games_come_with_their_books_and_labels(ask):
    game = ask("list_games")["games"][0]
    assert {book["title"]: book["as"] for book in game["books"]} == {
        "Core": "rules",
        "Ours": "house",
        "Plot": "rules",
    }
    (boats,) = game["catalogues"]
    assert (boats["filter"], boats["labels"], boats["total"]) == ("in:boats", ["seats", "cost"], 5)


def test_a_hit_has_its_sentence_and_its_source(ask):
    hit = ask("search", query="what bites in the reeds", game="Fens")["hits"][0]
    assert hit["id"] == "fens/wading"
    assert hit["snippet"].endswith("A pike bites anyone who stands still in the reeds.")
    (source,) = hit["sources"]
    assert [source[key] for key in ("book", "layer", "file", "line")] == [
        "Core",
        "rules",
        "Core.md",
        5,
    ]


def test_a_rule_from_a_pdf_has_its_page(ask):
    hit = ask("search", query="salvage")["hits"][0]
    for (source,) in (hit["sources"], ask("lookup", name=hit["id"])["sources"]):
        assert (source["book"], source["page"], source["printed_page"]) == ("Harbour Law", 4, "2")


def test_a_lookup_gives_the_rule_in_force(ask):
    rule = ask("lookup", name="falling")
    assert (rule["text"], rule["layer"]) == ("You take 3d6 harm for each storey.", "house")
    assert [(each["book"], each["layer"]) for each in rule["sources"]] == [("Ours", "house")]
    assert ask("lookup", name="fens/falling") == rule


def test_filters_give_exactly_what_fits(ask):
    found = ask("filter", filters="in:boats seats>2 cost<50")
    assert [entry["title"] for entry in found["entries"]] == ["Skiff", "Wherry"]
    assert found["entries"][0]["fields"][0] == {"name": "Seats", "value": "3", "number": 3}
    assert found["entries"][0]["sources"][0]["book"] == "Core"
    page = ask("filter", filters="in:boats", limit=2, offset=2)
    assert ([entry["title"] for entry in page["entries"]], page["more"]) == (
        ["Punt", "Skiff"],
        True,
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        ("lookup", {"name": "Wadding"}, "Did you mean: Wading"),
        ("search", {"query": "pike", "game": "Moors"}, "Moors"),
        ("search", {"query": "w" * 600}, "too long"),
        ("search", {"query": "pike", "limit": 0}, "limit"),
        ("filter", {"filters": "in:boats sails>1"}, "'sails>1' is no filter"),
    ],
)
def test_a_refusal_says_why(ask, tool, arguments, said):
    assert said in ask(tool, **arguments)


def test_the_game_master_reads_hidden_books_and_is_told_so(ask, library):
    assert ask("lookup", name="Miller")["sources"][0]["gm_only"] is True
    command = [sys.executable, "-c", "from kb._cli import main; main()", "mcp", "--db", library]
    ended = subprocess.run(command, input="", capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (0, "")
    assert "fens:plot" in ended.stderr and "--players" in ended.stderr


def test_players_get_nothing_of_a_book_from_the_moment_it_is_hidden(library, tmp_path):
    path = shutil.copy(library, tmp_path / "binder.db")
    with assistant(path, "--players") as ask:
        assert "Plot" not in str(ask("list_games"))
        assert "miller" not in str(ask("search", query="pike")).lower()
        assert "No entry is named" in ask("lookup", name="fens/miller")
        assert "3d6" in ask("lookup", name="Falling")["text"]
        with Binder(path) as binder:
            binder.edit("fens:ours", gm_only=True)
        assert "2d6" in ask("lookup", name="Falling")["text"]


def test_an_older_binder_is_read_and_left_as_it_is(tmp_path):
    path = shutil.copyfile(ROOT / "tests/binders/format-1/binder.db", tmp_path / "old.db")
    before = path.read_bytes()
    with assistant(path) as ask:
        assert ask("list_games")["games"]
    assert path.read_bytes() == before


def test_a_missing_binder_is_refused_at_the_start(tmp_path):
    status, errors = finish(start(tmp_path / "none.db", "mcp"))
    assert status == 1 and "none.db" in errors and "Traceback" not in errors


def test_without_the_extra_the_remedy_is_given(library):
    status, errors = finish(start(library, "mcp", first="import sys; sys.modules['mcp'] = None\n"))
    assert status == 1 and "pip install 'rulebinder[mcp]'" in errors
