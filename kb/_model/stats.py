"""Which of an entry's fields and tags its text prints, so that nothing is shown twice."""

from collections.abc import Sequence

from glossary.model.body import Content, Table
from glossary.text.names import WORD, fold_text
from glossary.text.sentences import ends_sentence
from kb._model.records import Field


def _words(text: str) -> str:
    """With a space at each end, so that `in` matches whole words only."""
    return f" {' '.join(WORD.findall(fold_text(text)))} " if WORD.search(text) else " "


def _printed(fields: Sequence[Field], text: str) -> list[Field]:
    words = _words(text)
    return [f for f in fields if _words(f["name"]) in words and _words(f["value"]) in words]


def unprinted_fields(fields: Sequence[Field], text: str) -> list[Field]:
    if not fields:
        return []
    printed = _printed(fields, text)
    return [field for field in fields if field not in printed]


def unprinted_tags(tags: Sequence[str], title: str, text: str) -> list[str]:
    """A word that happens to stand in a sentence of the rule does not say that it is a tag."""
    if not tags:
        return []
    first, *rest = text.split("\n")
    words = _words(" ".join([title, first, *(line for line in rest if not ends_sentence(line))]))
    return [tag for tag in tags if _words(tag) not in words]


def holds_stats(block: Content, fields: Sequence[Field]) -> bool:
    """Whether it is a table with a field in its cells, or a paragraph that is mostly fields."""
    if not fields:
        return False
    if isinstance(block, Table):
        cells = {_words(cell.text) for row in block.rows for cell in row}
        return any({_words(each["name"]), _words(each["value"])} <= cells for each in fields)
    printed = _printed(fields, block.rich.text)
    return 2 * sum(len(each["name"] + each["value"]) for each in printed) > len(block.rich.text)
