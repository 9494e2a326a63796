"""How a book writes its terms: which it capitalises, which it sets in italics, which it defines."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from glossary.linking.english import is_subject, is_verb
from glossary.linking.mentions import Mention, Name
from glossary.model.book import Entry, Passage

# A definition names its subject this near its start.
_SUBJECT_REACH = 40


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
        return word if count >= max(5, 0.5 * self.capital) else ""

    @property
    def is_capitalised(self) -> bool:
        """The everyday word may well outnumber the term."""
        return self.capital > self.lower / 4


@dataclass(slots=True)
class Family:
    """The same for the entries under one heading, which a book tends to treat alike."""

    members: int = 0
    mentioned: int = 0
    capitalised: int = 0
    italicised: int = 0
    mentions: list[int] = field(default_factory=list)
    followers: Counter[str] = field(default_factory=Counter)

    @property
    def capitalises(self) -> bool:
        return self.mentioned >= 3 and self.capitalised >= 0.7 * self.mentioned

    @property
    def italicises(self) -> bool:
        return self.mentioned >= 3 and self.italicised >= 0.5 * self.mentioned


class Usage:
    def __init__(
        self,
        readings: list[tuple[Mention, list[Name]]],
        entries: list[Entry],
        entry_of: dict[Passage, Entry],
    ) -> None:
        """`readings` pairs each mention with the general entries that have just that name."""
        self.habits: dict[Entry, TermStats] = defaultdict(TermStats)
        ambiguous: set[Entry] = set()
        for mention, names in readings:
            named = {name.entry for name in names if not name.is_abbreviation}
            if len(named) > 1:
                ambiguous |= named
            for entry in named:
                _count(self.habits[entry], mention, entry is entry_of[mention.passage])
        self._families: dict[tuple[object, ...], Family] = defaultdict(Family)
        for entry in entries:
            family, habit = self.family(entry), self.habits[entry]
            family.members += 1
            family.followers.update(set(habit.followers))
            if entry not in ambiguous:
                family.mentions.append(habit.capital + habit.lower)
                family.mentioned += habit.capital + habit.lower > 0
                family.capitalised += habit.is_capitalised
                family.italicised += habit.italic > habit.capital / 2
        used = [habit for habit in self.habits.values() if habit.capital + habit.lower > 1]
        self.capitalises = sum(habit.is_capitalised for habit in used) > max(1, 0.4 * len(used))

    def family(self, entry: Entry) -> Family:
        home = entry.home
        return self._families[home.parent or home.file, home.kind]


def _count(habit: TermStats, mention: Mention, is_own: bool) -> None:
    lower = mention.is_lower
    verb = lower and is_verb(mention)
    if is_own:
        habit.own += 1
        habit.own_lower += lower
        habit.own_verbs += verb
        habit.is_defined |= mention.start < _SUBJECT_REACH and is_subject(mention)
    in_longer_name = mention.after[:1].isupper()
    if not (mention.in_table or mention.is_label):
        habit.lower += lower
        habit.verbs += verb
        habit.capital += mention.has_capitals and not in_longer_name
        habit.italic += mention.italic
        if not lower and mention.after.islower():
            habit.followers.append(mention.after)
