"""The site's pages and JSON, through a real Datasette."""

import re
import sqlite3
from contextlib import closing
from html import unescape
from pathlib import Path

import pytest

from kb import Binder
from support.site import FERRY, Site, build_binder, hrefs, text_of

INLINE_SCRIPT = r"<script(?![^>]* src=)"
PAGES = [
    "/-/rules",
    "/-/rules/search?q=capsize",
    "/-/rules/lookup?name=Tide",
    "/-/rules/ferry",
    "/-/rules/ferry/capsize",
    "/-/rules/-/index/ferry/C",
    "/-/rules/-/contents/ferry/ferry/0",
    "/-/rules/-/compare/ferry/tide",
    "/-/rules/-/read/ferry/ferry/2",
]


def as_json(page: str) -> str:
    path, mark, query = page.partition("?")
    return f"{path}.json{mark}{query}"


@pytest.fixture(scope="module")
def binder(tmp_path_factory) -> Path:
    return build_binder(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def site(binder) -> Site:
    return Site([binder])


@pytest.mark.parametrize("page", PAGES)
def test_every_page_has_a_search_box_a_policy_and_json(site, page):
    reply = site.get(page)
    assert reply.status_code == 200
    assert 'name="q"' in reply.text
    assert "default-src 'none'" in reply.headers["content-security-policy"]
    assert not re.search(INLINE_SCRIPT, reply.text)
    assert site.get(as_json(page)).json()
    assert site.request("HEAD", page).status_code == 200


@pytest.mark.parametrize("base_url", ["/", "/table/"])
def test_every_link_leads_somewhere_under_base_url(binder, base_url):
    site = Site([binder], settings={"base_url": base_url})
    found = {link for page in PAGES for link in hrefs(site.get(base_url + page[1:]).text)}
    assert f"{base_url}-/rules/ferry/bailing" in found
    for link in found:
        if not link.startswith("#"):
            assert link.startswith(base_url)
            assert site.get(link).status_code == 200, link


def test_json_and_redirects_carry_base_url(binder):
    site = Site([binder], settings={"base_url": "/table/"})
    for page in PAGES[1:-2]:
        urls = re.findall(r'"url": "([^"]*)"', site.get("/table" + as_json(page)).text)
        assert urls
        assert all(url.startswith("/table/-/rules/") for url in urls)
    reply = site.get("/table/-/rules/lookup?name=capsize")
    assert reply.headers["location"] == "/table/-/rules/ferry/capsize"


def test_home_lists_the_games_and_leaves_the_root_alone(site):
    assert [game["id"] for game in site.get("/-/rules.json").json()["games"]] == ["ferry", "kites"]
    assert "/-/rules/kites" in hrefs(site.get("/-/rules").text)
    assert "Powered by" in site.get("/").text


def test_search_marks_its_snippets_and_keeps_to_the_game(site):
    assert "<mark>bench</mark>" in site.get("/-/rules/search?q=bench").text
    hits = site.get("/-/rules/search.json?q=tide&game=Kites").json()["hits"]
    assert {hit["game"] for hit in hits} == {"kites"}


def test_search_pages_lead_to_each_other(site):
    first = site.get("/-/rules/search?q=oar&limit=2").text
    second = site.get(unescape(re.search(r'rel="next" href="([^"]+)"', first)[1])).text
    assert 'rel="prev"' not in first
    assert site.get(unescape(re.search(r'rel="prev" href="([^"]+)"', second)[1])).text == first


@pytest.mark.parametrize(
    ("query", "lookup_status"),
    [
        ("", 400),
        ("%20", 404),
        ("%22", 404),
        ("NOT+OR+)", 404),
        ("%00", 404),
        ("%ff", 404),
        ("zzzzqqq", 404),
    ],
)
def test_an_odd_query_gets_a_page(site, query, lookup_status):
    assert site.get(f"/-/rules/search?q={query}").status_code == 200
    assert site.get(f"/-/rules/lookup?name={query}").status_code == lookup_status


def test_lookup_redirects_offers_a_choice_or_suggests(site):
    assert (
        site.get("/-/rules/lookup?name=water+level").headers["location"]
        == "/-/rules/ferry/water-level"
    )
    choice = hrefs(site.get("/-/rules/lookup?name=tide").text)
    assert {"/-/rules/ferry/tide", "/-/rules/kites/tide"} <= choice
    assert site.get("/-/rules/lookup?name=tide&game=kites").status_code == 302
    typo = site.get("/-/rules/lookup?name=capsze")
    assert typo.status_code == 404
    assert "/-/rules/ferry/capsize" in hrefs(typo.text)


def test_lookup_json_answers_each_name(site):
    results = site.get("/-/rules/lookup.json?name=tide&name=&name=zzzzqqq").json()["results"]
    counts = [(each["name"], len(each["entries"])) for each in results]
    assert counts == [("tide", 2), ("", 0), ("zzzzqqq", 0)]


def test_a_game_has_contents_and_an_index_and_answers_to_its_name(site):
    page = site.get("/-/rules/ferry").text
    assert 'id="letter-C"' in page
    assert "Écluse" in page.partition('id="letter-E"')[2]
    assert site.get("/-/rules/Ferry.json").headers["location"] == "/-/rules/ferry.json"
    assert site.get("/-/rules/ferry/").status_code == 200


def test_an_entry_shows_its_links_context_and_source(site):
    page = site.get("/-/rules/ferry/capsize").text
    assert '<a class="term" href="/-/rules/ferry/water-level">' in page
    assert "/-/rules/ferry/hazards" in hrefs(page.partition("<h1")[0])
    text = text_of(page)
    line = FERRY.splitlines().index("## Capsize") + 1
    assert f"ferry.md, line {line}" in text
    assert "Bailing with a bucket puts off a Capsize for one round." in text
    assert "Licence: CC0" in text
    assert "Written for these tests" in text
    assert "unofficial summary" not in text
    assert "Also called Water Level" in text_of(site.get("/-/rules/ferry/water-level").text)
    assert "Sub-rules" in site.get("/-/rules/ferry/hazards").text


def test_an_entry_with_an_accent_in_its_id_opens(site):
    url = site.get("/-/rules/lookup?name=Écluse").headers["location"]
    assert ">Écluse</h1>" in site.get(url).text


def test_backlinks_come_in_pages(site):
    first = site.get("/-/rules/ferry/long-oar.json").json()
    rest = site.get("/-/rules/ferry/long-oar.json?offset=50").json()
    assert (first["backlinks_total"], len(first["backlinks"]), len(rest["backlinks"])) == (
        60,
        50,
        10,
    )
    page = site.get("/-/rules/ferry/long-oar").text
    assert "/-/rules/ferry/long-oar?offset=50#mentions" in hrefs(page)


def test_an_old_id_redirects(tmp_path):
    path = build_binder(tmp_path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(
            "insert into redirects select 'ferry/overturn', id from entries where title = 'Capsize'"
        )
    reply = Site([path]).get("/-/rules/ferry/overturn.json?offset=1")
    assert reply.headers["location"] == "/-/rules/ferry/capsize.json?offset=1"


def test_the_starter_library_is_labelled(tmp_path):
    with Binder(tmp_path / "starter.db") as binder:
        binder.add_starter()
    page = Site([tmp_path / "starter.db"]).get("/-/rules/cosmere-rpg/plot-die")
    assert '<span class="label">unofficial summary</span>' in page.text


@pytest.mark.parametrize(
    "page",
    [
        "/-/rules/kites",
        "/-/rules/kites/tangle",
        "/-/rules/kites/tide",
        "/-/rules/-/read/kites/kites/1",
        "/-/rules/-/contents/kites/kites/1",
        "/-/rules/-/index/kites/G",
        "/-/rules/search?q=knot",
        "/-/rules/search?q=%22><img+src=x>",
        "/-/rules/lookup?name=%22><img+src=x>",
        "/-/rules/search?game=<img+src=x>",
        "/-/rules/kites/%3Cimg%20src=x%3E",
    ],
)
def test_book_and_query_text_stays_text(site, page):
    html = site.get(page).text
    assert "<img src=x" not in html
    assert not re.search(INLINE_SCRIPT, html)
    assert not any(link.startswith("javascript:") for link in hrefs(html))


@pytest.mark.parametrize(
    ("page", "status", "help"),
    [
        ("/-/rules/chess", 404, "/-/rules/ferry"),
        ("/-/rules/chess/rook", 404, "/-/rules/ferry"),
        ("/-/rules/ferry/capsise", 404, "/-/rules/ferry/capsize"),
        ("/-/rules/-/nothing", 404, "no page"),
        ("/-/rules/-/read/ferry/ferry/999", 404, "no passage 999"),
        ("/-/rules/-/contents/ferry/atlas/0", 404, "no book"),
        ("/-/rules/-/index/ferry/Z", 404, "no rules under"),
        ("/-/rules/-/compare/ferry/none", 404, "no entry"),
        ("/-/rules/a/b/c", 404, "no page"),
        ("/-/rules/search?q=a&game=chess", 404, "/-/rules/ferry"),
        ("/-/rules/search?q=a&limit=0", 400, "limit must be"),
        ("/-/rules/search?q=a&offset=-1", 400, "offset must be"),
        ("/-/rules/ferry/capsize?offset=" + "9" * 30, 400, "offset must be"),
        ("/-/rules/lookup", 400, "?name="),
    ],
)
def test_errors_help_and_come_as_json_too(site, page, status, help):
    reply = site.get(page)
    assert reply.status_code == status
    assert help in reply.text
    reply = site.get(as_json(page))
    assert (reply.status_code, reply.json()["ok"], reply.json()["status"]) == (
        status,
        False,
        status,
    )


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE"])
def test_only_get_and_head(site, method):
    reply = site.request(method, "/-/rules/ferry.json")
    assert (reply.status_code, reply.headers["allow"]) == (405, "GET, HEAD")


def test_no_binder_an_empty_one_and_a_newer_one_say_what_to_do(tmp_path):
    reply = Site([]).get("/-/rules")
    assert (reply.status_code, "rulebinder add" in reply.text) == (404, True)

    path = build_binder(tmp_path)
    site = Site([path])
    with Binder(path) as binder:
        binder.remove("ferry:ferry")
        binder.remove("kites:kites")
    assert "This binder is empty" in site.get("/-/rules").text

    with closing(sqlite3.connect(path)) as connection:
        connection.execute("pragma user_version = 999")
    reply = site.get("/-/rules")
    assert (reply.status_code, "Upgrade Rulebinder" in reply.text) == (503, True)


def test_table_pages_have_search_facets_titles_and_links(site):
    page = site.get("/binder/entries?_search=bucket").text
    assert 'name="_search"' in page
    assert 'data-column="game"' in page.partition("facet-results")[2]
    assert {"/-/rules/ferry/bailing", "/-/rules"} <= hrefs(page)
    assert ">Water Level (WL)</a>" in site.get("/binder/aliases").text


def test_the_owner_s_facets_win(binder):
    tables = {"entries": {"facets": ["listed"]}}
    site = Site([binder], metadata={"databases": {"binder": {"tables": tables}}})
    facets = re.findall(
        r'class="facet-info [^>]*data-column="(\w+)"', site.get("/binder/entries").text
    )
    assert facets == ["listed"]
