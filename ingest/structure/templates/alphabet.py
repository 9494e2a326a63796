"""Alphabetical order says what a heading belongs under, where its style misleads."""

from collections import defaultdict
from itertools import pairwise

from glossary.text.names import name_key, words
from ingest.blocks import Block
from ingest.structure.templates.names import at_level, is_inferred, level_of, title_counts

# So many titles are hardly ever in alphabetical order by chance.
_LONG_RUN = 7
# Words that open with the same few letters are forms of one word, like `Mummy` and `Mummies`.
_STEM_LENGTH = 4


def with_alphabetical_levels(blocks: list[Block]) -> list[Block]:
    keys = {i: " ".join(words(block.text)) for i, block in enumerate(blocks) if level_of(block)}
    by_level: dict[int, list[int]] = defaultdict(list)
    children: dict[int, list[int]] = defaultdict(list)
    ancestors: list[int] = []
    for index in keys:
        level = level_of(blocks[index])
        while ancestors and level_of(blocks[ancestors[-1]]) >= level:
            ancestors.pop()
        if ancestors:
            children[ancestors[-1]].append(index)
        ancestors.append(index)
        by_level[level].append(index)
    counts = title_counts(blocks)
    result = list(blocks)
    for level, headings in by_level.items():
        for run in _alphabetical_runs(headings, keys):
            for group, following in zip(run, [*run[1:], None], strict=True):
                members = children[group]
                limit = keys[following] if following else None
                kept = _members(keys[group], [keys[index] for index in members], limit)
                for index in members[kept:]:
                    block = blocks[index]
                    is_listed = block.template if kept else len(members) == 1 and following
                    if is_listed and is_inferred(block) and counts[name_key(block.text)] == 1:
                        result[index] = at_level(block, level)
    return result


def _alphabetical_runs(headings: list[int], keys: dict[int, str]) -> list[list[int]]:
    """Titles with one initial, or with numbers, are in order for another reason."""
    runs = [headings[:1]]
    for before, index in pairwise(headings):
        if keys[before] > keys[index] or not keys[before][:1].isalpha():
            runs.append([])
        runs[-1].append(index)
    return [r for r in runs if len(r) >= _LONG_RUN and keys[r[0]][:1] != keys[r[-1]][:1]]


def _members(group: str, titles: list[str], limit: str | None) -> int:
    """How many of the titles are the group's own. The rest resume the list that it is in."""
    stems = _stems(group)
    kept = len(titles)
    while kept:
        title = titles[kept - 1]
        fits = group < title < limit if limit else group < title and group[:1] == title[:1]
        if not fits or stems & _stems(title):
            break
        kept, limit = kept - 1, title
    # With no break in the order, a group's members only happen to follow its name.
    is_break = 0 < kept < len(titles) and (
        titles[kept - 1] > titles[kept]
        or titles[kept - 1] < group
        or stems & _stems(titles[kept - 1])
    )
    return kept if is_break or len(titles) == 1 else len(titles)


def _stems(key: str) -> set[str]:
    return {word[:_STEM_LENGTH] for word in key.split() if len(word) >= _STEM_LENGTH}
