"""Every place where a text has an entry's name, whatever it means by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, pairwise

from glossary.model.body import Paragraph, Table
from glossary.model.book import Entry, Passage
from glossary.text.language import stemmer, stems
from glossary.text.names import UNSPACED, bare_title, fold, singular, tokenizer
from glossary.text.questions import is_question

_JOINERS = frozenset({" ", "-", "", "‑", "–"})
_PAIR = re.compile(r"(?:[Tt]he )?(\w+) (?:and|&|or|y|und|et) (\w+)")
_ADDRESS = re.compile(r"://\S+")
_CONJUNCTIONS = ("and", "or")
_ENDS_CLAUSE = frozenset(".!?:\n\t…。")
# Half of a paired title is a name from this many letters: not the "Hit" of "Hit and Run".
_SHORTEST_PART = 4
# An alias in capitals is an abbreviation up to this many letters, and a shouted word beyond.
_LONGEST_ABBREVIATION = 4
# Emphasis on a name may take in this many more characters, such as its punctuation.
_EMPHASIS_SLACK = 2


@dataclass(frozen=True, slots=True)
class Name:
    """One way to call an entry. A `part` is half of a title such as "Rounds and Turns"."""

    entry: Entry
    written: str
    forms: tuple[str, ...]
    part: bool
    is_abbreviation: bool


@dataclass(slots=True, eq=False)
class TrieNode:
    """Following a name's stems from the root leads to the node that holds it."""

    names: list[Name] = field(default_factory=list)
    next: dict[str, "TrieNode"] = field(default_factory=dict)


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
    in_table: bool = False
    italic: bool = False
    bold: bool = False

    @property
    def forms(self) -> tuple[str, ...]:
        return forms_of(self.words)

    @property
    def is_label(self) -> bool:
        return self.passage.body.text.startswith(":", self.end)


def forms_of(words: list[str]) -> tuple[str, ...]:
    return tuple([singular(fold(word)) for word in words])


def name_trie(entries: list[Entry], language: str) -> TrieNode:
    root = TrieNode()
    for entry in (entry for entry in entries if not entry.withdrawn):
        if entry.home.kind == "run-in" and is_question(entry.title):
            continue
        pair = (
            _PAIR.fullmatch(bare_title(entry.title))
            if entry.listed and entry.home.kind == "heading"
            else None
        )
        parts = [half for half in (pair.groups() if pair else ()) if len(half) >= _SHORTEST_PART]
        for written in dict.fromkeys(
            [bare_title(entry.title), *map(bare_title, entry.aliases), *parts]
        ):
            words = tokenizer(written, language).findall(written)
            if not any(word[0].isalpha() for word in words) or len("".join(words)) < 2:
                continue
            node = root
            for stem in stems(written, language):
                node = node.next.get(stem) or node.next.setdefault(stem, TrieNode())
            is_short = (
                written.isupper()
                and len(written) <= _LONGEST_ABBREVIATION
                and written != entry.title
            )
            node.names.append(Name(entry, written, forms_of(words), written in parts, is_short))
    return root


def find_mentions(passage: Passage, root: TrieNode, language: str) -> list[Mention]:
    """In order, and outside code. The longest name wins."""
    text = passage.body.text
    tokens = list(tokenizer(text, language).finditer(text))
    words = list(map(re.Match.group, tokens))
    # The empty key ends every name that runs to the end of the text.
    keys = [*map(stemmer(language), words), ""]

    def longest(at: int) -> tuple[TrieNode | None, int]:
        node, end = root.next.get(keys[at]), at + 1
        found = node if node and node.names else None, end
        while node and (node := node.next.get(keys[end])):
            end += 1
            if node.names and _is_phrase(text, tokens[at:end], node, language):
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
                mentions.append(_mention(passage, tokens, at, at + 1, first))
            continue
        node, end = longest(at)
        # Where two names overlap, as in "melee attack roll", the one with the last word is meant.
        if not node or (end - at > 1 and longest(end - 1)[1] > end):
            continue
        if end - at > 1 and at - done > 1 and words[at - 1] in _CONJUNCTIONS:
            mentions += _elided(passage, root, [keys[at - 2], *keys[at + 1 : end]], tokens, at)
        mentions.append(_mention(passage, tokens, at, end, node))
        done = end
    return list(_styled(passage, mentions)) if mentions else []


def _is_phrase(text: str, tokens: list[re.Match[str]], node: TrieNode, language: str) -> bool:
    """Stems alone would take "make an attack" for "Making an Attack", and ignore a full stop."""
    gaps = {text[before.end() : after.start()] for before, after in pairwise(tokens)}
    opening = forms_of([token[0] for token in tokens[:-1]])
    # In "your Speed reduced", only the first word is a term, whatever some run-in is called.
    half_capitalised = tokens[0][0][0].isupper() and tokens[-1][0].islower()
    return any(
        not (half_capitalised and name.entry.home.kind == "run-in" and name.written.istitle())
        and all(gap in _JOINERS or gap in name.written for gap in gaps)
        and (language != "en" or name.forms[:-1] == opening)
        for name in node.names
    )


def _elided(
    passage: Passage, root: TrieNode, keys: list[str], tokens: list[re.Match[str]], at: int
) -> Iterator[Mention]:
    """The first half of "a short or long rest"."""
    node: TrieNode | None = root
    for key in keys:
        node = node.next.get(key) if node else None
    if node and node.names:
        mention = _mention(passage, tokens, at - 2, at - 1, node)
        mention.words += [token[0] for token in tokens[at + 1 : at + len(keys)]]
        yield mention


def _mention(
    passage: Passage, tokens: list[re.Match[str]], at: int, end: int, node: TrieNode
) -> Mention:
    text = passage.body.text
    start, stop = tokens[at].start(), tokens[end - 1].end()
    gap = text[tokens[at - 1].end() : start] if at else "\n"
    following = text[stop : tokens[end].start()] if end < len(tokens) else "\n"
    words = [text[start:stop]] if end == at + 1 else [token[0] for token in tokens[at:end]]
    initial, first = not _ENDS_CLAUSE.isdisjoint(gap), text[start]
    is_lower = first.islower()
    if initial and not is_lower:
        has_capitals = words[0][1:2].isupper() or any(word[0].isupper() for word in words[1:])
    else:
        has_capitals = first.isupper()
    before = tokens[at - 1][0] if gap in (" ", "-") else ""
    after = tokens[end][0] if following in (" ", "-") else ""
    return Mention(
        passage, start, stop, words, node, before, after, initial, is_lower, has_capitals
    )


def _styled(passage: Passage, mentions: list[Mention]) -> Iterator[Mention]:
    """The mentions that are not in code, an address or a picture's caption, with their emphasis."""
    addresses = ((*found.span(), "code") for found in _ADDRESS.finditer(passage.body.text))
    ranges = sorted([*styled_ranges(passage), *addresses], reverse=True)
    active: list[tuple[int, int, str]] = []
    for mention in mentions:
        while ranges and ranges[-1][0] <= mention.start:
            active.append(ranges.pop())
        if active:
            active = [each for each in active if each[1] > mention.start]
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
        own = [next(pieces) for _ in range(count)]
        if own and not (isinstance(block, Paragraph) and block.kind == "text"):
            style = "code" if isinstance(block, Paragraph) and block.kind == "code" else "table"
            yield own[0][0], own[-1][0] + len(own[-1][1].text), style
        for offset, rich in own:
            for mark in rich.marks:
                yield offset + mark.start, offset + mark.end, mark.style


def is_caseless(word: str) -> bool:
    return bool(UNSPACED.match(word)) or word.lower() == word.upper()
