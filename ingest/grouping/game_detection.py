"""What game a text says it belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, islice

from glossary.model.body import Paragraph
from glossary.text.names import name_key
from glossary.text.sentences import split_sentences
from ingest.blocks import Document, Heading
from ingest.structure.text_predicates import is_sentence

_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][\w'’&-]{0,30}"
_ORDINAL = r"\d{1,3}(?:st|nd|rd|th|ST|ND|RD|TH)"
_NAME = (
    rf"(?<![\w'’&-])(?P<name>(?:{_ORDINAL} )?{_CAPITALISED}"
    rf"(?: (?:(?:of|the|in|&) ){{0,2}}{_CAPITALISED}){{0,5}}?)"
)
_GENRE = r"(?:(?:TT)?RPG|Role[- ]?[Pp]laying Game)"
_WITH_GENRE = re.compile(rf"{_NAME}(?P<genre>:? {_GENRE})\b")
_WITH_REFERENCE = re.compile(rf"{_NAME}:? (?:SRD|System Reference Document)\b")
_DEFINED = re.compile(
    r"(?P<welcome>Welcome to (?:the )?)?"
    rf"{_NAME}(?P<genre> {_GENRE})?(?(welcome)(?: is|,)| is) an? (?:[\w'’-]+,? ){{0,6}}?"
    r"(?i:role[- ]?playing game|(?:tt)?rpg|(?:tabletop|adventure|story(?:telling)?) game)\b"
)
_WELCOMED = re.compile(rf"Welcome to (?:the )?{_NAME}(?=[.,!:]|$)")
_OWNER = re.compile(
    rf"(?<!\b[Tt]he )(?<!\b[Aa] )(?<!\b[Aa]n )(?<!our )(?<!ach ){_NAME}['’]s (?:\w+ ){{0,2}}"
    r"(?:rules|goal|system|mechanics)\b"
)
_CREDIT = re.compile(
    r"©|\b(?:based (?:up)?on|inspired|derived|adapted|thanks|copyright|trademarks?|licen[cs]ed?"
    r"|compatible|convert\w*|borrow\w*|unlike|such as|taken from)\b",
    re.IGNORECASE,
)

_SUFFIX = re.compile(rf":? (?:{_GENRE}|SRD)$", re.IGNORECASE)
# Words that stand before a name, or before "RPG", without being part of a name.
_NOT_A_NAME = re.compile(
    r"(?:(?:an?|the|this|that|these|it|our|your|my|any|every|each|other|another|most|many|some|what"
    r"|which|is|in|of|to|for|with|about|as|if|when|while|welcome|using|playing|running|tabletop"
    r"|fantasy|chapter|part|&)(?: |$))+",
    re.IGNORECASE,
)
_OPENING_BLOCKS = 20  # about a title page and an introduction, where a book names its game
_PLAIN_WEIGHT = 2  # two mentions in passing, or one sentence that says what the game is


@dataclass(slots=True)
class Mentions:
    """The evidence for one game: how much there is, and how it spells the name."""

    weight: int = 0
    in_opening: bool = False
    spellings: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return self.spellings.most_common(1)[0][0]

    def absorb(self, other: "Mentions") -> None:
        self.weight += other.weight
        self.in_opening |= other.in_opening
        self.spellings += other.spellings


def game_key(name: str) -> str:
    """What `X`, `X RPG` and `The X Roleplaying Game` have in common."""
    return name_key(_SUFFIX.sub("", name)).removeprefix("the ")


def game_in_text(documents: list[Document]) -> str | None:
    """The game that the documents name most, or else the one that their opening hints at."""
    return _named_game(documents) or _hinted_game(documents[0])


def games_of_books(books: list[list[Document]]) -> list[str | None]:
    """Each book's game. One that names none is of a neighbour's, if it mentions that."""
    names = list(map(game_in_text, books))
    spelling = {game_key(name): name for name in reversed(names) if name}

    def game_of(documents: list[Document], name: str | None) -> str | None:
        if name or not spelling:
            return name and spelling[game_key(name)]
        found = set().union(*(_keys_mentioned(each, set(spelling)) for each in documents))
        return spelling[found.pop()] if len(found) == 1 else None

    return list(map(game_of, books, names))


def games_apart(documents: list[Document]) -> list[str | None] | None:
    """Each document's game, if they plainly are of different games and not one book's chapters."""
    if len(documents) < 2:
        return None
    stated = [document.meta.get("game") for document in documents]
    plain = [name or _plain_game(each) for name, each in zip(stated, documents, strict=True)]
    keys = {game_key(name) for name in plain if name}
    if len(keys) < 2:
        return None
    mentioned = [_keys_mentioned(document, keys) for document in documents]
    # Most chapters of a book do not name their game, and one that is about another game still
    # mentions its own.
    in_common = set.intersection(*compress(mentioned, plain))
    like_chapters = plain.count(None) > len(plain) / 2 or in_common
    if like_chapters and len({game_key(name) for name in stated if name}) < 2:
        return None
    everywhere = _mentions(documents)
    spelling = {key: everywhere[key].name for key in keys if key in everywhere}
    spelling |= {game_key(name): name for name in stated if name}

    def game_of(document: Document, name: str | None, found: set[str]) -> str | None:
        name = name or game_in_text([document]) or (min(found) if len(found) == 1 else None)
        return name and spelling.get(game_key(name), name)

    return list(map(game_of, documents, plain, mentioned))


def _named_game(documents: list[Document]) -> str | None:
    credible = [m for m in _mentions(documents).values() if m.in_opening or m.weight > 1]
    return max(credible, key=lambda m: m.weight).name if credible else None


def _plain_game(document: Document) -> str | None:
    """A game that is named from the start, more than in passing, and well ahead of any other."""
    ranked = sorted(_mentions([document]).values(), key=lambda m: -m.weight)
    if not ranked or ranked[0].weight < _PLAIN_WEIGHT or not ranked[0].in_opening:
        return None
    return None if ranked[1:] and ranked[1].weight * 2 > ranked[0].weight else ranked[0].name


def _hinted_game(document: Document) -> str | None:
    """A name that the opening welcomes the reader to, or gives as the owner of the rules."""
    for text in islice(_texts(document), _OPENING_BLOCKS):
        found = _WELCOMED.search(text)
        if not found and is_sentence(text) and re.search(r"\b(?:game|rules)\b", text):
            found = _OWNER.search(text)
        if found and not _NOT_A_NAME.match(found["name"]):
            return found["name"]
    return None


def _texts(document: Document) -> Iterator[str]:
    yield from (document.meta[key] for key in ("title", "site") if key in document.meta)
    for block in document.blocks:
        if isinstance(block.content, Heading):
            yield block.content.title
        elif isinstance(block.content, Paragraph):
            yield block.content.rich.text


def _keys_mentioned(document: Document, keys: set[str]) -> set[str]:
    text = f" {name_key(' '.join(_texts(document)))} "
    return {key for key in keys if f" {key} " in text}


def _mentions(documents: list[Document]) -> dict[str, Mentions]:
    games: defaultdict[str, Mentions] = defaultdict(Mentions)
    for document in documents:
        for position, text in enumerate(_texts(document)):
            for name, weight in _names_in(text):
                found = Mentions(weight, position < _OPENING_BLOCKS, Counter([name]))
                games[game_key(name)].absorb(found)
    return _without_leading_words(games)


def _names_in(text: str) -> Iterator[tuple[str, int]]:
    """Each name with its weight. A sentence that gives credit speaks of some other game."""
    if not (
        "game" in text or "Game" in text or "RPG" in text or "SRD" in text or "e Document" in text
    ):
        return
    for sentence in split_sentences(text, wrapped=True):
        credit = _CREDIT.search(sentence)
        weights: Counter[str] = Counter()
        for pattern, weight in ((_WITH_GENRE, 1), (_WITH_REFERENCE, 1), (_DEFINED, _PLAIN_WEIGHT)):
            for found in pattern.finditer(sentence, 0, credit.start() if credit else len(sentence)):
                lead = _NOT_A_NAME.match(found["name"])
                name = found["name"][lead.end() if lead else 0 :]
                if name and not re.fullmatch(_GENRE, name):
                    weights[name + (found.groupdict().get("genre") or "")] += weight
        yield from weights.items()


def _without_leading_words(games: dict[str, Mentions]) -> dict[str, Mentions]:
    """Counts `Learning X RPG` towards `X RPG`, where that is the commoner."""
    for key in sorted(games, key=len, reverse=True):
        parts = key.split()
        for start in range(1, len(parts)):
            shorter = games.get(" ".join(parts[start:]))
            if shorter and shorter.weight >= games[key].weight:
                longer = games.pop(key)
                shorter.absorb(Mentions(longer.weight, longer.in_opening))
                break
    return dict(games)
