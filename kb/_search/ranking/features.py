"""Working out each candidate's features, from its postings and its stemmed text."""

import sqlite3

from glossary.text.names import singular
from kb._search import sql
from kb._search.ranking.hits import GameHits
from kb._search.ranking.weights import Features
from kb._search.thesaurus.evidence import concept_scores, rarity
from kb._storage.search_index import BREAK, IN_NAME, IN_PATH, PATH_DEPTH, STRENGTH

# Shares add up to 1, but for rounding.
_WHOLE_QUERY = 0.99
# For an owner whose name the query gives only in part: "wolf bite" means the Wolf's Bite before
# the Winter Wolf's.
_PARTLY_NAMED_OWNER = 0.7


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
        self._strength, self._concepts = hits.first_stage.strength, hits.concepts
        self._similarities = hits.similarities
        # An entry that is not among the nearest is at most as similar as the last of them.
        self._least_similarity = min(hits.similarities.values(), default=0)

    def features(self, number: int, names: str, body: str) -> Features:
        place = number - self._index.first
        bm25 = coverage = in_name = in_path = 0.0
        name_stems: list[str] = []
        named_terms: list[str] = []
        missing = 0
        for at, postings in enumerate(self._postings):
            if not (code := postings[place]):
                missing |= 1 << at
                continue
            share, stems = self._shares[at], self._stems[at]
            coverage += share
            bm25 += share * (code & STRENGTH) / STRENGTH
            if code & IN_NAME:
                in_name += share
                named_terms.append(stems[0].strip())
                name_stems += stems
            elif code & IN_PATH:
                in_path += share
        is_named = bool(name_stems) and self._is_named(names, name_stems)
        is_addressed = in_path and is_named and in_name + in_path > _WHOLE_QUERY
        entry, strength = self._index.entries[number], self._strength
        title, parent_title, text = concept_scores(self._index, self._concepts, number)
        return Features(
            bm25=strength * bm25,
            coverage=strength * coverage,
            in_path=strength * in_path,
            rare_name=sum(rarity(self._index, each) for each in named_terms) if is_named else 0,
            bigrams=strength * self._bigram_share(names, body, missing),
            name_and_path=self._owner_match(number) if is_addressed else 0,
            concept_title=title,
            concept_parent=parent_title,
            concept_text=text,
            local=entry.local,
            specific=entry.specific and not is_named,
            run_in=entry.kind == "run-in",
            table_row=entry.kind == "table-row" and not is_named,
            similarity=self._similarities.get(number, self._least_similarity),
            constant=1,
        )

    def _is_named(self, names: str, name_stems: list[str]) -> bool:
        """Whether the query has every keyword of one of the entry's names."""
        typed = set("".join(name_stems).split())
        each_name = (set(name.split()) for name in names.split(BREAK))
        keywords = (stems - self._index.stopwords or stems for stems in each_name)
        return any(stems and stems <= typed for stems in keywords)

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
