"""Which passages of one name define the same rule."""

from itertools import combinations

from glossary.entries.definitions import is_in_glossary, subjects
from glossary.entries.local_passages import Scopes
from glossary.entries.similarity import PassageSimilarity
from glossary.model.book import MergeReason, Passage
from glossary.model.tree import Tree
from glossary.text.names import name_key, title_tag
from glossary.text.questions import is_question

# The similarity from which two passages of one title are one rule. A glossary row is written to
# restate a rule that stands elsewhere. A run-in often only applies one, in much the same words.
_SAME_RULE = {"row": 0.08, "run-in": 0.22, "heading": 0.13}
# A spell or a class's feature often borrows a rule's name and words, so it must nearly quote it.
_SAME_RULE_AS_SPECIFIC = 0.5
# A glossary file may well list spells and creatures too, in fewer words.
_SAME_THING_AS_ROW = 0.3
# A summary is worded afresh, so its name has to do most of the work.
_SAME_RULE_REWORDED = 0.04
# A heading with this many children lists things, such as spells, and does not explain rules.
_CATALOGUE = 30
# Any two sections may share a heading or two. Parallel ones share this many, and this share.
_PARALLEL_HEADINGS, _PARALLEL_SHARE = 3, 0.2
# Pairs grow with the square, and no real rule is defined this many times.
_MOST_COMPARED = 40
# Likewise for the passages that repeat a title beneath it.
_MOST_COMPARED_IN_UNIT = 3


class NamesakeGrouper:
    """Clusters passages of one name into rules, the most similar pair first."""

    def __init__(
        self,
        tree: Tree,
        keys: dict[Passage, str],
        scopes: Scopes,
        units: dict[Passage, list[Passage]],
    ) -> None:
        self._tree, self._keys, self._units = tree, keys, units
        self._members, self._local, self._thing_of = scopes
        self._similarity = PassageSimilarity(tree)

    def group(self, roots: list[Passage]) -> tuple[list[list[Passage]], dict[Passage, MergeReason]]:
        """The groups, and why each passage joined one or else what stopped its nearest match."""
        if len(roots) == 1:
            alone = MergeReason.LOCAL if roots[0] in self._local else MergeReason.UNIQUE_NAME
            return [roots], {roots[0]: alone}
        apart = dict.fromkeys(roots[_MOST_COMPARED:], MergeReason.TOO_MANY_NAMESAKES)
        matches = []
        for one, other in combinations(roots[:_MOST_COMPARED], 2):
            if conflict := self._conflict(one, other):
                apart.setdefault(one, conflict)
                apart.setdefault(other, conflict)
                continue
            threshold, reason = self._threshold(one, other, roots)
            if (margin := self._unit_similarity(one, other) - threshold) >= 0:
                matches.append((margin, one, other, reason))
            else:
                apart[one] = apart[other] = MergeReason.DISSIMILAR_TEXT

        group_of = {root: [root] for root in roots}
        joined: dict[Passage, MergeReason] = {}
        for _, one, other, reason in sorted(matches, key=lambda match: -match[0]):
            ours, theirs = group_of[one], group_of[other]
            if ours is theirs:
                continue
            conflicts = (self._conflict(a, b) for a in ours for b in theirs)
            if conflict := next(filter(None, conflicts), None):
                apart[one] = apart[other] = conflict
                continue
            ours += theirs
            group_of.update(dict.fromkeys(theirs, ours))
            joined.setdefault(one, reason)
            joined.setdefault(other, reason)
        return list({id(group): group for group in group_of.values()}.values()), apart | joined

    def _conflict(self, one: Passage, other: Passage) -> MergeReason | None:
        """What shows them to be two rules, however similar their texts are."""
        if one.exported and other.exported:
            return MergeReason.AS_EXPORTED if one.exported.slug != other.exported.slug else None
        is_asked = any(each.kind == "run-in" and is_question(each.title) for each in (one, other))
        if is_asked and one.body.text != other.body.text:
            return MergeReason.DISSIMILAR_TEXT
        tags = {name_key(title_tag(each.title)) for each in (one, other)}
        if len(tags) == 2 and all(tag.replace(" ", "").isalpha() for tag in tags):
            return MergeReason.DIFFERENT_TAGS
        if self._tree.book_of[one] is not self._tree.book_of[other]:
            return None
        return self._conflict_in_book(one, other)

    def _conflict_in_book(self, one: Passage, other: Passage) -> MergeReason | None:
        """A book would not set one rule beside itself."""
        tree = self._tree
        kind = one.kind if one.kind == other.kind else None
        same_file = one.file == other.file
        siblings = kind and same_file and one.parent is other.parent
        if siblings or (kind == "row" and same_file and one not in self._local):
            differ = tree.whole_text(one) != tree.whole_text(other)
            return MergeReason.SIDE_BY_SIDE if differ else None
        if one in self._local:
            return MergeReason.LOCAL
        things = {self._thing_of.get(each) for each in (one, other)}
        if len(things) == 2 and not things & {None, one, other}:
            return MergeReason.DIFFERENT_THINGS
        if {one, other} <= self._members and tree.whole_text(one) != tree.whole_text(other):
            return MergeReason.DIFFERENT_THINGS
        if kind == "run-in":
            return MergeReason.BOTH_RUN_INS
        if kind and self._are_parallel(one.parent, other.parent):
            return MergeReason.PARALLEL_SECTIONS
        ours, theirs = (each.parent and each.parent.parent for each in (one, other))
        cousins = ours and ours is theirs and ours not in tree.book_titles
        return MergeReason.COUSINS if cousins and kind == "heading" else None

    def _are_parallel(self, one: Passage | None, other: Passage | None) -> bool:
        """Two classes or two kinds of creature have much the same headings beneath them."""
        if not (one and other):
            return False
        ours, theirs = ({self._keys[c] for c in self._tree.children(each)} for each in (one, other))
        needed = max(_PARALLEL_HEADINGS, _PARALLEL_SHARE * max(len(ours), len(theirs)))
        return len(ours & theirs) >= needed

    def _unit_similarity(self, one: Passage, other: Passage) -> float:
        ours, theirs = (self._units[each][:_MOST_COMPARED_IN_UNIT] for each in (one, other))
        return max(self._similarity(a, b) for a in ours for b in theirs)

    def _threshold(
        self, one: Passage, other: Passage, roots: list[Passage]
    ) -> tuple[float, MergeReason]:
        """The similarity that makes one rule of them, and the reason to give if they reach it."""
        if self._in_same_place(one, other):
            return 0, MergeReason.SAME_PLACE
        if self._tree.layer(one) != self._tree.layer(other):
            one_in_each = len(set(map(self._tree.layer, roots))) == len(roots)
            return 0 if one_in_each else _SAME_RULE_REWORDED, MergeReason.SUMMARY_OF_RULE
        pair = (one, other)
        is_listed = any(map(is_in_glossary, pair))
        if any(self._is_specific(each, is_listed=is_listed) for each in pair):
            is_restated = "row" in (one.kind, other.kind)
            least = _SAME_THING_AS_ROW if is_restated else _SAME_RULE_AS_SPECIFIC
            return least, MergeReason.SIMILAR_TEXT
        for term, rule in (pair, pair[::-1]):
            # A book's own list of terms needs no similarity to a section of that name.
            if is_in_glossary(term) and term.kind == "run-in" and self._is_section(rule, term):
                return 0, MergeReason.GLOSSARY_TERM
        kinds = ("row",) if is_listed else (one.kind, other.kind)
        if "row" not in kinds:
            ours, theirs = (subjects(each, self._tree) for each in pair)
            if ours and theirs and not ours & theirs:
                # A spell's duration is not a potion's.
                return _SAME_RULE_AS_SPECIFIC, MergeReason.SIMILAR_TEXT
        kind = next(kind for kind in _SAME_RULE if kind in kinds)
        return _SAME_RULE[kind], MergeReason.SIMILAR_TEXT

    def _is_section(self, passage: Passage, of_book: Passage) -> bool:
        same_book = self._tree.book_of[passage] is self._tree.book_of[of_book]
        return passage.kind == "heading" and same_book and not self._is_in_catalogue(passage)

    def _is_in_catalogue(self, passage: Passage) -> bool:
        return bool(passage.parent and len(self._tree.children(passage.parent)) >= _CATALOGUE)

    def _is_specific(self, passage: Passage, *, is_listed: bool) -> bool:
        """A thing that follows a template, a part of one, or a feature of a long list's item.

        Sections that only share subheadings may be general rules: a glossary `is_listed` those.
        """
        tree, parent = self._tree, passage.parent
        for each in self._units[passage]:
            thing = self._thing_of.get(each)
            if thing in self._members or (thing and thing is not each and not is_listed):
                return True
        if passage.kind == "run-in":
            return bool(parent and self._is_in_catalogue(parent))
        parts = [child for each in self._units[passage] for child in tree.children(each)]
        return any(part in self._local and not part.body.text for part in parts)

    def _in_same_place(self, one: Passage, other: Passage) -> bool:
        if not (one.parent and other.parent):
            return False
        if self._tree.book_of[one] is self._tree.book_of[other]:
            return one.parent is other.parent
        return self._keys[one.parent] == self._keys[other.parent]
