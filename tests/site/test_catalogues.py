"""A catalogue as a page, as JSON, as a spreadsheet and in the exports."""

import csv
import io
import re
from html import unescape
from urllib.parse import unquote

import pytest

from kb import Binder, NotFound, RulebinderError
from support.bestiary import BEASTS, SECRET_BEASTS, add_bestiary
from support.site import Site, hrefs, text_of

ID = "wilds/creatures"
PAGE = f"/-/rules/-/catalogue/{ID}"


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    with Binder(add_bestiary(tmp_path_factory.mktemp("catalogues") / "binder.db")) as binder:
        yield binder


@pytest.fixture(scope="module")
def site(binder):
    return Site([binder.path], settings={"sql_time_limit_ms": 60_000})


def initials(table):
    return "".join(row["title"][0] for row in table["entries"])


def shown(html):
    return "".join(re.findall(r'<th scope="row"><a [^>]*>(.)', html))


def counts(table, key):
    facet = next(each for each in table["facets"] if each["key"] == key)
    return [(each["value"], each["count"]) for each in facet["values"]]


def follow(site, html, words):
    links = re.findall(r'<a [^>]*href="([^"]+)"[^>]*>(.*?)</a>', html)
    return site.get(next(unescape(to) for to, text in links if text_of(text) == words)).text


def test_a_game_leads_to_its_catalogues(binder, site):
    ref = {"id": ID, "game": "wilds", "title": "Creatures", "total": 6, "url": PAGE}
    assert binder.catalogues() == binder.catalogues(game="Wilds") == [ref]
    assert site.get("/-/rules/wilds.json").json()["catalogues"] == [ref]
    assert shown(follow(site, site.get("/-/rules/wilds").text, "Creatures 6")) == "ABCDEM"
    assert site.get(f"{PAGE}.json").json() == binder.catalogue(ID)


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"sort": "threat"}, "AMCDBE"),
        ({"sort": "-Threat"}, "BCDMAE"),
        ({"sort": "-_title"}, "MEDCBA"),
        ({"fields": ["habitat:coast"]}, "CDM"),
        ({"fields": ["habitat:Coast", "Habitat:Marsh"]}, "BCDM"),
        ({"fields": ["habitat:Coast", "guard:12"]}, "CM"),
        ({"fields": ["habitat:Moon"]}, ""),
        ({"tags": ["small", "bird"]}, "AM"),
        ({"tags": "bird", "sort": "-guard", "limit": 2, "offset": 1}, "DM"),
        ({"query": "antler"}, "E"),
        ({"query": "guard>=12 tag:bird", "sort": "guard"}, "MDA"),
    ],
)
def test_sorting_and_filtering(binder, asked, expected):
    assert initials(binder.catalogue(ID, **asked)) == expected


def test_facets_are_shared_values_counted_under_the_other_filters(binder):
    table = binder.catalogue(ID, fields=["habitat:Marsh"], tags=["bird"])
    assert [each["key"] for each in table["columns"]] == ["guard", "threat", "habitat", "trophy"]
    assert [each["key"] for each in table["facets"]] == [None, "habitat"]
    assert counts(table, "habitat") == [("Coast", 2), ("Hills", 1), ("Marsh", 1)]
    assert counts(table, None) == [("bird", 1), ("Small", 1)]


def test_prose_is_neither_a_column_nor_a_facet_until_it_is_sorted_by(tmp_path):
    prose = "a pelt that keeps out the rain for as long as nobody praises it"
    path = add_bestiary(tmp_path / "binder.db", [(*each[:-1], prose) for each in BEASTS[:5]])
    site = Site([path], settings={"sql_time_limit_ms": 60_000})
    assert prose in site.get(f"{PAGE}.csv").text
    assert "Trophy" not in site.get(PAGE).text
    assert f">{prose}</td>" in site.get(f"{PAGE}?sort=trophy").text


def test_links_alone_filter_sort_and_page(site):
    html = follow(site, site.get(PAGE).text, "Coast (3)")
    assert shown(html := follow(site, html, "Threat")) == "MCD"
    assert shown(html := follow(site, html, "Threat")) == "CDM"
    assert shown(html := follow(site, html, "bird (2)")) == "DM"
    assert shown(follow(site, html, "Habitat: Coast ×")) == "DMA"
    assert shown(follow(site, site.get(f"{PAGE}?tag=BIRD").text, "Tags: bird ×")) == "ABCDEM"
    assert shown(follow(site, site.get(f"{PAGE}?tag=bird&limit=2").text, "Next →")) == "M"
    following = site.get(f"{PAGE}.json?tag=bird&limit=2").json()["next"]
    assert initials(site.get(following).json()) == "M"


def test_a_value_stays_text_in_the_page_and_the_spreadsheet(site):
    assert "&lt;img src=x&gt;" in site.get(PAGE).text
    assert "<img src=x" not in site.get(f'{PAGE}?tag=<img src=x>&q="><img src=x>').text
    reply = site.get(f"{PAGE}.csv?field=habitat:Marsh&sort=threat&limit=1")
    assert reply.headers["content-disposition"].endswith("wilds-creatures.csv")
    rows = list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))
    assert [(row["title"], row["Threat"], row["Trophy"]) for row in rows] == [
        ("Marsh Heron", "'1/2", "'=1+1"),
        ("Bog Ox", "10", "a horn"),
    ]


def test_a_wrong_request_names_the_choices(binder):
    with pytest.raises(NotFound, match="It has: creatures"):
        binder.catalogue("wilds/spells")
    with pytest.raises(NotFound, match="GAME/SLUG"):
        binder.catalogue("creatures")
    with pytest.raises(RulebinderError, match="It has: guard, threat"):
        binder.catalogue(ID, sort="speed")
    with pytest.raises(RulebinderError, match="NAME:VALUE"):
        binder.catalogue(ID, fields=["guard"])


def test_players_see_nothing_of_a_game_masters_book(tmp_path):
    path = add_bestiary(tmp_path / "binder.db")
    add_bestiary(path, SECRET_BEASTS, "deeps", "Horrors", gm_only=True)
    with Binder(path) as binder:
        assert sum(each["total"] for each in binder.catalogues()) == 11
    site = Site([path], settings={"sql_time_limit_ms": 60_000})
    for address in ("/-/rules/wilds", "/-/rules/wilds.json", PAGE, f"{PAGE}.json", f"{PAGE}.csv"):
        reply = site.get(address)
        assert reply.status_code == 200
        assert not re.search("Gloom|Abyss|Horrors|fish", reply.text)
    assert site.get("/-/rules/-/catalogue/wilds/horrors").status_code == 404


def test_the_static_site_has_the_table_and_no_dead_link(binder, tmp_path):
    binder.export(tmp_path / "site", format="site")
    page = tmp_path / "site/wilds/catalogue--creatures.html"
    html = page.read_text(encoding="utf-8")
    assert shown(html) == "ABCDEM"
    assert f"wilds/{page.name}" in hrefs((tmp_path / "site/index.html").read_text(encoding="utf-8"))
    assert all((page.parent / link).is_file() for link in hrefs(html) - {"#main"})


def test_the_one_file_has_the_table_and_no_dead_link(binder, tmp_path):
    binder.export(tmp_path / "rules.html", format="html")
    html = (tmp_path / "rules.html").read_text(encoding="utf-8")
    targets = {unquote(link[1:]) for link in hrefs(html) if link.startswith("#")}
    assert shown(html) == "ABCDEM"
    assert f"-/catalogue/{ID}" in targets <= set(re.findall(r' id="([^"]+)"', html))


def test_a_creature_is_not_mentioned_in_its_own_attacks(tmp_path):
    names = ["Bog Ox", "Cliff Goat", "Dune Crane", "Elk King", "Ash Wren", "Fen Boar"]
    creatures = (
        f"## {name}\n\n**Guard:** {n}\n\n### Actions\n\n**Charge.** The {name} runs at a foe.\n\n"
        for n, name in enumerate(names)
    )
    source = tmp_path / "wilds.md"
    source.write_text(f"# Carts\n\nA cart needs a Bog Ox.\n\n# Creatures\n\n{''.join(creatures)}")
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(source, game="Wilds")
        page = Site([binder.path]).get("/-/rules/wilds/bog-ox.json").json()
    assert [each["title"] for each in page["backlinks"]] == ["Carts"]
    assert page["backlinks_total"] == 1


def test_a_row_is_not_repeated_as_its_summary(tmp_path):
    source = tmp_path / "wilds.md"
    rows = "".join(f"| {letter}ax | 3 marks |\n" for letter in "BDFJLMPW")
    source.write_text(f"# Goods\n\n| Name | Price |\n|---|---|\n{rows}")
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(source, game="Wilds")
        html = Site([binder.path]).get("/-/rules/-/catalogue/wilds/goods").text
    assert html.count("3 marks</td>") == 8
    assert "Summary" not in html
