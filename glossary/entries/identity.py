"""Whether an added book is a new version of one in the binder. Its text decides, not its path."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from glossary.errors import BookConflict, Question
from glossary.model.book import Book
from glossary.model.ids import BookId
from glossary.text.names import bare_title, name_key, tokenizer

# Two names this similar differ by a typo or two.
_SAME_NAME = 0.7
# A book that has half of another's phrases has so few of a sample less than once in 10¹⁰ times.
_SAMPLED_PHRASES, _LEAST_SHARED = 64, 1 / 8
# A passage's title, text and file.
PassageText = tuple[str, str, str]


class Fingerprint:
    """What a book says, for comparing with another. `load` is called only if it is compared."""

    def __init__(self, load: Callable[[], Iterable[PassageText]]) -> None:
        self._load = load

    @classmethod
    def of(cls, book: Book) -> "Fingerprint":
        return cls(lambda: ((each.title, each.body.text, each.file) for each in book.printed))

    @cached_property
    def _passages(self) -> list[tuple[str, list[str]]]:
        """A title that was made from the file's name is left out, since files get renamed."""
        passages = []
        for title, text, file in self._load():
            key = name_key(bare_title(title))
            whole = f"{'' if text and _is_from_file(title, file) else title} {text}".lower()
            passages.append((key, tokenizer(whole).findall(whole)))
        return passages

    @cached_property
    def _phrases(self) -> set[int]:
        """Runs of three words, hashed."""
        found: set[int] = set()
        for _, words in self._passages:
            padded = ["", *words, ""]
            found.update(map(hash, zip(padded, padded[1:], padded[2:], strict=False)))
        return found

    @cached_property
    def _sample(self) -> set[int]:
        """A set of hashes is in no order that has to do with the text."""
        return set(islice(self._phrases, _SAMPLED_PHRASES))

    @cached_property
    def _words(self) -> int:
        """A hash of them all, in any order."""
        return hash(tuple(sorted(word for _, words in self._passages for word in words)))

    def is_same(self, other: "Fingerprint") -> bool:
        return self._words == other._words

    def is_mostly(self, other: "Fingerprint") -> bool:
        return self.is_mostly_in(other) and other.is_mostly_in(self)

    def is_mostly_in(self, other: "Fingerprint") -> bool:
        # Every book of a game is compared with every other, and nearly all fail on a sample.
        if _LEAST_SHARED * len(self._sample) > len(self._sample & other._phrases):
            return False
        return 2 * len(self._phrases & other._phrases) > len(self._phrases)

    def overlaps(self, other: "Fingerprint") -> bool:
        """As a book does with itself after it has grown or shrunk."""
        return self.is_mostly_in(other) or other.is_mostly_in(self)

    def keeps_titles_of(self, other: "Fingerprint") -> bool:
        ours, theirs = ({key for key, _ in each._passages} for each in (self, other))
        return 2 * len(ours & theirs) > len(theirs)


def _is_from_file(title: str, file: str) -> bool:
    return name_key(file.rpartition(".")[0]).endswith(name_key(title))


@dataclass(frozen=True, slots=True)
class KnownBook:
    """A book in the binder, or one that `is_arriving` earlier in the same command.

    `former_ids` are those that it had in other games.
    """

    id: BookId
    layer: str
    origin: str
    text: Fingerprint
    is_game_guessed: bool
    former_ids: frozenset[BookId] = frozenset()
    is_arriving: bool = False


@dataclass(frozen=True, slots=True)
class Arrival:
    """A book that is being added, called `name` in messages. `layer` is None unless stated."""

    id: BookId
    name: str
    layer: str | None
    origin: str
    text: Fingerprint
    is_game_stated: bool
    is_id_stated: bool


def earlier_version(new: Arrival, known: Sequence[KnownBook]) -> KnownBook | None:
    """The book whose place it takes, if there is one. Refuses to guess."""
    namesake = next((old for old in known if old.id == new.id), None)
    if namesake and _is_revised(namesake, new):
        return namesake
    others = [
        old
        for old in known
        if old is not namesake
        and old.layer != "summary"
        and (old.id.slug == new.id.slug or new.id in old.former_ids or not new.is_id_stated)
    ]
    versions = list(_versions(new, others))
    for is_surer in (lambda old: old.origin == new.origin, lambda old: old.id.game == new.id.game):
        versions = list(filter(is_surer, versions)) or versions
    if len(versions) > 1:
        raise BookConflict(
            f"{new.name} could be a new version of {' or '.join(str(old.id) for old in versions)}.",
            "Say which with --replace ID.",
            question=_which(new, *versions),
        )
    if versions:
        return versions[0]
    if namesake:
        raise BookConflict(
            f"{new.name}: {new.id.game} already has a different book with the id {new.id.slug}.",
            f"To keep both, give this one another id with --book ID; "
            f"to put it in the other's place, use --replace {new.id.slug}.",
            question=_which(new, namesake),
        )
    if not new.is_id_stated:
        _refuse_near_copy(new, others)
    return None


def _which(new: Arrival, *olds: KnownBook) -> Question:
    return Question("version", new.origin, tuple(str(o.id) for o in olds if not o.is_arriving))


def _is_revised(old: KnownBook, new: Arrival) -> bool:
    """For a book of the same id. A file that is saved in the same place may have changed more."""
    if old.origin == new.origin:
        return new.text.keeps_titles_of(old.text) or new.text.overlaps(old.text)
    return new.layer in (None, old.layer) and new.text.is_mostly(old.text)


def _versions(new: Arrival, others: list[KnownBook]) -> Iterator[KnownBook]:
    for old in others:
        if new.is_game_stated and old.id.game != new.id.game and new.id not in old.former_ids:
            is_version = _is_corrected_game(old, new)
        elif old.origin == new.origin or old.id.slug == new.id.slug or new.id in old.former_ids:
            is_version = _is_revised(old, new)
        else:
            is_version = new.layer in (None, old.layer) and new.text.is_same(old.text)
        if is_version:
            yield old


def _is_corrected_game(old: KnownBook, new: Arrival) -> bool:
    """As against a second edition, or the same book for a second game."""
    if old.is_arriving:
        return False
    if old.origin != new.origin:
        return old.is_game_guessed and new.layer in (None, old.layer) and new.text.is_same(old.text)
    if old.is_game_guessed:
        return new.text.overlaps(old.text)
    return _is_respelt(old.id.game, new.id.game) and new.text.is_same(old.text)


def _is_respelt(old: str, new: str) -> bool:
    shorter, longer = sorted((set(old.split("-")), set(new.split("-"))), key=len)
    is_extended = shorter < longer
    return is_extended or SequenceMatcher(None, old, new).ratio() >= _SAME_NAME


def _refuse_near_copy(new: Arrival, others: list[KnownBook]) -> None:
    for old in others:
        is_near = old.id.game == new.id.game or not (new.is_game_stated or old.is_arriving)
        if is_near and new.layer in (None, old.layer) and new.text.is_mostly(old.text):
            game = "" if old.id.game == new.id.game else ", or name its game with --game"
            raise BookConflict(
                f"{new.name}: this is mostly the same text as the book {old.id.slug} of "
                f"{old.id.game}.",
                f"If it is a new version, use --replace {old.id.slug}; "
                f"to keep both, use --book {new.id.slug}{game}.",
                question=_which(new, old),
            )
