"""Whether new wording says a rule afresh, or only speaks of changing it."""

import re
from collections import Counter

from glossary.model.body import Table
from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.names import words
from glossary.text.sentences import split_sentences

_QUOTATION = re.compile('["“«„]')
_COMMANDS = frozenset({"change", "replace", "add", "remove", "delete", "insert", "ignore"})
_EDITING_WORDS = _COMMANDS | (
    {"addition", "additionally", "also", "read", "reads", "sentence", "paragraph", "except"}
    | {"should", "becomes", "longer", "however", "exception", "strike", "instead"}
)
# The share of a rule's words that a restatement keeps in order: more, if it speaks of editing.
_KEPT, _KEPT_WITH_EDITING = 0.5, 0.8
# Wording that is shorter than this share of the rule may well be just the corrected sentence.
_SHORTEST = 0.7
# Wording that is longer than this many times the rule, and this many words more, is an addition.
_LONGEST, _SPARE_WORDS = 3, 10
# A restatement begins as the rule does: with the same first words, or one of the first few.
_SAME_START, _NEAR_START = 2, 3
# Comparing takes time with the square of the length, and an opening this long decides it.
_LONGEST_COMPARED = 2000
# How far, in percent, the most similar text must lead the next for the choice to be safe.
_CLEAR_LEAD = 10
# Pairing reworded parts takes time with the square of their number. More than this is doubt.
_MOST_REWORDED = 300
_FIRST_WORD_LENGTH = 20  # characters, which spares splitting the whole text


def restates(new: str, old: str) -> bool:
    from rapidfuzz.distance import LCSseq

    ours, theirs = words(new)[:_LONGEST_COMPARED], words(old)[:_LONGEST_COMPARED]
    if (
        not theirs
        or not _SHORTEST * len(theirs) <= len(ours) <= _LONGEST * len(theirs) + _SPARE_WORDS
    ):
        return False
    kept = LCSseq.similarity(ours, theirs) / len(theirs)
    quotes = len(_QUOTATION.findall(new)) > len(_QUOTATION.findall(old))
    if quotes or not _EDITING_WORDS.isdisjoint(Counter(ours) - Counter(theirs)):
        # An instruction may quote the whole rule, but it does not begin as the rule does.
        return kept >= _KEPT_WITH_EDITING and new.split()[:_SAME_START] == old.split()[:_SAME_START]
    starts_alike = set(ours[:_NEAR_START]) & set(theirs[:_NEAR_START])
    return kept >= (_KEPT if starts_alike else _KEPT_WITH_EDITING)


def parts(passage: Passage, tree: Tree) -> list[str]:
    """Each sentence, list item and table row of a passage and of its run-ins."""
    found: list[str] = []
    for block in passage.body.blocks:
        if isinstance(block, Table):
            found += (" ".join(cell.text for cell in row) for row in block.rows)
        else:
            found += split_sentences(block.rich.text)
    for run_in in tree.run_ins(passage):
        found += [*split_sentences(run_in.title), *parts(run_in, tree)]
    return found


def accounts_for(new: list[str], old: list[str]) -> bool:
    """Whether each old part has a new part of its own, since the items of a list are much alike."""
    from rapidfuzz.distance import LCSseq

    ours, theirs = (Counter(filter(None, map(tuple, map(words, side)))) for side in (new, old))
    spare, wanted = list((ours - theirs).elements()), list((theirs - ours).elements())
    if len(wanted) > min(len(spare), _MOST_REWORDED):
        return False
    pairs = (
        (LCSseq.normalized_distance(part, other), at, other_at)
        for at, part in enumerate(wanted)
        for other_at, other in enumerate(spare)
        if LCSseq.similarity(part, other) >= _KEPT * len(part)
    )
    paired: dict[int, int] = {}
    for _, at, other_at in sorted(pairs):
        if at not in paired and other_at not in paired.values():
            paired[at] = other_at
    return len(paired) == len(wanted)


def closest(new: str, olds: list[str]) -> int | None:
    """Which text it restates, if it is clearly nearer to one than to any other."""
    from rapidfuzz import fuzz

    ratios = [fuzz.ratio(new[:_LONGEST_COMPARED], old[:_LONGEST_COMPARED]) for old in olds]
    best, second = sorted(ratios, reverse=True)[:2]
    at = ratios.index(best)
    return at if best - second >= _CLEAR_LEAD and restates(new, olds[at]) else None


def is_instruction(text: str) -> bool:
    return not _COMMANDS.isdisjoint(words(text[:_FIRST_WORD_LENGTH])[:1])
