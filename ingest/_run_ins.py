"""Tells a run-in term (`**Final Blow.** You strike…`) from other emphasis and from stat labels."""

import re
from typing import NamedTuple

from glossary._body import Paragraph
from glossary._names import WORD, name_key
from glossary._rich import Rich
from ingest._shapes import is_sentence, is_short, leads_in

_STOP_AFTER = re.compile(r" ?(?:[.:](?=\s|$)|[：。—]|(?:–|--?)(?=\s))")
_STOPS = ".:：。—– "
# These introduce a remark on the rule above; they name no rule of their own.
_ASIDES = frozenset(
    {"note", "notes", "example", "examples", "for example", "tip", "hint", "warning", "important"}
    | {"see", "see also"}
)


class RunIn(NamedTuple):
    title: str
    rest: Rich


def split_run_in(paragraph: Paragraph, *, before_list: bool) -> RunIn | None:
    """`before_list` says that a list follows, which may be all the text that the term has."""
    if paragraph.kind != "text" or (paragraph.depth, paragraph.marker) not in ((0, ""), (1, "-")):
        return None
    text = paragraph.rich.text
    end = _emphasis_end(paragraph.rich)
    if not end:
        return None
    if stop := _STOP_AFTER.match(text, end):
        end = stop.end()
    elif text[end - 1] not in _STOPS.strip() + "!?":
        return None
    title = " ".join(text[:end].rstrip(_STOPS + "-").split())
    if not is_short(title) or not WORD.search(title) or name_key(title) in _ASIDES:
        return None
    rest = paragraph.rich.cut(end).stripped()
    if not rest.text:
        return RunIn(title, rest) if before_list else None
    if text[end - 1] in ".。!?" or _is_prose(rest.text):
        return RunIn(title, rest)
    return None


def _emphasis_end(rich: Rich) -> int:
    """Where the emphasis that opens the text ends; 0 if there is none."""
    end = 0
    for mark in sorted(rich.marks):
        if mark.style in ("bold", "italic") and mark.start <= end:
            end = max(end, mark.end)
    return end


def _is_prose(text: str) -> bool:
    """As against a stat label's value: `30 feet`, `60 ft.`, `1d6 fire damage.`"""
    first_line = text.partition("\n")[0].rstrip()
    if first_line[0] in "+-−0123456789":
        return is_sentence(first_line, min_words=9)
    return is_sentence(first_line) or leads_in(first_line) or len(first_line.split()) > 20
