"""The slugs, former slugs and exported names that give nothing away."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import Book, ExportedState, Passage
from glossary.text.names import slugify


@dataclass(frozen=True, slots=True)
class Secrets:
    """The words that only hidden text has."""

    words: frozenset[str] = frozenset()

    def __or__(self, other: "Secrets") -> "Secrets":
        return Secrets(self.words | other.words)

    def in_(self, name: str) -> bool:
        return not self.words.isdisjoint(_slug_words([name]))


class Names:
    """A name may come from a hidden book that shares the entry, or that stood beside it."""

    def __init__(
        self, whole: PreviousBuild, books: Sequence[Book], earlier: Sequence[tuple[str, str]]
    ) -> None:
        self._was = whole.slugs
        visible = {passage: book for book in books for passage in book.passages}
        hidden = [passage for passage in whole.tree if passage not in visible]
        shown = {book.slug for book in books}
        seen = _vocabulary(books, visible, (text for book, text in earlier if book in shown))
        unseen = _vocabulary(whole.tree.books, hidden, (text for _, text in earlier))
        self.secrets = Secrets(frozenset(unseen - seen))
        self._shared = {whole.slugs[passage] for passage in hidden}
        self._wording: dict[str, list[str]] = defaultdict(list)
        for passage, book in visible.items():
            self._wording[whole.slugs[passage]] += (book.title, *passage.path, *_texts(passage))

        self._now = {slug: slug for slug in self._wording if self._is_safe(slug, slug)}
        taken = set(self._now)
        for passage, book in visible.items():
            if (slug := whole.slugs[passage]) not in self._now:
                own = slugify(passage.title) or "entry"
                while own in taken:
                    own += f"-{book.slug}"
                self._now[slug] = own
                taken.add(own)
        self.slugs = {passage: self._now[whole.slugs[passage]] for passage in visible}
        self.redirects = {
            old: self._now[new]
            for old, new in whole.redirects.items()
            if new in self._now and self._is_safe(old, new)
        }
        self._exported = {p.exported.slug: self.slugs[p] for p in visible if p.exported}

    def exported_state(self, passage: Passage) -> ExportedState | None:
        if not (state := passage.exported):
            return None
        now = self._exported
        return state._replace(
            slug=self.slugs[passage],
            aliases=[name for name in state.aliases if self._is_safe(name, self._was[passage])],
            links=[(text, now[slug]) for text, slug in state.links if slug in now],
        )

    def _is_safe(self, name: str, entry: str) -> bool:
        if entry in self._shared:
            return _slug_words([name]) <= _slug_words(self._wording[entry])
        return not self.secrets.in_(name)


def _vocabulary(
    books: Iterable[Book], passages: Iterable[Passage], earlier: Iterable[str]
) -> set[str]:
    about = (text for book in books for text in (book.slug, book.title))
    return _slug_words([*about, *earlier, *(text for each in passages for text in _texts(each))])


def _texts(passage: Passage) -> tuple[str, ...]:
    return passage.title, passage.body.text, *passage.aliases


def _slug_words(texts: Iterable[str]) -> set[str]:
    """As a slug would spell them. A number only tells namesakes apart."""
    tokens = {token for text in texts for token in text.split()}
    parts = {part for token in tokens for part in slugify(token).split("-")}
    return {part for part in parts if part and not part.isdigit()}
