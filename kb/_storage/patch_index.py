"""Bringing a game's search index up to date for a few entries."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator

from glossary.model.book import Entry
from glossary.model.glossary import Glossary
from glossary.text.names import tokenizer
from kb._storage.search_index import (
    BREAK,
    Index,
    Indexer,
    dump_lexicon,
    packed_codes,
    read_postings,
    write_index,
)
from kb._storage.sql import ANY_OF, array


def patch_index(
    conn: sqlite3.Connection,
    game: str,
    glossary: Glossary,
    ids: dict[Entry, int],
    texts: dict[Entry, str],
) -> None:
    """`texts` has the new text of the entries to index again. Their rows must still be the old."""
    first, indexer = min(ids.values()), Indexer(glossary)
    # For each stem, its new posting at each place. The old stems' start as 0.
    codes: dict[str, dict[int, int]] = defaultdict(dict)
    renewed, packed = [], []
    for entry, text in texts.items():
        names, body, own = indexer.indexed(entry, text)
        query = "select names, body from stemmed where entry = ?"
        old = conn.execute(query, [ids[entry]]).fetchone() or ("", "")
        if old != (names, body):
            renewed.append((ids[entry], names, body))
            for stem, code in (dict.fromkeys("".join(old).split(), 0) | own).items():
                codes[stem][ids[entry] - first] = code
    codes.pop(BREAK.strip(), None)

    (stored,) = conn.execute("select stems from lexicons where game = ?", [game]).fetchone()
    lexicon, spellings = json.loads(stored), indexer.spellings()
    changed = {ids[entry] for entry in texts}
    gone = _words(conn, list(changed), glossary).difference(*spellings.values())
    for stem in sorted(codes.keys() | spellings.keys()):
        had = set(lexicon.get(stem, [0])[1:])
        words = had.union(spellings.get(stem, ()))
        if stem not in codes and words == had and words.isdisjoint(gone):
            continue
        postings = read_postings(conn, game, stem, len(ids))
        for place, code in codes.get(stem, {}).items():
            postings[place] = code
        others = (first + at for at in _places(postings) if first + at not in changed)
        unused = words & gone
        while unused and (number := next(others, None)):
            unused -= _words(conn, [number], glossary)
        lexicon[stem] = [len(postings) - postings.count(0), *sorted(words - unused)]
        if lexicon[stem][0]:
            packed.append((stem, packed_codes(postings)))
        else:
            del lexicon[stem]
            conn.execute("delete from postings where game = ? and stem = ?", [game, stem])
    write_index(conn, game, Index(renewed, packed, dump_lexicon(lexicon)))


def _places(postings: bytearray) -> Iterator[int]:
    return (place for place, code in enumerate(postings) if code)


def _words(conn: sqlite3.Connection, numbers: list[int], glossary: Glossary) -> set[str]:
    """All that the stored entries have, in lower case."""
    rows = conn.execute(
        "select title, path, text, (select group_concat(alias, ' ') from aliases"
        f" where entry = e.id and not is_inner) from entries e where id {ANY_OF}",
        [array(numbers)],
    )
    text = " ".join(part or "" for row in rows for part in row)
    languages = {book.language for book in glossary.tree.books}
    return {word.lower() for each in languages for word in tokenizer(text, each).findall(text)}
