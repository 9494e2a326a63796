"""Errors that are the user's to mend. Each message names the thing, the cause and the remedy."""

from typing import Literal, NamedTuple


class Question(NamedTuple):
    """What the site asks in a form, where the command line names a flag.

    `about` tells one file or book from another. `choices` are the ids of books or games.
    """

    kind: Literal["password", "encoding", "columns", "version", "game"]
    about: str = ""
    choices: tuple[str, ...] = ()


class RulebinderError(Exception):
    """Something was refused, and the binder is as it was.

    A `remedy` that is given apart is for the terminal. The site shows `site_remedy` instead.
    """

    def __init__(
        self,
        message: str = "",
        remedy: str = "",
        *,
        site_remedy: str = "",
        question: Question | None = None,
    ) -> None:
        super().__init__(f"{message} {remedy}" if remedy else message)
        self.on_site = f"{message} {site_remedy}" if site_remedy else message
        self.question = question


class SourceError(RulebinderError):
    """A book cannot be read."""


class BinderError(RulebinderError):
    """A binder cannot be opened or written."""


class BookConflict(RulebinderError):
    """A book may be a new version of one in the binder, or another book with its name."""


class Conflict(RulebinderError):
    """What a form edits has changed since the form was shown."""


class AlreadyDone(RulebinderError):
    """A form was sent again after its change was made."""


class NotFound(RulebinderError, LookupError):
    """No game, book or entry has that id."""
