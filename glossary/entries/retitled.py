"""Which passages of a new version are old ones under another title, a little edited."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, pairwise

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.names import rule_key, words

_COMPARED_WORDS = 200  # enough to recognise a passage
# The share of its words, in percent, that a retitled rule keeps. Two creatures' stat blocks share
# a lot, so it is high, unless one title only adds words to the other.
_SAME_WORDS, _SAME_WORDS_IN_KINDRED_TITLE = 80, 60
# Comparing all with all grows with the square. A passage is compared with those near its place,
# and with those that share its rarest phrases, if few enough do for the phrase to mean anything.
_NEARBY, _RAREST_PHRASES, _MOST_WITH_PHRASE = 2, 3, 8


class Retitled:
    """Compares the passages of a game with those of its `previous` build."""

    def __init__(self, tree: Tree, previous: Tree) -> None:
        self._new_words = cache(partial(_opening, tree))
        self._old_words = cache(partial(_opening, previous))
        self._beside: dict[Passage, list[Passage]] = defaultdict(list)
        last: dict[Passage | None, Passage] = {}
        for passage in previous:
            if before := last.get(passage.parent):
                self._beside[passage].append(before)
                self._beside[before].append(passage)
            last[passage.parent] = passage

    def match(self, before: list[Passage], after: list[Passage]) -> dict[Passage, Passage]:
        """The most similar pairs go first, and among equals those nearest in place."""
        pairs = [
            (-similarity, distance, at, old_at)
            for at, old_at, distance in self._candidates(before, after)
            if (similarity := self._similarity(before[old_at], after[at]))
        ]
        found: dict[Passage, Passage] = {}
        used = set()
        for *_, at, old_at in sorted(pairs):
            if after[at] not in found and old_at not in used:
                found[after[at]] = before[old_at]
                used.add(old_at)
        return found

    def _candidates(
        self, before: list[Passage], after: list[Passage]
    ) -> Iterator[tuple[int, int, int]]:
        """Indexes into `after` and `before`, and how far apart their places are."""
        holders: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, old in enumerate(before):
            for phrase in set(pairwise(self._old_words(old))):
                holders[phrase].append(at)
        for at, new in enumerate(after):
            place = at * len(before) // len(after)
            near = range(max(place - _NEARBY, 0), min(place + _NEARBY + 1, len(before)))
            shared = (holders.get(phrase, []) for phrase in pairwise(self._new_words(new)))
            rare = sorted((each for each in shared if 0 < len(each) <= _MOST_WITH_PHRASE), key=len)
            for old_at in set(near).union(*rare[:_RAREST_PHRASES]):
                yield at, old_at, abs(old_at - place)

    def _similarity(self, old: Passage, new: Passage) -> float:
        """0 if they are different rules."""
        from rapidfuzz import fuzz

        if not (text := self._new_words(new)):
            return 0
        shorter, longer = sorted((set(rule_key(p.title).split()) for p in (old, new)), key=len)
        is_kindred = shorter <= longer
        least = _SAME_WORDS_IN_KINDRED_TITLE if is_kindred else _SAME_WORDS
        similarity = fuzz.ratio(text, self._old_words(old), score_cutoff=least)
        if not similarity or is_kindred:
            return similarity
        # If it is as like the old one's neighbour, all three only fill in one template.
        others = (fuzz.ratio(text, self._old_words(each)) for each in self._beside[old])
        return similarity if similarity > max(others, default=0) else 0


def _opening(tree: Tree, passage: Passage) -> list[str]:
    """A heading with no text is known by what stands beneath it."""

    def of(each: Passage) -> Iterator[str]:
        if text := tree.whole_text(each):
            yield from words(text)
        else:
            for child in tree.children(each):
                yield from of(child)

    return list(islice(of(passage), _COMPARED_WORDS))
