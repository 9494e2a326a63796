"""Whether a mention means a rule, and which."""

from functools import cache

from glossary.entries.similarity import Likeness
from glossary.entries.slugs import generality
from glossary.linking.english import is_verb
from glossary.linking.mentions import Mention, Name, is_caseless
from glossary.linking.term_statistics import Usage
from glossary.model.book import Entry, Passage
from glossary.model.tree import Tree
from glossary.text.language import function_words
from glossary.text.names import bare_title, fold, singular, title_tag, words

# A plain word that a game uses this often, as a noun, is part of its vocabulary.
_VOCABULARY = 6
# A rarer one must stand in a passage that is about the same things as its entry.
_RELATED = 0.04
# A heading with more children than this is a chapter, and nothing is local to a whole chapter.
_LARGEST_OWNER = 40
# A game of fewer characters than this gives little evidence, and has few names to confuse.
_SHORT_GAME = 12_000
_NOT_A_VERB = ("ion", "ive", "al", "ly", "er")
# Headings that any book may have, and that name no rule.
_SIGNPOSTS = frozenset(
    {"example", "overview", "introduction", "summary", "note", "description", "procedure", "credit"}
    | {"rule", "basic", "general", "other", "detail", "content", "glossary", "index", "option"}
)
_CLOSE_FIT = 0.3
# No real name has more general meanings than this.
_MOST_MEANINGS = 12


class Readings:
    """The names that fit a mention letter for letter, or as a plural. Remembered by spelling."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._found: dict[tuple[object, ...], tuple[list[Name], dict[Passage | None, Entry]]] = {}

    def __call__(self, mention: Mention) -> tuple[list[Name], dict[Passage | None, Entry]]:
        """The general entries, and the local ones by the passage that they belong to."""
        key = (mention.node, *mention.words)
        if key not in self._found:
            english = self._tree.book_of[mention.passage].language == "en"
            names = [name for name in mention.node.names if _fits(mention, name, english)]
            names = [name for name in names if not name.part] or names
            general = sorted(
                (n for n in names if not n.entry.local), key=lambda n: generality(n.entry)
            )
            local = {n.entry.owner: n.entry for n in names if n.entry.local and n.entry.listed}
            self._found[key] = general[:_MOST_MEANINGS], local
        return self._found[key]


def _fits(mention: Mention, name: Name, english: bool) -> bool:
    if name.is_abbreviation:
        return mention.words[0].startswith(name.written)
    if english or mention.forms == name.forms:
        return mention.forms == name.forms
    # Endings vary more elsewhere, and the stems have matched already.
    pairs = zip(mention.forms, name.forms, strict=False)
    return all(
        one[: len(other) - 1] == other[:-1] and len(one) - len(other) <= 2 for one, other in pairs
    )


class Senses:
    def __init__(
        self, tree: Tree, entry_of: dict[Passage, Entry], readings: Readings, usage: Usage
    ) -> None:
        self._tree, self._entry_of, self._readings, self._usage = tree, entry_of, readings, usage
        self._likeness = Likeness(tree)
        self._is_short = sum(len(passage.body.text) for passage in tree) < _SHORT_GAME
        self._standing: dict[Entry, float] = {}
        self._needs_capital = cache(self._is_written_as_a_name)
        self._labels: dict[Entry, set[str]] = {}

    def meant(self, mention: Mention, *, cited: bool = False) -> Entry | None:
        """`cited` says that the author is pointing at a rule here, so it surely is one."""
        general, local = self._readings(mention)
        if general and mention.is_lower and not (mention.italic or mention.bold):
            # The bulk of all mentions: the everyday word for something that has a capital.
            general = [name for name in general if not self._needs_capital(name.entry)]
            if not general:
                return None
        own = self._entry_of[mention.passage]
        if local and (cited or mention.has_capitals or mention.italic or mention.bold):
            for scope in (mention.passage, *mention.passage.ancestors()):
                if scope in local and len(self._tree.children(scope)) <= _LARGEST_OWNER:
                    return local[scope]
        if not cited and any(name.entry is own for name in general):
            return None
        names = [n for n in general if n.entry is not own and (cited or self._is_term(mention, n))]
        if len(names) > 1:
            return self._likeliest(mention, [name.entry for name in names], cited)
        if names:
            return names[0].entry
        if not general and len(local) == 1 and (cited or self._is_proper_name(mention)):
            return next(iter(local.values()))
        return None if general else self._inflected(mention)

    def _is_proper_name(self, mention: Mention) -> bool:
        return len(mention.words) > 1 and mention.has_capitals and not mention.in_table

    def _is_term(self, mention: Mention, name: Name) -> bool:
        if name.is_abbreviation:
            return True
        entry, single = name.entry, len(mention.words) == 1
        if single and (name.forms[0] in _SIGNPOSTS or not self._stands_alone(mention, entry)):
            return False
        if mention.has_capitals or ((mention.italic or mention.bold) and not mention.initial):
            if single and self._is_another_kind(mention, entry):
                return False
            return not single or self._is_known_beyond_its_section(mention, entry)
        return (entry.listed or bool(self._tree.run_ins(entry.home))) and self._is_unmarked_term(
            mention, name
        )

    def _is_unmarked_term(self, mention: Mention, name: Name) -> bool:
        """With no capital or emphasis to go by."""
        entry, single = name.entry, len(mention.words) == 1
        if is_caseless(mention.words[0]):
            return True
        if mention.initial and not mention.is_lower:
            fills_cell = mention.in_table and not mention.after
            if self._needs_capital(entry) or fills_cell:
                known = not single or self._is_known_beyond_its_section(mention, entry)
                return known and not is_verb(mention) and self._usage.habits[entry].capital > 0
        if self._needs_capital(entry) or (name.part and self._usage.capitalises):
            return False
        return self._is_plain_term(mention, name) if single else self._is_plain_phrase(name)

    def _stands_alone(self, mention: Mention, entry: Entry) -> bool:
        """Not one word of a longer name that the book leaves undefined."""
        if mention.before.lower() == "non" or (
            mention.is_label and not self._usage.habits[entry].own
        ):
            return False
        if mention.is_lower or mention.words[0].isupper():
            return True
        if mention.after[:1].isupper() and not mention.after.isupper():
            return self._tree.book_of[mention.passage].language == "de"
        habit = self._usage.habits[entry]
        return not mention.before[:1].isupper() or habit.is_capitalised or mention.start < 12

    def _is_another_kind(self, mention: Mention, entry: Entry) -> bool:
        """A flask of acid may have an entry, and a type of damage the same name and none."""
        habit, family = self._usage.habits[entry], self._usage.family(entry)
        if mention.in_table or singular(fold(mention.after)) in self._labels_of(entry):
            return False
        if family.italicises and not mention.italic:
            return habit.italic < 0.3 * habit.capital
        word = habit.usual_follower
        common = function_words(self._tree.book_of[entry.home].language)
        return (
            bool(word)
            and word == mention.after
            and word not in common
            and family.followers[word] < 3
        )

    def _is_known_beyond_its_section(self, mention: Mention, entry: Entry) -> bool:
        """One option of one item may be called "Fire" without being what the game means by that."""
        home = entry.home
        if (
            home.kind != "run-in"
            or len(entry.passages) > 1
            or self._is_near(mention.passage, entry)
        ):
            return True
        family = self._usage.family(entry)
        if self._usage.habits[entry].own and family.mentioned >= 0.4 * family.members:
            return True
        return self._tree.depth[home] <= 1 or self._is_related(mention, entry, 3)

    def _is_near(self, passage: Passage, entry: Entry) -> bool:
        parent = entry.home.parent
        return parent is not None and (parent is passage or parent is passage.parent)

    def _is_written_as_a_name(self, entry: Entry) -> bool:
        habit, family = self._usage.habits[entry], self._usage.family(entry)
        # A book that capitalises its terms means the everyday word when it does not.
        share = 1 / 20 if self._usage.capitalises and " " not in bare_title(entry.title) else 1
        if habit.capital >= 2 and habit.capital >= share * (habit.lower - habit.verbs):
            return True
        if habit.is_defined and habit.own_lower:
            return False
        return family.capitalises or family.italicises

    def _is_plain_phrase(self, name: Name) -> bool:
        """A run-in such as "Ending the Effect" is a caption, unless it uses its words as a term."""
        entry = name.entry
        habit = self._usage.habits[entry]
        return (
            entry.home.kind != "run-in"
            or habit.is_defined
            or self._tree.depth[entry.home] < 2
            or self._is_short
        )

    def _is_plain_term(self, mention: Mention, name: Name) -> bool:
        """One word in lower case, which is where most wrong links come from."""
        entry = name.entry
        habit = self._usage.habits[entry]
        language = self._tree.book_of[mention.passage].language
        if fold(mention.words[0]) in function_words(language):
            return False
        if language == "en" and is_verb(mention) and not habit.own_verbs:
            return False
        if not self._is_defined_term(entry):
            return False
        common = habit.lower - habit.own_lower >= _VOCABULARY and habit.verbs < 0.15 * habit.lower
        return common or self._is_related(mention, entry)

    def _is_defined_term(self, entry: Entry) -> bool:
        """As against a mere heading, whose word the text beneath it never takes up."""
        habit, kind = self._usage.habits[entry], entry.definition.kind
        if kind == "row" or (habit.is_defined and entry.home.kind == "heading"):
            return True
        if self._usage.capitalises:
            return False
        return self._is_short or (habit.own > 0 and entry.home.kind == "heading")

    def _is_related(self, mention: Mention, entry: Entry, times: float = 1) -> bool:
        if self._is_short or self._likeness(mention.passage, entry.definition) >= _RELATED * times:
            return True
        # It speaks of the entry that speaks of it.
        source = self._entry_of[mention.passage].title.lower()
        return times == 1 and f" {source}" in entry.definition.body.text[:1500].lower()

    def _inflected(self, mention: Mention) -> Entry | None:
        """Graze for "grazed", if Graze uses its own name as a verb or is never used as a noun."""
        if not mention.words[-1].endswith(("ed", "ing")) or is_verb(mention):
            return None
        for name in mention.node.names[:_MOST_MEANINGS]:
            entry, habit = name.entry, self._usage.habits[name.entry]
            if entry.local or not entry.listed or name.forms[-1].endswith(_NOT_A_VERB):
                continue
            is_action = habit.own_verbs > 0 or habit.lower == habit.own_lower
            is_term = self._is_defined_term(entry) or len(mention.words) > 1
            written_so = mention.has_capitals == self._needs_capital(entry)
            if is_action and is_term and written_so and self._is_related(mention, entry):
                return entry
        return None

    def _likeliest(self, mention: Mention, entries: list[Entry], cited: bool) -> Entry:
        """Comparing texts is slow, so it only decides between those that fit about as well."""
        fits = {entry: self._fit(mention, entry, cited) for entry in entries}
        close = [entry for entry in fits if fits[entry] > max(fits.values()) - _CLOSE_FIT]
        if len(close) == 1:
            return close[0]
        return max(close, key=lambda e: fits[e] + 2 * self._likeness(mention.passage, e.definition))

    def _fit(self, mention: Mention, entry: Entry, cited: bool) -> float:
        """How well one of several namesakes fits here."""
        family = self._usage.family(entry)
        fit = self._standing_of(entry)
        fit += 3 * (singular(fold(mention.after)) in self._labels_of(entry))
        fit += (
            2.5
            * self._is_near(mention.passage, entry)
            * (entry.home.kind == "run-in" and not cited)
        )
        fit += 0.5 * (fold(bare_title(entry.title)) == fold(" ".join(mention.words)))
        if family.italicises:
            fit += 3 if mention.italic else -3
        if cited:
            is_exact = bare_title(entry.title) == " ".join(mention.words)
            fit += 1 / (1 + self._tree.depth[entry.home]) + (
                is_exact and not title_tag(entry.title)
            )
            fit += 0.4 * (entry.home.parent is mention.passage.parent)
        return fit

    def _standing_of(self, entry: Entry) -> float:
        """How much it looks like the general rule."""
        if entry not in self._standing:
            habit, family = self._usage.habits[entry], self._usage.family(entry)
            usual = sorted(family.mentions)[len(family.mentions) // 2] if family.mentions else 0
            self._standing[entry] = (
                {"row": 1.5, "heading": 1, "run-in": 0}[entry.definition.kind]
                + 0.7 * habit.is_defined
                + 0.4 * min(len(entry.passages) - 1, 2)
                + min(usual, 8) / 8 * (family.members >= 5)
            )
        return self._standing[entry]

    def _labels_of(self, entry: Entry) -> set[str]:
        """Words that say what kind of thing it is: the "spell" in "the Light spell"."""
        if entry not in self._labels:
            titles = [title_tag(entry.title), *entry.home.path[-2:]]
            common = function_words(self._tree.book_of[entry.home].language)
            self._labels[entry] = {singular(w) for title in titles for w in words(title)} - common
        return self._labels[entry]
