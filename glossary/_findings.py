"""What a game's books lack or get wrong, as a careful reader would notice it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from rapidfuzz import fuzz, process

from glossary._build import Glossary
from glossary._language import function_words
from glossary._linking._mentions import styled_ranges
from glossary._merge import rule_key
from glossary._model import Book, Entry, Note, Passage
from glossary._names import WORD, bare_title, fold, name_key

_CAPITALISED = r"[A-ZÀ-ÖØ-ÞА-Я][^\W\d_A-Z]+(?:-[^\W\d_]+)*"
# In the middle of a sentence, where a capital is a choice.
_TERM = re.compile(rf"(?<=[\w,;] ){_CAPITALISED}(?: {_CAPITALISED})*+(?![\w:])")
_PROSE = re.compile(r"^.*[.!?:][)”\"]?$", re.MULTILINE)
_PLACE_OR_OWNER = re.compile(r"\b(?:[Ii]n|[Oo]n|of|across|from) $")
_FEWEST_PASSAGES = 2


def findings(glossary: Glossary, game_name: str) -> Iterator[tuple[Book, Note]]:
    for passage, code, message, remedy in (
        *_undefined_terms(glossary, game_name),
        *_dangling_references(glossary),
        *_defined_twice(glossary),
    ):
        place = (passage.file, passage.line, passage.page)
        note = Note(code, message, remedy, *place, printed_page=passage.printed_page)
        yield glossary.tree.book_of[passage], note


_Finding = tuple[Passage, str, str, str]


def _undefined_terms(glossary: Glossary, game_name: str) -> Iterator[_Finding]:
    """Words that keep getting a capital, as a rule's name does. The most used come first."""
    tree = glossary.tree
    titles = [game_name, *(book.title for book in tree.books)]
    titles += (name for entry in glossary.entries for name in (entry.title, *entry.aliases))
    names = {rule_key(title) for title in titles}
    # A piece of a defined name is usually its short form: "Plate" for "Plate Armor".
    parts = [name.split() for name in names]
    known = {" ".join(p[a:b]) for p in parts for a in range(len(p[:8])) for b in range(a + 1, 9)}
    # German capitalises every noun, so there a capital shows nothing.
    passages = [p for e in glossary.entries for p in e.passages if tree.book_of[p].language != "de"]
    passages.sort(key=tree.order.__getitem__)
    uses: dict[str, dict[Passage, str]] = defaultdict(dict)
    like_places: Counter[str] = Counter()
    lower = Counter(w for p in passages for w in WORD.findall(p.body.text) if w.islower())
    for passage in passages:
        text, common = passage.body.text, function_words(tree.book_of[passage].language)
        code = [(a, b) for a, b, style in styled_ranges(passage) if style in ("code", "picture")]
        # Sentences only: a stat block's values have capitals too.
        for found in (
            f for line in _PROSE.finditer(text) for f in _TERM.finditer(text, *line.span())
        ):
            key = rule_key(found[0])
            skipped = key in known or fold(found[0]) in common or passage in uses[key]
            if not (skipped or any(a <= found.start() < b for a, b in code)):
                uses[key][passage] = found[0]
                like_places[key] += bool(
                    _PLACE_OR_OWNER.search(text, found.start() - 8, found.start())
                )
    for key, places in sorted(uses.items(), key=lambda use: -len(use[1])):
        if len(places) < _FEWEST_PASSAGES:
            break
        term = min(places.values(), key=len)
        if like_places[key] <= 0.6 * len(places) and lower[term.lower()] <= 4 * len(places):
            message = f"“{term}” is used in {len(places)} passages."
            remedy = "Add the book that defines these, or give an entry such a name as an alias."
            yield next(iter(places)), "undefined-term", message, remedy


def _dangling_references(glossary: Glossary) -> Iterator[_Finding]:
    titles = list(dict.fromkeys(entry.title for entry in glossary.entries if not entry.local))
    keys = [name_key(bare_title(title)) for title in titles]
    places: dict[str, list[Passage]] = defaultdict(list)
    for passage, name in glossary.dangling:
        if passage in glossary.entry_of[passage].passages:
            places[name].append(passage)
    ranked = sorted(places.items(), key=lambda place: -len(place[1]))
    for at, (name, passages) in enumerate(ranked):
        # Only the top of the list is ever shown, and each search reads every title.
        near = (
            process.extract(name_key(name), keys, scorer=_nearness, limit=3, score_cutoff=55)
            if at < 50
            else []
        )
        others = f" and {len(passages) - 1} more" if passages[1:] else ""
        message = f"“{name}”, cited in {passages[0].title}{others}, is not an entry."
        nearest = ", ".join(titles[index] for _, _, index in near)
        remedy = f"Nearest: {nearest}." if near else "Add the book that has it, or mend the name."
        yield passages[0], "dangling-reference", message, remedy


def _nearness(one: str, other: str, **_: object) -> float:
    """Names that share the start of a word are near, however the rest differs."""
    shared = {word[:5] for word in one.split() if len(word) > 3} & {
        word[:5] for word in other.split()
    }
    ratio = fuzz.ratio(one, other)
    return 55 + 0.45 * ratio if shared else ratio * (ratio >= 75)


def _defined_twice(glossary: Glossary) -> Iterator[_Finding]:
    """General rules of one name. Those that stand closest together are likeliest to be slips."""
    tree = glossary.tree
    intended = {
        rule_key(name.rpartition(" > ")[2]) for b in tree.books for name in b.corrections.split
    }
    namesakes: dict[str, list[Entry]] = defaultdict(list)
    for entry in glossary.entries:
        if entry.listed and not entry.local and rule_key(entry.title) not in intended:
            namesakes[rule_key(entry.title)].append(entry)
    # A run-in under one heading and another under the next are each their heading's own.
    groups = [
        [
            e
            for e in group
            if e.home.kind != "run-in" or sum(o.home.parent is e.home.parent for o in group) > 1
        ]
        for group in namesakes.values()
        if 1 < len(group) <= 20
    ]
    for first, *others in sorted(
        (group for group in groups if len(group) > 1),
        key=lambda group: abs(tree.order[group[1].home] - tree.order[group[0].home]),
    ):
        places = "; ".join(_place(entry.home) for entry in others[:3]) + "; …" * bool(others[3:])
        message = f"“{first.title}” is also a different rule at {places}."
        remedy = "Retitle one, or list the title under merge or split in rulebinder.toml."
        yield first.home, "defined-twice", message, remedy


def _place(passage: Passage) -> str:
    if passage.page:
        return f"{passage.file} p. {passage.printed_page or passage.page}"
    return f"{passage.file}:{passage.line}" if passage.line else passage.file
