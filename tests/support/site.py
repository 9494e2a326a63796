"""Binders of invented games and a client, for the tests of the site."""

import asyncio
import re
import textwrap
from html import unescape
from pathlib import Path

from datasette.app import Datasette

from kb import Binder
from support.samples import CLIFFS

FERRY = """\
---
licence: CC0
credit: Written for these tests
---
# Hazards

Crossings go wrong in a few ways.

## Capsize

The boat turns over when its Water Level reaches six.

| Boat | Seats | Draught | Freeboard | Displacement | Seaworthiness | Manoeuvrability |
|---|---|---|---|---|---|---|
| Coracle | 1 | Shallow | Negligible | Featherweight | Questionable | Extraordinary |

## Water Level (WL)

How much of the river is inside the boat, from zero to six.

## Bailing

Bailing with a bucket puts off a Capsize for one round. It takes both hands.

## Tide

The river runs backwards on every fourth round.

## Écluse

A lock gate holds the boat for a round.

# Gear

## Long Oar

It moves the boat two lengths.

# Crew
""" + "".join(f"\n## Rower {n}\n\nPulls a Long Oar on bench {n}.\n" for n in range(1, 61))

KITES = """\
# Flying

## Tide

An evening wind off the sea lifts every kite by one band.

## Tangle

Two strings knot <script>alert(1)</script> together <img src=x> and [fall](javascript:alert(1)).

## Gust <img src=x>

A Tide may knot <img src=x> it: Unpronounceablylongwindnamesthatneverseemtoendanywhere.
"""


def build_binder(folder: Path, name: str = "binder.db") -> Path:
    with Binder(folder / name) as binder:
        for game, text in (("Ferry", FERRY), ("Kites", KITES)):
            source = folder / f"{game.lower()}.md"
            source.write_text(text, encoding="utf-8")
            binder.add(source, game=game)
    return folder / name


CAVES = """\
# Caves

## Delving

Roll 4d6kh3 for grit, 1d4 × 10 for rope, d66 for a name and 1d20 + 1 to climb.
A fall deals d2! harm. Dig with d6 + d8.

## Echoes

| d100 | Echo |
|---|---|
| 01–50 | Dripping water |
| 51–00 | Your own name |

## Draughts

| | | | |
|---|---|---|---|
| 1 | Still | 3 | Damp |
| 2 | Warm | 4 | Sour |

## Finds

Search once in each chamber.

**Table 2: Odd Fungi**

| d66 | Fungus | d66 | Fungus |
|---|---|---|---|
| 11–16 | Inkcap | 41–46 | Glowgill |
| 21–36 | Stonepuff | 51–66 | Weeper |
"""


def add_caves(binder, folder, game, settings=""):
    (folder / game).mkdir()
    (folder / game / "caves.md").write_text(CAVES, encoding="utf-8")
    (folder / game / "rulebinder.toml").write_text(settings, encoding="utf-8")
    binder.add(folder / game / "caves.md", game=game)


def build_dice_binder(folder):
    (folder / "cliffs.md").write_text(textwrap.dedent(CLIFFS), encoding="utf-8")
    with Binder(folder / "binder.db") as binder:
        for game in ("Cosmere RPG", "Cliffs"):
            binder.add(folder / "cliffs.md", game=game)
        add_caves(binder, folder, "Caves")
        add_caves(binder, folder, "Cosmere")
        add_caves(binder, folder, "Deeps", 'check = "cool-name-rpg"')
    return binder.path


class Site:
    """A Datasette that answers without a server."""

    def __init__(self, files=(), *, datasette=None, **options):
        self.datasette = datasette or Datasette([str(file) for file in files], **options)
        asyncio.run(self.datasette.invoke_startup())

    def get(self, path, actor=None):
        return self.request("GET", path, actor)

    def request(self, method, path, actor=None):
        cookie = self.datasette.sign({"a": {"id": actor}}, "actor")
        headers = {"cookie": f"ds_actor={cookie}"} if actor else {}
        send = self.datasette.client.request
        return asyncio.run(send(method, path, headers=headers, avoid_path_rewrites=True))


def ask(site, path, method="GET", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return asyncio.run(site.datasette.client.request(method, path, headers=headers))


def hrefs(html: str) -> set[str]:
    return {unescape(link) for link in re.findall(r'<[^<>]* (?:href|action)="([^"]*)"', html)}


def text_of(html: str) -> str:
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())
