"""Whether two texts are about the same thing, and whether two books are the same book."""

import math
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property, lru_cache

from glossary.memo import memoized
from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.language import function_words, stemmer, stems
from glossary.text.names import fold, tokenizer

# A rule says what it is in its opening, and this keeps a long chapter from costing more.
_OPENING = 1500
# Enough passages to tell common words from rare ones.
_SAMPLE = 1000
# A bare heading is compared by its children's titles and this many characters of each.
_CHILD_OPENING = 200
# Smoothing for the inverse document frequency, so that in a short book no word weighs nothing
# and a word that the sample missed does not outweigh all others.
_IDF_FLOOR, _IDF_PRIOR_COUNT = 2, 4

# In how many sampled passages each stem stands, and how many were sampled.
Frequencies = tuple[Counter[str], int]


@cache
def _content_stem(language: str) -> Callable[[str], str]:
    """From a word to its stem, or to nothing for a function word."""
    stem, common = stemmer(language), function_words(language)
    return lru_cache(maxsize=1 << 16)(lambda word: "" if fold(word) in common else stem(word))


class PassageSimilarity:
    """The TF-IDF cosine of two passages: 0 if they share no content word, 1 if they share all."""

    def __init__(self, tree: Tree, frequencies: Frequencies | None = None) -> None:
        self._tree = tree
        if frequencies:
            self.frequencies = frequencies
        self._vectors: dict[Passage, dict[str, float]] = {}
        self._idf = memoized(self._find_idf)

    def __call__(self, first: Passage, second: Passage) -> float:
        one, other = self._vector(first), self._vector(second)
        return sum(one[term] * other[term] for term in sorted(one.keys() & other.keys()))

    @cached_property
    def frequencies(self) -> Frequencies:
        passages = list(self._tree)
        sample = passages[:: 1 + len(passages) // _SAMPLE]
        counts = Counter(
            term
            for passage in sample
            for term in dict.fromkeys(self._terms(passage, passage.body.text))
        )
        return counts, len(sample)

    def _find_idf(self, term: str) -> float:
        frequency, total = self.frequencies
        return math.log(_IDF_FLOOR + total / (_IDF_PRIOR_COUNT + frequency[term]))

    def _terms(self, passage: Passage, text: str) -> list[str]:
        language = self._tree.book_of[passage].language
        opening = text[:_OPENING]
        return list(
            filter(
                None, map(_content_stem(language), tokenizer(opening, language).findall(opening))
            )
        )

    def _vector(self, passage: Passage) -> dict[str, float]:
        if passage not in self._vectors:
            text = self._tree.whole_text(passage) or " ".join(
                f"{child.title} {child.body.text[:_CHILD_OPENING]}"
                for child in self._tree.children(passage)
            )
            counts = Counter(self._terms(passage, text))
            # Namesakes share their name whatever they mean by it.
            for term in stems(passage.title, self._tree.book_of[passage].language):
                del counts[term]
            weights = {term: math.sqrt(count) * self._idf(term) for term, count in counts.items()}
            length = math.hypot(*weights.values())
            self._vectors[passage] = {term: weight / length for term, weight in weights.items()}
        return self._vectors[passage]
