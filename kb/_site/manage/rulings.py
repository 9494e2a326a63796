"""The pages for making, editing and withdrawing a ruling."""

from dataclasses import dataclass
from typing import Self

from kb._model.house_rules import HouseRule
from kb._model.views import EntryView
from kb._service import Queries
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class RulingPage(Page):
    """`edited` is None for a new ruling, and also when the one that was asked for `has_gone`.

    `others` are the entry's other rulings. `rulings` has them newest first, with None for this one.
    """

    template = "manage/ruling.html"
    view: EntryView
    edited: HouseRule | None
    has_gone: bool
    others: list[HouseRule]
    rulings: list[HouseRule | None]
    is_book_hidden: bool

    @classmethod
    def of(cls, queries: Queries, entry_id: str, version: str) -> Self:
        view = queries.view(entry_id)
        rulings = queries.rulings(view.entry["id"])
        edited = next((each for each in rulings if each.version == version), None)
        in_order = [None if each is edited else each for each in reversed(rulings)]
        return cls(
            rulings=in_order if edited else [None, *in_order],
            view=view,
            edited=edited,
            has_gone=bool(version) and edited is None,
            others=[each for each in rulings if each is not edited],
            is_book_hidden=queries.are_rulings_hidden(view.game["id"]),
            **frame(queries, view.game),
        )


@dataclass(frozen=True, kw_only=True)
class NewRulePage(Page):
    template = "manage/new_rule.html"
