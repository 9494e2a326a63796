"""The words that stand beneath a title with no label, as in `Huge dragon, chaotic evil`."""

import re
from collections.abc import Iterator

from glossary.model.body import Paragraph, Table
from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.templates.labels import labelled_values, rank
from glossary.text.language import function_words
from glossary.text.sentences import ends_sentence

_LONGEST_LINE = 120
# A number stays with the word before it, as in `Level 2`. `Very rare` is not `rare`.
_TAG = re.compile(
    r"[^\W\d_][\w'’-]* \d+(?:–\d+)?(?![\w-])|(?i:very |not )?\w[\w'’-]*",
)
_LABELLED_ASIDE = re.compile(r" \([^():]*:[^()]*\)$")


def descriptors(passage: Passage, tree: Tree, *, has_fields: bool = False) -> list[str]:
    common = function_words(tree.book_of[passage].language)
    line = next(_descriptor_line(passage, has_fields=has_fields), "")
    words = (word for word in _TAG.findall(line) if not word.isdigit())
    return list(dict.fromkeys(word for word in words if word.lower() not in common))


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
