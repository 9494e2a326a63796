"""Which column of a table holds the terms, and which the definitions."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from glossary.errors import Question, SourceError
from glossary.text.names import UNSPACED_OR_THAI, name_key
from ingest.structure.column_names import DEFINITIONS, TERMS, Names, vocabulary
from ingest.structure.text_predicates import is_sentence, is_short

ALIASES = vocabulary(
    "alias, aliases, aka, a.k.a., also known as, also called, synonym, synonyms, other names,"
    "alternative names, alternate names, abbreviation, abbreviations, abbr, acronym, synonyme,"
    "synonymes, aliasse, abkürzung, abréviation, sinónimos, abreviatura, sinonimi, abbreviazione,"
    "synoniemen, afkorting, synonimy, skrót, synonymer, синонимы"
)
CATEGORIES = vocabulary(
    "category, section, chapter, group, topic, kategorie, kapitel, abschnitt, gruppe, catégorie,"
    "chapitre, groupe, categoría, capítulo, sección, grupo, capitolo, sezione, gruppo, hoofdstuk,"
    "kategoria, rozdział, kategori, категория, раздел"
)

_CAMEL_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_LETTER = re.compile(r"[^\W\d_]")

# A column of terms may have some odd or repeated cells, but fewer if no header names it.
_NAME_SHARE = 0.8
_NAME_SHARE_IF_HEADED = 0.5
_RIVAL_SHARE = 0.6  # of the wordiest column's words; so near, length alone cannot choose
FEWEST_PROSE_WORDS = 3  # on average; shorter cells are names or figures
_MOST_HEADER_WORDS = 3  # in a longer header, a word such as `name` is there by chance
# What an error message has room for.
_COLUMNS_LISTED = 12
_LISTED_LENGTH = 30


class NoGlossary(SourceError):
    """A table that defines nothing. Beside others that do, it is left out with a note."""


class Wanted(NamedTuple):
    """The columns that the user named, each by its header or its number."""

    term: str | None = None
    definition: str | None = None


class Column(NamedTuple):
    number: int
    name: str
    values: list[str]  # without the empty cells


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    return name_key(_CAMEL_JOINT.sub(" ", name))


def rank(name: str, names: Names) -> int | None:
    """Lower is surer. `Spell name` and `Definition (EN)` count, but after every exact name."""
    key = header_key(name)
    parts = key.split()
    tries = [{key}, {parts[0], parts[-1]}] if 1 < len(parts) <= _MOST_HEADER_WORDS else [{key}]
    found = (tier & each for each in tries for tier in names)
    return next((index for index, shared in enumerate(found) if shared), None)


def surest(headers: Iterable[str], names: Names) -> list[str]:
    ranked = [(place, name) for name in headers if (place := rank(name, names)) is not None]
    best = min(ranked, default=(0, ""))[0]
    return [name for place, name in ranked if place == best]


def names_both(headers: Sequence[str]) -> bool:
    """Whether one header names the terms and another the definitions."""
    short = [name for name in headers if is_short(name) and not is_sentence(name, 2)]
    terms = surest(short, TERMS)[:1]
    return bool(terms and surest((name for name in short if name not in terms), DEFINITIONS))


def word_count(text: str) -> float:
    return len(text.split()) + len(UNSPACED_OR_THAI.findall(text)) / 2


def mean_words(values: Sequence[str]) -> float:
    return sum(map(word_count, values)) / max(len(values), 1)


def choose(columns: Sequence[Column], wanted: Wanted, place: str) -> tuple[Column, Column]:
    """The columns of terms and of definitions: as told, else by name, else by shape."""
    term = _told(columns, wanted.term, "--term-column", place)
    definition = _told(columns, wanted.definition, "--definition-column", place)
    if term and term is definition:
        raise SourceError(
            f"{place}: the terms and the definitions cannot be in the same column.",
            "Name two with --term-column and --definition-column.",
            question=Question("columns"),
        )
    free = [each for each in columns if each.values and each not in (term, definition)]
    terms = [term] if term else _named(free, TERMS)
    free = [each for each in free if each not in terms]
    definitions = [definition] if definition else _named(free, DEFINITIONS) or _wordiest(free)
    if definitions and not terms:
        terms = _term_shaped([each for each in free if each not in definitions], definitions[0])
    if not terms or not definitions:
        raise NoGlossary(
            f"{place} has no plain columns of terms and definitions ({_listed(columns)}).",
            "If it is a glossary, name them with --term-column and --definition-column.",
            question=Question("columns"),
        )
    for role, rivals in (("definition", definitions), ("term", terms)):
        if len(rivals) > 1:
            both = role == "definition" and len(terms) > 1
            raise SourceError(
                f"{place} is ambiguous: the {role}s could be in column "
                f"{' or '.join(str(each.number) for each in rivals[:_COLUMNS_LISTED])} "
                f"({_listed(columns)}).",
                f"Choose one with --{role}-column{', and the terms with --term-column' * both}.",
                question=Question("columns"),
            )
    return terms[0], definitions[0]


def _told(columns: Sequence[Column], name: str | None, option: str, place: str) -> Column | None:
    if not name:
        return None
    named = [each for each in columns if header_key(each.name) == header_key(name)]
    named += (each for each in columns if str(each.number) == name.strip())
    if not named:
        raise NoGlossary(
            f"{place} has no column {name!r} ({_listed(columns)}).",
            f"Give {option} one of these.",
            question=Question("columns"),
        )
    return named[0]


def _named(columns: list[Column], names: Names) -> list[Column]:
    plain = [each for each in columns if header_key(each.name) not in ALIASES | CATEGORIES]
    if names is TERMS:
        plain = [each for each in plain if _share_of_names(each) >= _NAME_SHARE_IF_HEADED]
    best = set(surest((each.name for each in plain), names))
    return [each for each in plain if each.name in best]


def _wordiest(columns: list[Column]) -> list[Column]:
    sizes = [(sum(map(word_count, each.values)), each) for each in columns]
    prose = [
        (size, each)
        for size, each in sizes
        if size >= 2 * len(each.values) and _LETTER.search("".join(each.values))
    ]
    most = max((size for size, _ in prose), default=0)
    rivals = [each for size, each in prose if size >= most * _RIVAL_SHARE]
    sentences = [each for each in rivals if any(is_sentence(text, 2) for text in each.values)]
    # Two words in lower case are a gloss, as in `HP, hit points`; with capitals they are a name.
    return sentences or [
        each
        for each in rivals
        if mean_words(each.values) >= FEWEST_PROSE_WORDS or each.values[0].islower()
    ]


def _share_of_names(column: Column) -> float:
    names = sum(is_short(text) and bool(_LETTER.search(text)) for text in column.values)
    return names / len(column.values)


def _term_shaped(columns: list[Column], definition: Column) -> list[Column]:
    fitting = [
        each
        for each in columns
        if _share_of_names(each) >= _NAME_SHARE
        and len(set(each.values)) > len(definition.values) / 2
        and header_key(each.name) not in {*CATEGORIES, "id"}
    ]
    fitting = [each for each in fitting if header_key(each.name) not in ALIASES] or fitting
    most = max((len(set(each.values)) for each in fitting), default=0)
    fitting = [each for each in fitting if len(set(each.values)) > most * _NAME_SHARE]
    return [each for each in fitting if each.number < definition.number] or fitting


def _listed(columns: Sequence[Column]) -> str:
    shown = (
        f"{each.number} {(each.name or ''.join(each.values[:1]))[:_LISTED_LENGTH]!r}"
        + ("" if each.values else " (empty)")
        for each in columns[:_COLUMNS_LISTED]
    )
    return "columns: " + ", ".join(shown) + (", …" if len(columns) > _COLUMNS_LISTED else "")
