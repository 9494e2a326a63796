"""A query's operators: `"a phrase"`, `-word`, `pre*`, `title:`, `game:` and `book:`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any, NamedTuple

from glossary.text.names import WORD

_OPERATOR = re.compile(r'"|\w\*|(?:^|\s)-[^\W\d]|\b(?:title|game|book):')
_CURLY = str.maketrans("“”„", '"""')
_FILTERS = ("game", "book")
OPERATOR_NAMES = ("title", *_FILTERS)


class Condition(NamedTuple):
    """Words that an entry must have, in this order, or with `negated` must not."""

    text: str
    prefix: bool = False
    in_title: bool = False
    negated: bool = False


class Filter(NamedTuple):
    """A `game` or a `book` to search in, or with `negated` to leave out."""

    kind: str
    name: str
    negated: bool


@dataclass(slots=True)
class Query:
    """`text` is what the hits are ranked by."""

    text: str
    conditions: list[Condition] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)


def straightened(text: str) -> str:
    return text.translate(_CURLY)


def parse(text: str) -> Query:
    """Whatever is not good syntax is taken as plain words."""
    straight = straightened(text)
    if not _OPERATOR.search(straight) or straight.count('"') % 2:
        return Query(text)
    try:
        leaves = list(_leaves(_parser().parse(straight, normalize=False), negated=False))
    except Exception:  # Whoosh fails in many ways on odd runs of operators.
        return Query(text)
    query, ranking = Query(""), []
    for where, condition, is_plain in leaves:
        if where in _FILTERS:
            query.filters.append(Filter(where, condition.text, condition.negated))
            continue
        if not WORD.search(condition.text):
            continue
        if not is_plain or condition.negated or where == "title":
            query.conditions.append(condition)
        if not condition.negated:
            ranking.append(condition.text)
    query.text = " ".join(ranking)
    return query


@cache
def _parser() -> Any:
    from whoosh import qparser

    minus = qparser.OperatorsPlugin(
        And=None, Or=None, AndNot=None, AndMaybe=None, Require=None, Not=r'(?<!\S)-(?=[^\W\d]|")'
    )
    plugins = [
        qparser.WhitespacePlugin(),
        qparser.PhrasePlugin(),
        qparser.FieldsPlugin(expr=r"(?<![^\s-])(?P<text>title|game|book):(?=\S)"),
        qparser.PrefixPlugin(),
        minus,
    ]
    return qparser.QueryParser("text", None, plugins=plugins)


def _leaves(node: Any, negated: bool) -> Iterator[tuple[str, Condition, bool]]:
    """Each word or phrase: its field, itself, and whether it is a plain word."""
    from whoosh import query

    if isinstance(node, query.Not):
        yield from _leaves(node.query, not negated)
    elif isinstance(node, query.Phrase | query.Prefix | query.Term):
        text = " ".join(node.words) if isinstance(node, query.Phrase) else node.text
        condition = Condition(
            text, isinstance(node, query.Prefix), node.fieldname == "title", negated
        )
        yield node.fieldname, condition, isinstance(node, query.Term)
    else:
        for child in node.children():
            yield from _leaves(child, negated)
