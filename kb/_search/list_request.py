"""A request for a list in plain words, such as "cr 2 monsters that fly", read as filters."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable
from weakref import WeakKeyDictionary, proxy

from glossary.text.names import fold, name_key, singular
from kb._search import sql
from kb._search.field_filters import PLACE, TAG, FieldFilter, fitting, value_words
from kb._search.index_cache import GameIndex
from kb._search.synonyms import cardinal, synonyms

# A longer query is a question about the rules.
_MAX_WORDS = 10
# The most words that a label or a tag is looked for in.
_MAX_SPAN = 3
# A field that is usually longer is prose, whose words sort nothing into kinds.
_MAX_VALUE_WORDS = 8
_TOKEN = re.compile(r"\d+(?:[.,/]\d+)+|[^\W_]+(?:['’][^\W_]+)*")
# Function words that change which entries are meant, so that passing over them would mislead.
_UNREAD = frozenset(
    "no not nor without cant cannot dont or but except than above below over under up more less"  # noqa: SIM905
    " most least between against how why when".split()
)
_FILLERS = frozenset({"list", "show", "every", "all"})


def requested_list(
    conn: sqlite3.Connection, index: GameIndex, text: str
) -> tuple[list[FieldFilter], int] | None:
    """The filters and how many entries fit, if the words are all a catalogue's name and values."""
    if not index.catalogues:
        return None
    asked = _tokens(text)
    if not 1 < len(asked) <= _MAX_WORDS or _UNREAD.intersection(asked):
        return None
    forms = {*asked, *map(singular, asked)}
    for catalogue, name in index.catalogue_words.items():
        if name.isdisjoint(forms):
            continue
        rest = [word for word in asked if word not in name and singular(word) not in name]
        known = _known_values.setdefault(index, {})
        if catalogue not in known:
            known[catalogue] = _Values(conn, index, catalogue)
        if filters := known[catalogue].read(rest):
            filters.insert(0, FieldFilter(PLACE, "", catalogue.partition("/")[2]))
            if total := len(fitting(conn, index, filters)):
                return filters, total
    return None


class _Values:
    """The labels, tags and words that a catalogue's entries have."""

    def __init__(self, conn: sqlite3.Connection, index: GameIndex, catalogue: str) -> None:
        # Otherwise these values would keep alive the index that they are kept for.
        self._index: GameIndex = proxy(index)
        self._tags = {
            _tag_key(_tokens(tag)): FieldFilter(TAG, "", name_key(tag))
            for tag in sql.catalogue_tags(conn, catalogue)
        }
        values: dict[str, list[str]] = defaultdict(list)
        for key, value in sql.catalogue_values(conn, catalogue):
            values[name_key(key)].append(value)
        # For each label, how often its values have each word.
        self._words = {
            label: Counter(() if _is_prose(texts) else value_words(" ".join(texts)))
            for label, texts in values.items()
        }

    def read(self, asked: list[str]) -> list[FieldFilter]:
        """Nothing, unless every word that matters is accounted for."""
        filters: list[FieldFilter] = []
        while asked:
            for size in range(min(len(asked), _MAX_SPAN + 1), 0, -1):
                if found := self._filter(asked[:size]):
                    filters.append(found)
                    break
            else:
                if not self._is_filler(asked[0]):
                    return []
            asked = asked[size:]
        return filters

    def _filter(self, span: list[str]) -> FieldFilter | None:
        if len(span) == 1 and self._is_filler(span[0]):
            return None
        if tag := self._tags.get(_tag_key(span)):
            return tag
        if len(span) == 1:
            return None if span[0][0].isdigit() else self._with_word(span[0], self._words)
        for name, value in ((span[:-1], span[-1]), (span[1:], span[0])):
            # As in "a range of touch".
            bare = name[:-1] if name[1:] and self._is_filler(name[-1]) else name
            if label := self._label(" ".join(name)) or self._label(" ".join(bare)):
                number = FieldFilter(label, "", value)
                if found := self._with_word(value, [label]) if number.number is None else number:
                    return found
        return None

    def _label(self, name: str) -> str | None:
        """By its name, or by an abbreviation of a term that starts with it."""
        if name in self._words:
            return name
        terms = [*synonyms(name), *(self._index.initials.get(name, ()) if len(name) > 1 else ())]
        fit = (key for term in terms for key in self._words if f"{term} ".startswith(f"{key} "))
        return next(fit, None)

    def _with_word(self, word: str, labels: Iterable[str]) -> FieldFilter | None:
        """The field that most often has the word, in any inflection."""
        index = self._index
        forms = [fold(each) for stem in index.stems(word) for each in index.spellings(stem)]
        uses = [(self._words[label][form], label, form) for label in labels for form in forms]
        count, label, form = max(uses, default=(0, "", ""))
        return FieldFilter(label, "", form) if count and not self._is_filler(word) else None

    def _is_filler(self, word: str) -> bool:
        return word in self._index.stopwords or word in _FILLERS


# By catalogue, filled as they are asked for. A changed game has a new index.
_known_values: WeakKeyDictionary[GameIndex, dict[str, _Values]] = WeakKeyDictionary()


def _is_prose(values: list[str]) -> bool:
    return 2 * sum(len(value.split()) > _MAX_VALUE_WORDS for value in values) > len(values)


def _tag_key(tokens: list[str]) -> tuple[str, ...]:
    """The same for "3rd-level" and "Level 3"."""
    return tuple(sorted(map(singular, tokens)))


def _tokens(text: str) -> list[str]:
    """Folded, with ordinals as plain numbers."""
    return [cardinal(fold(token)) for token in _TOKEN.findall(text)]
