"""What a game's books lack or get wrong, as a careful reader would notice it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from rapidfuzz import fuzz, process

from glossary.lint.findings import Finding, located, with_dismissals
from glossary.model.book import TABLE_ROW, Entry, Passage, without_table_rows
from glossary.model.glossary import Glossary
from glossary.notes import Note, Severity, make_note, severity_of
from glossary.text.names import bare_title, name_key, rule_key

_FIGURE = re.compile(r"\d+")
# Two passages this alike, but for their figures, are one rule given two ways.
_SAME_WORDING = 75
# Pairs grow with the square of the passages, and each comparison with that of their length.
_MOST_COMPARED, _COMPARED_LENGTH = 10, 2000
# A name with more general entries than this is a heading that the book repeats on purpose.
_MOST_NAMESAKES = 20
# A message lists no more names or places than fit its line.
_MOST_LISTED = 3
# Only the top of the list is ever shown, and each search for near names reads every title.
_MOST_SEARCHED = 50
# Names are near from this similarity, in percent, or if they have words that start alike.
# The latter score from `_SHARED_WORD` up to 100.
_NEAR_SPELLING, _SHARED_WORD = 75, 55
_SHORTEST_SHARED_WORD, _WORD_START = 4, 5


def findings(glossary: Glossary, game_name: str) -> list[Finding]:
    """Those of the checks here, and those that were noted as the books were read and built."""
    tree = glossary.tree
    checked = (
        *_undefined_terms(glossary, game_name),
        *_dangling_references(glossary),
        *_contradictions(glossary),
        *_defined_twice(glossary),
    )
    found = [Finding(tree.book_of[places[0]], note, places) for places, note in checked]
    noted = [*glossary.notes, *((book, note) for book in tree.books for note in book.notes)]
    found += located([each for each in noted if severity_of(each[1].code) is Severity.FINDING])
    return with_dismissals(found, tree.books)


_Finding = tuple[list[Passage], Note]


def _finding(key: str, passages: list[Passage], **details: Any) -> _Finding:
    first = passages[0]
    place = (first.file, first.line, first.page)
    return passages, make_note(key, *place, printed_page=first.printed_page, **details)


def _undefined_terms(glossary: Glossary, game_name: str) -> Iterator[_Finding]:
    """The name of the game or of a book is none, and nor is a part of one."""
    titles = [f" {rule_key(t)} " for t in (game_name, *(b.title for b in glossary.tree.books))]
    for term, places in glossary.undefined_terms:
        if not any(f" {rule_key(term)} " in title for title in titles):
            yield _finding("undefined-term", places, term=term, count=len(places))


def _dangling_references(glossary: Glossary) -> Iterator[_Finding]:
    titles = list(dict.fromkeys(entry.title for entry in glossary.entries if not entry.local))
    keys = [name_key(bare_title(title)) for title in titles]
    inner = {rule_key(term) for entry in glossary.entries for term in entry.inner_terms}
    spellings: dict[str, str] = {}
    places: dict[str, dict[Passage, None]] = defaultdict(dict)
    for passage, name in glossary.dangling:
        # A table's row repeats words of the passage that holds the table.
        is_printed = passage.kind != TABLE_ROW and passage in glossary.entry_of[passage].passages
        if is_printed and rule_key(name) not in inner:
            places[spellings.setdefault(name_key(name), name)][passage] = None
    ranked = sorted(((name, [*at]) for name, at in places.items()), key=lambda each: -len(each[1]))
    for at, (name, passages) in enumerate(ranked):
        near = (
            process.extract(
                name_key(name),
                keys,
                scorer=_nearness,
                limit=_MOST_LISTED,
                score_cutoff=_SHARED_WORD,
            )
            if at < _MOST_SEARCHED
            else []
        )
        others = f" and {len(passages) - 1} more" if passages[1:] else ""
        yield _finding(
            "dangling-reference.near" if near else "dangling-reference",
            passages,
            name=name,
            citers=passages[0].title + others,
            nearest=", ".join(titles[index] for _, _, index in near),
        )


def _nearness(one: str, other: str, **_: object) -> float:
    """Names that share the start of a word are near, however the rest differs."""
    starts = {word[:_WORD_START] for word in one.split() if len(word) >= _SHORTEST_SHARED_WORD}
    ratio = fuzz.ratio(one, other)
    if any(word[:_WORD_START] in starts for word in other.split()):
        return _SHARED_WORD + (100 - _SHARED_WORD) / 100 * ratio
    return ratio if ratio >= _NEAR_SPELLING else 0


def _defined_twice(glossary: Glossary) -> Iterator[_Finding]:
    """General rules of one name. The closest together are the likeliest mistakes."""
    tree = glossary.tree
    intended = {
        rule_key(name.rpartition(" > ")[2]) for b in tree.books for name in b.corrections.split
    }
    namesakes: dict[str, list[Entry]] = defaultdict(list)
    for entry in glossary.entries:
        is_rule = entry.listed and not (entry.local or entry.is_table_row)
        if is_rule and rule_key(entry.title) not in intended:
            namesakes[rule_key(entry.title)].append(entry)
    # A run-in or a class's feature under one heading and another under the next are each their
    # heading's own, and a spell may have the name of a general rule.
    groups = [
        [
            e
            for e in group
            if not (e.specific or e.home.kind == "run-in")
            or sum(o.home.parent is e.home.parent for o in group) > 1
        ]
        for group in namesakes.values()
        if 1 < len(group) <= _MOST_NAMESAKES
    ]
    for first, *others in sorted(
        (group for group in groups if len(group) > 1),
        key=lambda group: abs(tree.order[group[1].home] - tree.order[group[0].home]),
    ):
        places = "; ".join(_place(entry.home) for entry in others[:_MOST_LISTED])
        places += "; …" * (len(others) > _MOST_LISTED)
        homes = [entry.home for entry in (first, *others)]
        yield _finding("defined-twice", homes, title=first.title, places=places)


def _contradictions(glossary: Glossary) -> Iterator[_Finding]:
    """One entry whose passages have nearly the same words and different figures."""
    for entry in glossary.entries:
        printed = [each for each in without_table_rows(entry.passages) if not each.effect]
        for one, other in combinations(
            sorted(printed[:_MOST_COMPARED], key=glossary.tree.order.__getitem__), 2
        ):
            texts = one.body.text[:_COMPARED_LENGTH], other.body.text[:_COMPARED_LENGTH]
            ours, theirs = (set(_FIGURE.findall(text)) for text in texts)
            if ours - theirs and theirs - ours and fuzz.ratio(*texts) >= _SAME_WORDING:
                yield _finding(
                    "defined-twice.figures", [one, other], title=one.title, place=_place(other)
                )


def _place(passage: Passage) -> str:
    if passage.page:
        return f"{passage.file} p. {passage.printed_page or passage.page}"
    return f"{passage.file}:{passage.line}" if passage.line else passage.file
