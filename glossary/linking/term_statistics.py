"""How a book writes its terms: which it capitalises, which it sets in italics, which it defines."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from glossary.linking.english import is_subject, is_verb
from glossary.linking.mentions import Mention, Name
from glossary.model.book import Entry, Passage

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


@dataclass
class TermStats:
    """How one entry's name is written in running text, where a capital means something."""

    capital: int = 0
    lower: int = 0
    italic: int = 0
    verbs: int = 0
    # In the entry's own text.
    own: int = 0
    own_lower: int = 0
    own_verbs: int = 0
    is_defined: bool = False
    # The words that follow it where it has a capital.
    followers: list[str] = field(default_factory=list)

    @cached_property
    def usual_follower(self) -> str:
        """The "damage" of "Acid damage", if it is seldom written any other way."""
        ((word, count),) = Counter(self.followers).most_common(1) or [("", 0)]
        needed = max(_USUAL_FOLLOWER_COUNT, _USUAL_FOLLOWER_SHARE * self.capital)
        return word if count >= needed else ""

    @property
    def is_capitalised(self) -> bool:
        return self.capital > _CAPITALISED_RATIO * self.lower


@dataclass(slots=True)
class SiblingStats:
    """The same for the entries under one heading, which a book tends to treat alike."""

    members: int = 0
    mentioned: int = 0
    capitalised: int = 0
    italicised: int = 0
    mentions: list[int] = field(default_factory=list)
    followers: Counter[str] = field(default_factory=Counter)

    @property
    def capitalises(self) -> bool:
        return self._is_convention(self.capitalised, _SIBLINGS_CAPITALISED)

    @property
    def italicises(self) -> bool:
        return self._is_convention(self.italicised, _SIBLINGS_ITALICISED)

    def _is_convention(self, count: int, share: float) -> bool:
        return self.mentioned >= _FEWEST_SIBLINGS and count >= share * self.mentioned


class TermStatistics:
    def __init__(
        self,
        candidates: list[tuple[Mention, list[Name]]],
        entries: list[Entry],
        entry_of: dict[Passage, Entry],
    ) -> None:
        """`candidates` pairs each mention with the general entries that have just that name."""
        self.terms: dict[Entry, TermStats] = defaultdict(TermStats)
        ambiguous: set[Entry] = set()
        for mention, names in candidates:
            named = {name.entry for name in names if not name.is_abbreviation}
            if len(named) > 1:
                ambiguous |= named
            for entry in named:
                _count(self.terms[entry], mention, entry is entry_of[mention.passage])
        self._siblings: dict[tuple[object, ...], SiblingStats] = defaultdict(SiblingStats)
        for entry in entries:
            siblings, stats = self.siblings(entry), self.terms[entry]
            siblings.members += 1
            siblings.followers.update(set(stats.followers))
            if entry not in ambiguous:
                siblings.mentions.append(stats.capital + stats.lower)
                siblings.mentioned += stats.capital + stats.lower > 0
                siblings.capitalised += stats.is_capitalised
                siblings.italicised += stats.italic > _ITALICISED_SHARE * stats.capital
        used = [stats for stats in self.terms.values() if stats.capital + stats.lower > 1]
        capitalised = sum(stats.is_capitalised for stats in used)
        self.capitalises = capitalised > max(1, _GAME_CAPITALISED * len(used))

    def siblings(self, entry: Entry) -> SiblingStats:
        home = entry.home
        return self._siblings[home.parent or home.file, home.kind]


def _count(stats: TermStats, mention: Mention, is_own: bool) -> None:
    lower = mention.is_lower
    verb = lower and is_verb(mention)
    if is_own:
        stats.own += 1
        stats.own_lower += lower
        stats.own_verbs += verb
        stats.is_defined |= mention.start < _SUBJECT_REACH and is_subject(mention)
    in_longer_name = mention.after[:1].isupper()
    if not (mention.in_table or mention.is_label):
        stats.lower += lower
        stats.verbs += verb
        stats.capital += mention.has_capitals and not in_longer_name
        stats.italic += mention.italic
        if not lower and mention.after.islower():
            stats.followers.append(mention.after)
