"""Terms that a game's books use like rules, and never define."""

import re
from collections.abc import Container

from glossary.entries.term_uses import KnownNames, lower_case_counts, names_of
from glossary.model.glossary import Glossary, TermUse, UndefinedTerm
from glossary.text.language import function_words, stems
from glossary.text.names import fold, rule_key

_BEFORE_VALUE = re.compile(r"(?:\b[Yy]our|[\d+×=]) $")
_AFTER_VALUE = re.compile(r" [(\[]?[-+×\d]")
_BEFORE_STATE = re.compile(r"\b(?:is|are|be|becomes?|while|can|you) $")
_BEFORE_NAME = re.compile(r"\b(?:[Ii]n|[Oo]n|of|across|from|by|like|such as)(?: the)? $")
_MID_LINE = re.compile(r"[\w,;] |.[(\[]")
_ARTICLE = re.compile(r"\b(?:[Aa]n?|[Tt]he) $")
_NEXT_WORD = re.compile(r" ([^\W\d_]+)|['’]s\b")
# A capital in a single passage is more often a name in an example than a term.
_FEWEST_PASSAGES = 2
# A word is an everyday one if it is this much commoner in lower case.
_EVERYDAY_RATIO = 4
# It is a value in stat blocks if it is this much commoner outside sentences.
_VALUE_RATIO = 10
# In characters: room for the words before a term.
_WORD_REACH = 16


def undefined_terms(glossary: Glossary) -> list[UndefinedTerm]:
    """Words that keep getting a capital or italics, as a rule's name does. Most used first."""
    tree, entries = glossary.tree, glossary.entries
    known = KnownNames(
        [
            *names_of(entries),
            *{name for entry in entries for name in (*entry.inner_terms, *entry.tags)},
        ]
    )
    repeated = {
        key: uses for key, uses in glossary.undefined.items() if uses[1:] and key not in known.keys
    }
    written = lower_case_counts({use.term.lower() for at in repeated.values() for use in at}, tree)
    found = {}
    for key, every in repeated.items():
        uses = [use for use in every if not known.hold(use.passage.body.text, use.start, use.end)]
        uses = [use for use in uses if not _is_short_for_title(key, use)]
        marked = [use for use in uses if use.is_marked and use.style != "bold"]
        if len({use.passage for use in marked}) < _FEWEST_PASSAGES:
            continue
        term = min((use.term for use in marked), key=lambda each: (len(each), each))
        lower, language = written[term.lower()], tree.book_of[marked[0].passage].language
        if not (
            lower > _EVERYDAY_RATIO * len(marked)
            or len(uses) > _VALUE_RATIO * len(marked)
            or (term.islower() and _only_gives_weight(marked, language))
            or (not term.islower() and _is_proper_name(key, uses, known, language))
            or _inflects_name(key, known, language)
        ):
            # At the start of a sentence or a cell, the capital may be the everyday word's.
            counted = uses if lower <= len(marked) else filter(_is_mid_sentence, uses)
            found[key] = UndefinedTerm(term, list(dict.fromkeys(use.passage for use in counted)))
    simple = (each for key, each in found.items() if not _is_compound(key, known, found))
    return sorted(simple, key=lambda each: -len(each.places))


def _is_mid_sentence(use: TermUse) -> bool:
    before = use.passage.body.text[max(0, use.start - 2) : use.start]
    return use.is_marked or bool(_MID_LINE.fullmatch(before))


def _is_short_for_title(key: str, use: TermUse) -> bool:
    """Under "Pirate Captain", "the Captain" is that creature."""
    passage = use.passage
    return passage.body.text.endswith(("the ", "The "), 0, use.start) and any(
        f" {key} " in f" {rule_key(title)} " for title in (*passage.path, passage.title)
    )


def _only_gives_weight(uses: list[TermUse], language: str) -> bool:
    """Italics mostly on a word that qualifies the next, as in "*two* dice"."""
    following = (_NEXT_WORD.match(use.passage.body.text, use.end) for use in uses)
    words = [fold(found[1]) for found in following if found and found[1]]
    return 2 * sum(word not in function_words(language) for word in words) > len(uses)


def _is_proper_name(key: str, uses: list[TermUse], known: KnownNames, language: str) -> bool:
    """The uses in mid-sentence decide, and the others break a tie."""
    leanings = [(use.is_marked, _leaning(use, known, language)) for use in uses]
    marked = sum(leaning for is_marked, leaning in leanings if is_marked)
    # "The Luck Chart" is of the game if Luck is.
    marked += 2 * (" " in key and not known.keys.isdisjoint(key.split()))
    return (marked or sum(leaning for _, leaning in leanings)) < 0


def _inflects_name(key: str, known: KnownNames, language: str) -> bool:
    """As "Making Camp" does. One word is not enough: Slowed may be another rule than Slow."""
    others = known.with_word(key.rpartition(" ")[2]) if " " in key else []
    return any(stems(other, language) == stems(key, language) for other in others)


def _leaning(use: TermUse, known: KnownNames, language: str) -> int:
    """Above 0 if the words around it suit a rule, and below if a person, a people or a place."""
    text = use.passage.body.text
    before = text[max(0, use.start - _WORD_REACH) : use.start]
    following = _NEXT_WORD.match(text, use.end)
    word = following[1] or "" if following else ""
    if _BEFORE_VALUE.search(before) or _AFTER_VALUE.match(text, use.end):
        return 2
    if _BEFORE_STATE.search(before):
        return 1
    if _BEFORE_NAME.search(before):
        return -1
    if not following or fold(word) in function_words(language):
        return 2 * before.endswith((" a ", " an "))
    if word and _ARTICLE.search(before) and known.has_word(rule_key(word)):
        return 1  # "an Agility test"
    if _ARTICLE.search(before):
        return -2  # "a Fenland merchant"
    return -following[0].endswith("s")  # "Ida rolls", "Ida's turn"


def _is_compound(key: str, known: KnownNames, reported: Container[str]) -> bool:
    """A defined name after another name, as in "Small Beast", adds nothing to the two."""
    words = key.split()
    halves = ((" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words)))
    return any(
        last in known.keys and (one in known.keys or one in reported) for one, last in halves
    )
