"""Every name of every entry, in a tree of stems."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

from glossary.linking.wordings import parts, rewordings, without_article
from glossary.model.book import Entry
from glossary.text.language import stemmer
from glossary.text.names import UNSPACED, WORD, bare_title, fold, name_key, singular, tokenizer
from glossary.text.questions import is_question

# An alias in capitals is an abbreviation up to this many letters, and a shouted word beyond.
_LONGEST_ABBREVIATION = 4
_START = 3
_JOINING = ("the", "and", "of", "a")
_BRITISH = re.compile(r"(?<=\w{3})(?:our|(?<=fen)ce)(?=s?$)")


@dataclass(frozen=True, slots=True)
class Name:
    """One way to call an entry.

    A `part` is half of a title such as "Rounds and Turns". A `reworded` one is not as printed.
    """

    entry: Entry
    written: str
    forms: tuple[str, ...]
    part: bool
    reworded: bool
    is_abbreviation: bool

    @property
    def is_from_owner(self) -> bool:
        given = self.entry.owner_aliases
        return bool(given) and self.written in map(as_mentioned, given)

    @property
    def is_fragment(self) -> bool:
        """One word of a longer title says little: "World" of "The World", or one of a long list."""
        title = bare_title(self.entry.title)
        return "," in title if self.part else title == f"The {self.written}"


@dataclass(slots=True, eq=False)
class TrieNode:
    """Following a name's stems from the root leads to the node that holds it."""

    names: list[Name] = field(default_factory=list)
    next: dict[str, "TrieNode"] = field(default_factory=dict)
    # How the rules' own titles here open. Other names may stay unlinked, so they hide none within.
    titles: set[tuple[str, ...]] = field(default_factory=set)


def _american(word: str) -> str:
    """One game's books may have both "defence" and "defense"."""
    if "our" not in word and "fence" not in word:
        return word
    return _BRITISH.sub(lambda found: "or" if found[0] == "our" else "se", word)


@cache
def key_of(language: str) -> Callable[[str], str]:
    """From a word to its step in the tree."""
    stem = stemmer(language)
    return lru_cache(1 << 16)(lambda word: stem(_american(word))) if language == "en" else stem


@lru_cache(maxsize=1 << 16)
def form_of(word: str) -> str:
    return singular(_american(fold(word)))


def name_trie(entries: list[Entry], language: str) -> TrieNode:
    root, key = TrieNode(), key_of(language)
    for entry in entries:
        if entry.withdrawn or (entry.home.kind == "run-in" and is_question(entry.title)):
            continue
        seen = set()
        for written, is_part, is_reworded in _wordings(entry, language):
            words = tokenizer(written, language).findall(written)
            forms = tuple(map(form_of, words))
            is_short = (
                written.isupper()
                and len(written) <= _LONGEST_ABBREVIATION
                and written != entry.title
            )
            if (forms, is_short) in seen or len("".join(words)) < 2:
                continue
            seen.add((forms, is_short))
            if any(word[0].isalpha() for word in words):
                node = root
                for stem in map(key, words):
                    node = node.next.get(stem) or node.next.setdefault(stem, TrieNode())
                node.names.append(Name(entry, written, forms, is_part, is_reworded, is_short))
                if not (is_part or is_reworded or entry.is_table_row):
                    node.titles.add(forms[:-1])
    return root


def possibly_named(entries: list[Entry], text: str) -> list[Entry]:
    """Those with a word that starts like one of a short text's, which spares stemming the rest."""
    if not text.isascii() and UNSPACED.search(text):
        return entries
    starts = {
        fold(part)[:_START]
        for word in WORD.findall(text)
        for part in (word, *re.split("['’]", word)[1:])
        if part
    }

    @cache
    def is_possible(name: str) -> bool:
        return any(
            word[:_START] in starts for word in name_key(name).split() if word not in _JOINING
        )

    return [e for e in entries if is_possible(e.title) or any(map(is_possible, e.aliases))]


def as_mentioned(name: str) -> str:
    return without_article(bare_title(name))


def _wordings(entry: Entry, language: str) -> Iterator[tuple[str, bool, bool]]:
    """Each with whether it is a part, and whether it is reworded."""
    title = as_mentioned(entry.title)
    yield title, False, False
    for alias in entry.aliases:
        yield as_mentioned(alias), False, False
    if " " in title and entry.listed and not entry.local:
        if entry.home.kind == "heading":
            yield from ((part, True, False) for part in parts(title, language))
        if language == "en":
            yield from ((other, False, True) for other in rewordings(title, entry))
