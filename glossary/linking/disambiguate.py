"""Whether a mention means a rule, and which."""

from functools import cache

from glossary.entries.definitions import is_in_glossary
from glossary.entries.similarity import PassageSimilarity
from glossary.linking.candidates import MOST_MEANINGS, CandidateFinder
from glossary.linking.english import is_state, is_verb
from glossary.linking.mentions import Mention, is_caseless
from glossary.linking.names import Name
from glossary.linking.ranking import CandidateRanker, is_near
from glossary.linking.term_statistics import TermStatistics
from glossary.linking.topics import Topics, explains_column
from glossary.linking.wordings import may_be_action
from glossary.memo import memoized
from glossary.model.book import Entry, LinkReason, Passage, without_table_rows
from glossary.model.tree import Tree
from glossary.text.language import function_words
from glossary.text.names import bare_title, fold

# A plain word that a game uses this often, and seldom as a verb, is part of its vocabulary.
_VOCABULARY_USES = 6
# A rarer one must stand in a passage that is at least this similar to its entry.
_RELATED = 0.04
# A deep run-in is seldom meant from afar, so it needs this many times that similarity.
_CLOSELY = 3
# How many characters of a definition are searched for the name of the passage that mentions it.
_DEFINITION_OPENING = 1500
# A heading with more children than this is a chapter, and nothing is local to a whole chapter.
_LARGEST_OWNER = 40
# A run-in down to this depth stands directly under a chapter, and so is a general rule.
_GENERAL_DEPTH = 1
# This near a passage's start, the capital of the word before is only that of a first word.
_FIRST_WORD_REACH = 12
# Where its siblings have italics, a name that has them less often than this has another meaning.
_SELDOM_ITALIC = 0.3
# A word that follows this many siblings' names says what they all are, as "spell" does.
_SHARED_FOLLOWER = 3
# Run-ins are a list of terms, and not one item's options, if this share of them is mentioned.
_MENTIONED_SIBLINGS = 0.4
# The same holds for a table's rows, of which there must be this many.
_FEWEST_ROWS = 3
# One capital may be an accident. Where a book capitalises its terms, the everyday word may
# outnumber the term twenty to one.
_FEWEST_CAPITALS, _CAPITAL_RATIO = 2, 1 / 20
# A word in lower case is a term if the book emphasises it this often.
_FEWEST_EMPHASES = 2
# So is one that its own section uses this often.
_OWN_USES = 3
_NOT_A_VERB = ("ion", "ive", "al", "ly", "er")
# Headings that any book may have, and that name no rule.
_GENERIC_HEADINGS = frozenset(
    {"example", "overview", "introduction", "summary", "note", "description", "procedure", "credit"}
    | {"rule", "basic", "general", "other", "detail", "content", "glossary", "index", "option"}
    | {"name", "type"}
)


class Disambiguator:
    def __init__(
        self,
        tree: Tree,
        entry_of: dict[Passage, Entry],
        candidates: CandidateFinder,
        statistics: TermStatistics,
        similarity: PassageSimilarity,
        is_short: bool,
    ) -> None:
        self._tree, self._entry_of, self._candidates, self._statistics = (
            tree,
            entry_of,
            candidates,
            statistics,
        )
        self._similarity, self._is_short = similarity, is_short
        self._topics = Topics(tree, statistics)
        self._ranker = CandidateRanker(tree, statistics, self._similarity, self._topics)
        self._explains_column = cache(explains_column)
        self._needs_capital = memoized(self._is_written_as_a_name)

    def resolve(
        self, mention: Mention, *, cited: bool, listed: list[Entry] | None
    ) -> tuple[Entry, LinkReason] | None:
        """`cited` says that the author is pointing at a rule here, so it surely is one.

        `listed` are the entries that the other names in its list allow.
        """
        general, local = self._candidates(mention)
        if listed and not mention.is_lower:
            general = [name for name in general if name.entry in listed]
        if general and mention.is_lower and not (mention.italic or mention.bold):
            # The bulk of all mentions: the everyday word for something that has a capital.
            general = [
                name
                for name in general
                if not self._needs_capital(name.entry)
                or (name.is_from_owner and name.written.islower())
            ]
            if not general:
                return None
        own = self._entry_of[mention.passage]
        if local and (owned := self._local_entry(mention, local, cited)):
            return owned, LinkReason.LOCAL_NAME
        if listed and (in_list := [name.entry for name in general if name.entry in listed]):
            return self._ranker.best(mention, in_list, cited), LinkReason.IN_LIST
        if not cited and any(name.entry is own for name in general):
            return None
        reasons = [
            (name.entry, reason)
            for name in general
            if name.entry is not own and (reason := self._term_reason(mention, name, cited))
        ]
        if len(reasons) > 1:
            best = self._ranker.best(mention, [entry for entry, _ in reasons], cited)
            return next(found for found in reasons if found[0] is best)
        if reasons:
            return reasons[0]
        if not all(name.entry.is_table_row for name in general):
            return None
        if len(local) == 1 and (cited or self._is_proper_name(mention)):
            return next(iter(local.values())), LinkReason.CITED if cited else LinkReason.PROPER_NAME
        inflected = self._inflected(mention) or self._activity(mention)
        return (inflected, LinkReason.INFLECTED) if inflected else None

    def _local_entry(
        self, mention: Mention, local: dict[Passage | None, Entry], cited: bool
    ) -> Entry | None:
        if cited or mention.has_capitals or mention.italic or mention.bold or mention.fills_line:
            for scope in (mention.passage, *mention.passage.ancestors()):
                if scope in local and len(self._tree.children(scope)) <= _LARGEST_OWNER:
                    return local[scope]
        return None

    def _is_proper_name(self, mention: Mention) -> bool:
        return len(mention.words) > 1 and mention.has_capitals and not mention.in_table

    def _term_reason(self, mention: Mention, name: Name, cited: bool) -> LinkReason | None:
        """The evidence that it is used as that term here, and not as an everyday word."""
        entry, single = name.entry, len(mention.words) == 1
        if cited and not entry.is_table_row:
            return LinkReason.CITED
        if name.is_abbreviation:
            return LinkReason.ABBREVIATION
        if single and (
            name.forms[0] in _GENERIC_HEADINGS or not self._stands_alone(mention, entry)
        ):
            return None
        if name.reworded:
            return LinkReason.REWORDED if self._is_reworded_title(mention, name) else None
        if name.is_from_owner:
            return LinkReason.OWNER_ALIAS
        if self._statistics.is_framed(mention, entry):
            return LinkReason.LIKE_SIBLINGS
        if entry.is_table_row:
            return self._row_reason(mention, entry)
        if mention.has_capitals or ((mention.italic or mention.bold) and not mention.initial):
            if single and (
                self._is_another_kind(mention, entry)
                or (entry.home.kind == "heading" and self._topics.excludes(mention.passage, entry))
                or not self._is_known_beyond_its_section(mention, entry)
            ):
                return None
            return LinkReason.CAPITALISED if mention.has_capitals else LinkReason.EMPHASISED
        if entry.listed or self._tree.run_ins(entry.home):
            return self._unmarked_term_reason(mention, name)
        return None

    def _is_reworded_title(self, mention: Mention, name: Name) -> bool:
        """Not where a noun goes on, as in "use the monster rules" for Using Monsters."""
        entry = name.entry
        ends = not mention.after or fold(mention.after) in function_words("en")
        if entry.is_table_row:
            return self._row_reason(mention, entry) is not None
        return ends and self._is_plain_phrase(name) and self._is_related(mention, entry)

    def _row_reason(self, mention: Mention, entry: Entry) -> LinkReason | None:
        """Many rows have everyday names, so the book must use the table's names as terms."""
        siblings = self._statistics.siblings(entry)
        if siblings.mentioned < max(_FEWEST_ROWS, _MENTIONED_SIBLINGS * siblings.members):
            return None
        if mention.has_capitals and siblings.capitalises:
            return LinkReason.CAPITALISED
        return LinkReason.PHRASE if len(mention.words) > 1 else None

    def _unmarked_term_reason(self, mention: Mention, name: Name) -> LinkReason | None:
        """With no capital or emphasis to go by."""
        entry, single = name.entry, len(mention.words) == 1
        if is_caseless(mention.words[0]):
            return LinkReason.CASELESS_SCRIPT
        if mention.initial and not mention.is_lower:
            fills_cell = mention.in_table and not mention.after
            if self._needs_capital(entry) or fills_cell:
                known = not single or self._is_known_beyond_its_section(mention, entry)
                is_term = known and not is_verb(mention) and self._statistics.terms[entry].capital
                return LinkReason.CAPITALISED_ELSEWHERE if is_term else None
        if self._needs_capital(entry) or (name.part and single and self._statistics.capitalises):
            return None
        if single:
            return self._plain_word_reason(mention, name)
        return LinkReason.PHRASE if self._is_plain_phrase(name) else None

    def _stands_alone(self, mention: Mention, entry: Entry) -> bool:
        """Not one word of a longer name that the book leaves undefined."""
        if mention.before.lower() == "non" or (
            mention.is_label and not self._statistics.terms[entry].own
        ):
            return False
        if mention.is_lower or mention.words[0].isupper():
            return True
        if mention.after[:1].isupper() and not mention.after.isupper():
            return self._tree.book_of[mention.passage].language == "de"
        stats = self._statistics.terms[entry]
        return (
            not mention.before[:1].isupper()
            or stats.is_capitalised
            or mention.start < _FIRST_WORD_REACH
        )

    def _is_another_kind(self, mention: Mention, entry: Entry) -> bool:
        """A flask of acid may have an entry, and a type of damage the same name and none."""
        stats, siblings = self._statistics.terms[entry], self._statistics.siblings(entry)
        if mention.in_table or self._ranker.is_labelled(mention, entry):
            return False
        if siblings.italicises and not mention.italic:
            return stats.italic < _SELDOM_ITALIC * stats.capital
        word = stats.usual_follower
        common = function_words(self._tree.book_of[entry.home].language)
        return (
            bool(word)
            and word == mention.after
            and word not in common
            and siblings.followers[word] < _SHARED_FOLLOWER
        )

    def _is_known_beyond_its_section(self, mention: Mention, entry: Entry) -> bool:
        """One option of one item may be called "Fire" without being what the game means by that."""
        home = entry.home
        is_restated = len(without_table_rows(entry.passages)) > 1
        if home.kind != "run-in" or is_restated or is_near(mention.passage, entry):
            return True
        if self._explains_column(entry):
            return False
        siblings = self._statistics.siblings(entry)
        if (
            self._statistics.terms[entry].own
            and siblings.mentioned >= _MENTIONED_SIBLINGS * siblings.members
        ):
            return True
        return self._tree.depth[home] <= _GENERAL_DEPTH or self._is_related(
            mention, entry, _CLOSELY
        )

    def _is_written_as_a_name(self, entry: Entry) -> bool:
        stats, siblings = self._statistics.terms[entry], self._statistics.siblings(entry)
        # A book that capitalises its terms means the everyday word when it does not.
        is_one_word = " " not in bare_title(entry.title)
        share = _CAPITAL_RATIO if self._statistics.capitalises and is_one_word else 1
        if stats.capital >= max(_FEWEST_CAPITALS, share * (stats.lower - stats.verbs)):
            return True
        if stats.is_defined and stats.own_lower:
            return False
        return siblings.capitalises or siblings.italicises

    def _is_plain_phrase(self, name: Name) -> bool:
        """A run-in such as "Ending the Effect" is a caption, unless it uses its words as a term."""
        entry = name.entry
        stats = self._statistics.terms[entry]
        return (
            entry.home.kind != "run-in"
            or stats.is_defined
            or self._tree.depth[entry.home] <= _GENERAL_DEPTH
            or self._is_short
        )

    def _plain_word_reason(self, mention: Mention, name: Name) -> LinkReason | None:
        """One word in lower case, which is where most wrong links come from."""
        entry = name.entry
        stats = self._statistics.terms[entry]
        language = self._tree.book_of[mention.passage].language
        if fold(mention.words[0]) in function_words(language):
            return None
        if language == "en" and is_verb(mention) and not stats.own_verbs:
            return None
        if stats.is_state and is_state(mention) and self._is_general(entry):
            return LinkReason.STATE
        if not self._is_defined_term(entry) or self._topics.excludes(mention.passage, entry):
            return None
        if name.part and self._topics.is_foreign(mention.passage, entry):
            return None
        if name.is_fragment and not (stats.is_defined or stats.emphasised):
            return None
        is_frequent = stats.lower - stats.own_lower >= _VOCABULARY_USES
        if is_frequent and stats.is_noun:
            return LinkReason.FREQUENT_TERM
        return LinkReason.RELATED_TEXT if self._is_related(mention, entry) else None

    def _is_general(self, entry: Entry) -> bool:
        is_deep = entry.home.kind == "run-in" and self._tree.depth[entry.home] > _GENERAL_DEPTH
        return not (is_deep or entry.specific)

    def _is_defined_term(self, entry: Entry) -> bool:
        """As against a mere heading, whose word the text beneath it never takes up."""
        stats, kind = self._statistics.terms[entry], entry.definition.kind
        if (
            kind == "row"
            or is_in_glossary(entry.definition)
            or (stats.is_defined and entry.home.kind == "heading")
        ):
            return True
        if stats.emphasised >= _FEWEST_EMPHASES:
            return True
        if self._statistics.capitalises:
            # A book that capitalises many terms may still have some that it never does.
            is_explained = entry.home.kind == "heading" and stats.own_lower >= _OWN_USES
            return is_explained and stats.is_noun and not self._topics.is_narrow(entry)
        return self._is_short or (stats.own > 0 and entry.home.kind == "heading")

    def _is_related(self, mention: Mention, entry: Entry, times: float = 1) -> bool:
        if (
            self._is_short
            or self._similarity(mention.passage, entry.definition) >= _RELATED * times
        ):
            return True
        # It speaks of the entry that speaks of it.
        source = self._entry_of[mention.passage].title.lower()
        return (
            times == 1 and f" {source}" in entry.definition.body.text[:_DEFINITION_OPENING].lower()
        )

    def _inflected(self, mention: Mention) -> Entry | None:
        """Graze for "grazed", if Graze uses its own name as a verb or is never used as a noun."""
        if not mention.words[-1].endswith(("ed", "ing")) or is_verb(mention):
            return None
        for name in mention.node.names[:MOST_MEANINGS]:
            entry, stats = name.entry, self._statistics.terms[name.entry]
            if (
                entry.local
                or entry.is_table_row
                or not entry.listed
                or name.forms[-1].endswith(_NOT_A_VERB)
            ):
                continue
            is_action = stats.own_verbs > 0 or stats.lower == stats.own_lower
            is_term = self._is_defined_term(entry) or len(mention.words) > 1
            written_so = mention.has_capitals == self._needs_capital(entry)
            if is_action and is_term and written_so and self._is_related(mention, entry):
                return entry
        return None

    def _activity(self, mention: Mention) -> Entry | None:
        """Parrying for "you can parry", if its text has that verb too."""
        word = mention.words[0]
        if len(mention.words) > 1 or not (mention.is_lower and is_verb(mention)):
            return None
        for name in mention.node.names[:MOST_MEANINGS]:
            entry = name.entry
            if (
                name.forms[0].endswith("ing")
                and may_be_action(entry)
                and self._is_general(entry)
                and f" {word} " in entry.definition.body.text
                and not self._needs_capital(entry)
                and self._is_related(mention, entry, _CLOSELY)
            ):
                return entry
        return None
