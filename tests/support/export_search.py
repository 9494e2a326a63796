"""The exports' search scripts in node, on the data that the static site holds."""

import json
import shutil
import subprocess

from kb._exports.offline import SEARCH_SCRIPTS
from support.environment import need

RUN = """
globalThis.window = globalThis;
process.argv.slice(1).forEach((script) => require(script));
const { texts, queries } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const search = Rulebinder.searcher(Rulebinder.loaded.entries, String);
console.log(JSON.stringify([
  texts.map((text) => Rulebinder.fold(text).trim()),
  queries.map(([game, query]) => search(query, game).hits),
]));
"""


def search_export(binder, queries, texts=()):
    """The `texts` as they are folded, and the hits for each pair of a game and a query."""
    need(shutil.which("node"), "There is no node on PATH.")
    site = binder.path.with_name("site")
    binder.export(site, format="site")
    scripts = [next(site.rglob(name)) for name in (*SEARCH_SCRIPTS, "entries.js")]
    done = subprocess.run(
        ["node", "-e", "globalThis.Rulebinder = { loaded: {} };" + RUN, *scripts],
        input=json.dumps({"texts": texts, "queries": queries}),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return json.loads(done.stdout)
