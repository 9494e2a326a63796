"""What a page knows of the owner who is looking at it. For anyone else, `owner` is None."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from glossary.errors import Conflict


@dataclass(frozen=True, slots=True)
class Form:
    """What a form sent. Beside each field, `was.NAME` has the value that it first showed."""

    values: dict[str, list[str]] = field(default_factory=dict)

    def text(self, name: str) -> str:
        return _plain(self.values.get(name, [""])[0])

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def is_changed(self, name: str) -> bool:
        if f"was.{name}" not in self.values:
            return name in self.values
        return self.text(name) != self.text(f"was.{name}")

    def changed(self, name: str) -> str | None:
        """None for a field that was left alone, so that it undoes no other tab's change."""
        return self.text(name) if self.is_changed(name) else None

    def shown(self, name: str, saved: str) -> str:
        return self.text(name) if self.is_changed(name) else saved

    def clashes(self, name: str, saved: str) -> bool:
        """Whether this form and another have changed a field, in different ways."""
        if f"was.{name}" not in self.values or not self.is_changed(name):
            return False
        return _plain(saved) not in (self.text(f"was.{name}"), self.text(name))

    def refuse_clashes(self, saved: Mapping[str, str]) -> None:
        if any(self.clashes(name, value) for name, value in saved.items()):
            raise Conflict(
                "This was changed in another tab or on another device, so yours has not been "
                "saved. Both versions are below. Save again to keep yours."
            )


@dataclass(frozen=True, slots=True)
class OwnerView:
    """`form` and `error` are those of a post that is shown again. `hidden` are entry ids."""

    csrftoken: str
    here: str
    as_player: bool = False
    can_sign_out: bool = False
    hidden: Collection[str] = ()
    notice: str = ""
    error: str = ""
    form: Form = field(default_factory=Form)
    once: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    @property
    def post_to(self) -> str:
        """A failed post to the page's very address would take its place in the history."""
        if self.here.endswith(("?sent", "&sent")):
            return self.here
        return f"{self.here}{'&' if '?' in self.here else '?'}sent"


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
