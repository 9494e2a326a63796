"""A query's words, as the stems of one game that they may stand for."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from glossary.text.names import UNSPACED, fold, singular
from kb._search.index_cache import GameIndex, starting_with
from kb._search.name_match import allowed_slips
from kb._search.synonyms import ASKING, DECISIVE, respellings, slang

_MOST_TERMS = 16


@dataclass(frozen=True, slots=True)
class Term:
    """Any of `stems` satisfies it. One of them may be a phrase, with spaces."""

    stems: tuple[str, ...]
    weight: float
    retrieves: bool = True


@dataclass(slots=True)
class Terms:
    """`pairs` are the stems of neighbouring words. `unknown` counts words that the game lacks.

    `forms` are the words as typed, but for their plurals.
    """

    terms: list[Term] = field(default_factory=list)
    pairs: list[str] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    unknown: int = 0
    forms: set[str] = field(default_factory=set)


def read_terms(index: GameIndex, text: str, *, correct: bool) -> Terms:
    found = Terms()
    tokens = index.tokens(text)
    words: list[str] = []
    for unspaced, group in groupby(tokens, lambda token: bool(UNSPACED.match(token))):
        run = [fold(token) for token in group]
        if unspaced:
            # Overlapping pairs of characters find any substring, and rank near misses below it.
            pairs = [" ".join(pair) for pair in pairwise(run)] or run
            found.terms += (
                Term((pair,), min(map(index.rarity, pair.split())) + 1) for pair in pairs
            )
            found.pairs.append(" ".join(run))
        else:
            words += run
    quiet = index.common | ASKING if "en" in index.languages else index.common
    telling = [word for word in words if word not in quiet] or words
    for word in dict.fromkeys(words):
        if word in telling or word in DECISIVE:
            stems = _stems(index, word) or (_mended(index, word, found, words) if correct else [])
            found.unknown += not stems and word in telling
            if stems:
                weight = min(max(map(index.rarity, stem.split())) for stem in stems)
                is_minor = word not in telling and not DECISIVE.issuperset(
                    set(words) - set(telling)
                )
                found.terms.append(
                    Term(tuple(stems), weight * (0.2 if is_minor else 1), not is_minor)
                )
    found.forms = set(map(singular, words))
    stem = index.stemmers[0]
    found.pairs += (
        f"{stem(a)} {stem(b)}" for a, b in pairwise(words) if a in telling or b in telling
    )
    found.terms = sorted(dict.fromkeys(found.terms), key=lambda term: -term.weight)[:_MOST_TERMS]
    return found


def _stems(index: GameIndex, word: str) -> list[str]:
    stems = index.stems(word)
    if not stems or not word.isalpha() or len(word) < 6:
        stems += (stem for other in respellings(word) for stem in index.stems(other))
    for phrase in slang(word):
        parts = [index.stems(part) for part in phrase.split()]
        if all(parts):
            stems.append(" ".join(part[0] for part in parts))
    return list(dict.fromkeys(stems))


def _mended(index: GameIndex, word: str, found: Terms, words: list[str]) -> list[str]:
    """A word that the game lacks may be two words, an unfinished one, or a slip."""
    if not word.isalpha() or len(word) < 3:
        return []
    if word == words[-1] and (begun := list(starting_with(index.sorted_words, word))):
        return sorted(
            {index.words[each] for each in begun}, key=lambda s: (-index.frequency(s), s)
        )[:4]
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Among all of a game's words, a short one is within a slip of too many.
    most = min(allowed_slips(word[1:]), 1 if len(words) > 3 else 2)
    alike = list(starting_with(index.sorted_words, word[0])) if most else []
    near = process.extract(word, alike, scorer=OSA.distance, score_cutoff=most, limit=8)
    if near:
        best = min(near, key=lambda each: (each[1], -index.frequency(index.words[each[0]])))[0]
        found.corrections[word] = best
        return [index.words[best]]
    return []
