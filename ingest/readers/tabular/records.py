"""Finds the terms and definitions in a tree of data."""

import re
from collections import Counter, defaultdict

from glossary.model.body import Content
from glossary.notes import Note, make_note
from ingest.readers.json_yaml import Node
from ingest.readers.tabular.columns import (
    ALIASES,
    CATEGORIES,
    Column,
    NoGlossary,
    Wanted,
    choose,
    header_key,
    rank,
    surest,
    word_count,
)
from ingest.readers.tabular.rows import GridRow, grid_entries
from ingest.readers.tabular.terms import Entry, aliases_of, content_of, labelled, title_of
from ingest.structure.column_names import DEFINITIONS, TERMS, vocabulary
from ingest.structure.text_predicates import is_sentence, is_short, opens_with_capital

_WRAPPERS = vocabulary(
    "glossary, glossar, glossaire, glosario, terms, entries, definitions, keywords, items, data,"
    "results, records, rows, children, contents, subterms, categories, sections, fields"
)
_BOOKKEEPING = vocabulary("id, uuid, slug, color, colour, icon, img, meta, metadata")
_META = {name: name for name in ("title", "game", "language", "licence", "credit")} | {
    "name": "title",
    "license": "licence",
    "lang": "language",
}
_ABOUT = vocabulary("version, author, description, source, date, url, comment") | set(_META)
_IDENTIFIER = re.compile(r"[a-z0-9]+(?:_[a-z0-9]+)+|[a-z_]+(?:/[a-z_]+){2,}")
_CODE = re.compile(r"&&|\|\||(?:^| )--?[a-z]|\$[{(A-Z]|://")

Pair = tuple[Node, Node]
# A value quotes the definition if it is a phrase, and its opening stands in the definition's.
_FEWEST_QUOTED_WORDS = 4
_QUOTE_OPENING = 25
_DEFINITION_OPENING = 5000
# A key with a capital is likely a term. One in lower case may be a setting, and needs more proof.
_FEWEST_WORDS_FOR_TITLE = 2
_FEWEST_WORDS_FOR_KEY = 4


class Records:
    """Gathers `notes` and `meta` as it reads."""

    def __init__(self, file: str, wanted: Wanted) -> None:
        self._file, self._wanted = file, wanted
        self.notes: list[Note] = []
        self.meta: dict[str, str] = {}

    def read(self, root: Node) -> list[Entry]:
        if root.kind != "mapping":
            return self._collection(root)
        title, definition = self._fields(root, self._wanted)
        if title and definition and (any(self._wanted) or rank(title[0].text, TERMS) == 0):
            return [self._record(root, None, self._wanted)]
        about = [pair for pair in root.pairs() if _is_about(*pair)]
        rest = [pair for pair in root.pairs() if not _is_about(*pair)]
        if title and definition:
            # A name and a description open every manifest. Only what lies beneath can be rules.
            about += (pair for pair in rest if not self._holds_entries(*pair))
            rest = [pair for pair in rest if self._holds_entries(*pair)]
        for key, value in about:
            if value.text and header_key(key.text) in _META:
                self.meta[_META[header_key(key.text)]] = value.text
            self._drop(key, value)
        return self._mapping(rest, is_root=True)

    def _collection(self, node: Node) -> list[Entry]:
        if node.kind == "mapping":
            if all(self._fields(node, self._wanted)):
                return [self._record(node, None, self._wanted)]
            return self._mapping(node.pairs())
        if node.items and all(item.kind == "list" and _is_text(item) for item in node.items):
            return self._grid(node)
        if not node.items:
            self._drop(None, node)
            return []
        mappings = [item for item in node.items if item.kind == "mapping"]
        wanted = self._columns(mappings, keyed=False)
        has_records = any(all(self._fields(item, wanted)) for item in mappings)
        entries = []
        for item in node.items:
            title, definition = self._fields(item, wanted)
            if title and (definition or any(self._holds_entries(*pair) for pair in item.pairs())):
                entries.append(self._record(item, None, wanted))
            elif has_records and item.items and item.depth <= 2 and (title or definition):
                code = "no-definition" if title else "no-term"
                self.notes.append(make_note(code, self._file, item.line, text=item.written()))
            else:
                entries += self._collection(item)
        return entries

    def _grid(self, node: Node) -> list[Entry]:
        rows = [
            GridRow(row.line, {n: cell.text for n, cell in enumerate(row.items, 1) if cell.text})
            for row in node.items
        ]
        try:
            entries, notes = grid_entries(rows, self._wanted, self._file, self._file)
        except NoGlossary:
            self._drop(None, node)
            return []
        self.notes += notes
        return entries

    def _mapping(self, pairs: list[Pair], is_root: bool = False) -> list[Entry]:
        texts = [(key, _text(value)) for key, value in pairs if _is_text(value) and _text(value)]
        defines = sum(_is_prose(key.text, text) for key, text in texts) * 2 >= len(texts)
        nested = [value for _, value in pairs if not _is_text(value)]
        wanted = self._columns([each for each in nested if each.kind == "mapping"], keyed=True)
        entries = []
        for key, value in pairs:
            if not key.text or (_is_bookkeeping(key.text) and not opens_with_capital(key.text)):
                self._drop(key, value)
            elif _is_text(value):
                if defines and _text(value):
                    content = content_of(_text(value), self._file)
                    entries.append(Entry(_key_title(key), key.line, content))
                else:
                    self._drop(key, value)
            elif self._is_record(key, value, wanted):
                entries.append(self._record(value, key, wanted))
            else:
                children = self._collection(value)
                is_sole = is_root and len(nested) == 1 and key.text.islower()
                if is_sole or header_key(key.text) in _WRAPPERS or not children:
                    entries += children
                else:
                    entries.append(Entry(_key_title(key), key.line, children=children))
        return entries

    def _is_record(self, key: Node, node: Node, wanted: Wanted) -> bool:
        title, definition = self._fields(node, wanted)
        if title:
            return bool(definition) or any(self._holds_entries(*pair) for pair in node.pairs())
        if not definition or header_key(key.text) in _WRAPPERS:
            return False
        # `Effect` may be one term among the others of a category.
        name = definition[0].text
        sentences = sum(is_sentence(value.text) for _, value in node.pairs())
        is_sure = wanted.definition or name.islower() or rank(name, DEFINITIONS) in (0, 1)
        return bool(is_sure) or sentences < 2

    def _columns(self, records: list[Node], keyed: bool) -> Wanted:
        """The fields of records that are alike, where the usual names do not settle them."""
        values: dict[str, list[str]] = defaultdict(list)
        for record in records:
            for key, value in record.pairs():
                if _is_text(value) and _text(value):
                    values[key.text].append(_text(value))
        shared = Counter(len(each) * 2 > max(len(records), 2) for each in values.values())[True]
        numbered = any(name and name.isdecimal() for name in self._wanted)
        if not values or not (numbered or shared >= (1 if keyed else 2)):
            return self._wanted
        if not numbered and keyed and surest(values, DEFINITIONS):
            return self._wanted
        columns = [Column(n, name, each) for n, (name, each) in enumerate(values.items(), 1)]
        wanted = self._wanted
        if keyed and not wanted.term:
            columns, wanted = [*columns, Column(0, "", [""])], wanted._replace(term="0")
        try:
            term, definition = choose(columns, wanted, self._file)
        except NoGlossary:
            return self._wanted
        if not any(self._wanted) and rank(definition.name, DEFINITIONS) is None:
            prose = sum(_is_prose("", text) for text in definition.values)
            if prose * 2 < len(definition.values) or any(each.depth > 2 for each in records):
                return self._wanted
        return Wanted(term.name or None, definition.name)

    def _fields(self, node: Node, wanted: Wanted) -> tuple[Pair | None, Pair | None]:
        """The pairs of a mapping that give a term and its definition."""
        if node.kind != "mapping":
            return None, None
        texts = {k.text: (k, v) for k, v in node.pairs() if _is_text(v) and _text(v)}
        names = [
            name
            for name, (_, value) in texts.items()
            if value.text and is_short(value.text) and not is_sentence(value.text)
        ]
        terms = _called(list(texts), wanted.term) or surest(names, TERMS)
        if not terms and any(self._holds_entries(*pair) for pair in node.pairs()):
            terms = [name for name in names if header_key(name) in CATEGORIES]
        title = texts.pop(terms[0]) if terms else None
        found = _called(list(texts), wanted.definition) or surest(texts, DEFINITIONS)
        return title, texts[found[0]] if found else None

    def _holds_entries(self, key: Node, value: Node) -> bool:
        """Whether a record's field holds other records, and not just details of its own."""
        if _is_text(value) or _is_bookkeeping(key.text):
            return False
        if header_key(key.text) in _WRAPPERS:
            return True
        members = value.items[1::2] if value.kind == "mapping" else value.items
        for member in members:
            keys = [key.text for key in member.items[::2]] if member.kind == "mapping" else []
            terms = _called(keys, self._wanted.term) or surest(keys, TERMS[:3])
            if terms and (_called(keys, self._wanted.definition) or surest(keys, DEFINITIONS)):
                return True
        return False

    def _record(self, node: Node, name: Node | None, wanted: Wanted) -> Entry:
        title, definition = self._fields(node, wanted)
        label = title_of(_text(title[1])) if title else _key_title(name or node)
        entry = Entry(label, (name or node).line)
        said = _text(definition[1]) if definition else ""
        entry.content = content_of(said, self._file)
        for key, value in node.pairs():
            role = header_key(key.text)
            if (key, value) in (title, definition) or not (value.text or value.items):
                continue
            if role in ALIASES and _is_text(value):
                listed = tuple(title_of(item.text) for item in value.items if item.text)
                entry.aliases += listed or aliases_of([value.text])
            elif role in CATEGORIES and value.text and not entry.category:
                entry.category = title_of(value.text)
            elif self._holds_entries(key, value):
                entry.children += self._collection(value)
            else:
                entry.content += self._detail(key, value, said)
        return entry

    def _detail(self, key: Node, value: Node, definition: str) -> list[Content]:
        text = value.written()
        is_flat = value.depth <= 1 and not _is_bookkeeping(key.text)
        is_code = all(_IDENTIFIER.fullmatch(each.text) for each in value.items or [value])
        is_code = is_code or (key.text == "type" and value.text.islower())
        # A structure that only quotes the definition, for a program's use, adds nothing to it.
        quotes = value.kind == "mapping" and any(
            word_count(each.text) >= _FEWEST_QUOTED_WORDS
            and each.text[:_QUOTE_OPENING].rstrip(".") in definition[:_DEFINITION_OPENING]
            for each in value.items[1::2]
        )
        if is_flat and not is_code and not quotes:
            return labelled(key.text, text, self._file)
        self._drop(key, value)
        return []

    def _drop(self, key: Node | None, value: Node) -> None:
        if text := (f"{key.written()}: " if key else "") + value.written():
            self.notes.append(make_note("unread-data", self._file, (key or value).line, text=text))


def _called(names: list[str], wanted: str | None) -> list[str]:
    return [name for name in names if header_key(name) == header_key(wanted)] if wanted else []


def _is_text(node: Node) -> bool:
    return node.kind == "text" or (node.kind == "list" and node.depth <= 1)


def _text(node: Node) -> str:
    """A list of strings is a list of paragraphs."""
    return node.text or "\n\n".join(item.text for item in node.items if item.text)


def _is_prose(key: str, text: str) -> bool:
    if is_sentence(text, 2) and not text.endswith(" ."):
        return True
    fewest = _FEWEST_WORDS_FOR_TITLE if opens_with_capital(key) else _FEWEST_WORDS_FOR_KEY
    return word_count(text.split("\n\n")[0]) >= fewest and not _CODE.search(text)


def _is_bookkeeping(key: str) -> bool:
    return key.startswith(("_", "$", "@")) or header_key(key) in _BOOKKEEPING


def _is_about(key: Node, value: Node) -> bool:
    """Whether a pair at the top speaks of the file. `Language` with a definition is a term."""
    is_defined = is_sentence(value.text) and key.text not in ("description", "credit", "comment")
    return _is_text(value) and header_key(key.text) in _ABOUT and not is_defined


def _key_title(key: Node) -> str:
    return title_of(key.text.replace("_", " ") if _IDENTIFIER.fullmatch(key.text) else key.text)
