"""Moving books to another game, with the errata, history and addresses that belong to them."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import count

from glossary.entries.previous_build import PreviousBuild
from glossary.model.book import RULINGS, Book, is_secrets, secrets_slug
from glossary.model.fixes import joined
from glossary.model.ids import BookId, EntryId
from glossary.model.tree import Tree
from kb._books.draft import Draft, GameDraft
from kb._storage.moves import Move


def move_books(draft: Draft, books: Sequence[BookId], to: GameDraft) -> dict[BookId, BookId]:
    """The new id of each book that moved. Neither game may have been changed but by a move."""
    by_game: dict[str, list[str]] = defaultdict(list)
    for game, slug in books:
        by_game[game].append(slug)
    moves = [
        move
        for game, slugs in by_game.items()
        if game != to.id
        for move in _move(draft.edit(game), slugs, to)
    ]
    draft.moves += moves
    return {move.old: move.new for move in moves}


def join_books(draft: Draft, game: GameDraft, slugs: Sequence[str], slug: str) -> None:
    """Make some books count as the earlier version of one that is about to be put in `slug`."""
    parts = [game.stored.pop(each) for each in slugs]
    for part in parts:
        del game.books[part.slug]
        game.books.pop(secrets_slug(part.slug), None)
        draft.moves.append(Move(BookId(game.id, part.slug), BookId(game.id, slug), {}))
        part.slug = slug
    passages = [passage for part in parts for passage in part.passages]
    gm_only = any(part.gm_only for part in parts)
    whole = replace(parts[0], passages=passages, gm_only=gm_only)
    whole.set_fixes(joined(fix for part in parts for fix in part.fixes.made))
    game.books[slug] = game.stored[slug] = whole


def _move(source: GameDraft, slugs: list[str], target: GameDraft) -> Iterator[Move]:
    moving = [source.books[slug] for slug in slugs]
    moving += _secrets(source, moving)
    moving += _followers(source, moving)
    moving += _secrets(source, moving)
    # A book gets its new slug before its secrets, which take theirs from it.
    moving.sort(key=lambda book: is_secrets(book.slug))
    secrets_slugs: dict[str, str] = {}
    for book in moving:
        if source.books.get(book.slug) is book:
            del source.books[book.slug]
    old_ids = [BookId(source.id, book.slug) for book in moving]
    before = source.previous
    if not (target.previous.given or target.previous.retired):
        # In a new game, the entries keep their slugs.
        kept = {passage: before.slugs[passage] for book in moving for passage in book.passages}
        target.previous = PreviousBuild(Tree(moving), kept, before.redirects, before.local)
    else:
        _rename_exported_slugs(moving, target)
    for book in moving:
        if book.slug == RULINGS and RULINGS in target.books:
            target.books[RULINGS].passages += book.passages
            continue
        slug = secrets_slugs.get(book.slug) or _free_slug(book.slug, target.books)
        secrets_slugs[secrets_slug(book.slug)], book.slug = secrets_slug(slug), slug
        book.guessed_from = None
        book.options["game"] = target.id
        target.books[book.slug] = book
    target.moved_from.append(source.id)
    target.settle()
    for old, book in zip(old_ids, moving, strict=True):
        now = {before.slugs[p]: target.previous.slugs[p] for p in reversed(book.passages)}
        now |= {alias: now[slug] for alias, slug in before.redirects.items() if slug in now}
        entries = {str(EntryId(source.id, a)): str(EntryId(target.id, b)) for a, b in now.items()}
        yield Move(old, BookId(target.id, book.slug), entries)


def _secrets(game: GameDraft, moving: list[Book]) -> list[Book]:
    secrets = (game.books.get(secrets_slug(book.slug)) for book in moving)
    return [book for book in secrets if book and book not in moving]


def _followers(game: GameDraft, moving: list[Book]) -> list[Book]:
    """The errata and house rules that would have nothing left to change."""
    if all(book.is_overlay for book in moving):
        return []
    staying = [book for book in game.books.values() if book not in moving]
    rules = [book for book in staying if not book.is_overlay]

    def entries(books: list[Book]) -> set[str]:
        return {game.previous.slugs[passage] for book in books for passage in book.passages}

    gone, left = entries(moving), entries([book for book in rules if book.layer == "rules"])

    def follows(changed: set[str]) -> bool:
        return not rules or bool(changed & gone and not changed & left)

    overlays = [book for book in staying if book.is_overlay]
    followers = [book for book in overlays if follows(entries([book]))]
    if (rulings := game.books.get(RULINGS)) and rulings not in followers:
        # Each ruling stands by itself, so some may go and some stay.
        going = [each for each in rulings.passages if follows({game.previous.slugs[each]})]
        rulings.passages = [each for each in rulings.passages if each not in going]
        followers += [replace(rulings, passages=going, options={})] if going else []
    return followers


def _rename_exported_slugs(books: list[Book], target: GameDraft) -> None:
    """Passages that an export gave one slug are one entry, which holds only within their game."""
    theirs = {p.exported.slug for p in target.previous.tree if p.exported}
    ours = {p.exported.slug for book in books for p in book.passages if p.exported}
    taken = theirs | ours
    renamed = {slug: _free_slug(slug, taken) for slug in ours & theirs}
    for passage in (each for book in books for each in book.passages):
        if state := passage.exported:
            passage.exported = state._replace(
                slug=renamed.get(state.slug, state.slug),
                links=[(text, renamed.get(to, to)) for text, to in state.links],
            )


def _free_slug(slug: str, taken: Container[str]) -> str:
    numbered = (f"{slug}-{number}" if number > 1 else slug for number in count(1))
    return next(each for each in numbered if each not in taken)
