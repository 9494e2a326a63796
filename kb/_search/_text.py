"""Entries whose text answers a query. FTS5 gathers them, and the best are weighed again."""

import math
import sqlite3
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from glossary._language import singular
from glossary._names import fold, tokenizer
from kb._index import BREAK, book_token
from kb._search._games import GameIndex, starting_with
from kb._search._syntax import Condition
from kb._search._terms import Terms

# How many entries of one name may stand before those of other names.
NAMESAKES_SHOWN = 3
_USUAL_LENGTH = 450


class Evidence(NamedTuple):
    """What speaks for an entry. Shares are of the query's words, weighted by their rarity."""

    text: float  # BM25, as a share of the most it could be
    covered: float  # the share found in its name, its ancestors or its text
    whole_name: float  # the share in its name, scaled by how much of the name that spells out
    in_path: float
    placed: float  # 1 if its name and its ancestors' spell out the whole query between them
    in_sentence: float  # the share in its best sentence
    in_opening: float
    pairs: float  # the share of neighbouring words that are neighbours there too
    standing: float
    local: float
    container: float
    length: float
    same_form: float  # the share of its title typed as it stands, not just by its stem
    run_in: float
    family: float  # how many siblings it has: a glossary's entries are the ones to look up
    parent_standing: float


# Fitted by a softmax regression on questions about four games, and rounded.
WEIGHTS = Evidence(
    text=5.5, covered=2.5, whole_name=3.5, in_path=1.2, placed=6.0, in_sentence=1.5,
    in_opening=1.2, pairs=2.8, standing=0.2, local=-2.4, container=-0.5, length=0.4,
    same_form=1.2, run_in=-0.4, family=0.2, parent_standing=0.3,
)  # fmt: skip


def fts_match(index: GameIndex, terms: Terms, conditions: list[Condition], books: list[str]) -> str:
    """An FTS5 expression, or nothing if no entry can satisfy it. Every stem in it is quoted."""
    required = [_either(map(book_token, books), "books")] if books else []
    barred: list[str] = []
    for condition in conditions:
        if tokenizer(condition.text).search(condition.text):
            found = _either(
                _phrases(index, condition), "names" if condition.in_title else "names body"
            )
            (barred if condition.negated else required).append(found)
    stems = [stem for term in terms.terms if term.retrieves for stem in term.stems]
    wanted = [_either(stems, "names body")] if stems else []
    if len(required) > bool(books):
        # With something required, the other words only add to the score.
        wanted = [f"({' OR '.join([*wanted, required[-1]])})"]
    elif not wanted and (terms.unknown or not books):
        return ""
    return " NOT ".join([f"({' AND '.join([*required, *wanted])})", *barred])


def _either(phrases: Iterator[str] | list[str], columns: str) -> str:
    quoted = " OR ".join(f'"{phrase.replace(chr(34), "")}"' for phrase in phrases) or '""'
    return f"({{{columns}}}: ({quoted}))"


def _phrases(index: GameIndex, condition: Condition) -> list[str]:
    words = tokenizer(condition.text).findall(condition.text)
    if not condition.prefix:
        return sorted({" ".join(map(stem, words)) for stem in index.stemmers})
    # The index holds stems, which a prefix may well be longer than.
    ends = {index.words[word] for word in starting_with(index.sorted_words, fold(words[-1]))}
    ends_by_use = sorted(ends, key=lambda stem: (-index.frequency(stem), stem))
    return [" ".join([*map(index.stemmers[0], words[:-1]), end]) for end in ends_by_use]


def gathered(conn: sqlite3.Connection, index: GameIndex, match: str) -> Iterator[int]:
    """Best first by BM25, except that a crowd of namesakes waits until the end."""
    rows = conn.execute(
        f"select rowid from {index.table} where {index.table} match ?"
        f" order by bm25({index.table}, 0, 4, 0, 1), rowid",
        [match],
    )
    seen: Counter[str] = Counter()
    crowd: list[int] = []
    for (number,) in rows:
        if entry := index.entries.get(number):
            seen[entry.name] += entry.local
            if entry.local and seen[entry.name] > NAMESAKES_SHOWN:
                crowd.append(number)
            else:
                yield number
    yield from crowd


def with_ancestors(conn: sqlite3.Connection, index: GameIndex, terms: Terms) -> list[int]:
    """Entries that one word names while another names their owner: "the wolf's bite"."""
    stems = [stem for term in terms.terms if term.retrieves for stem in term.stems]
    if len(terms.terms) < 2 or not stems:
        return []
    rows = conn.execute(
        f"select rowid from {index.table} where {index.table} match ? order by rank limit 8",
        [f"{_either(stems, 'names')} AND {_either(stems, 'path')}"],
    )
    return [number for (number,) in rows]


def weighed(
    conn: sqlite3.Connection, index: GameIndex, terms: Terms, numbers: list[int]
) -> dict[int, Evidence]:
    marks = ",".join("?" * len(numbers))
    rows = conn.execute(
        f"select rowid, names, path, body from {index.table} where rowid in ({marks})", numbers
    )
    total = sum(term.weight for term in terms.terms) or 1
    needles = [([f" {stem} " for stem in term.stems], term.weight / total) for term in terms.terms]
    pairs = [f" {pair} " for pair in terms.pairs]
    return {
        number: _evidence(
            index, number, f" {names} ", f" {path} ", f" {body} ", needles, pairs, terms.forms
        )
        for number, names, path, body in rows
        if number in index.entries
    }


def _evidence(
    index: GameIndex,
    number: int,
    names: str,
    path: str,
    body: str,
    needles: list[tuple[list[str], float]],
    pairs: list[str],
    forms: set[str],
) -> Evidence:
    text = covered = in_name = in_path = in_opening = 0.0
    damping = 1.2 * (0.4 + 0.6 * len(body) / _USUAL_LENGTH)
    sentences: dict[int, float] = {}
    named: set[str] = set()
    for stems, share in needles:
        count, is_named, is_above = 0, False, False
        places = set()
        for stem in stems:
            at = body.find(stem)
            while at >= 0 and count < 8:
                count += 1
                places.add(body.rfind(BREAK, 0, at + 1))
                at = body.find(stem, at + 1)
            if stem in names:
                is_named = True
                named.update(stem.split())
            is_above = is_above or stem in path
        for place in places:
            sentences[place] = sentences.get(place, 0) + share
        count += 2 * is_named
        text += share * count / (count + damping)
        covered += share * bool(count or is_above)
        in_name += share * is_named
        in_path += share * (is_above and not is_named)
        in_opening += share * (-1 in places or is_named)
    spelt = max(_share_named(name, named, index) for name in names.split(BREAK)) if named else 0
    entry = index.entries[number]
    title = entry.name.split() or [""]
    return Evidence(
        text,
        covered,
        in_name * spelt * spelt,
        in_path,
        in_path > 0 and spelt == 1 and in_name + in_path > 0.99,
        max(sentences.values(), default=0),
        in_opening,
        sum(pair in body or pair in names for pair in pairs) / len(pairs) if pairs else 0,
        entry.weight,
        entry.local,
        not entry.listed,
        math.log(20 + len(body)),
        in_name * sum(singular(word) in forms for word in title) / len(title) if named else 0,
        entry.is_run_in,
        math.log(index.family_sizes[entry.parent]) if entry.parent else 0,
        index.entries[entry.parent].weight if entry.parent in index.entries else 0,
    )


def _share_named(name: str, named: set[str], index: GameIndex) -> float:
    stems = [stem for stem in name.split() if stem not in index.common] or name.split()
    return len(named.intersection(stems)) / len(stems) if stems else 0


def score(evidence: Evidence) -> float:
    return sum(map(float.__mul__, WEIGHTS, map(float, evidence)))
