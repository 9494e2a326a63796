"""The pictures of a passage whose originals are at hand. The others are only their marks."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

from glossary.model.body import Body
from glossary.model.book import PageBox
from glossary.model.pictures import FILE, ICON, MEMBER, PAGE
from kb._model.pictures import Picture

_BOX = re.compile(PAGE + r"([0-9]{1,9}):" + ",".join([r"(-?[0-9]+(?:\.[0-9]+)?)"] * 4))


def pictures_of(
    passage: sqlite3.Row, body: Body, original: Callable[[str, str], Path | None]
) -> Iterator[Picture]:
    """`original` finds a file by its book and its name."""
    marks = (
        (offset + mark.start, mark.target)
        for offset, rich in body.pieces
        for mark in rich.marks
        if mark.style == "picture"
    )
    for number, (start, target) in enumerate(marks, 1):
        place = target.removeprefix(ICON)
        file = passage["file"]
        part: PageBox | str | None
        if box := _BOX.fullmatch(place):
            part = PageBox(int(box[1]), *map(float, box.groups()[1:]))
        elif place.startswith(MEMBER):
            part = place.removeprefix(MEMBER)
        elif place.startswith(FILE):
            file, part = place.removeprefix(FILE), None
        else:
            continue
        book, is_icon = passage["book"], target.startswith(ICON)
        if path := original(book, file):
            yield Picture(book, passage["position"], number, start, is_icon, path, part)
