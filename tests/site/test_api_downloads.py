"""Exports as downloads."""

import asyncio
import re
import sqlite3
from contextlib import closing
from urllib.parse import unquote

import pytest

from datasette_rulebinder.views import downloads
from support.site import Site, ask, hrefs

LANTERNS = "/-/rules/-/download/lanterns"


@pytest.mark.parametrize("form", downloads.DOWNLOADS)
def test_a_download_is_what_the_command_line_writes(binder_path, run, form):
    site, address = Site([binder_path]), f"{LANTERNS}/{form}"
    assert address in hrefs(site.get("/-/rules/lanterns").text)
    written = run("export", "--format", form, "--game", "lanterns").stdout_bytes
    plain = ask(site, address, accept_encoding="identity")
    packed = ask(site, address, accept_encoding="gzip")
    assert plain.content == packed.content == written
    assert int(packed.headers["content-length"]) < int(plain.headers["content-length"])
    head = ask(site, address, "HEAD", accept_encoding="identity")
    assert (head.content, head.headers["content-length"]) == (b"", str(len(written)))


def test_a_download_can_be_limited_to_books(binder, binder_path, write, run):
    binder.add(write("secrets.md", "# Wyrm\n\nIt sleeps below."), game="Lanterns")
    reply = Site([binder_path]).get(f"{LANTERNS}/json?book=core")
    assert reply.content == run("export", "--game", "lanterns", "--book", "core").stdout_bytes
    assert "Wyrm" not in reply.text


def test_the_etag_follows_the_binder(binder, binder_path, write):
    site = Site([binder_path])
    tag = site.get(f"{LANTERNS}/json").headers["etag"]
    assert ask(site, f"{LANTERNS}/json", if_none_match=tag).status_code == 304
    binder.add(write("more.md", "# Wyrm\n\nIt sleeps below."), game="Lanterns")
    assert "Wyrm" in ask(site, f"{LANTERNS}/json", if_none_match=tag).text


@pytest.mark.parametrize("name", ['A "B"; c=d\\e', "../..//up", "竜の国", "Écluse", "竜" * 90])
def test_any_game_has_a_safe_file_name(binder, write, name):
    (added,) = binder.add(write("core.md", "# Move\n\nCross one room."), game=name)
    site = Site([binder.path])
    page = site.get(f"/-/rules/{added['game']['id']}").text
    (address,) = (link for link in hrefs(page) if link.endswith("/jsonl"))
    header = site.get(address).headers["content-disposition"]
    form = r"""attachment; filename="\w[\w.-]*\.jsonl"; filename\*=UTF-8''([\w.%-]+)"""
    saved = unquote(re.fullmatch(form, header, re.ASCII)[1])
    assert added["game"]["id"].startswith(saved.removesuffix(".jsonl"))
    assert len(saved.encode()) < 255


def test_the_time_limit_does_not_cut_a_download(binder_path, monkeypatch):
    def chunks(queries, games):
        counting = "with n(i) as (select 1 union all select i + 1 from n limit 3000000)"
        yield str(queries._conn.execute(f"{counting} select max(i) from n").fetchone()[0])

    monkeypatch.setattr("kb._exports.json.chunks", chunks)
    site = Site([binder_path], settings={"sql_time_limit_ms": 50})
    assert site.get(f"{LANTERNS}/json").text == "3000000"


def test_an_export_that_fails_midway_is_an_error_not_half_a_file(binder_path, monkeypatch):
    def chunks(queries, games):
        yield "{"
        queries._conn.execute("select * from nowhere")

    monkeypatch.setattr("kb._exports.json.chunks", chunks)
    reply = Site([binder_path]).get(f"{LANTERNS}/json")
    assert (reply.status_code, reply.json()["ok"]) == (503, False)


def test_a_slow_client_holds_no_lock(binder_path, run):
    before, received = run("export", "--game", "lanterns").stdout_bytes, []

    async def send(message):
        with closing(sqlite3.connect(binder_path, timeout=0)) as writer, writer:
            writer.execute("update entries set title = title || '!'")
        received.append(message.get("body", b""))

    path = f"{LANTERNS}/json"
    scope = {"type": "http", "method": "GET", "scheme": "http", "path": path}
    scope |= {"raw_path": path.encode(), "query_string": b"", "headers": [(b"host", b"localhost")]}
    asyncio.run(Site([binder_path]).datasette.app()(scope, None, send))
    assert b"".join(received) == before
