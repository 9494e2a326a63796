"""How a book writes its terms: which it capitalises, which it sets in italics, which it defines."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from glossary.linking.english import is_state, is_subject, is_verb
from glossary.linking.families import Family
from glossary.linking.mentions import Mention
from glossary.linking.names import Name, form_of
from glossary.model.book import Entry, Passage
from glossary.model.tree import Tree
from glossary.text.language import function_words
from glossary.text.names import bare_title

# A definition names its subject this near its start.
_SUBJECT_REACH = 40
# A word usually follows a name if it does so this often, in this share of its capitalised uses.
_USUAL_FOLLOWER_COUNT, _USUAL_FOLLOWER_SHARE = 5, 0.5
# A term is capitalised above this ratio to its lower-case uses, which include the everyday word.
_CAPITALISED_RATIO = 1 / 4
# A term is italicised if it has italics in more than this share of its capitalised uses.
_ITALICISED_SHARE = 1 / 2
# Siblings show a convention once this many are mentioned, and this share of those follow it.
# Italics are the rarer mark, so fewer need to have them.
_FEWEST_SIBLINGS, _SIBLINGS_CAPITALISED, _SIBLINGS_ITALICISED = 3, 0.7, 0.5
# A game capitalises its terms above this share. Many of its headings are no terms at all.
_GAME_CAPITALISED = 0.4
# A frame is a family's if this share of its members have it, each in this share of its uses.
_SIBLINGS_FRAMED, _USES_FRAMED = 0.3, 0.2
# The frames of "is dazed" and of a tag. Any other is the word that follows, as in "fire damage".
_STATE, _BARE = "is …", "…"
_FEWEST_STATES = 2
# A noun looks like a verb in less than this share of its uses.
_VERB_SHARE = 0.15
_AFTER_BRACKET = re.compile(r"\) (\w+)")


@dataclass
class TermStats:
    """How one entry's name is written in running text, where a capital means something."""

    capital: int = 0
    lower: int = 0
    italic: int = 0
    emphasised: int = 0
    verbs: int = 0
    # In the entry's own text.
    own: int = 0
    own_lower: int = 0
    own_verbs: int = 0
    is_defined: bool = False
    # The words that follow it where it has a capital.
    followers: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)

    @cached_property
    def is_state(self) -> bool:
        """Whether it is often what someone is, as "dazed" is."""
        return self.frames.count(_STATE) >= max(_FEWEST_STATES, _USES_FRAMED * len(self.frames))

    @cached_property
    def usual_follower(self) -> str:
        """The "damage" of "Acid damage", if it is seldom written any other way."""
        ((word, count),) = Counter(self.followers).most_common(1) or [("", 0)]
        needed = max(_USUAL_FOLLOWER_COUNT, _USUAL_FOLLOWER_SHARE * self.capital)
        return word if count >= needed else ""

    def usual_frames(self, language: str) -> list[str]:
        common, enough = function_words(language), _USES_FRAMED * len(self.frames)
        counts = Counter(filter(None, self.frames))
        return [frame for frame in counts if counts[frame] >= enough and frame not in common]

    @property
    def is_noun(self) -> bool:
        return self.verbs < _VERB_SHARE * self.lower

    @property
    def is_capitalised(self) -> bool:
        return self.capital > _CAPITALISED_RATIO * self.lower


@dataclass
class SiblingStats:
    """The same for the entries under one heading, which a book tends to treat alike."""

    members: int = 0
    mentioned: int = 0
    capitalised: int = 0
    italicised: int = 0
    mentions: list[int] = field(default_factory=list)
    followers: Counter[str] = field(default_factory=Counter)
    frames: Counter[str] = field(default_factory=Counter)

    @cached_property
    def shared_frames(self) -> set[str]:
        enough = max(_FEWEST_SIBLINGS, _SIBLINGS_FRAMED * self.members)
        return {frame for frame, count in self.frames.items() if count >= enough}

    @cached_property
    def capitalises(self) -> bool:
        return self._is_convention(self.capitalised, _SIBLINGS_CAPITALISED)

    @cached_property
    def italicises(self) -> bool:
        return self._is_convention(self.italicised, _SIBLINGS_ITALICISED)

    def _is_convention(self, count: int, share: float) -> bool:
        return self.mentioned >= _FEWEST_SIBLINGS and count >= share * self.mentioned


class TermCounts(NamedTuple):
    """`ambiguous` are the entries whose name was found to be another's too."""

    terms: dict[Entry, TermStats]
    ambiguous: set[Entry]


def count_terms(
    candidates: list[tuple[Mention, list[Name]]], entry_of: dict[Passage, Entry]
) -> TermCounts:
    """`candidates` pairs each mention with the general entries that have just that name."""
    terms: dict[Entry, TermStats] = defaultdict(TermStats)
    ambiguous: set[Entry] = set()
    for mention, names in candidates:
        named = [name.entry for name in names if not (name.is_abbreviation or name.reworded)]
        if len(named) > 1:
            rules = [entry for entry in named if not entry.is_table_row]
            ambiguous.update(named if len(rules) != 1 else set(named) - set(rules))
        for entry in named:
            _count(terms[entry], mention, entry is entry_of[mention.passage])
    return TermCounts(dict(terms), ambiguous)


class TermStatistics:
    def __init__(self, counts: TermCounts, families: dict[Entry, Family], tree: Tree) -> None:
        self.terms, ambiguous = defaultdict(TermStats, counts.terms), counts.ambiguous
        by_family: dict[Family, SiblingStats] = defaultdict(SiblingStats)
        self._siblings = {entry: by_family[family] for entry, family in families.items()}
        seen: set[tuple[Family, str]] = set()
        for entry, siblings in self._siblings.items():
            siblings.members += 1
            if (stats := self.terms.get(entry)) is None:
                siblings.mentions.append(0)
                continue
            siblings.followers.update(set(stats.followers))
            if stats.frames and (name := (families[entry], bare_title(entry.title))) not in seen:
                seen.add(name)
                siblings.frames.update(stats.usual_frames(tree.book_of[entry.home].language))
            if entry not in ambiguous:
                siblings.mentions.append(stats.capital + stats.lower)
                siblings.mentioned += stats.capital + stats.lower > 0
                siblings.capitalised += stats.is_capitalised
                siblings.italicised += stats.italic > _ITALICISED_SHARE * stats.capital
        used = [
            stats
            for entry, stats in self.terms.items()
            if stats.capital + stats.lower > 1 and not entry.is_table_row
        ]
        capitalised = sum(stats.is_capitalised for stats in used)
        self.capitalises = capitalised > max(1, _GAME_CAPITALISED * len(used))

    def siblings(self, entry: Entry) -> SiblingStats:
        return self._siblings[entry]

    def is_framed(self, mention: Mention, entry: Entry) -> bool:
        """Whether it stands as its siblings do: "cold damage" beside "fire" and "acid damage"."""
        shared = self._siblings[entry].shared_frames
        if not shared or (frame := _frame(mention)) not in shared:
            return False
        # Spells stand bare in their own lists, which says nothing of a bare word elsewhere.
        return not (frame == _BARE and entry.specific)


def _frame(mention: Mention) -> str:
    if is_state(mention):
        return _STATE
    if mention.after:
        return form_of(mention.after)
    found = _AFTER_BRACKET.match(mention.passage.body.text, mention.end)
    return form_of(found[1]) if found else _BARE * (mention.is_bare and not mention.in_table)


def _count(stats: TermStats, mention: Mention, is_own: bool) -> None:
    lower = mention.is_lower
    if not is_own and (mention.in_table or mention.is_label):
        return
    verb = lower and is_verb(mention)
    if is_own:
        stats.own += 1
        stats.own_lower += lower
        stats.own_verbs += verb
        stats.is_defined |= mention.start < _SUBJECT_REACH and is_subject(mention)
    in_longer_name = mention.after[:1].isupper()
    if mention.in_table or mention.is_label:
        return
    stats.frames.append(_frame(mention))
    if not mention.fills_line:
        stats.emphasised += lower and (mention.bold or mention.italic)
        stats.lower += lower
        stats.verbs += verb
        stats.capital += mention.has_capitals and not in_longer_name
        stats.italic += mention.italic and not is_own
        if not lower and mention.after.islower():
            stats.followers.append(mention.after)
