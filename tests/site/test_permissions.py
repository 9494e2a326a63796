"""A binder that Datasette keeps private stays private on the plugin's routes."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from datasette_rulebinder.routes import routes
from kb import Binder
from support.site import Site, ask, build_binder, hrefs

GM = {"allow": {"id": "gm"}}
TABLES = ["games", "books", "entries", "passages", "aliases", "links", "notes"]
RULES = {
    "instance": GM,
    "database": {"databases": {"binder": GM}},
    "open instance": {"allow": True, "databases": {"binder": GM}},
} | {table: {"databases": {"binder": {"tables": {table: GM}}}} for table in TABLES}


def example(pattern):
    """A path that a route's pattern matches."""
    names = {"game": "ferry", "slug": "capsize"}
    path = pattern.removeprefix("^").removesuffix("$").removesuffix(r"(?:\.json|/)?")
    path = path.replace("(?!-(?:/|$))", "")
    path = re.sub(r"\(\?P<(\w+)>[^()]*\)", lambda group: names.get(group[1], "1"), path)
    path = path.replace(".*", "-/x").replace("\\", "")
    assert re.match(pattern, path), f"Teach example() to make a path for {pattern}"
    return path


# Static files are the same for every binder, and the 403 page needs them.
PAGES = [
    example(pattern)
    for pattern, _ in routes(home_at_root=False)
    if not re.search("/static/|/manage", pattern)
]


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    return build_binder(tmp_path_factory.mktemp("private"))


@pytest.mark.parametrize("rule", RULES)
def test_a_private_binder_leaks_through_no_route(binder, rule):
    site = Site([binder], metadata=RULES[rule])
    for page in PAGES:
        for suffix in ("", ".json"):
            reply = site.get(f"{page}{suffix}?q=boat&name=tide")
            assert (reply.status_code, reply.headers["cache-control"]) == (403, "no-store")
            assert "These rules are private" in reply.text
            assert not any(word in reply.text for word in ("Ferry", "Capsize", "/binder"))
    assert site.get("/-/rules.json").json()["ok"] is False
    assert site.get("/-/rules/ferry", actor="player").status_code == 403
    assert "/-/rules" not in hrefs(site.get("/").text)

    assert site.get("/-/rules/ferry/capsize", actor="gm").status_code == 200
    assert "/-/rules" in hrefs(site.get("/", actor="gm").text)


def test_an_etag_does_not_stand_in_for_permission(binder):
    tag = Site([binder]).get("/-/rules/ferry").headers["etag"]
    site = Site([binder], metadata=RULES["database"])
    assert ask(site, "/-/rules/ferry", if_none_match=tag).status_code == 403
    assert "private" in site.get("/-/rules/ferry", actor="gm").headers["cache-control"]


def test_each_visitor_gets_the_first_binder_they_may_see(binder, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("create table entries (ref text)")
    public = shutil.copy(binder, tmp_path / "public.db")
    with Binder(public) as players:
        players.remove("ferry:ferry")
    site = Site([tmp_path / "other.db", binder, public], metadata=RULES["database"])

    def games(actor):
        return [game["id"] for game in site.get("/-/rules.json", actor).json()["games"]]

    assert games(None) == ["kites"]
    assert games("gm") == ["ferry", "kites"]
    assert site.get("/-/rules/ferry/capsize").status_code == 404
