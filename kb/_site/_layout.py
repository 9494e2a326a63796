"""What the templates call: addresses, marked snippets and the A–Z."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from markupsafe import Markup

from kb._html import section_html
from kb._types import EntryRef
from kb._urls import ROOT, entry_path, game_path
from kb._views import Section


@dataclass(frozen=True, slots=True)
class Links:
    """Builds every address of the site. `path` puts `base_url` before a path."""

    path: Callable[[str], str]

    def page(self, route: str = "", /, **arguments: object) -> str:
        """A path under /-/rules, with those of the arguments that have a value."""
        query = urlencode({key: value for key, value in arguments.items() if value})
        return self.path(ROOT + route) + (f"?{query}" if query else "")

    def game(self, game_id: str) -> str:
        return self.path(game_path(game_id))

    def entry(self, entry_id: str) -> str:
        return self.path(entry_path(entry_id))

    def body(self, section: Section) -> Markup:
        return Markup(section_html(section, self.entry))


def marked(text: str, marks: Iterable[list[int]]) -> Markup:
    """`text`, escaped, with <mark> around the given ranges."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(marks):
        if end > done:
            start = max(start, done)
            parts += (text[done:start], Markup("<mark>{}</mark>").format(text[start:end]))
            done = end
    return Markup().join([*parts, text[done:]])


def by_initial(entries: Iterable[EntryRef]) -> dict[str, list[EntryRef]]:
    groups: dict[str, list[EntryRef]] = {}
    for entry in entries:
        groups.setdefault(_initial(entry["title"]), []).append(entry)
    return dict(sorted(groups.items()))


def _initial(title: str) -> str:
    first = next((each for each in unicodedata.normalize("NFKD", title) if each.isalnum()), "#")
    # Ideographs would each make a group of their own.
    is_letter = first.isalpha() and not unicodedata.name(first, "").startswith("CJK")
    return first.upper()[0] if is_letter else "#"
