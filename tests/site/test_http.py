"""Compression, validators, caching and errors, on the plugin's routes."""

import pytest

from datasette_rulebinder.http import caching
from kb import Binder
from kb._service import Queries
from kb._site import fingerprint
from support.site import Site, ask, build_binder

ENTRY = "/-/rules/ferry/capsize"
STYLES = "/-/rules/-/static/rulebinder.css"
KINDS = [ENTRY, f"{ENTRY}.json", STYLES]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Site([build_binder(tmp_path_factory.mktemp("http"))])


@pytest.fixture
def break_pages(monkeypatch):
    def fail(*_):
        raise KeyError("an internal detail")

    return lambda: monkeypatch.setattr(Queries, "view", fail)


@pytest.mark.parametrize("path", KINDS)
@pytest.mark.parametrize(
    ("accepted", "coding"),
    [("br, GZIP;q=0.5", "gzip"), ("*", "gzip"), ("gzip;q=0, *", None), ("gzip;q=x", None)],
)
def test_it_compresses_for_clients_that_ask(site, path, accepted, coding):
    plain = ask(site, path, accept_encoding="identity")
    reply = ask(site, path, accept_encoding=accepted)
    assert reply.headers.get("content-encoding") == coding
    assert "Accept-Encoding" in reply.headers["vary"]
    assert reply.content == plain.content
    assert (int(reply.headers["content-length"]) < len(plain.content)) is bool(coding)


@pytest.mark.parametrize("path", KINDS)
def test_head_has_the_headers_of_get(site, path):
    head = ask(site, path, "HEAD")
    assert (head.headers, head.content) == (ask(site, path).headers, b"")
    assert ask(site, path, "DELETE").status_code == 405


@pytest.mark.parametrize("path", KINDS)
def test_a_page_that_the_client_holds_is_not_built(site, path, break_pages):
    first = ask(site, path).headers
    break_pages()
    again = ask(site, path, if_none_match=f'"other", {first["etag"]}')
    assert (again.status_code, again.content) == (304, b"")
    assert "content-type" not in again.headers
    assert all(again.headers[name] == first[name] for name in ("etag", "cache-control", "vary"))


def test_an_etag_lasts_until_the_binder_or_the_release_changes(tmp_path, write, monkeypatch):
    path = build_binder(tmp_path)
    site = Site([path])
    tags = [site.get(ENTRY).headers["etag"]]
    assert Site([path]).get(ENTRY).headers["etag"] == tags[0]
    with Binder(path) as binder:
        binder.add(write("sea.md", "# Capsize\n\nOver she goes."), game="Sea")
    tags.append(ask(site, ENTRY, if_none_match=tags[0]).headers["etag"])
    monkeypatch.setattr(caching, "_PACKAGES", [write("assets/site.css", "a {}").parent])
    monkeypatch.setattr(caching, "release", caching.release.__wrapped__)
    tags.append(site.get(ENTRY).headers["etag"])
    write("assets/site.css", "b {}")
    tags.append(site.get(ENTRY).headers["etag"])
    assert len(set(tags)) == 4


@pytest.mark.parametrize(
    ("path", "headers", "caching"),
    [
        (ENTRY, {}, "public, max-age=0, s-maxage=5"),
        (ENTRY, {"cookie": "session=1"}, "private"),
        (ENTRY, {"authorization": "Basic Z206Z20="}, "private"),
        ("/-/rules/ferry/absent", {}, "no-store"),
        ("/-/rules/lookup?name=capsize", {}, "no-store"),
        (f"{STYLES}?v={fingerprint('rulebinder.css')}", {}, "public, max-age=31536000"),
        (f"{STYLES}?v={fingerprint('rulebinder.css')}", {"cookie": "a=1"}, "public, max-age=3153"),
        (f"{STYLES}?v=older", {}, "public, no-cache"),
    ],
)
def test_who_may_keep_a_response(site, path, headers, caching):
    assert ask(site, path, **headers).headers["cache-control"].startswith(caching)


@pytest.mark.parametrize("path", [*KINDS, "/-/rules/absent"])
def test_the_policy_allows_nothing_inline_or_foreign(site, path):
    policy = site.get(path).headers["content-security-policy"]
    rules = dict(rule.split(maxsplit=1) for rule in policy.split(";"))
    assert rules["default-src"] == rules["base-uri"] == rules["frame-ancestors"] == "'none'"
    assert set(rules.values()) == {"'none'", "'self'"}


@pytest.mark.parametrize("suffix", ["", ".json"])
def test_a_fault_is_logged_and_not_shown(site, break_pages, caplog, suffix):
    break_pages()
    reply = site.get(ENTRY + suffix)
    assert (reply.status_code, reply.headers["cache-control"]) == (500, "no-store")
    assert "Other pages may still work" in reply.text
    assert "internal detail" not in reply.text
    assert "internal detail" in caplog.text
