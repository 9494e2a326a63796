"""Errors that are the user's to mend. Each message names the thing, the cause and the remedy."""


class RulebinderError(Exception):
    """Something was refused, and the binder is as it was."""


class SourceError(RulebinderError):
    """A book cannot be read."""


class BinderError(RulebinderError):
    """A binder cannot be opened or written."""


class BookConflict(RulebinderError):
    """A book may be a new version of one in the binder, or another book with its name."""


class NotFound(RulebinderError, LookupError):
    """No game, book or entry has that id."""
