"""A query's words, as the stems of one game that they may stand for."""

from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise

from glossary.text.names import UNSPACED, UNSPACED_OR_THAI, fold, singular
from kb._search.index_cache import GameIndex, starting_with
from kb._search.kana import kana_spellings
from kb._search.synonyms import QUESTION_WORDS, SIGNIFICANT_STOPWORDS, respellings, synonyms

# Only the rarest count. More would overflow the first stage's byte by their rounding.
_MAX_TERMS = 16
# Among other stopwords, "can" and "not" are mostly grammar, and only break ties.
_STOPWORD_WEIGHT = 0.2
# Two characters side by side are rarer than either, and the index has no count of them.
_CHARACTER_PAIR_BONUS = 1
# A longer word that the game has as typed is seldom in it with another spelling too.
_MAX_ALWAYS_RESPELT = 5
# A word this short may be an abbreviation, which a book uses beside its long form.
_MAX_ABBREVIATION = 4
# A shorter word could be completed to almost anything.
_MIN_COMPLETED_LENGTH = 3
# An unfinished word stands for the commonest few that it begins.
_MAX_COMPLETIONS = 4
# It bounds the time taken by a Thai word that stands in most of a book's phrases.
_MAX_THAI_PHRASES = 2000
_ARTICLES = ("a", "an", "the")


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
    """`bigrams` are the stems of neighbouring words. `unknown` are words that the game lacks.

    `forms` are the words as typed, but for their plurals.
    """

    terms: list[Term] = field(default_factory=list)
    bigrams: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    is_question: bool = False
    forms: set[str] = field(default_factory=set)


def read_terms(index: GameIndex, text: str, *, complete: bool = False) -> Terms:
    """With `complete`, the last word may be unfinished."""
    found = Terms()
    words: list[str] = []
    for unspaced, tokens in groupby(index.tokens(text), lambda token: bool(UNSPACED.match(token))):
        run = [fold(token) for token in tokens]
        if unspaced:
            _add_characters(found, index, run)
        else:
            words += run
    _add_words(found, index, words, complete)
    found.terms = sorted(dict.fromkeys(found.terms), key=lambda term: -term.weight)[:_MAX_TERMS]
    return found


def _add_characters(found: Terms, index: GameIndex, run: list[str]) -> None:
    """Overlapping pairs of characters find any substring, and rank near misses below it."""
    for pair in [" ".join(pair) for pair in pairwise(run)] or run:
        weight = min(map(index.idf, pair.split())) + _CHARACTER_PAIR_BONUS
        found.terms.append(Term(kana_spellings(pair), weight))
    found.bigrams.append(" ".join(run))


def _add_words(found: Terms, index: GameIndex, words: list[str], complete: bool) -> None:
    stopwords = index.stopwords | QUESTION_WORDS if "en" in index.languages else index.stopwords
    keywords = {word for word in words if word not in stopwords} or set(words)
    has_grammar = not SIGNIFICANT_STOPWORDS.issuperset(set(words) - keywords)
    for word in dict.fromkeys(words):
        if word not in keywords and word not in SIGNIFICANT_STOPWORDS:
            continue
        stems = stems_of(index, word)
        if not stems and complete and word == words[-1]:
            stems = completions(index, word)
        if stems:
            idf = min(max(map(index.idf, stem.split())) for stem in stems)
            retrieves = word in keywords or not has_grammar
            weight = idf if retrieves else idf * _STOPWORD_WEIGHT
            found.terms.append(Term(tuple(stems), weight, retrieves))
        elif word in keywords:
            found.unknown.append(word)
    found.is_question = bool(words) and words[0] not in keywords and words[0] not in _ARTICLES
    found.forms = set(map(singular, words))
    stem = index.stemmers[0]
    found.bigrams += (
        f"{stem(a)} {stem(b)}" for a, b in pairwise(words) if a in keywords or b in keywords
    )


def stems_of(index: GameIndex, word: str) -> list[str]:
    stems = index.stems(word)
    if UNSPACED_OR_THAI.match(word):
        # Thai has spaces only between phrases, so the index holds each phrase as one word.
        phrases = (stem for phrase, stem in index.words.items() if word in phrase)
        stems += islice(phrases, _MAX_THAI_PHRASES)
    if not stems or not word.isalpha() or len(word) <= _MAX_ALWAYS_RESPELT:
        stems += (stem for other in respellings(word) for stem in index.stems(other))
    for phrase in synonyms(word) if not stems or len(word) <= _MAX_ABBREVIATION else ():
        parts = [index.stems(part) for part in phrase.split()]
        if all(parts):
            stems.append(" ".join(part[0] for part in parts))
    return list(dict.fromkeys(stems))


def completions(index: GameIndex, word: str) -> list[str]:
    """The stems of the words that it begins, the commonest first."""
    if not word.isalpha() or len(word) < _MIN_COMPLETED_LENGTH:
        return []
    stems = {index.words[each] for each in starting_with(index.sorted_words, word)}
    return sorted(stems, key=lambda stem: (-index.frequency(stem), stem))[:_MAX_COMPLETIONS]
