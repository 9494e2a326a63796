"""Which of an entry's passages defines it, and so comes first."""

import re

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.language import function_words, stems

_GLOSSARY = re.compile(r"glos+ar|definition|\bterms\b", re.IGNORECASE)
_FIRST_SENTENCE = re.compile(r".{0,300}?(?:[.!?。](?=\s|$)|$)|.{300}", re.DOTALL)
# Anything shorter can only point elsewhere, as `See Cover.` does.
_FEWEST_WORDS = 5


def definition_first(units: list[list[Passage]], tree: Tree) -> list[list[Passage]]:
    """Each unit is a passage with those beneath it that repeat its title."""
    # Where a book has both a long section and a short one, a run-in is a passing mention.
    sections = sum(unit[0].kind == "heading" for unit in units)

    def order(unit: list[Passage]) -> tuple[int, ...]:
        root = unit[0]
        text = " ".join(map(tree.whole_text, unit))
        is_listed = is_in_glossary(root) and len(text.split()) >= _FEWEST_WORDS
        return (
            not any(passage.body.text for passage in unit),
            root.kind != "row",
            not is_listed,
            root.kind == "run-in" and sections > 1,
            not _opens_with_its_term(root, tree),
            len(text),
            tree.order[root],
        )

    return sorted(units, key=order) if len(units) > 1 else units


def is_in_glossary(passage: Passage) -> bool:
    return bool(passage.parent and _GLOSSARY.search(passage.parent.title))


def subjects(passage: Passage, tree: Tree) -> set[str]:
    """The words of the headings above that it opens with, as "A monster's speed" does."""
    above = (each.title for each in passage.ancestors() if each not in tree.book_titles)
    theirs, own, opening = (
        _terms(text, passage, tree)
        for text in (" ".join(above), passage.title, _first_sentence(passage, tree))
    )
    return (theirs - own) & opening


def _opens_with_its_term(passage: Passage, tree: Tree) -> bool:
    """A passage that only applies a rule opens with its chapter's subject instead."""
    own, opening = (
        _terms(text, passage, tree) for text in (passage.title, _first_sentence(passage, tree))
    )
    return (passage.kind != "heading" or bool(own & opening)) and not subjects(passage, tree)


def _first_sentence(passage: Passage, tree: Tree) -> str:
    found = _FIRST_SENTENCE.match(tree.whole_text(passage))
    return found[0] if found else ""


def _terms(text: str, passage: Passage, tree: Tree) -> set[str]:
    language = tree.book_of[passage].language
    common = function_words(language)
    return set(stems(" ".join(w for w in text.split() if w.lower() not in common), language))
