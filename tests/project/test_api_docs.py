"""The HTTP examples in the docs, asked of the binder that the Python example makes."""

import json
import re
from pathlib import Path

from kb._server import app
from support.environment import ROOT
from support.site import Site

PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")


def abridged(reply, shown):
    """`reply` without the keys that an example leaves out."""
    if isinstance(shown, dict):
        return {key: abridged(reply[key], value) for key, value in shown.items()}
    if isinstance(shown, list):
        return [abridged(*pair) for pair in zip(reply, shown, strict=True)]
    return reply


def test_the_http_examples_give_what_they_show(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    site = Site(datasette=app.site(Path("binder.db"), "127.0.0.1"))
    examples = re.findall(r"\$ curl 'http://[^/]+(\S+)'\n(.*?)```", PAGE, re.DOTALL)
    assert len(examples) == PAGE.count("```console") > 0
    for address, text in examples:
        shown = json.loads(text)
        assert abridged(site.get(address).json(), shown) == shown


def test_every_described_route_and_parameter_is_documented(binder_path):
    paths = Site([binder_path]).get("/-/rules/-/openapi.json").json()["paths"]
    rows = dict(re.findall(r"^\| `(/-/rules[^`?]*)([^`]*)`", PAGE, re.MULTILINE))
    assert {path: set(re.findall(r"(\w+)=", query)) for path, query in rows.items()} == {
        re.sub(r"\{(\w+)\}", lambda part: part[1].upper(), path): {
            each["name"] for each in item["get"]["parameters"] if each["in"] == "query"
        }
        for path, item in paths.items()
    }
