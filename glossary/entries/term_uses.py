"""Where a game's text writes words as it writes a rule's name, though no entry has that name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from glossary.model.body import Table
from glossary.model.book import Entry, Passage, without_table_rows
from glossary.model.glossary import Glossary, TermUse
from glossary.model.rich_text import Rich
from glossary.text.language import function_words
from glossary.text.names import WORD, fold, rule_key
from glossary.text.sentences import ends_like_prose

_CAPITAL, _REST = "[A-ZÀ-ÖØ-ÞА-Я]", r"[^\W\d_A-Z]++(?:-[^\W\d_]++)*+"
_CAPITALISED = re.compile(
    rf"{_CAPITAL}(?<![\w'’-].){_REST}(?:(?:['’]s)? {_CAPITAL}{_REST})*+(?!\w)"
)
# In the middle of a sentence or a formula, where a capital is a choice.
_MID_SENTENCE = re.compile(r"(?<=[\w,;+×=] )|(?<=[a-z]: )(?=.{1,40}[,;])")
_EMPHASISED = re.compile(r"[^\W\d_][\w'’-]{2,}(?: [\w'’-]+){0,2}")
# The rest of a list whose last item has the word that all of them share: "a Short or Long Rest".
_SHARED_WORD = re.compile(r"(?:, \w+){0,4},? \w{1,3} [\w-]+ (\w+)")
_CREDITS = re.compile(r"credit|licen[cs]|legal|copyright|acknowledg|thanks|©")
# In characters: room for a longer name around a term, and for the opening that shows a passage
# to be credits. Words this near are in its sentence.
_REACH, _OPENING = 40, 200


class KnownNames:
    """The titles and aliases of a game's entries, as keys."""

    def __init__(self, names: Iterable[str]) -> None:
        self.keys = {rule_key(name) for name in names}
        self.keys |= {key.removeprefix("the ") for key in self.keys}
        self._longer: dict[str, list[str]] = defaultdict(list)
        for key in (key for key in self.keys if " " in key):
            for word in set(key.split()):
                self._longer[word].append(key)

    def has_word(self, key: str) -> bool:
        return key in self.keys or key in self._longer

    def with_word(self, word: str) -> list[str]:
        """The keys of several words that have it."""
        return self._longer.get(word, [])

    def hold(self, text: str, start: int, end: int) -> bool:
        """Whether the words stand in a longer name, as "Price" does in "Pay the Price"."""
        key = rule_key(text[start:end])
        if key.partition(" ")[0] not in self._longer:
            return False
        shared = _SHARED_WORD.match(text, end)
        if shared and f"{key} {rule_key(shared[1])}" in self.keys:
            return True
        before = [*map(rule_key, WORD.findall(text, max(0, start - _REACH), start)[-3:])]
        after = [*map(rule_key, WORD.findall(text, end, end + _REACH)[:3])]
        return any(
            " ".join([*before[left:], key, *after[:right]]) in self.keys
            for left in range(len(before) + 1)
            for right in range(len(after) + 1)
        )


def names_of(entries: Iterable[Entry]) -> Iterator[str]:
    return (name for entry in entries for name in (entry.title, *entry.aliases))


def rule_passages(glossary: Glossary) -> list[Passage]:
    """The printed passages in force, in reading order, without credits and licences."""
    in_force = {each for entry in glossary.entries for each in without_table_rows(entry.passages)}

    def is_credit(passage: Passage) -> bool:
        opening = " ".join([*passage.path[-2:], passage.title, passage.body.text[:_OPENING]])
        return bool(_CREDITS.search(opening.lower()))

    return [each for each in glossary.tree if each in in_force and not is_credit(each)]


def term_uses(
    glossary: Glossary, passages: list[Passage], known: KnownNames
) -> dict[str, list[TermUse]]:
    """By each term's key. A term is marked by a capital or by emphasis in at least one use."""

    @cache
    def unknown(words: str, language: str) -> tuple[int, str] | None:
        """How many characters lead up to the term, as in "The Guide", and the term's key."""
        first, _, rest = words.partition(" ")
        if rule_key(words) in known.keys:
            return None
        if fold(first) not in function_words(language):
            return 0, rule_key(words)
        found = unknown(rest, language) if rest else None
        return found and (len(first) + 1 + found[0], found[1])

    uses: dict[str, list[TermUse]] = defaultdict(list)
    for passage in passages:
        language = glossary.tree.book_of[passage].language
        for offset, rich, is_prose in _pieces(passage):
            text = rich.text
            for (start, end), style in _spans(rich, language).items():
                if not (found := unknown(text[start:end], language)):
                    continue
                is_marked = bool(style or found[0] or _MID_SENTENCE.match(text, start))
                start += found[0]
                is_marked = is_marked and is_prose and _is_in_sentence(text, start, end, language)
                use = TermUse(passage, offset + start, offset + end, is_marked, style)
                uses[found[1]].append(use)
    marked = (key for key, found in uses.items() if any(use.is_marked for use in found))
    kept = {
        key: [u for u in uses[key] if not known.hold(u.passage.body.text, u.start, u.end)]
        for key in marked
    }
    return {key: found for key, found in kept.items() if any(use.is_marked for use in found)}


def lower_case_counts(phrases: Iterable[str], passages: Iterable[Passage]) -> Counter[str]:
    """How many of the passages have each phrase, which is in lower case."""
    by_first: dict[str, list[str]] = defaultdict(list)
    for phrase in sorted(phrases):
        by_first[phrase.partition(" ")[0]].append(phrase)
    counts: Counter[str] = Counter()
    firsts = set(by_first)
    for passage in passages if firsts else ():
        text = passage.body.text
        for word in firsts.intersection(text.replace(".", " ").replace(",", " ").split()):
            counts.update(phrase for phrase in by_first[word] if phrase in text)
    return counts


def _pieces(passage: Passage) -> Iterator[tuple[int, Rich, bool]]:
    """Paragraphs and cells, each with its offset and whether it is prose. No code or captions."""
    pieces = iter(passage.body.pieces)
    for block in passage.body.blocks:
        if isinstance(block, Table):
            cells = islice(pieces, sum(map(len, block.rows)))
            # Most cells are figures or abbreviations.
            yield from ((at, cell, False) for at, cell in cells if cell.text != cell.text.upper())
            continue
        at, rich = next(pieces)
        if block.kind == "text":
            yield at, rich, bool(block.depth) or ends_like_prose(rich.text)


def _spans(rich: Rich, language: str) -> dict[tuple[int, int], str]:
    """Each with its emphasis, if it has some and does not open the paragraph as a label does."""
    # German capitalises every noun, so there a capital shows nothing.
    found = () if language == "de" else _CAPITALISED.finditer(rich.text)
    spans = dict.fromkeys(map(re.Match.span, found), "")
    for start, end, style, _ in rich.marks:
        is_emphasis = style in ("italic", "bold") and _MID_SENTENCE.match(rich.text, start)
        if is_emphasis and _EMPHASISED.fullmatch(rich.text, start, end):
            spans[start, end] = style
    for start, end, style, _ in rich.marks:
        if style in ("code", "picture"):
            spans = {span: each for span, each in spans.items() if not start <= span[0] < end}
    return spans


def _is_in_sentence(text: str, start: int, end: int, language: str) -> bool:
    """A stat block's values and labels have capitals too, but no words such as "the" near them."""
    before = text[max(0, start - 3 * _REACH) : start].rpartition("\n")[2]
    after = text[end : end + 3 * _REACH].partition("\n")[0]
    small = function_words(language)
    is_formula = before.endswith(("+ ", "× ", "= "))
    return not after.startswith(":") and (
        is_formula or not small or not small.isdisjoint(f"{before} {after}".split())
    )
