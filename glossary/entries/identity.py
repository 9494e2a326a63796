"""Whether an added book is a new version of one that its game already has."""

from glossary.entries.similarity import mostly_shared, phrases
from glossary.errors import BookConflict
from glossary.model.book import Book


def check_identity(book: Book, books: dict[str, Book], game: str, named: bool) -> None:
    """Refuse to guess whether a book is a new version of another."""
    file = book.passages[0].file if len({p.file for p in book.passages}) == 1 else book.title
    if namesake := books.get(book.slug):
        if namesake.origin != book.origin and not (
            namesake.layer == book.layer and mostly_shared(phrases(book), phrases(namesake))
        ):
            raise BookConflict(
                f"{file}: {game} already has a different book with the id {book.slug}. "
                f"To keep both, give this one another id with --book ID; "
                f"to put it in the other's place, use --replace {book.slug}."
            )
        return
    peers = [] if named else [other for other in books.values() if other.layer == book.layer]
    ours = phrases(book) if peers else set()
    for other in peers:
        if mostly_shared(ours, phrases(other)):
            raise BookConflict(
                f"{file}: this is mostly the same text as the book {other.slug} of {game}. "
                f"If it is a new version, use --replace {other.slug}; "
                f"to keep both, use --book {book.slug}."
            )
