"""The page that lists a game's house rules."""

from dataclasses import dataclass
from typing import Self

from kb._model.house_rules import HouseRule
from kb._model.records import Game
from kb._service import Queries
from kb._site.pages import Page, frame


@dataclass(frozen=True, kw_only=True)
class HouseRulesPage(Page):
    template = "house_rules.html"
    rules: list[HouseRule]

    @classmethod
    def of(cls, queries: Queries, game: Game) -> Self:
        rules = queries.house_rules(game["id"])
        listed = [rule._asdict() | {"book": rule.book["id"]} for rule in rules]
        return cls(data={"game": game, "rules": listed}, rules=rules, **frame(queries, game))
