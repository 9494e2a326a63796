"""Every place where a text has an entry's name, whatever it means by it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, pairwise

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


def find_mentions(passage: Passage, root: TrieNode, language: str) -> list[Mention]:
    """In order, and outside code. The longest title wins; a looser name precedes those within."""
    text = passage.body.text
    tokens = list(tokenizer(text, language).finditer(text))
    words = list(map(re.Match.group, tokens))
    # The empty key ends every name that runs to the end of the text.
    keys = [*map(key_of(language), words), ""]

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
        if end - at == 1 or tuple(map(form_of, words[at : end - 1])) in node.titles:
            done = end
        elif first.names:
            mentions.append(_mention(passage, tokens, at, at + 1, first))
    return list(_styled(passage, mentions)) if mentions else []


def _is_phrase(text: str, tokens: list[re.Match[str]], node: TrieNode, language: str) -> bool:
    """Stems alone would take "active defence" for "Activity Defence", and ignore a full stop."""
    gaps = {text[before.end() : after.start()] for before, after in pairwise(tokens)}
    opening = tuple(form_of(token[0]) for token in tokens[:-1])
    # In "your Speed reduced", only the first word is a term, whatever some run-in is called.
    half_capitalised = tokens[0][0][0].isupper() and tokens[-1][0].islower()
    return any(
        not (half_capitalised and name.entry.home.kind == "run-in" and name.written.istitle())
        and all(gap in _JOINERS or gap in name.written for gap in gaps)
        and (language != "en" or opens_alike(opening, name.forms[:-1]))
        for name in node.names
    )


def opens_alike(written: tuple[str, ...], name: tuple[str, ...]) -> bool:
    """The first of several words may be a verb in another form. Their stems match already."""
    if written == name:
        return True
    is_verb_form = written[0].endswith(("ing", "ed")) or name[0].endswith("ing")
    return is_verb_form and written[1:] == name[1:]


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
