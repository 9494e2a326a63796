"""Which books a copy of a binder holds."""

from collections.abc import Sequence
from dataclasses import dataclass

from glossary.model.ids import BookId


@dataclass(frozen=True, slots=True)
class Selection:
    """The ids of some `books`, or else a `game`, or else everything.

    `for_players` leaves out game-master-only books, even those that are named. `with_changes`
    brings along the errata and house rules on the books that are named.
    """

    books: Sequence[str] = ()
    game: str | None = None
    for_players: bool = False
    with_changes: bool = False

    def has_game(self, game: str) -> bool:
        if self.books:
            return any(BookId.parse(book).game == game for book in self.books)
        return self.game in (None, game)

    def is_everything(self, hidden_books: Sequence[str]) -> bool:
        return not (self.books or self.game or (self.for_players and hidden_books))
