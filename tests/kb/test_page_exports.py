"""The one HTML file and the static site, as files. The browser tests open them."""

import re
from collections import Counter
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from selectolax.lexbor import LexborHTMLParser

AWKWARD = ["Con", "Index", "NUL", "Thrown [X/Y]", "Épée", "Epee Hilt", "判定", "Ход", "Long " * 30]
BEASTS = "# Beasts\n\n" + "".join(
    f"## {name}\n\nThe {name} lurks.\n\n### Actions\n\n**Bite.** The {name} nips once.\n\n"
    f"**Flee.** The {name} bolts away.\n\n"
    for name in ("Newt", "Toad", "Vole", "Wasp", "Moth", "Crab")
)


@pytest.fixture
def filled(binder, binder_path, write):
    odd = "".join(
        f"# {title}\n\nOddity {at} needs a Lantern.\n\n" for at, title in enumerate(AWKWARD)
    )
    binder.add(write("odd.md", odd), game="Lanterns")
    binder.add(write("beasts.md", BEASTS), game="Lanterns")
    binder.add(write("aux.md", "# Drift\n\nFloat along."), game="Aux")
    return binder


def export(binder, folder, form, **limits):
    folder.mkdir()
    binder.export(folder / ("rules.html" if form == "html" else ""), format=form, **limits)
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def assert_links_resolve(files):
    pages = {name: LexborHTMLParser(data) for name, data in files.items() if name.endswith(".html")}
    ids = {name: Counter(node.id for node in page.css("[id]")) for name, page in pages.items()}
    for name, page in pages.items():
        assert set(ids[name].values()) == {1}
        for node in page.css("[href], [src], [action]"):
            address = next(filter(None, map(node.attributes.get, ("href", "src", "action"))))
            if address.startswith("data:"):
                continue
            url = urlsplit(urljoin(f"file:///top/{name}", address))
            target = unquote(url.path).removeprefix("/top/")
            assert target in files, (name, address)
            assert not url.query
            assert not url.fragment or unquote(url.fragment) in ids[target], (name, address)


@pytest.mark.parametrize("form", ["html", "site"])
@pytest.mark.parametrize("game", [None, "lanterns"])
def test_every_link_resolves_and_the_bytes_repeat(filled, tmp_path, form, game):
    files = export(filled, tmp_path / "one", form, game=game)
    assert_links_resolve(files)
    assert files == export(filled, tmp_path / "two", form, game=game)
    assert (b"Tides" in b"".join(files.values())) == (game is None)


@pytest.mark.parametrize("form", ["html", "site"])
def test_long_lists_are_whole_with_no_pager(binder, write, tmp_path, form):
    text = "# Charms\n\n" + "".join(
        f"## Charm {at}x\n\nIt needs Moon Salt.\n\n" for at in range(610)
    )
    binder.add(write("big.md", f"{text}# Moon Salt\n\nA white powder."), game="Big")
    files = export(binder, tmp_path / "out", form)
    assert_links_resolve(files)
    assert b"Charm 609x" in files["big/charms.html" if form == "site" else "rules.html"]


@pytest.mark.parametrize("form", ["html", "site"])
def test_an_emptied_binder_still_gives_a_page(binder, write, tmp_path, form):
    binder.add(write("only.md", "# Drift\n\nFloat along."), game="Gone")
    binder.remove("only")
    assert_links_resolve(export(binder, tmp_path / "out", form))


@pytest.mark.parametrize("form", ["html", "site"])
@pytest.mark.parametrize("title", ["Stumble", "Mishaps"])
def test_a_house_rule_shows_with_what_it_replaces(filled, write, tmp_path, form, title):
    house = write("house.md", f"# {title}\n\nDrop whatever you carry.")
    filled.add(house, game="Lanterns", layer="house")
    files = export(filled, tmp_path / "out", form)
    assert_links_resolve(files)
    page = files[f"lanterns/{title.lower()}.html" if form == "site" else "rules.html"]
    assert b"Drop whatever you carry" in page
    assert b"Lose your next" in page


def test_every_entry_has_a_page_with_a_name_that_any_disk_takes(filled, exported, tmp_path):
    files = export(filled, tmp_path / "out", "site")
    for part in {part for name in files for part in name.split("/")}:
        assert re.fullmatch(r"[a-z0-9][a-z0-9.-]{0,80}", part)
        assert part.partition(".")[0] not in ("con", "nul", "aux")
    pages = [name for name in files if name.endswith(".html") and not name.endswith("index.html")]
    assert len(pages) == len(exported())


def test_one_file_holds_every_entry_and_each_text_once(filled, exported, tmp_path):
    html = export(filled, tmp_path / "out", "html")["rules.html"].decode()
    assert exported().keys() <= {node.id for node in LexborHTMLParser(html).css("[id]")}
    for words in ("Lose your next", "Oddity 3 ", "Cross one room"):
        assert html.count(words) == 1
    assert html.count("nips once") == html.count("bolts away") == 6
