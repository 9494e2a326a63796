"""The other ways in which running text puts a title."""

import re
from collections.abc import Iterator

from glossary.model.book import Entry
from glossary.text.language import function_words
from glossary.text.names import fold

_ARTICLE = re.compile(r"[Tt]he (?=\w)")
_BETWEEN_PARTS = re.compile(r",? (?:and|&|or|y|und|et) |, ")
_PART = re.compile(r"\w+(?: \w+)?")
# One word of such a title is a name from this many letters: not the "Hit" of "Hit and Run".
_SHORTEST_PART = 4
_DETERMINERS = ("a", "an", "the", "your", "their", "its", "his", "her")
_REFLEXIVES = ("yourself", "themselves", "themself", "itself", "himself", "herself")
_WITH_OBJECT = re.compile(rf"(\w+) (?:({'|'.join(_DETERMINERS)}) )?(\w[\w'’ -]*)")
_TURNED = re.compile(r"(\w+)(?: of| on|,) (\w+)")


def without_article(title: str) -> str:
    """So that "the world" is judged as the one everyday word that it is."""
    found = _ARTICLE.match(title)
    return title[found.end() :] if found else title


def parts(title: str, language: str) -> Iterator[str]:
    """Such as "Turns" of "Rounds and Turns", and "Quick Actions" of "Quick and Slow Actions"."""
    items = _BETWEEN_PARTS.split(title)
    if len(items) == 1 or title == ", ".join(items):
        found = _WITH_OBJECT.fullmatch(title.lower()) if language == "en" else None
        if found and found[2] and " " in found[3]:
            yield title[found.start(3) :]  # The "Group Action" of "Lead a Group Action".
        return
    words = [item.split(" ") for item in items]
    common = function_words(language)
    if not all(map(_PART.fullmatch, items)) or any(fold(w) in common for i in words for w in i):
        return
    first, last = words[0], words[-1]
    if len(first) > 1 and first[0].endswith("ing") and language == "en":
        return  # In "Judging Leaps and Falls", the verb belongs to every part.
    for item in words:
        if len(item) > 1:
            yield " ".join(item)
        elif len(last) > 1:
            yield f"{item[0]} {last[1]}"
        elif len(first) > 1:
            yield f"{first[0]} {item[0]}"
        elif len(item[0]) >= _SHORTEST_PART:
            yield item[0]


def rewordings(title: str, entry: Entry) -> Iterator[str]:
    """In English: "hire a guide" for "Hiring Guides", "riding mule" for "Mule, Riding"."""
    title = title.lower()
    if turned := _TURNED.fullmatch(title):
        yield f"{turned[2]} {turned[1]}"
    elif may_be_action(entry) and (found := _WITH_OBJECT.fullmatch(title)):
        verb, determiner, rest = found.groups()
        if rest in _REFLEXIVES:
            yield from (f"{verb} {word}" for word in _REFLEXIVES)
        elif determiner or verb.endswith("ing") or _takes_object(verb, rest, entry):
            yield f"{verb} {rest}"
            yield from (f"{verb} {word} {rest}" for word in _DETERMINERS)


def may_be_action(entry: Entry) -> bool:
    """As against a thing, such as a Rolling Boulder or sealing wax."""
    return not (entry.local or entry.specific or entry.is_table_row)


def _takes_object(word: str, rest: str, entry: Entry) -> bool:
    """Only its own text tells "Hire Guide" from "Target Number", which is no "target a number"."""
    text = entry.definition.body.text
    return f"{word} " in text and any(f"{word} {each} {rest}" in text for each in _DETERMINERS)
