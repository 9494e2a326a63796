"""The pages for managing books and games."""

from dataclasses import dataclass
from typing import Self

from kb._service import Queries
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class ManagePage(Page):
    template = "manage/overview.html"

    @classmethod
    def of(cls, queries: Queries) -> Self:
        return cls(data={"games": queries.game_summaries()}, **frame(queries))
