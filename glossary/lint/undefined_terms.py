"""Terms that a game's books use like rules, and never define."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from glossary.model.body import Paragraph
from glossary.model.book import Passage, without_table_rows
from glossary.model.glossary import Glossary
from glossary.model.rich_text import Rich
from glossary.text.language import function_words
from glossary.text.names import WORD, fold, rule_key, singular, words
from glossary.text.sentences import ends_like_prose

_CAPITALISED = r"[A-ZÀ-ÖØ-ÞА-Я][^\W\d_A-Z]+(?:-[^\W\d_]+)*"
# In the middle of a sentence, where a capital is a choice.
_TERM = re.compile(rf"(?<=[\w,;] ){_CAPITALISED}(?: {_CAPITALISED})*+(?![\w:])")
_EMPHASISED = re.compile(r"[a-zß-ÿа-я]{4,}(?: [a-zß-ÿа-я]+)?")
_ACTING = re.compile(rf"(?:^|(?<=[.!?] ))({_CAPITALISED})(?= [a-z]+s\b)|({_CAPITALISED})['’]s\b")
_BEFORE_PLACE = re.compile(r"\b(?:[Ii]n|[Oo]n|of|across|from|by) $")
_BEFORE_RULE = re.compile(r"\b(?:[Aa]n?|[Tt]he|is|are|be|becomes?|while|can|your?) $")
_CREDITS = re.compile(r"credit|licen[cs]|legal|copyright|acknowledg|thanks|©", re.IGNORECASE)
# Of each kind, for each game. A longer list would not be acted on.
MOST_FINDINGS = 30
# A capital in a single passage is more often a name in an example than a term.
_FEWEST_PASSAGES = 2
# A word is a person if it is the subject of a verb in this share of its passages, a place if it
# follows "in" or the like in this share, and an everyday word if it is this much commoner in
# lower case.
_PERSON_SHARE, _PLACE_SHARE, _EVERYDAY_RATIO = 1 / 4, 0.6, 4
# In characters: room for the word before a term, for a longer name around it, and for the
# opening that shows a passage to be credits.
_WORD_REACH, _NAME_REACH, _OPENING = 10, 30, 200


@dataclass(slots=True)
class _Uses:
    places: dict[Passage, str] = field(default_factory=dict)
    like_a_place: int = 0
    like_a_rule: int = 0


def undefined_terms(glossary: Glossary, game_name: str) -> list[tuple[str, list[Passage]]]:
    """Words that keep getting a capital or italics, as a rule's name does. Most used first."""
    tree = glossary.tree
    titles = [game_name, *(book.title for book in tree.books)]
    titles += (name for entry in glossary.entries for name in (entry.title, *entry.aliases))
    names = {rule_key(title) for title in titles} | {rule_key(each) for each in game_name.split()}
    names |= {name.removeprefix("the ") for name in names}
    longer: dict[str, list[str]] = defaultdict(list)
    for name in (name for name in names if " " in name):
        for word in set(name.split()):
            longer[word].append(name)
    in_force = {each for entry in glossary.entries for each in without_table_rows(entry.passages)}
    passages = [each for each in tree if each in in_force and not _is_credit(each)]
    uses: dict[str, _Uses] = defaultdict(_Uses)
    acting: Counter[str] = Counter()
    for passage in passages:
        language = tree.book_of[passage].language
        for rich in _prose(passage):
            acting.update(one or other for one, other in _ACTING.findall(rich.text))
            for start, term in _candidates(rich, language):
                key = rule_key(term)
                if key in names or _is_within(rich.text, start, term, longer):
                    continue
                if passage not in uses[key].places:
                    before = rich.text[max(0, start - _WORD_REACH) : start]
                    uses[key].places[passage] = term
                    uses[key].like_a_place += bool(_BEFORE_PLACE.search(before))
                    uses[key].like_a_rule += bool(_BEFORE_RULE.search(before))
    lower = Counter(w for each in passages for w in WORD.findall(each.body.text) if w.islower())
    # One word of a defined name is often only its short form, so it counts for less.
    partial = {word for name in names for word in name.split()}
    found = []
    for key, use in uses.items():
        term, count = min(use.places.values(), key=len), len(use.places)
        is_person = not use.like_a_rule and acting[term] >= _PERSON_SHARE * count
        is_everyday = lower[term.lower()] > _EVERYDAY_RATIO * count
        if count >= _FEWEST_PASSAGES and not (
            is_person or is_everyday or use.like_a_place > _PLACE_SHARE * count
        ):
            found.append((count / (1 + (key in partial)), term, list(use.places)))
    likeliest = [(term, places) for _, term, places in sorted(found, key=lambda each: -each[0])]
    shown = sorted(likeliest[:MOST_FINDINGS], key=lambda each: -len(each[1]))
    return shown + likeliest[MOST_FINDINGS:]


def _is_within(text: str, start: int, term: str, longer: dict[str, list[str]]) -> bool:
    """Whether it stands in a defined name, as "Price" does in "Pay the Price"."""
    key = rule_key(term)
    holders = [name for name in longer.get(key.partition(" ")[0], ()) if key in name]
    if not holders:
        return False
    around = words(text[max(0, start - _NAME_REACH) : start + len(term) + _NAME_REACH])
    said = f" {' '.join(map(singular, around))} "
    return any(f" {name} " in said for name in holders)


def _is_credit(passage: Passage) -> bool:
    return bool(
        _CREDITS.search(" ".join([*passage.path[-2:], passage.title, passage.body.text[:_OPENING]]))
    )


def _prose(passage: Passage) -> Iterator[Rich]:
    """Sentences and list items. A stat block's values have capitals too."""
    for block in passage.body.blocks:
        if not isinstance(block, Paragraph) or block.kind != "text":
            continue
        if block.depth or ends_like_prose(block.rich.text):
            yield block.rich


def _candidates(rich: Rich, language: str) -> Iterator[tuple[int, str]]:
    hidden = [mark for mark in rich.marks if mark.style in ("code", "picture")]
    # German capitalises every noun, so there a capital shows nothing.
    spans = [] if language == "de" else [found.span() for found in _TERM.finditer(rich.text)]
    spans += (
        (mark.start, mark.end)
        for mark in rich.marks
        if mark.style == "italic" and _EMPHASISED.fullmatch(rich.text, mark.start, mark.end)
    )
    for start, end in spans:
        term = rich.text[start:end]
        is_hidden = any(mark.start <= start < mark.end for mark in hidden)
        if not is_hidden and fold(term) not in function_words(language):
            yield start, term
