"""The project as a user gets it: installed, and far from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from support.environment import ROOT, need

VISIT = """
import asyncio, re, sys
import datasette_rulebinder
from datasette.app import Datasette

async def visit():
    client = Datasette(["binder.db"]).client
    page = await client.get("/-/rules/storypath/dying")
    styles = await client.get(re.search(r'stylesheet" href="([^"]+)', page.text)[1])
    print(datasette_rulebinder.__file__, page.status_code, styles.status_code)

asyncio.run(visit())
"""


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
@pytest.mark.slow
def test_an_install_has_the_starter_the_templates_and_the_styles(tmp_path, route):
    if not os.environ.get("CI"):
        pytest.skip("building needs the package index; set CI=true to run it")
    pip, site = [sys.executable, "-m", "pip"], tmp_path / "site"
    if route == "git":
        need(shutil.which("git") and (ROOT / ".git").exists(), "not a git checkout")
        package = f"git+{ROOT.as_uri()}"
    else:
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    run(*pip, "install", "--no-deps", "--target", site, package)
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    run(site / "bin" / "rulebinder", "add", "--starter", **outside)
    module, *statuses = run(sys.executable, "-c", VISIT, **outside).rsplit(maxsplit=2)
    assert module.startswith(str(site))
    assert statuses == ["200", "200"]
