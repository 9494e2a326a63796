"""A book's secrets, which are a second book that only the game master sees."""

from glossary.model.book import Book, secrets_slug
from kb._books.draft import GameDraft


def put_secrets(game: GameDraft, book: Book, secrets: Book | None) -> None:
    """In place of those that the book's earlier version had."""
    slug = secrets_slug(book.slug)
    if secrets is None:
        game.books.pop(slug, None)
        return
    secrets.slug, secrets.gm_only = slug, True
    if earlier := game.books.get(slug):
        secrets.set_fixes(earlier.fixes.made)
    game.books[slug] = secrets
    describe_secrets(game, book)


def describe_secrets(game: GameDraft, book: Book) -> None:
    if secrets := game.books.get(secrets_slug(book.slug)):
        secrets.title, secrets.layer = f"{book.title} (secrets)", book.layer
        secrets.licence, secrets.credit = book.licence, book.credit
        secrets.language = book.language
