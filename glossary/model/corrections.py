"""What a book's owner says about its entries, overruling what would be inferred."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Corrections:
    """Stored with the book, since they apply whenever its game is rebuilt.

    Entries are named by title, and where that is not enough, by path: `Combat > Cover`.
    """

    # From a passage of this book to its new title.
    retitle: dict[str, str] = field(default_factory=dict)
    # From a passage of this book to the heading that it belongs under, or to "" for none.
    move: dict[str, str] = field(default_factory=dict)
    # The passages that have been compared with the book, and so carry no doubt.
    checked: list[str] = field(default_factory=list)
    merge: list[list[str]] = field(default_factory=list)
    split: list[str] = field(default_factory=list)
    # From an entry to its other names.
    aliases: dict[str, list[str]] = field(default_factory=dict)
    never_link: list[str] = field(default_factory=list)
    # From an entry to those that it must not link to.
    unlink: dict[str, list[str]] = field(default_factory=dict)
    # From an entry to words in it, and from those to the entry that they mean.
    link: dict[str, dict[str, str]] = field(default_factory=dict)
    # In errata and house rules: what these passages do to the rule beneath.
    replaces: list[str] = field(default_factory=list)
    amends: list[str] = field(default_factory=list)
    # The findings of `check` to leave unreported, by id or by the name that they are about.
    dismiss: list[str] = field(default_factory=list)
    # The check that the game's dice follow.
    check: str = ""
