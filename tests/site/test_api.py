"""The HTTP API, held to its own OpenAPI description."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import OpenAPIV31SpecValidator

from datasette_rulebinder.routes import _PAGES, routes
from kb import Binder
from kb._server import app
from kb._service import Queries
from support.bestiary import add_bestiary
from support.printed_book import harbour
from support.site import Site, ask, build_binder

DESCRIPTION = "/-/rules/-/openapi.json"
# Their JSON serves the site's own pages, and is no part of the API.
PAGES_ONLY = {
    "house_rules",
    "card",
    "screen",
    "opensearch",
    "letter",
    "contents",
    "read",
    "compare",
    "unknown",
}
IMAGES = {"image", "picture"}
REQUESTS = [
    ("listGames", ".json", 200),
    ("search", "/search.json?q=oar&limit=2", 200),
    ("search", "/search.json?q=capsise&game=Ferry", 200),
    ("search", "/search.json", 200),
    ("search", "/search.json?q=oar&limit=many", 400),
    ("search", "/search.json?q=" + "a" * 501, 400),
    ("search", "/search.json?q=oar&game=chess", 404),
    ("lookUp", "/lookup.json?name=tide&name=capsise&name=%00&name=%FF", 200),
    ("lookUp", "/lookup.json", 400),
    ("lookUp", "/lookup.json?" + "name=a&" * 201, 400),
    ("getGame", "/ferry.json", 200),
    ("getGame", "/Ferry.json", 302),
    ("getGame", "/chess.json", 404),
    ("getEntry", "/ferry/long-oar.json", 200),
    ("getEntry", "/ferry/tide.json", 200),
    ("getEntry", "/ferry/tide.json?limit=0", 400),
    ("getEntry", "/ferry/none.json", 404),
    ("listEntries", "/-/entries/ferry.json?limit=3", 200),
    ("listEntries", "/-/entries/ferry.json?offset=999999999", 200),
    ("listEntries", "/-/entries/ferry.json?offset=-1", 400),
    ("listEntries", "/-/entries/chess.json", 404),
    ("getCatalogue", "/-/catalogue/wilds/creatures.json?tag=bird&sort=-guard&limit=2", 200),
    ("getCatalogue", "/-/catalogue/wilds/creatures.json?sort=%00", 400),
    ("getCatalogue", "/-/catalogue/wilds/spells.json", 404),
    ("downloadCatalogue", "/-/catalogue/wilds/creatures.csv?field=guard:12", 200),
    ("downloadCatalogue", "/-/catalogue/chess/creatures.csv", 404),
    ("getPage", "/-/page/port/harbour/3.json", 200),
    ("getPage", "/-/page/port/harbour/3.json?printed=ii", 302),
    ("getPage", "/-/page/port/harbour/99.json", 404),
    ("check", "/-/check.json", 200),
    ("check", "/-/check.json?game=chess", 404),
    ("dice", "/-/dice.json?dice=3d6&against=11", 200),
    ("dice", "/-/dice.json?dice=9999d9999", 400),
    ("gameDice", "/-/dice/cosmere-rpg.json?plot_die=true&against=12", 200),
    ("gameDice", "/-/dice/chess.json", 404),
    ("download", "/-/download/ferry/jsonl", 200),
    ("download", "/-/download/ferry/obsidian", 404),
    ("download", "/-/download/ferry/json?book=atlas", 404),
    ("download", "/-/download/chess/json", 404),
]
ANSWERED = {name: f"/-/rules{path}" for name, path, status in REQUESTS if status == 200}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("api")
    with Binder(build_binder(folder)) as binder:
        binder.add(harbour(folder / "harbour.pdf"), game="Port")
    return add_bestiary(binder.path)


@pytest.fixture(scope="module")
def site(path):
    return Site([path], settings={"sql_time_limit_ms": 60_000})


@pytest.fixture(scope="module")
def described(site):
    """Checks a reply against the description, made strict so that no key goes undescribed."""
    description = site.get(DESCRIPTION).json()
    components = description["components"]
    for schema in components["schemas"].values():
        schema["additionalProperties"] = False
    operations = {each["get"]["operationId"]: each["get"] for each in description["paths"].values()}
    assert operations.keys() == ANSWERED.keys()

    def described(name, reply, status):
        assert reply.status_code == status
        promised = operations[name]["responses"][str(status)]
        if "$ref" in promised:
            promised = components["responses"][promised["$ref"].rpartition("/")[2]]
        assert all(header in reply.headers for header in promised.get("headers", ()))
        if "content" in promised:
            content = promised["content"][reply.headers["content-type"].partition(";")[0]]
            if "schema" in content:
                schema = {**content["schema"], "components": components}
                Draft202012Validator(schema).validate(reply.json())

    return described


@pytest.mark.parametrize("base_url", ["/", "/table/"])
def test_the_description_is_openapi_and_knows_where_it_is_served(path, base_url):
    site = Site([path], settings={"base_url": base_url})
    description = site.get(base_url + DESCRIPTION[1:]).json()
    OpenAPIV31SpecValidator(description).validate()
    assert description["servers"] == [{"url": base_url.rstrip("/") or "/"}]


def test_no_route_is_forgotten(site):
    patterns = [
        pattern
        for pattern, _ in routes(home_at_root=False)
        if not re.search("/static/|/manage", pattern)
    ]
    views = dict(zip(patterns, (view.__name__ for _, view in _PAGES), strict=True))
    listed = site.get(DESCRIPTION).json()["paths"]
    paths = [DESCRIPTION, *(path.replace("{n}", "1") for path in listed)]
    reached = [next(views[each] for each in views if re.match(each, path)) for path in paths]
    assert sorted(reached) == sorted(set(views.values()) - PAGES_ONLY - IMAGES)


@pytest.mark.parametrize(("name", "address", "status"), REQUESTS, ids=lambda each: str(each)[:40])
def test_replies_are_as_described(site, described, name, address, status):
    described(name, site.get(f"/-/rules{address}"), status)


@pytest.mark.parametrize(("name", "address"), ANSWERED.items())
def test_refusals_are_as_described(path, site, described, monkeypatch, name, address):
    described(name, ask(site, address, if_none_match=site.get(address).headers["etag"]), 304)
    described(name, site.request("POST", address, actor="with a cookie"), 405)
    described(name, Site([path], metadata={"allow": {"id": "gm"}}).get(address), 403)
    described(name, Site([]).get(address), 404)
    monkeypatch.setattr(Queries, "__init__", lambda *_: 1 / 0)
    described(name, site.get(address), 500)
    monkeypatch.setattr("kb._storage.connection.FORMAT_VERSION", 0)
    described(name, site.get(address), 503)


@pytest.mark.parametrize(
    ("address", "accept", "kind"),
    [
        ("/chess", "application/json", "application/json"),
        ("/-/static/none.js", "application/json", "application/json"),
        ("/chess", "*/*", "text/html"),
        ("/-/download/chess/csv", "*/*", "application/json"),
        ("/-/download/chess/csv", "text/html,*/*;q=0.8", "text/html"),
    ],
)
def test_an_error_suits_whoever_asks(site, address, accept, kind):
    reply = ask(site, f"/-/rules{address}", accept=accept)
    assert (reply.status_code, reply.headers["content-type"].partition(";")[0]) == (404, kind)


@pytest.mark.parametrize(
    ("address", "items", "following"),
    [
        ("/search.json?q=bench+-%22a%26b%22&game=Ferry&", "hits", "next"),
        ("/ferry/long-oar.json?", "backlinks", "backlinks_next"),
        ("/-/entries/ferry.json?", "entries", "next"),
    ],
)
@pytest.mark.parametrize("limit", [7, 30])
def test_following_next_gives_everything_once(path, address, items, following, limit):
    site = Site([path], settings={"base_url": "/table/", "sql_time_limit_ms": 60_000})
    whole = site.get(f"/table/-/rules{address}limit=200").json()[items]
    found, address = [], f"/table/-/rules{address}limit={limit}"
    while address:
        assert address.startswith("/table/-/rules/")
        page = site.get(address).json()
        assert 0 < len(page[items]) <= limit
        found, address = found + page[items], page[following]
    assert len(found) >= 60
    assert found == whole


def test_one_lookup_gives_a_bot_all_it_needs(site):
    reply = site.get("/-/rules/lookup.json?game=ferry&name=WL&name=capsze&name=WL")
    level, typo, again = reply.json()["results"]
    assert level == again
    assert level["entry"]["text"].startswith("How much of the river")
    assert level["entry"]["books"][0]["credit"] == "Written for these tests"
    assert (typo["entry"], typo["suggestions"][0]["id"]) == (None, "ferry/capsize")


@pytest.mark.parametrize(
    ("command", "address"),
    [
        ("search oar --game Ferry --limit 3", "/search.json?q=oar&game=ferry&limit=3"),
        ("show ferry/long-oar", "/ferry/long-oar.json"),
        ("list", ".json"),
        ("check", "/-/check.json"),
    ],
)
def test_the_command_line_prints_what_the_route_returns(site, path, run, command, address):
    printed = run(*command.split(), "--json", "--db", path).stdout
    assert json.loads(printed) == site.get(f"/-/rules{address}").json()


def test_other_origins_are_kept_out_unless_asked_for(site, path):
    for closed in (site, Site(datasette=app.site(path, "127.0.0.1"))):
        for method, status in (("GET", 200), ("OPTIONS", 405)):
            reply = ask(closed, "/-/rules.json", method, origin="https://bot.example")
            assert reply.status_code == status
            assert "access-control-allow-origin" not in reply.headers


@pytest.mark.parametrize("how", ["serve", "datasette"])
def test_cors_covers_replies_errors_and_preflights(path, how):
    served = app.site(path, "127.0.0.1", cors=True) if how == "serve" else None
    site = Site([path], datasette=served, cors=True)
    for address in [*ANSWERED.values(), DESCRIPTION, "/-/rules/chess.json", "/-/rules/Ferry.json"]:
        assert site.get(address).headers["access-control-allow-origin"] == "*"
    reply = ask(site, "/-/rules.json", "OPTIONS", access_control_request_method="GET")
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (204, "*")
    assert reply.headers["access-control-allow-methods"] == "GET, HEAD"
    assert "If-None-Match" in reply.headers["access-control-allow-headers"]
    assert site.request("DELETE", "/-/rules.json").status_code == 405
    tables_are_open = "access-control-allow-origin" in site.get("/binder.json").headers
    assert tables_are_open == (how == "datasette")


def test_a_private_binder_answers_a_preflight_and_nothing_more(path):
    site = Site([path], cors=True, metadata={"allow": {"id": "gm"}}, settings={"base_url": "/t/"})
    assert site.request("OPTIONS", "/t/-/rules.json").status_code == 204
    reply = site.get("/t/-/rules.json")
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (403, "*")
