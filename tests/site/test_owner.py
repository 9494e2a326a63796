"""Signing in and out, the two views, and the guards on every one of the owner's routes."""

import asyncio
import re
import time
from html import unescape
from queue import Queue

import pytest
from datasette.app import Datasette

from datasette_rulebinder.manage.routes import ROUTES
from kb import Binder
from kb._service import LiveCopy
from support.owner import MANAGE, RULES, Visitor, owner_and_player, said
from support.server import served
from support.site import Site, text_of

NAMES = {"game": "lanterns", "book": "core", "slug": "move"}
PATHS = [MANAGE + re.sub(r"\{(\w+)\}", lambda n: NAMES.get(n[1], "1"), r.path) for r in ROUTES]
WRITING = [path for path, route in zip(PATHS, ROUTES, strict=True) if route.save]
BOOK = f"{MANAGE}/book/lanterns/core"
CRYPT = "# Wickwight\n\nIt drinks the oil from any Lantern that it passes.\n"
NETWORK = {"host": "table.example"}


@pytest.fixture
def with_secrets(binder, binder_path, write):
    binder.add(write("crypt.md", CRYPT), game="Lanterns", gm_only=True)
    return binder_path


def test_a_player_is_refused_on_every_route(binder_path):
    before = binder_path.read_bytes()
    with (
        owner_and_player(binder_path, cors=True) as (owner, player),
        Visitor(owner.base_url) as old,
    ):
        old.get(owner.link)
        copied = dict(old.cookies)
        old.press(MANAGE, "Sign out")
        # A token that passes Datasette's check, so that the permission alone must refuse.
        fields = owner.form(BOOK, "Save")[1] | {"title": "Mine", "text": "Mine"}
        token = {"ds_csrftoken": owner.cookies.get("ds_csrftoken") or ""}
        for cookies in ({}, token, copied | token, token | {"ds_actor": "owner"}):
            player.cookies = cookies
            replies = [player.post(path, data=fields) for path in PATHS]
            for reply in replies + [player.get(path) for path in PATHS]:
                assert reply.status_code == 403, reply.url
                assert "This page is the owner" in reply.text
                assert "access-control-allow-origin" not in reply.headers
    assert len(WRITING) >= 10
    assert binder_path.read_bytes() == before


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://elsewhere.invalid", "sec-fetch-site": "cross-site"},
        {"origin": "http://127.0.0.1:9", "sec-fetch-site": "same-site"},
        {"origin": "http://127.0.0.1:9"},
        {"origin": "null"},
    ],
)
def test_another_origin_is_refused_on_every_route_even_with_the_token(binder_path, headers):
    before = binder_path.read_bytes()
    with owner_and_player(binder_path, cors=True) as (owner, _):
        fields = owner.form(BOOK, "Save")[1] | {"title": "Theirs", "text": "Theirs"}
        for path in WRITING:
            reply = owner.post(path, data=fields, headers=headers)
            assert (reply.status_code, "another site" in reply.text) == (403, True), path
            assert owner.options(path, headers=headers).status_code == 405
        assert owner.get(MANAGE).status_code == 200
    assert binder_path.read_bytes() == before


def test_nothing_is_changed_but_by_a_whole_form_posted_to_the_table(binder_path):
    before = binder_path.read_bytes()
    with owner_and_player(binder_path) as (owner, _):
        fields = owner.form(BOOK, "Save")[1] | {"title": "Theirs", "text": "Theirs"}
        for path in WRITING:
            assert owner.get(path, params=fields).status_code in (200, 400, 404, 405), path
            assert owner.put(path, data=fields).status_code == 405
            if not hasattr(Datasette, "allowed"):  # Datasette 1.0 goes by the origin alone.
                assert owner.post(path, data=fields | {"csrftoken": "x"}).status_code == 403
        assert owner.post(f"{RULES}/lanterns/move", data=fields).status_code == 405
        assert owner.post(f"{MANAGE}/unlisted", data=fields).status_code == 404
        assert owner.post(BOOK, data=fields | {"once": ""}).status_code == 400
        assert owner.post(BOOK, data=fields | {"credit": "x" * 2_000_001}).status_code == 400
    assert binder_path.read_bytes() == before


def test_a_form_from_before_a_restart_is_refused_with_a_way_on(binder_path):
    with owner_and_player(binder_path) as (owner, _):
        fields, cookies = owner.form(BOOK, "Save")[1], dict(owner.cookies)
    with owner_and_player(binder_path) as (_, returning):
        returning.cookies = cookies
        reply = returning.post(BOOK, data=fields | {"title": "Late"})
        assert reply.status_code == 403 and re.search("sign.in", text_of(reply.text))


def test_the_owner_needs_no_players_copy(with_secrets, monkeypatch):
    with owner_and_player(with_secrets) as (owner, player):
        monkeypatch.setattr(LiveCopy, "refresh", lambda _: 1 / 0)
        assert said(owner.press(BOOK, "Save", hidden="yes")).endswith("Players cannot see it.")
        assert player.get(f"{RULES}/lanterns/move").status_code == 503
        assert owner.press(MANAGE, "View as a player").status_code == 503
        assert owner.get(MANAGE).status_code == owner.get(f"{RULES}/tides").status_code == 200


def test_serve_prints_a_link_that_signs_in_and_leaves_the_address_bar(binder_path):
    with served(binder_path) as (process, home), Visitor(home) as visitor:
        link = next(line for line in process.stdout if "token=" in line).strip()
        for wrong in (link[:-1], link.partition("?")[0], link + "é"):
            assert visitor.get(wrong).status_code == 403
        reply = visitor.get(link, follow_redirects=False)
        assert (reply.status_code, reply.headers["location"]) == (303, RULES)
        cookie = reply.headers.get_list("set-cookie")[0].lower()
        assert "httponly" in cookie and "samesite=lax" in cookie
        secret = link.partition("token=")[2]
        for path in (MANAGE, f"{MANAGE}/players", "/-/settings.json", "/-/actor.json"):
            reply = visitor.get(path)
            assert (reply.status_code, secret in reply.text) == (200, False)
        assert secret not in visitor.get("/-/metadata.json").text + visitor.get("/-/config").text


def test_open_opens_the_sign_in_link(run, binder_path, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("uvicorn.Server.run", lambda *_, **__: None)
    printed = run("serve", "--open", "--port", 0).stdout
    assert "token=" in printed.split()[-1] and opened.get(timeout=30) == printed.split()[-1]


def test_a_phone_signs_in_with_a_code_that_expires(binder_path, monkeypatch):
    with owner_and_player(binder_path, host_names=["table.example"]) as (owner, phone):
        assert "--host 0.0.0.0" in owner.get(f"{MANAGE}/phone").text
        cookie = {"cookie": "; ".join(f"{name}={value}" for name, value in owner.cookies.items())}
        invitation = owner.get(f"{MANAGE}/players", headers=NETWORK | cookie).text
        assert "http://table.example/" in invitation and "token=" not in invitation
        page = owner.get(f"{MANAGE}/phone", headers=NETWORK | cookie)
        assert "<svg" not in page.text
        action, fields = owner.form(page, "Show my code")
        page = owner.post(action, data=fields, headers=NETWORK | cookie)
        link = unescape(re.search(r'href="http://table.example([^"]+)"', page.text)[1])

        assert "Manage" in phone.get(link).text
        with monkeypatch.context() as patch, Visitor(owner.base_url) as late:
            patch.setattr(time, "time", lambda now=time.time: now() + 601)
            assert late.get(link).status_code == 403
        owner.press(f"{MANAGE}/phone", "Sign out every other device")
        assert [phone.get(path).status_code for path in (MANAGE, link)] == [403, 403]
        assert owner.get(MANAGE).status_code == 200


def test_the_owner_sees_hidden_books_marked_and_players_get_nothing_of_that(with_secrets):
    pages = ["", "/lanterns", "/lanterns/wickwight", "/search?q=oil", "/search.json?q=oil"]
    with owner_and_player(with_secrets, cors=True) as (owner, player):
        for page in (RULES + each for each in pages):
            theirs = player.get(page)
            own = owner.get(page, headers={"if-none-match": theirs.headers.get("etag", "")})
            assert own.status_code == 200
            assert own.headers["cache-control"] == "private, no-store"
            assert not {"etag", "access-control-allow-origin"} & own.headers.keys()
            assert re.search("Wickwight|Crypt", own.text, re.IGNORECASE)
            assert "hidden from players" in own.text or ".json" in page
            assert not re.search("drinks|Crypt|manage|hidden from", player.get(page).text)
            assert "set-cookie" not in theirs.headers
        download = f"{RULES}/-/download/lanterns/csv"
        own = owner.get(download)
        theirs = player.get(download, headers={"if-none-match": own.headers["etag"]})
        assert "Wickwight" in own.text and "no-store" in own.headers["cache-control"]
        assert (theirs.status_code, "Wickwight" in theirs.text) == (200, False)


def test_viewing_as_a_player_gives_their_very_pages_and_a_way_back(with_secrets):
    def main(reply):
        return reply.status_code, reply.text.rpartition('<header class="masthead">')[2]

    pages = ["", "/lanterns", "/lanterns/lantern", "/lanterns/wickwight", "/search?q=oil"]
    pages += ["/-/check", "/-/house-rules/lanterns", "/-/download/lanterns/csv", ".json"]
    with owner_and_player(with_secrets) as (owner, player):
        owner.press(f"{MANAGE}/ruling/lanterns/lantern", "Save ruling", text="It flickers.")
        page = owner.press(f"{RULES}/search?q=oil", "View as a player")
        assert page.url.params["q"] == "oil"
        for each in pages:
            assert main(owner.get(RULES + each)) == main(player.get(RULES + each))
        assert "Wickwight" in owner.press(page, "Back to your view").text
        away = owner.press(RULES, "View as a player", here="//elsewhere.invalid/")
        assert away.url.path == RULES


def test_the_owner_sees_the_books_that_serve_leaves_out(binder_path):
    with served(binder_path, "--game", "tides") as (process, home), Visitor(home) as visitor:
        assert visitor.get(f"{RULES}/lanterns").status_code == 404
        visitor.get(next(line for line in process.stdout if "token=" in line).strip())
        assert visitor.get(f"{RULES}/lanterns").status_code == 200


def test_the_first_change_makes_the_binder_from_its_stand_in(binder_path, tmp_path):
    path, before = tmp_path / "new.db", binder_path.read_bytes()
    with owner_and_player(path, stand_in=binder_path) as (owner, player):
        assert "starter library" in owner.get(MANAGE).text and not path.exists()
        saved = owner.press(f"{MANAGE}/ruling/tides/squall", "Save ruling", text="Hats are lost.")
        assert said(saved) == "Your ruling is saved."
        assert "Hats are lost." in player.get(f"{RULES}/tides/squall").text
    assert binder_path.read_bytes() == before


def test_a_binder_that_is_made_meanwhile_takes_its_stand_ins_place(binder_path, tmp_path, write):
    with owner_and_player(tmp_path / "new.db", stand_in=binder_path) as (owner, player):
        with Binder(tmp_path / "new.db") as binder:
            binder.add(write("crypt.md", CRYPT), game="Crypts", gm_only=True)
        assert [game["id"] for game in owner.get(f"{RULES}.json").json()["games"]] == ["crypts"]
        assert player.get(f"{RULES}.json").json()["games"] == []


def test_in_another_datasette_editing_is_off_until_it_is_granted(with_secrets):
    def site(files=(with_secrets,), **settings):
        return Site(files, metadata={"plugins": {"rulebinder": settings}})

    for actor in (None, "root", "owner", "gm"):
        assert site(game_masters={"id": "gm"}).get(MANAGE, actor).status_code == 403
    assert site().get(f"{MANAGE}/sign-in?token=").status_code == 403
    granted = site(editors={"id": "gm"})
    assert granted.get(MANAGE, "player").status_code == 403
    page = text_of(granted.get(MANAGE, "gm").text)
    assert "hidden from players" in page and "Sign out" not in page
    assert granted.get(f"{RULES}/lanterns/wickwight", "gm").status_code == 200

    cookie = {"ds_actor": granted.datasette.sign({"a": {"id": "gm"}}, "actor")}
    form = asyncio.run(granted.datasette.client.get(BOOK, cookies=cookie))
    fields = Visitor.form(None, form, "Save")[1]
    post = granted.datasette.client.post(
        BOOK, data=fields | {"title": "Lamps"}, cookies=cookie | dict(form.cookies)
    )
    assert asyncio.run(post).status_code == 303
    assert "Lamps" in granted.get(RULES).text

    metadata = {"plugins": {"rulebinder": {"editors": {"id": "gm"}}}}
    frozen = Site(immutables=[str(with_secrets)], metadata=metadata)
    assert frozen.get(MANAGE, "gm").status_code == 403
