"""A query's words, as the stems of one game that they may stand for."""

from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise

from glossary.text.names import UNSPACED, UNSPACED_OR_THAI, fold, singular
from kb._search.index_cache import GameIndex, starting_with
from kb._search.kana import kana_spellings
from kb._search.name_match import allowed_typos
from kb._search.synonyms import QUESTION_WORDS, SIGNIFICANT_STOPWORDS, respellings, slang

# Only the rarest count. More would overflow the first stage's byte by their rounding.
_MAX_TERMS = 16
# Among other stopwords, "can" and "not" are mostly grammar, and only break ties.
_STOPWORD_WEIGHT = 0.2
# Two characters side by side are rarer than either, and the index has no count of them.
_CHARACTER_PAIR_BONUS = 1
# A longer word that the game has as typed is seldom in it with another spelling too.
_MAX_ALWAYS_RESPELT = 5
# A shorter word could be completed or corrected to almost anything.
_MIN_CORRECTED_LENGTH = 3
# An unfinished word stands for the commonest few that it begins.
_MAX_COMPLETIONS = 4
# In a longer query, an unknown word is more often the player's own than a word with two typos.
_MAX_WORDS_FOR_TWO_TYPOS = 3
_CORRECTION_CANDIDATES = 8
# It bounds the time taken by a Thai word that stands in most of a book's phrases.
_MAX_THAI_PHRASES = 2000


@dataclass(frozen=True, slots=True)
class Term:
    """Any of `stems` satisfies it. One of them may be a phrase, with spaces.

    Unless it `retrieves`, it only adds to the scores of entries that other terms have found.
    """

    stems: tuple[str, ...]
    weight: float
    retrieves: bool = True


@dataclass(slots=True)
class Terms:
    """`bigrams` are the stems of neighbouring words. `unknown` counts words that the game lacks.

    `forms` are the words as typed, but for their plurals.
    """

    terms: list[Term] = field(default_factory=list)
    bigrams: list[str] = field(default_factory=list)
    corrections: dict[str, str] = field(default_factory=dict)
    unknown: int = 0
    forms: set[str] = field(default_factory=set)


def read_terms(index: GameIndex, text: str, *, correct: bool) -> Terms:
    """With `correct`, a word that the game lacks is completed or has its typos corrected."""
    found = Terms()
    words: list[str] = []
    for unspaced, tokens in groupby(index.tokens(text), lambda token: bool(UNSPACED.match(token))):
        run = [fold(token) for token in tokens]
        if unspaced:
            _add_characters(found, index, run)
        else:
            words += run
    _add_words(found, index, words, correct)
    found.terms = sorted(dict.fromkeys(found.terms), key=lambda term: -term.weight)[:_MAX_TERMS]
    return found


def _add_characters(found: Terms, index: GameIndex, run: list[str]) -> None:
    """Overlapping pairs of characters find any substring, and rank near misses below it."""
    for pair in [" ".join(pair) for pair in pairwise(run)] or run:
        weight = min(map(index.idf, pair.split())) + _CHARACTER_PAIR_BONUS
        found.terms.append(Term(kana_spellings(pair), weight))
    found.bigrams.append(" ".join(run))


def _add_words(found: Terms, index: GameIndex, words: list[str], correct: bool) -> None:
    stopwords = index.stopwords | QUESTION_WORDS if "en" in index.languages else index.stopwords
    keywords = {word for word in words if word not in stopwords} or set(words)
    has_grammar = not SIGNIFICANT_STOPWORDS.issuperset(set(words) - keywords)
    for word in dict.fromkeys(words):
        if word not in keywords and word not in SIGNIFICANT_STOPWORDS:
            continue
        stems = _stems(index, word) or (_corrected(index, word, found, words) if correct else [])
        if stems:
            idf = min(max(map(index.idf, stem.split())) for stem in stems)
            retrieves = word in keywords or not has_grammar
            weight = idf if retrieves else idf * _STOPWORD_WEIGHT
            found.terms.append(Term(tuple(stems), weight, retrieves))
        elif word in keywords:
            found.unknown += 1
    found.forms = set(map(singular, words))
    stem = index.stemmers[0]
    found.bigrams += (
        f"{stem(a)} {stem(b)}" for a, b in pairwise(words) if a in keywords or b in keywords
    )


def _stems(index: GameIndex, word: str) -> list[str]:
    stems = index.stems(word)
    if UNSPACED_OR_THAI.match(word):
        # Thai has spaces only between phrases, so the index holds each phrase as one word.
        phrases = (stem for phrase, stem in index.words.items() if word in phrase)
        stems += islice(phrases, _MAX_THAI_PHRASES)
    if not stems or not word.isalpha() or len(word) <= _MAX_ALWAYS_RESPELT:
        stems += (stem for other in respellings(word) for stem in index.stems(other))
    for phrase in slang(word):
        parts = [index.stems(part) for part in phrase.split()]
        if all(parts):
            stems.append(" ".join(part[0] for part in parts))
    return list(dict.fromkeys(stems))


def _corrected(index: GameIndex, word: str, found: Terms, words: list[str]) -> list[str]:
    """The stems for a word that the game lacks, which may be unfinished or have a typo."""
    if not word.isalpha() or len(word) < _MIN_CORRECTED_LENGTH:
        return []
    if word == words[-1] and (completions := list(starting_with(index.sorted_words, word))):
        stems = {index.words[each] for each in completions}
        return sorted(stems, key=lambda stem: (-index.frequency(stem), stem))[:_MAX_COMPLETIONS]
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # A game has more words than names, so a word has to be a letter longer for each typo.
    most = min(allowed_typos(word[1:]), 2 if len(words) <= _MAX_WORDS_FOR_TWO_TYPOS else 1)
    alike = list(starting_with(index.sorted_words, word[0])) if most else []
    near = process.extract(
        word, alike, scorer=OSA.distance, score_cutoff=most, limit=_CORRECTION_CANDIDATES
    )
    if not near:
        return []
    best = min(near, key=lambda each: (each[1], -index.frequency(index.words[each[0]])))[0]
    found.corrections[word] = best
    return [index.words[best]]
