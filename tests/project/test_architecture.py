import ast

import pytest

from support.environment import ROOT

MAY_IMPORT = {
    "glossary": set(),
    "ingest": {"glossary"},
    "kb": {"glossary", "ingest"},
    "plugins/datasette_rulebinder": {"glossary", "kb"},
}
OURS = {"glossary", "ingest", "kb", "datasette_rulebinder", "plugins", "tests"}


def imported(folder):
    found = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                found |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found.add(node.module.partition(".")[0])
    assert found, f"{folder} has no code"
    return found - {folder.rpartition("/")[2]}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    assert imported(folder) & OURS <= MAY_IMPORT[folder]


def test_the_domain_knows_no_files_sql_or_http():
    assert not imported("glossary") & {"os", "pathlib", "sqlite3", "sqlite_utils", "datasette"}
