"""Working out each candidate's features, from its postings and its stemmed text."""

import sqlite3

from glossary.text.names import singular
from kb._search import sql
from kb._search.index_cache import PRIOR_RANGE
from kb._search.ranking.hits import GameHits
from kb._search.ranking.weights import Features
from kb._storage.search_index import BREAK, IN_NAME, IN_OPENING, IN_PATH, PATH_DEPTH, STRENGTH

# Shares add up to 1, but for rounding.
_WHOLE_QUERY = 0.99
# For an owner whose name the query gives only in part: "wolf bite" means the Wolf's Bite before
# the Winter Wolf's.
_PARTLY_NAMED_OWNER = 0.7
# For each term. It bounds the time that a long entry can take.
_MAX_SENTENCES = 6

# A term's share of the query, and its stems with a space on each side.
_Found = tuple[float, list[str]]


def candidate_features(conn: sqlite3.Connection, hits: GameHits) -> dict[int, Features]:
    extractor = _Extractor(hits)
    return {
        number: extractor.features(number, names, body)
        for number, names, body in sql.stemmed_texts(conn, hits.candidates)
        if number in hits.index.entries
    }


class _Extractor:
    def __init__(self, hits: GameHits) -> None:
        self._index, self._forms = hits.index, hits.terms.forms
        self._shares, self._postings = hits.first_stage.shares, hits.first_stage.postings
        self._stems = [[f" {stem} " for stem in term.stems] for term in hits.terms.terms]
        # Each with a bit for every term in it, so that an entry which lacks one is not searched.
        self._bigrams = [
            (bigram, sum(1 << at for at, stems in enumerate(self._stems) if stems[0] in bigram))
            for bigram in (f" {each} " for each in hits.terms.bigrams)
        ]
        self._similarities = hits.similarities
        # An entry that is not among the nearest is at most as similar as the last of them.
        self._least_similarity = min(hits.similarities.values(), default=0)

    def features(self, number: int, names: str, body: str) -> Features:
        place = number - self._index.first
        bm25 = coverage = in_name = in_path = in_opening = 0.0
        found: list[_Found] = []
        name_stems: list[str] = []
        missing = 0
        for at, postings in enumerate(self._postings):
            if not (code := postings[place]):
                missing |= 1 << at
                continue
            share, stems = self._shares[at], self._stems[at]
            coverage += share
            bm25 += share * (code & STRENGTH) / STRENGTH
            if code & IN_OPENING:
                in_opening += share
            if code & IN_NAME:
                in_name += share
                name_stems += stems
            elif code & IN_PATH:
                in_path += share
            if code & STRENGTH:
                found.append((share, stems))
        name_share = self._name_share(names, name_stems) if name_stems else 0
        is_addressed = in_path and name_share == 1 and in_name + in_path > _WHOLE_QUERY
        return Features(
            bm25=bm25,
            coverage=coverage,
            in_path=in_path,
            in_opening=in_opening,
            whole_name=in_name * name_share * name_share,
            same_form=in_name and in_name * self._title_share(number),
            name_and_path=self._owner_match(number) if is_addressed else 0,
            in_sentence=_best_sentence(body, found),
            bigrams=self._bigram_share(names, body, missing),
            prior=self._index.priors[place] / 255 * PRIOR_RANGE,
            similarity=self._similarities.get(number, self._least_similarity),
        )

    def _name_share(self, names: str, name_stems: list[str]) -> float:
        """The greatest share of one of the entry's names that the query's stems make up."""
        typed = set("".join(name_stems).split())
        each_name = (set(name.split()) for name in names.split(BREAK))
        keywords = (stems - self._index.stopwords or stems for stems in each_name)
        return max((len(typed & stems) / len(stems) for stems in keywords if stems), default=0)

    def _title_share(self, number: int) -> float:
        """The share of the title's words that the query has in the same form."""
        title = self._index.entries[number].name.split() or [""]
        return len(self._forms.intersection(map(singular, title))) / len(title)

    def _bigram_share(self, names: str, body: str, missing: int) -> float:
        possible = (bigram for bigram, terms in self._bigrams if not terms & missing)
        count = sum(bigram in body or bigram in names for bigram in possible)
        return count and count / len(self._bigrams)

    def _owner_match(self, number: int) -> float:
        entries, owner = self._index.entries, self._index.entries[number].parent
        for _ in range(PATH_DEPTH):
            if owner not in entries:
                break
            if self._forms.issuperset(map(singular, entries[owner].name.split())):
                return 1
            owner = entries[owner].parent
        return _PARTLY_NAMED_OWNER


def _best_sentence(body: str, found: list[_Found]) -> float:
    """The greatest share of the terms that one sentence has."""
    if len(found) == 1:
        share, stems = found[0]
        return share if any(map(body.__contains__, stems)) else 0
    sentences: dict[int, float] = {}
    for share, stems in found:
        for sentence in _sentences_with(body, stems):
            sentences[sentence] = sentences.get(sentence, 0) + share
    return max(sentences.values(), default=0)


def _sentences_with(body: str, stems: list[str]) -> set[int]:
    """Where the first few sentences that have any of the stems begin."""
    found: set[int] = set()
    for stem in stems:
        at = body.find(stem)
        while at >= 0 and len(found) < _MAX_SENTENCES:
            found.add(body.rfind(BREAK, 0, at + 1))
            at = body.find(stem, at + 1)
    return found
