"""The marker of each Markdown list item, as its author typed it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from glossary.text.list_markers import BULLET, possible_signs

# Exports write a marker that Markdown lacks after a bullet, and end it with a tab.
_EXPORTED = re.compile(r"([^\t\n]+)\t")
_TYPED = re.compile(r"(\(?\w{1,5}(?:\.\w{1,3})*\\?[.)]|\w{1,3}(?:\.\d{1,3})+)\t")


class Item(NamedTuple):
    """With `is_sign`, the marker may be a plus or a minus, and so belongs to the text."""

    marker: str
    is_sign: bool = False


class _Tokens(NamedTuple):
    opener: Token
    text: Token


def list_items(tokens: list[Token], *, is_export: bool) -> dict[int, Item]:
    """By the `id` of the token that opens each. Markers are taken out of the tokens' text."""
    items: dict[int, Item] = {}
    for members in _lists(tokens):
        found = _numbered(members) if members[0].opener.info else _bulleted(members, is_export)
        items.update(zip((id(each.opener) for each in members), found, strict=True))
    return items


def _lists(tokens: list[Token]) -> list[list[_Tokens]]:
    """Markdown starts a new list where the bullet changes, but `+ 2` and `- 1` belong together."""
    lists: list[list[_Tokens]] = []
    latest: dict[int, list[_Tokens]] = {}  # by the level of the items
    for at, token in enumerate(tokens):
        if token.type in ("bullet_list_open", "ordered_list_open"):
            if not (at and token.tag == tokens[at - 1].tag == "ul" and tokens[at - 1].nesting < 0):
                lists.append([])
                latest[token.level + 1] = lists[-1]
        elif token.type == "list_item_open":
            has_text = tokens[at + 1].type == "paragraph_open"
            latest[token.level].append(_Tokens(token, tokens[at + 2] if has_text else token))
    return lists


def _numbered(members: list[_Tokens]) -> Iterator[Item]:
    """An author who gives every item the same number leaves the counting to the viewer."""
    is_lazy = len({each.opener.info for each in members}) == 1
    for at, (opener, _) in enumerate(members):
        number = int(opener.info) + at if is_lazy and at else opener.info
        yield Item(f"{number}{opener.markup}")


def _bulleted(members: list[_Tokens], is_export: bool) -> Iterator[Item]:
    signs = possible_signs([(opener.markup, text.content) for opener, text in members])
    for (opener, text), is_sign in zip(members, signs, strict=True):
        if printed := (_EXPORTED if is_export else _TYPED).match(text.content):
            text.content = text.content[printed.end() :]
            yield Item(unescapeAll(printed[1]))
        else:
            yield Item(opener.markup, is_sign=True) if is_sign and not is_export else Item(BULLET)
