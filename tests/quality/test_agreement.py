"""An export gives the server's first hit for the names of an invented book."""

from itertools import chain, product

import pytest

from quality.agreement import TARGET, disagreements, entries_of, queries_for
from support.export_search import search_export

RULES = """
# Hit Points

They count how much harm you can bear. At half or less, you are called Winded.

# Armor Rating (AR)

Subtract it from each wound. It is also called soak.

# Paralyzed

You cannot stir.

# Rogue

A picker of locks.

# Healing Word

Speak, and a friend regains Hit Points.

# Night Sight

You see in the dark.

# Level 3 Witch Spells

They are taught at the full moon.

# Strike

Hit once.

# Strike+

Hit twice.

# Beasts
"""
BEAST = """
## {0} {1}

It haunts the fen, and fears a Healing Word.

### Actions

**Night Sight.** The {0} {1} sees {2} paces.

**Hit Points.** It has {2}.

**{0} Bite.** It nips.
"""
BEASTS = ["Gray", "Great", "Greater", "Marsh", "Masked"], ["Newt", "Toad", "Wolf", "Wisp"]
MEANT = {
    "paralysed": "paralyzed",
    "rouge": "rogue",
    "heeling word": "healing-word",
    "hit points": "hit-points",
    "hp": "hit-points",
    "night sight": "night-sight",
    "soak": "armor-rating",
    "armour rat": "armor-rating",
    "3rd level witch spells": "level-3-witch-spells",
    "grey wolves": "gray-wolf",
    "striking": "strike",
}


@pytest.fixture
def fen(binder, write):
    beasts = (BEAST.format(*name, paces) for paces, name in enumerate(product(*BEASTS), 2))
    binder.add(write("fen.md", RULES + "".join(beasts)), game="Fen")
    binder.add(write("moor.md", "# Rouge Pot\n\nPaint.\n\n# Toad\n\nIt hops.\n"), game="Moor")
    return binder


@pytest.mark.parametrize("seed", [1, 2])
def test_the_export_agrees_with_the_server_across_games(fen, tmp_path, seed):
    kinds = queries_for(entries_of(fen, tmp_path), 100, seed)
    assert all(kinds.values())
    queries = list(chain.from_iterable(kinds.values()))
    _, found = search_export(fen, [("", query) for query in queries])
    wrong = disagreements(fen, queries, [hits[0]["id"] if hits else None for hits in found])
    assert len(wrong) <= (1 - TARGET) * len(queries), wrong


def test_the_export_finds_what_was_meant_and_says_by_which_alias(fen):
    _, found = search_export(fen, [("fen", query) for query in MEANT])
    first = {query: hits[0] for query, hits in zip(MEANT, found, strict=True)}
    assert {query: hit["id"].removeprefix("fen/") for query, hit in first.items()} == MEANT
    assert first["soak"]["found_by"] == {"kind": "alias", "name": "soak"}
    assert first["rouge"]["answer"] is None
