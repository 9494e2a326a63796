"""What a catalogue is called: the book's own word for the things in it."""

import re
from collections import Counter

from glossary.model.book import Passage
from glossary.model.tree import Tree
from glossary.text.language import function_words
from glossary.text.names import WORD, bare_title, fold, rule_key, singular

# Among the headings over the most members, the nearest is taken, though it may lack a few.
_NEARLY = 0.9
# A chapter names its monsters even when an appendix has a third of them.
_MOST = 0.6
_FAR_MORE = 4
# Words that say how a chapter is laid out, and not what is in it.
_LAYOUT = re.compile(
    r"^(?:the )?(?:list|catalog(?:ue)?|descriptions?) of (?:the )?|^appendix [\w-]+ ?[:.–—] "
    r"| \(?A ?(?:[-–—]|to) ?Z\)?$| (?P<after_noun>descriptions?|list(?:ing)?s?|reference|tables?)$",
    re.IGNORECASE,
)
# `Level 3` and `3rd Level` only divide a list, and may be the reader's level, not the thing's.
RANK = re.compile(r"\d+[^\W\d]+[ -]\w+|(?:\w+ )?\d\S*")
_FILE_NUMBER = re.compile(r"^[\d\W]+")


def catalogue_title(homes: list[Passage], tree: Tree) -> str:
    title = _shared_plural(homes, tree) or _heading_over(homes, tree)
    title = title or _heading_over(_introductions(homes, tree), tree) or _container(homes, tree)
    return plain_title(title, tree)


def plain_title(title: str, tree: Tree) -> str:
    """`Spells` for `Spell Descriptions`."""
    title = title.rstrip(":")
    plain = without_layout(title)
    if not any(found["after_noun"] for found in _LAYOUT.finditer(title)):
        return plain
    # `Spell Descriptions` leaves a singular, and only the book knows its plural.
    *before, noun = plain.split()
    headings = (word for passage in tree for word in WORD.findall(passage.title))
    plural = next((w for w in headings if _is_plural(w) and rule_key(w) == rule_key(noun)), "")
    if not plural:
        return title
    plural = plural.upper() if noun.isupper() else noun[0] + plural[1:].lower()
    return _capitalised(" ".join([*before, plural]))


def is_rank(title: str) -> bool:
    return bool(RANK.fullmatch(title))


def without_layout(title: str) -> str:
    """`Monsters` for `Monsters A–Z` or `List of Monsters`."""
    return _capitalised(_LAYOUT.sub("", title).strip()) or title


def _shared_plural(homes: list[Passage], tree: Tree) -> str:
    """`Spells`, for things that stand under `Cleric Spells` and `Wizard Spells`."""
    parents = [bare_title(home.parent.title) if home.parent else "" for home in homes]
    if max(Counter(parents).values()) >= _NEARLY * len(homes):
        return ""
    common = function_words(tree.book_of[homes[0]].language)
    words = dict.fromkeys(word for title in parents for word in WORD.findall(title.lower()))
    uses = Counter(word for title in parents for word in set(rule_key(title).split()))
    plurals = (word for word in words if _is_plural(word) and word not in common)
    return next((_capitalised(w) for w in plurals if uses[rule_key(w)] >= _NEARLY * len(homes)), "")


def _introductions(homes: list[Passage], tree: Tree) -> list[Passage]:
    """Things may fill chapters of their own, which another chapter introduces by name."""
    parents = {home.parent for home in homes if home.parent}
    names = {rule_key(parent.title) for parent in parents}
    found = [p for p in tree.book_of[homes[0]].printed if rule_key(p.title) in names]
    found = [each for each in found if each not in parents]
    return found if len(found) > 1 and 2 * len(found) >= len(parents) else []


def _heading_over(homes: list[Passage], tree: Tree) -> str:
    if not homes:
        return ""
    over: Counter[str] = Counter()
    for home in homes:
        above = (each for each in home.ancestors() if each not in tree.book_titles)
        over.update(dict.fromkeys((bare_title(each.title) for each in above), 1))
    for title in _spanning(homes, tree):
        del over[title]
    most = max(over.values(), default=0)
    if most < _MOST * len(homes):
        return ""
    nearest, *higher = (title for title in over if over[title] >= _NEARLY * most)
    # `Tools` says more plainly what `Tool Proficiency` holds.
    words = set(rule_key(nearest).split())
    return next((title for title in higher if set(rule_key(title).split()) < words), nearest)


def _spanning(homes: list[Passage], tree: Tree) -> list[str]:
    """Headings over most of a book that has far more in it than these things."""
    book, things, sizes = tree.book_of[homes[0]], set(homes), tree.descendants
    outermost = (each for each in things if things.isdisjoint(each.ancestors()))
    within = sum(1 + sizes[each] for each in outermost if tree.book_of[each] is book)
    least = max(_MOST * len(book.passages), _FAR_MORE * within)
    return [bare_title(p.title) for p in sizes if sizes[p] > least and tree.book_of[p] is book]


def _container(homes: list[Passage], tree: Tree) -> str:
    """The folder of a book that has a file for each thing, or else the book."""
    book = tree.book_of[homes[0]]
    folder, count = Counter(_folder(home) for home in homes).most_common(1)[0]
    is_subfolder = any(_folder(each) != folder for each in book.passages)
    name = _FILE_NUMBER.sub("", re.sub("[-_]", " ", folder.rpartition("/")[2]))
    return name if name and is_subfolder and count >= _MOST * len(homes) else book.title


def _folder(passage: Passage) -> str:
    return passage.file.rpartition("/")[0]


def _is_plural(word: str) -> bool:
    return word.isalpha() and singular(fold(word)) != fold(word)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
