"""An entry's tags: the descriptors that stand beneath its title, with no label."""

import re
from collections import Counter
from collections.abc import Iterator

from glossary.catalogues.labels import labelled_values, rank
from glossary.model.body import Paragraph, Table
from glossary.model.book import Entry, Passage
from glossary.model.glossary import Glossary
from glossary.text.language import function_words
from glossary.text.sentences import ends_sentence

_LONGEST_LINE = 120
# A descriptor is a word that the lines of this many entries share.
_USES = 3
# A number stays with the word before it, as in `Level 2`.
_TAG = re.compile(r"[^\W\d_][\w'’-]* \d+(?![\w-])|\w[\w'’-]*")
_LABELLED_ASIDE = re.compile(r" \([^():]*:[^()]*\)$")


def assign_tags(glossary: Glossary) -> None:
    lines = {entry: words for entry in glossary.entries if (words := _descriptors(entry, glossary))}
    uses = Counter(word.casefold() for words in lines.values() for word in words)
    for entry, words in lines.items():
        shared = sum(uses[word.casefold()] >= _USES for word in words)
        if 2 * shared > len(words) or (shared and entry.fields):
            entry.tags = words


def _descriptors(entry: Entry, glossary: Glossary) -> list[str]:
    for passage in entry.printed or entry.passages:
        common = function_words(glossary.tree.book_of[passage].language)
        for line in _descriptor_line(passage, has_fields=bool(entry.fields)):
            return list(dict.fromkeys(w for w in _TAG.findall(line) if w.lower() not in common))
    return []


def _descriptor_line(passage: Passage, *, has_fields: bool) -> Iterator[str]:
    """The first line, if it is no sentence, and is set apart by italics or by the stats below."""
    first = next(iter(passage.body.blocks), None)
    if passage.kind != "heading" or not isinstance(first, Paragraph) or first.depth:
        return
    is_bold = any(mark.style == "bold" for mark in first.rich.marks)
    is_over_table = any(isinstance(block, Table) for block in passage.body.blocks[1:2])
    if first.kind != "text" or (is_bold and is_over_table):
        return
    line = first.rich.text.partition("\n")[0]
    is_italic = any(mark.style == "italic" and mark.start == 0 for mark in first.rich.marks)
    line = _LABELLED_ASIDE.sub("", line) if is_italic else line
    is_short = len(line) <= _LONGEST_LINE and not ends_sentence(line) and not line.endswith(":")
    rich = first.rich.cut(0, len(line))
    is_labelled = not rank(rich) and any(labelled_values([Paragraph(rich)]))
    if is_short and ((is_italic and ":" not in line) or (has_fields and not is_labelled)):
        yield line
