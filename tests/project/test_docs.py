import re

import pytest
from sqlite_utils import Database

from kb import Binder
from kb._cli import cli
from support.environment import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_and_option_is_documented(name):
    section = page("command-line.md").split(f"\n## {name}\n")[1].split("\n## ")[0]
    flags = {flag for option in cli.commands[name].params for flag in option.opts if flag[0] == "-"}
    assert {flag for flag in flags if flag not in section} <= {"--db"}


def test_every_method_is_documented():
    methods = [name for name in vars(Binder) if not name.startswith("_")]
    assert [name for name in methods if f"`{name}(" not in page("api.md")] == []


def test_every_column_is_documented(binder_path):
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*)", page("schema.md"), re.MULTILINE))
    with Database(binder_path) as db:
        indexes = tuple(db.table_names(fts5=True))
        for table in (table for table in db.tables if not table.name.startswith(indexes)):
            assert [c.name for c in table.columns if f"`{c.name}`" not in rows[table.name]] == []


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"```python\n(.*?)```", page("api.md"), re.DOTALL):
        exec(example, {})
    assert (tmp_path / "rules.json").exists()


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    prose = re.sub(r"(`+).*?\1", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / name if name else path
        assert target.exists()
        assert not anchor or anchor in anchors(target)
