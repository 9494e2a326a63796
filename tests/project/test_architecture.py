import ast
import re

import pytest

from support.environment import ROOT

PACKAGES = {
    "glossary": ROOT / "glossary",
    "ingest": ROOT / "ingest",
    "kb": ROOT / "kb",
    "datasette_rulebinder": ROOT / "plugins/datasette_rulebinder",
}
MAY_IMPORT = {
    "glossary": set(),
    "ingest": {"glossary"},
    "kb": {"glossary", "ingest"},
    "datasette_rulebinder": {"glossary", "kb"},
}
# A package's folders and files, lowest first. Each may import only from the rows above it.
ORDER = {
    "glossary": [
        "aside errors memo notes",
        "text",
        "model",
        "dice templates",
        "entries",
        "catalogues layers linking",
        "lint",
        "snapshot",
        "build",
        "subset",
    ],
    "ingest": [
        "blocks gc_tuning workers limits options",
        "forks images sources tally",
        "found pictures structure",
        "readers",
        "grouping",
        "pipeline",
    ],
    "kb": [
        "_model",
        "_render _storage",
        "_drawing _queries",
        "_search",
        "_books",
        "_service",
        "_mcp _server _site",
        "_exports",
        "_binder",
        "_cli",
    ],
    "datasette_rulebinder": [
        "journal_recovery permissions",
        "copies http table_guard table_metadata",
        "views",
        "manage",
        "routes",
    ],
}
FRONT_ENDS = (
    "kb._binder",
    "kb._cli",
    "kb._exports",
    "kb._mcp",
    "kb._server",
    "kb._site",
    "datasette_rulebinder",
)
BEHIND_THE_SERVICE = ("kb._books", "kb._queries", "kb._search", "kb._storage")
MAY_HOLD_SQL = ("kb._queries", "kb._search", "kb._storage")
SQL = re.compile(r"select .+ from |(insert|replace) into |delete from |update \w+ set |pragma \w")


def parsed():
    for package, folder in PACKAGES.items():
        for path in folder.rglob("*.py"):
            name = ".".join([package, *path.relative_to(folder).with_suffix("").parts])
            yield name.removesuffix(".__init__"), ast.parse(path.read_text(encoding="utf-8"))


TREES = dict(parsed())


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in TREES else node.module for name in names)


EDGES = {(module, imported) for module, tree in TREES.items() for imported in imports(tree)}


def edges_from(package):
    found = [(module, other) for module, other in EDGES if module.split(".")[0] == package]
    assert found
    return found


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_between_packages_run_one_way(package):
    imported = {other.split(".")[0] for _, other in edges_from(package)}
    assert imported & {*PACKAGES, "support", "tests"} <= {package, *MAY_IMPORT[package]}


@pytest.mark.parametrize("package", PACKAGES)
def test_imports_between_folders_run_one_way(package):
    rank = {part: at for at, row in enumerate(ORDER[package]) for part in row.split()}
    assert set(rank) == {name.split(".")[1] for name in TREES if name.startswith(f"{package}.")}
    wrong = [
        (module, other)
        for module, other in edges_from(package)
        if "." in module and other.startswith(f"{package}.")
        if (ours := module.split(".")[1]) != (theirs := other.split(".")[1])
        and rank[theirs] >= rank[ours]
    ]
    assert sorted(wrong) == []


def test_front_ends_go_through_the_service_layer():
    wrong = [
        (module, other)
        for module, other in EDGES
        if module.startswith(FRONT_ENDS) and other.startswith(BEHIND_THE_SERVICE)
    ]
    assert sorted(wrong) == []


def test_sql_stands_only_in_storage_queries_and_search():
    holders = {
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.match(node.value)
    }
    assert "kb._queries.repository" in holders
    assert [module for module in holders if not module.startswith(MAY_HOLD_SQL)] == []


def test_the_domain_knows_no_files_sql_or_http():
    imported = {other.split(".")[0] for _, other in edges_from("glossary")}
    assert not imported & {"os", "pathlib", "sqlite3", "sqlite_utils", "datasette"}


def test_no_test_folder_can_shadow_a_package():
    packages = {path.parent.name for path in (ROOT / "tests").glob("*/__init__.py")}
    assert packages == {"benchmarks", "quality", "support"}


def test_the_architecture_page_names_every_folder():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    folders = {
        f"{init.parent.name}/"
        for folder in PACKAGES.values()
        for init in folder.glob("*/__init__.py")
    }
    assert sorted(folder for folder in folders if f"{folder}`" not in page) == []
