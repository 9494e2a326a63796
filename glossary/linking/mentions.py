"""Every place where a text has an entry's name, whatever it means by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, compress, islice
from typing import NamedTuple

from glossary.linking.names import TrieNode, form_of, key_of
from glossary.model.body import Paragraph, Table
from glossary.model.book import Passage
from glossary.text.names import UNSPACED, tokenizer

_JOINERS = frozenset({" ", "-", "", "‑", "–"})
_ADDRESS = re.compile(r"://\S+")
_CONJUNCTIONS = ("and", "or")
_ENDS_CLAUSE = frozenset(".!?:\n\t…。")
_COLON = re.compile(r"(?: \([^()\n]*\))?:")
_LINE_END = re.compile(r"[*†]?(?: \([^()\n]*\))?(?:[\n\t]|$)")
# Emphasis on a name may take in this many more characters, such as its punctuation.
_EMPHASIS_SLACK = 2


@dataclass(slots=True)
class Mention:
    """`before` and `after` are the words next to it, if nothing but a space or hyphen parts them.

    It is `initial` where any word would have a capital: first in a sentence or in a cell.
    There it only `has_capitals`, as a name does, if it has more than that one.
    """

    passage: Passage
    start: int
    end: int
    words: list[str]
    node: TrieNode
    before: str
    after: str
    initial: bool
    is_lower: bool
    has_capitals: bool
    fills_line: bool
    is_label: bool
    in_table: bool = False
    italic: bool = False
    bold: bool = False

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(map(form_of, self.words))

    @property
    def is_bare(self) -> bool:
        """Whether it has a capital and no word beside it, as a tag or an item of a list has."""
        return not (self.is_lower or self.before or self.after or self.is_label)


class _Text(NamedTuple):
    """A passage's words. `gaps[n]` comes before `words[n]`, and is a line break at either end."""

    passage: Passage
    words: list[str]
    gaps: list[str]
    starts: list[int]


@cache
def _splitter(word: str) -> re.Pattern[str]:
    return re.compile(f"({word})")


def _text_of(passage: Passage, language: str) -> _Text:
    text = passage.body.text
    parts = _splitter(tokenizer(text, language).pattern).split(text)
    gaps = ["\n", *parts[2:-1:2], "\n"]
    return _Text(passage, parts[1::2], gaps, list(accumulate(map(len, parts)))[::2])


def find_mentions(passage: Passage, root: TrieNode, language: str) -> list[Mention]:
    """In order, and outside code. The longest title wins; a looser name precedes those within."""
    text = _text_of(passage, language)
    words = text.words
    # The empty key ends every name that runs to the end of the text.
    keys = [*map(key_of(language), words), ""]

    def longest(at: int) -> tuple[TrieNode | None, int]:
        node, end = root.next.get(keys[at]), at + 1
        found = node if node and node.names else None, end
        while node and (node := node.next.get(keys[end])):
            end += 1
            if node.names and _is_phrase(words[at:end], text.gaps[at + 1 : end], node, language):
                found = node, end
        return found

    mentions: list[Mention] = []
    done = 0
    for at in compress(range(len(keys)), map(root.next.__contains__, keys)):
        if at < done:
            continue
        first = root.next[keys[at]]
        if keys[at + 1] not in first.next:
            if first.names:
                mentions.append(_mention(text, at, at + 1, first))
            continue
        node, end = longest(at)
        # Where two names overlap, as in "melee attack roll", the one with the last word is meant.
        if not node or (end - at > 1 and longest(end - 1)[1] > end):
            continue
        if end - at > 1 and at - done > 1 and words[at - 1] in _CONJUNCTIONS:
            mentions += _elided(text, root, [keys[at - 2], *keys[at + 1 : end]], at)
        mentions.append(_mention(text, at, end, node))
        if end - at == 1 or tuple(map(form_of, words[at : end - 1])) in node.titles:
            done = end
        elif first.names:
            mentions.append(_mention(text, at, at + 1, first))
    return list(_styled(passage, mentions)) if mentions else []


def _is_phrase(words: list[str], gaps: list[str], node: TrieNode, language: str) -> bool:
    """Stems alone would take "active defence" for "Activity Defence", and ignore a full stop."""
    opening = tuple(map(form_of, words[:-1]))
    # In "your Speed reduced", only the first word is a term, whatever some run-in is called.
    half_capitalised = words[0][0].isupper() and words[-1].islower()
    is_joined = _JOINERS.issuperset(gaps)
    return any(
        not (half_capitalised and name.entry.home.kind == "run-in" and name.written.istitle())
        and (is_joined or all(gap in _JOINERS or gap in name.written for gap in gaps))
        and (language != "en" or opens_alike(opening, name.forms[:-1]))
        for name in node.names
    )


def opens_alike(written: tuple[str, ...], name: tuple[str, ...]) -> bool:
    """The first of several words may be a verb in another form. Their stems match already."""
    if written == name:
        return True
    is_verb_form = written[0].endswith(("ing", "ed")) or name[0].endswith("ing")
    return is_verb_form and written[1:] == name[1:]


def _elided(text: _Text, root: TrieNode, keys: list[str], at: int) -> Iterator[Mention]:
    """The first half of "a short or long rest"."""
    node: TrieNode | None = root
    for key in keys:
        node = node.next.get(key) if node else None
    if node and node.names:
        mention = _mention(text, at - 2, at - 1, node)
        mention.words += text.words[at + 1 : at + len(keys)]
        yield mention


def _mention(source: _Text, at: int, end: int, node: TrieNode) -> Mention:
    passage, every, gaps, starts = source
    text, words, gap = passage.body.text, every[at:end], gaps[at]
    start, stop = starts[at], starts[end - 1] + len(words[-1])
    initial, first = gap != " " and not _ENDS_CLAUSE.isdisjoint(gap), text[start]
    is_lower = first.islower()
    if initial and not is_lower:
        has_capitals = words[0][1:2].isupper() or any(word[0].isupper() for word in words[1:])
    else:
        has_capitals = first.isupper()
    before = every[at - 1] if gap in (" ", "-") else ""
    after = every[end] if gaps[end] in (" ", "-") else ""
    fills_line = initial and text[start - 1 : start] in "\n\t" and bool(_LINE_END.match(text, stop))
    return Mention(
        passage,
        start,
        stop,
        words,
        node,
        before,
        after,
        initial,
        is_lower,
        has_capitals,
        fills_line,
        not after and bool(_COLON.match(text, stop)),
    )


def _styled(passage: Passage, mentions: list[Mention]) -> Iterator[Mention]:
    """The mentions that are not in code, an address or a picture's caption, with their emphasis."""
    addresses = [(*found.span(), "code") for found in _ADDRESS.finditer(passage.body.text)]
    ranges = sorted([*styled_ranges(passage), *addresses], reverse=True)
    active: list[tuple[int, int, str]] = []
    for mention in mentions:
        while ranges and ranges[-1][0] <= mention.start:
            active.append(ranges.pop())
        if active and (active := [each for each in active if each[1] > mention.start]):
            styles = {style for _, _, style in active}
            if "code" in styles or "picture" in styles:
                continue
            # Emphasis on a whole sentence says nothing about one word of it.
            exact = {
                s for a, b, s in active if b - a <= mention.end - mention.start + _EMPHASIS_SLACK
            }
            mention.in_table = "table" in styles
            mention.italic, mention.bold = "italic" in exact, "bold" in exact
        yield mention


def styled_ranges(passage: Passage) -> Iterator[tuple[int, int, str]]:
    pieces = iter(passage.body.pieces)
    for block in passage.body.blocks:
        count = sum(map(len, block.rows)) if isinstance(block, Table) else 1
        own = list(islice(pieces, count))
        if own and not (isinstance(block, Paragraph) and block.kind == "text"):
            style = "code" if isinstance(block, Paragraph) and block.kind == "code" else "table"
            yield own[0][0], own[-1][0] + len(own[-1][1].text), style
        for offset, rich in own:
            for mark in rich.marks:
                yield offset + mark.start, offset + mark.end, mark.style


def is_caseless(word: str) -> bool:
    return bool(UNSPACED.match(word)) or word.lower() == word.upper()
