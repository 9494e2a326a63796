"""The `[[lines]]` of `rulebinder.toml`, which say what some of a PDF's lines are."""

from collections.abc import Sequence
from typing import NamedTuple

from glossary.errors import SourceError
from glossary.model.book import PageBox
from glossary.text.names import name_key

ROLES = ("heading", "term", "text", "clutter")
RANKS = ("under", "beside")
# So many lines before it may be quoted to tell a line from others with its words.
_CONTEXT = 8


class LineRule(NamedTuple):
    """It fits the lines that have all it gives: a `look`, a `text`, and the lines it comes `after`.

    None of those is a page or a place, so a rule fits the book's next version too. A new heading's
    `rank` puts it under or beside the heading before it. Without one, its size decides.
    """

    role: str
    look: str = ""
    text: str = ""
    after: str = ""
    rank: str = ""


class PrintedLine(NamedTuple):
    """`lead` is the part in its opening style. It `stands_out` unless it looks like the prose."""

    text: str
    lead: str
    look: str
    box: PageBox
    stands_out: bool


def lines_fitting(rule: LineRule, lines: Sequence[PrintedLine]) -> list[int]:
    text, after = name_key(rule.text), name_key(rule.after)
    return [
        at
        for at, line in enumerate(lines)
        if rule.look in ("", line.look)
        and (not text or name_key(line.text) == text)
        and (not after or name_key(_before(lines, at, _CONTEXT)).endswith(after))
    ]


def rule_for_one(role: str, lines: Sequence[PrintedLine], at: int) -> LineRule:
    """It quotes as little as tells the line from all others. Some may still be the same."""
    rules = [LineRule(role, text=lines[at].text)]
    rules += (
        LineRule(role, lines[at].look, lines[at].text, _before(lines, at, count))
        for count in range(_CONTEXT + 1)
    )
    return next((rule for rule in rules if lines_fitting(rule, lines) == [at]), rules[-1])


def _before(lines: Sequence[PrintedLine], at: int, count: int) -> str:
    return " ".join(line.text for line in lines[max(at - count, 0) : at])


def check_line_rules(value: object, name: str) -> None:
    if not (isinstance(value, list) and all(isinstance(each, dict) for each in value)):
        raise SourceError(f"{name} has a wrong value for lines. Start each one with [[lines]].")
    for table in value:
        if fault := _fault(table):
            raise SourceError(f"{name} has a mistake under [[lines]]: {fault}.")


def _fault(table: dict[str, object]) -> str:
    for key, text in table.items():
        if key not in LineRule._fields:
            return f"there is no key {key!r}. Use: {', '.join(LineRule._fields)}"
        if not isinstance(text, str):
            return f'write {key} with quotes, as in {key} = "text"'
    if table.get("role") not in ROLES:
        return f"give a role, which is one of: {', '.join(ROLES)}"
    if table.get("rank", "") not in ("", *RANKS):
        return f"a rank is one of: {', '.join(RANKS)}"
    return "" if table.get("look") or table.get("text") else "give the line's text or its look"
