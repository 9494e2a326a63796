"""Other names for entries: from their titles, from the text, and from the book's owner."""

import re
from collections import defaultdict
from collections.abc import Iterator

from glossary.entries.passage_lookup import PassageLookup
from glossary.entries.slugs import generality
from glossary.model.book import Entry, Passage
from glossary.model.glossary import BookNotes, Glossary
from glossary.text.names import WORD, bare_title, fold, name_key, rule_key, title_tag

_ABBREVIATION = re.compile(r"[^\W\d_]{2,5}")
_IN_BRACKETS = re.compile(
    r"(?:\(|, or )(?:or )?([A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Яa-z]{1,4}?)s?(?: for short)?[),.]"
)
_CALLED = re.compile(
    r"(?:(?:also|sometimes|often|commonly|simply|usually) )?(?:called|known as|referred to as)"
    r"|también (?:llamad[oa]s?|conocid[oa]s? como)|aussi appelée?s?|auch genannt|a\.?k\.?a\.?"
)
_CALLED_WORDS = ("called", "known as", "referred to", "también", "aussi appel", "genannt", "k.a.")
_OTHER_NAME = re.compile(
    r" (?:(?:an?|the|simply|just|your) )*[\"“«]?(?P<name>[^\W_][\w'’ -]{1,40}?)"
    r"(?:[\"”»]|(?=\s*[,.;:()—–]|$| (?:is|are|or|and|in|when|because) ))"
)
_BEFORE_CUE = re.compile(r"(?:[\s,(—–-]|\b(?:is|are|which|also|sometimes|often|es|son)\b)+$")
_THIS_RULE = re.compile(
    r"(?:^|[.!?] )(?:\w+,? )?(?:(?:this|these)(?: \w+)?|it|they)$", re.IGNORECASE
)
_HEDGE = re.compile(r"\b(?:also|sometimes|often)\b[^.]*$", re.IGNORECASE)
_NOT_A_NAME = frozenset({"for", "on", "upon", "to", "by", "in", "out", "off", "when", "if", "as"})
# In words. Anything longer is a clause, and an alias is shorter than the name that it replaces.
_LONGEST_NAME, _LONGEST_ALIAS = 6, 4
# How many characters before a cue can hold such a name, and how many the subject of its clause.
_NAME_REACH, _SUBJECT_REACH = 80, 60
# Within this many characters of a passage's start, "it" or "this" means the passage's own rule.
_OPENING = 400
# The halves of "and/or" and "3/Day" are shorter than this.
_SHORTEST_HALF = 4
# People abbreviate names of up to this many words by their initials.
_MOST_INITIALS = 4


def find_aliases(glossary: Glossary) -> None:
    """Set each entry's aliases to those that its books give it."""
    entries = glossary.entries
    found = {entry: list(_from_titles(entry)) for entry in entries}
    general: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=generality):
        if not entry.local:
            general[rule_key(entry.title)].append(entry)
    for entry in entries:
        for passage in entry.every_passage:
            for named, alias in _from_text(passage, entry, general):
                found[named].append(alias)
    spelt_out = {alias for aliases in found.values() for alias in aliases}
    for entry in entries:
        found[entry] += (each for each in _initials_in_text(entry) if each not in spelt_out)
    found |= {entry: list(exported.aliases) for entry in entries if (exported := entry.exported)}
    for entry, aliases in found.items():
        entry.aliases = []
        _add(entry, aliases)


def owner_aliases(
    glossary: Glossary, lookup: PassageLookup, notes: BookNotes
) -> dict[Entry, list[str]]:
    found: dict[Entry, list[str]] = defaultdict(list)
    for book in glossary.tree.books:
        for name, aliases in book.corrections.aliases.items():
            for passage in lookup.find(name, book, "aliases", notes):
                if passage in glossary.entry_of:
                    found[glossary.entry_of[passage]] += aliases
    return dict(found)


def add_owner_aliases(glossary: Glossary) -> None:
    for entry, aliases in glossary.owner_aliases.items():
        _add(entry, aliases)


def _add(entry: Entry, aliases: list[str]) -> None:
    names = {name_key(entry.title): entry.title}
    for alias in filter(str.strip, [*entry.aliases, *aliases]):
        names.setdefault(name_key(alias), alias)
    entry.aliases = list(names.values())[1:]


def _from_titles(entry: Entry) -> Iterator[str]:
    for passage in entry.every_passage:
        if passage.effect:
            continue  # Its title may be a path, or say what it does.
        bare = bare_title(passage.title)
        yield from (passage.title, bare, *passage.aliases)
        if _abbreviates(tag := title_tag(passage.title), bare):
            yield tag
        halves = [half.strip() for half in bare.split("/")]
        # Not `3/Day` or `and/or`, and not `Melee/Ranged Attack`, whose halves share a word.
        if len(halves) > 1 and all(
            len(half) >= _SHORTEST_HALF and half[0].isalpha() for half in halves
        ):
            yield from halves if len({half.count(" ") for half in halves}) == 1 else ()


def _initials_in_text(entry: Entry) -> Iterator[str]:
    """Its own text may speak of "the DC" without ever spelling that out."""
    initials = "".join(word[0] for word in bare_title(entry.title).split() if not word.islower())
    if 1 < len(initials) <= _MOST_INITIALS and initials.isupper() and initials.isalpha():
        for passage in entry.every_passage:
            if initials in passage.body.text:
                used = rf"\b(?:[Tt]he|[Aa]n?|its|[Yy]our|their) ({initials})s?\b"
                yield from re.findall(used, passage.body.text)


def _abbreviates(short: str, name: str) -> bool:
    """`DC` for "difficulty class", `STR` for "strength"."""
    if not _ABBREVIATION.fullmatch(short) or sum(map(str.isupper, short)) < 2:
        return False
    letters, parts = iter(fold(name)), [fold(word) for word in WORD.findall(name)]
    wanted = fold(short)
    # "XP" stands for "experience points".
    first = parts[0].replace("ex", "x", 1) if parts and wanted[0] == "x" else "".join(parts[:1])
    starts_alike = first[:1] == wanted[0] and len(wanted) < len(name) - 1
    ends_alike = len(parts) == 1 or any(part[:1] in wanted[1:] for part in parts[-1:])
    return starts_alike and ends_alike and all(letter in letters for letter in wanted)


def _from_text(
    passage: Passage, own: Entry, general: dict[str, list[Entry]]
) -> Iterator[tuple[Entry, str]]:
    text = passage.body.text

    def named_before(end: int) -> Iterator[tuple[Entry, str]]:
        """The entries whose names end there, the longest name first."""
        before = text[max(0, end - _NAME_REACH) : end].split()[-_LONGEST_NAME:]
        for name in (" ".join(before[at:]) for at in range(len(before))):
            if entries := general.get(rule_key(name)):
                yield own if own in entries else entries[0], name

    for found in _IN_BRACKETS.finditer(text):
        fitting = (
            entry for entry, name in named_before(found.start()) if _abbreviates(found[1], name)
        )
        if entry := next(fitting, None):
            yield entry, found[1]
    for cue in _CALLED.finditer(text) if any(word in text for word in _CALLED_WORDS) else ():
        other = _OTHER_NAME.match(text, cue.end())
        start = max(0, cue.start() - _SUBJECT_REACH)
        subject = _BEFORE_CUE.sub("", text[start : cue.start()])
        if (
            not other
            or other["name"].count(" ") >= _LONGEST_ALIAS
            or other["name"].split()[0] in _NOT_A_NAME
        ):
            continue
        # Without "also", the words may define a kind of the thing: "a die called the luck die".
        hedged = not cue[0].startswith(("called", "known", "referred"))
        hedged = hedged or bool(_HEDGE.search(text, start, cue.start()))
        is_own = any(entry is own for entry, _ in named_before(start + len(subject)))
        if hedged and (is_own or (cue.start() < _OPENING and _THIS_RULE.search(subject))):
            yield own, other["name"]
