"""Whether new wording says a rule afresh, or only speaks of changing it."""

import re
from collections import Counter

from glossary.text.names import words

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
_LONGEST_COMPARED = 2000
_CLEAR_LEAD = 10  # in percent


def restates(new: str, old: str) -> bool:
    from rapidfuzz.distance import LCSseq

    ours, theirs = words(new)[:_LONGEST_COMPARED], words(old)[:_LONGEST_COMPARED]
    if not theirs or not _SHORTEST * len(theirs) <= len(ours) <= 3 * len(theirs) + 10:
        return False
    kept = LCSseq.similarity(ours, theirs) / len(theirs)
    quotes = len(_QUOTATION.findall(new)) > len(_QUOTATION.findall(old))
    if quotes or not _EDITING_WORDS.isdisjoint(Counter(ours) - Counter(theirs)):
        # An instruction may quote the whole rule, but it does not begin as the rule does.
        return kept >= _KEPT_WITH_EDITING and new.split()[:2] == old.split()[:2]
    return kept >= (_KEPT if set(ours[:3]) & set(theirs[:3]) else _KEPT_WITH_EDITING)


def closest(new: str, olds: list[str]) -> int | None:
    """Which text it restates, if it is clearly nearer to one than to any other."""
    from rapidfuzz import fuzz

    ratios = [fuzz.ratio(new[:_LONGEST_COMPARED], old[:_LONGEST_COMPARED]) for old in olds]
    best, second = sorted(ratios, reverse=True)[:2]
    at = ratios.index(best)
    return at if best - second >= _CLEAR_LEAD and restates(new, olds[at]) else None


def is_instruction(text: str) -> bool:
    return not _COMMANDS.isdisjoint(words(text[:20])[:1])
