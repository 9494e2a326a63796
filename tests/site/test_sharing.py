"""Slow requests leave room for the others. Here a slow one waits until it is let go."""

import asyncio
import threading

import pytest

from datasette_rulebinder.http import responses
from kb import Binder
from kb._server import app
from kb._server.served_file import ServedFile
from kb._service import Queries
from support.site import Site, build_binder, hrefs, text_of

SEARCH = "/-/rules/search.json?q=capsize"
PATIENCE = 60


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return build_binder(tmp_path_factory.mktemp("sharing"))


class Hold:
    def __init__(self):
        self.reached, self.released = threading.Event(), threading.Event()

    def wait(self):
        self.reached.set()
        return self.released.wait(PATIENCE)

    def before(self, function, when=lambda *_: True):
        def held(*arguments):
            assert not when(*arguments) or self.wait()
            return function(*arguments)

        return held

    def answer(self, site, slow, other):
        """The reply to `other`, which must come while all the `slow` ones are still waiting."""

        async def visit():
            waiting = [asyncio.create_task(site.datasette.client.get(each)) for each in slow]
            try:
                await asyncio.to_thread(self.reached.wait, PATIENCE)
                reply = await asyncio.wait_for(site.datasette.client.get(other), PATIENCE / 2)
                assert not any(each.done() for each in waiting)
            finally:
                self.released.set()
            assert {each.status_code for each in await asyncio.gather(*waiting)} == {200}
            return reply

        return asyncio.run(visit())


@pytest.fixture
def site(path):
    return Site([path], settings={"sql_time_limit_ms": 1000 * PATIENCE})


def test_six_slow_reads_of_one_route_leave_a_thread_for_search(site, monkeypatch):
    hold = Hold()
    monkeypatch.setattr(Queries, "check", hold.before(Queries.check))
    reply = hold.answer(site, [f"/-/rules/-/check?visitor={n}" for n in range(6)], SEARCH)
    assert reply.json()["hits"][0]["id"] == "ferry/capsize"


def test_a_slow_template_does_not_stop_the_server(site, monkeypatch):
    hold = Hold()
    monkeypatch.setattr(responses, "render", hold.before(responses.render))
    assert hold.answer(site, ["/-/rules/ferry"] * 6, SEARCH).json()["hits"]


def test_one_slow_entry_does_not_hold_up_the_others(site, monkeypatch):
    hold = Hold()
    slow = hold.before(Queries.view, lambda _, entry: entry == "ferry/tide")
    monkeypatch.setattr(Queries, "view", slow)
    reply = hold.answer(site, ["/-/rules/ferry/tide"] * 6, "/-/rules/ferry/bailing")
    assert "It takes both hands." in reply.text


def test_datasettes_own_pages_take_turns_under_serve(path, monkeypatch):
    hold, connect = Hold(), ServedFile.connect

    def with_function(*arguments):
        connection = connect(*arguments)
        connection.create_function("held", 0, hold.wait)
        return connection

    monkeypatch.setattr(ServedFile, "connect", with_function)
    site = Site(datasette=app.site(path, "127.0.0.1"))
    slow = [f"/binder/entries.json?_where=id={n}+and+held()" for n in range(1, 9)]
    assert hold.answer(site, slow, SEARCH).json()["hits"]
    assert site.get("/binder/entries.csv?_stream=on&_col=title").text.count("Rower") == 60
    site.datasette.get_database("binder").close()


def test_a_huge_table_is_shown_whole_only_on_its_own_page(tmp_path):
    rows = "".join(f"| {n} | A gull lands on post {n}, and {'waits ' * 20}|\n" for n in range(800))
    text = f"# Omens\n\nRoll at dawn.\n\n| Roll | Omen |\n|---|---|\n{rows}"
    (tmp_path / "omens.md").write_text(text)
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(tmp_path / "omens.md", game="Ferry")
    site = Site([tmp_path / "binder.db"], settings={"sql_time_limit_ms": 1000 * PATIENCE})
    card = site.get("/-/rules/-/card?id=ferry/omens").text
    assert "Roll at dawn." in card
    assert "too long for a card" in text_of(card)
    assert hrefs(card) == {"/-/rules/ferry/omens"}
    found = site.get("/-/rules/search?q=gull+post+417").text
    assert "A gull lands on post 417" in text_of(found)
    assert "<table" not in card + found
    assert site.get("/-/rules/ferry/omens").text.count("<tr>") == 801
    assert "post 799" in site.get("/-/rules/-/card.json?id=ferry/omens").json()["entry"]["text"]
