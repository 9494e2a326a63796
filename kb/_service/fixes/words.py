"""Proposals that quote a book's words: a correction, a title, or an icon's text."""

import re
from collections.abc import Iterator, Sequence

from glossary.errors import RulebinderError
from glossary.model.fixes import Fix
from glossary.text.names import WORD, name_key, words
from ingest.structure.replacements import pattern_of
from kb._model.fixes import BookText, Example, Proposal
from kb._queries.repository import storable

_ICON = re.compile(r"\[symbol (U\+[0-9A-F]+|\S)\]")
# In characters, on each side of an example.
_AROUND = 50
# In words, on each side, to tell one place from the others.
_CONTEXT = 12


def correction(texts: Sequence[BookText], old: str, new: str) -> Proposal:
    """Wherever the book has those characters."""
    old, new = _typed(old), _typed(new)
    if not old or old == new:
        raise RulebinderError("Type the words as they stand now, and then as they should be.")
    if not (places := _places(texts, re.compile(pattern_of(old)))):
        raise RulebinderError(f"The book has no “{old}”. Copy it exactly, with its capitals.")
    said = f"Corrected “{old}” to “{new}”" if new else f"Took out “{old}”"
    return Proposal(Fix("", said, {"replace": {old: new}}), places)


def correction_in(texts: Sequence[BookText], entry: str, old: str, new: str) -> Proposal | None:
    """Only in one entry, by quoting the words around. None if its lines are also elsewhere."""
    whole, old, new = correction(texts, old, new), _typed(old), _typed(new)
    pattern = re.compile(pattern_of(old))
    own = [each for each in texts if each.entry == entry]
    table = {}
    for line in (line for each in own for line in _lines(each) if pattern.search(line)):
        for found in pattern.finditer(line):
            quotes = _widening(line, found)
            quote = next((each for each in quotes if _is_only_in(entry, each, texts)), None)
            if quote is None:
                return None
            table[quote] = pattern.sub(lambda _: new, quote)
    places = [each for each in whole.places if each.entry == entry]
    if not places:
        return None
    return Proposal(Fix("", f"{whole.fix.said} in “{own[0].title}”", {"replace": table}), places)


def new_title(texts: Sequence[BookText], title: str) -> Proposal:
    """As `headings` has it: the lines that are just those words, or else those they open."""
    title = _typed(title).lstrip("# ")
    wanted = words(title)
    opening = [
        (Example(each.entry, each.title, "", line[:end], line[end:][:_AROUND]), line[end:])
        for each in texts
        for line in each.text.split("\n")
        if "\t" not in line and (end := _opening_end(line, wanted))
    ]
    whole = [place for place, rest in opening if not WORD.search(rest)]
    if not opening:
        raise RulebinderError(f"No paragraph starts with “{title}”. Copy its first words.")
    fix = Fix("", f"Made “{title}” a title", {"headings": [title]})
    return Proposal(fix, whole or [place for place, _ in opening])


def no_title(texts: Sequence[BookText], entry: str) -> Proposal:
    """Every passage of the book that has the entry's title becomes plain text."""
    title = next((each.read_title for each in texts if each.entry == entry), None)
    if title is None:
        raise RulebinderError("This is a row of a table, so it has no title of its own.")
    places = [
        Example(each.entry, each.title, "", each.read_title, f" {each.text[:_AROUND]}")
        for each in texts
        if name_key(each.read_title) == name_key(title)
    ]
    return Proposal(Fix("", f"Made “{title}” plain text", {"not_headings": [title]}), places)


def icons(texts: Sequence[BookText]) -> dict[str, list[Example]]:
    """The places of each icon that has no text, by its key, commonest first."""
    found: dict[str, list[Example]] = {}
    for place in _places(texts, _ICON):
        found.setdefault(_ICON.sub(r"\1", place.found), []).append(place)
    return dict(sorted(found.items(), key=lambda pair: -len(pair[1])))


def icon_texts(given: dict[str, str]) -> Fix:
    """Those that are left empty are passed over."""
    table = {storable(key): text for key, typed in given.items() if (text := _typed(typed))}
    if not table:
        raise RulebinderError("Type what at least one icon means.")
    meanings = ", ".join(f"“{text}”" for text in table.values())
    what = "an icon" if len(table) == 1 else f"{len(table)} icons"
    return Fix("", f"Gave {what} the text {meanings}", {"symbols": table})


def _typed(text: str) -> str:
    return " ".join(storable(text).split())


def _lines(passage: BookText) -> list[str]:
    """A correction cannot reach from one title, paragraph or cell into the next."""
    return [passage.read_title, *re.split("[\n\t]", passage.text)]


def _places(texts: Sequence[BookText], pattern: re.Pattern[str]) -> list[Example]:
    return [
        Example(
            each.entry,
            each.title,
            line[max(found.start() - _AROUND, 0) : found.start()],
            found[0],
            line[found.end() :][:_AROUND],
        )
        for each in texts
        if pattern.search(each.text) or pattern.search(each.read_title)
        for line in _lines(each)
        for found in pattern.finditer(line)
    ]


def _widening(line: str, found: re.Match[str]) -> Iterator[str]:
    starts = [word.start() for word in re.finditer(r"\S+", line) if word.start() <= found.start()]
    ends = [word.end() for word in re.finditer(r"\S+", line) if word.end() >= found.end()]
    for count in range(1, _CONTEXT + 1):
        yield line[starts[-count:][0] : ends[:count][-1]]


def _is_only_in(entry: str, quote: str, texts: Sequence[BookText]) -> bool:
    return all(each.entry == entry for each in _places(texts, re.compile(pattern_of(quote))))


def _opening_end(line: str, wanted: list[str]) -> int:
    found = [word for _, word in zip(wanted, WORD.finditer(line), strict=False)]
    return found[-1].end() if found and words(line[: found[-1].end()]) == wanted else 0
