"""The passages whose links a new or withdrawn name can alter, found without linking the rest."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from urllib.parse import unquote

from glossary.linking.names import as_mentioned, key_of
from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.names import IRREGULAR_PLURALS, fold_text, tokenizer


def mentioning(names: Collection[str], passages: Iterable[Passage], tree: Tree) -> set[Passage]:
    """Those with all the stems of one of the names, in their text or in a link's address."""

    @cache
    def sought(language: str) -> list[tuple[set[str], list[str]]]:
        found = (_stems(as_mentioned(name), language) for name in names)
        return [(each, list(_starts(max(each, key=len), language))) for each in found if each]

    def mentions(passage: Passage) -> bool:
        language = tree.book_of[passage].language
        text = " ".join([passage.body.text, *map(unquote, passage.body.addresses)])
        # Stemming every passage would take far longer than this first look.
        has = fold_text(text).__contains__
        likely = [stems for stems, starts in sought(language) if any(map(has, starts))]
        return bool(likely) and any(map(_stems(text, language).issuperset, likely))

    return set(filter(mentions, passages)) if names else set()


def _stems(text: str, language: str) -> set[str]:
    return set(map(key_of(language), tokenizer(text, language).findall(text)))


def _starts(stem: str, language: str) -> Iterator[str]:
    """How its words begin. A stem's last letter may be its own, as in "parri"."""
    yield stem[:-1] or stem
    yield from (plural for plural in IRREGULAR_PLURALS if key_of(language)(plural) == stem)
