"""Finding the names that are most like one, without comparing it with them all."""

from collections import Counter, defaultdict
from collections.abc import Iterable

# In percent: the least similarity of a near name, and of one that as a whole may be a typo.
_NEAR, _TYPO = 72, 75
_MOST_COMPARED = 50
# A trigram that more keys have tells little, so the rest of them are not counted.
_MOST_COUNTED = 1000


class NearNames:
    """Of distinct keys. They are indexed only when needed, since most names match exactly."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self._keys = list(keys)
        self._with_trigram: dict[str, list[int]] = defaultdict(list)
        self._indexed = 0

    def add(self, key: str) -> None:
        self._keys.append(key)

    def nearest(self, key: str, limit: int) -> list[str]:
        from rapidfuzz import fuzz, process

        near = process.extract(
            key, self._candidates(key), scorer=fuzz.WRatio, limit=limit, score_cutoff=_NEAR
        )
        return [each for each, _, _ in near]

    def nearly_has(self, key: str) -> bool:
        from rapidfuzz import fuzz, process

        candidates = self._candidates(key)
        return bool(process.extractOne(key, candidates, scorer=fuzz.ratio, score_cutoff=_TYPO))

    def _candidates(self, key: str) -> list[str]:
        """Those that share the most of its trigrams."""
        if len(self._keys) <= _MOST_COMPARED:
            return self._keys
        for number in range(self._indexed, len(self._keys)):
            for trigram in _trigrams(self._keys[number]):
                self._with_trigram[trigram].append(number)
        self._indexed = len(self._keys)
        shared: Counter[int] = Counter()
        for trigram in _trigrams(key):
            shared.update(self._with_trigram[trigram][:_MOST_COUNTED])
        return [self._keys[number] for number in sorted(dict(shared.most_common(_MOST_COMPARED)))]


def _trigrams(key: str) -> Iterable[str]:
    padded = f" {key} "
    return dict.fromkeys(padded[at : at + 3] for at in range(len(key)))
