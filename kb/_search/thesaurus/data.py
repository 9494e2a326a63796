"""Reads the thesaurus from the text files beside this one."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent
_PUNCTUATION = re.compile(r"[^\w;| ]")


class Concept(NamedTuple):
    """One rule that many games have. `titles` are what books call it, the most usual first.

    All but its `name` is folded, as a query's words are.
    """

    name: str
    titles: list[str]
    words: list[str]
    questions: list[str]


@cache
def concepts() -> list[Concept]:
    return [
        Concept(line.partition(";")[0], *map(_items, _folded(line).split("|")))
        for file in sorted(_FOLDER.glob("concepts/*.txt"))
        for line in _lines(file)
    ]


@cache
def synonym_groups() -> list[list[str]]:
    return [_items(_folded(line)) for line in _lines(_FOLDER / "synonyms.txt")]


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text("ascii").splitlines() if line and line[0] != "#"]


def _folded(line: str) -> str:
    return _PUNCTUATION.sub(" ", line.lower().replace("'", ""))


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(";")]
