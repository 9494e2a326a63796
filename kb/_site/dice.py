"""The dice page: a check's form, its chart, and the entries that lead to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil, gcd
from typing import NamedTuple

from glossary.dice import BOUNDS, DEFAULTS
from glossary.dice.model import Check
from glossary.text.names import name_key
from kb._model.records import EntryRef, Game
from kb._model.views import EntryView
from kb._service.dice import Chances
from kb._site.pages import Page

LABELS = {
    "advantage": "Advantages",
    "disadvantage": "Disadvantages",
    "plot_die": "Roll the plot die",
    "plot_die_first": "Double the plot die before the d20",
    "opportunity_range": "Opportunity from",
    "complication_range": "Complication up to",
    "determination": "Determination dice",
}
# As many labels as fit beneath a chart on a phone.
_MOST_TICKS = 9


class Bar(NamedTuple):
    """`middle` and `height` are percentages of the chart."""

    label: str
    chance: float
    at_least: float
    middle: float
    height: float
    meets: bool
    has_tick: bool


@dataclass(frozen=True, slots=True)
class Chart:
    """`threshold` is the place where totals begin to meet the target, if that is on the chart."""

    bars: list[Bar]
    bar_width: float
    threshold: float | None


@dataclass(frozen=True, kw_only=True)
class DicePage(Page):
    """With no `chart`, the `form` was refused, and `data` says why.

    `address` is the last part of its path: a game's id, a check's, or nothing for plain dice.
    `offered` are the binder's games that have a check, and `rules` this check's entries by name.
    """

    template = "dice.html"
    check: Check
    address: str
    offered: list[tuple[Game, Check]]
    rules: dict[str, EntryRef]
    form: dict[str, str]
    chart: Chart | None = None
    labels: Mapping[str, str] = field(default_factory=lambda: LABELS)
    bounds: Mapping[str, tuple[int, int]] = field(default_factory=lambda: BOUNDS)
    defaults: Mapping[str, object] = field(default_factory=lambda: DEFAULTS)


def chart_of(odds: Chances) -> Chart:
    totals, against = odds["distribution"], odds["against"]
    low, high = totals[0]["total"], totals[-1]["total"]
    # Multiplied dice reach only every so many totals.
    stride = gcd(*(each["total"] - low for each in totals)) or 1
    slot, tallest = 100 / ((high - low) / stride + 1), max(each["chance"] for each in totals)
    least_step = ceil((high - low + 1) / _MOST_TICKS)
    step = next(n * 10**e for e in range(9) for n in (1, 2, 5) if n * 10**e >= least_step)
    bars, at_least = [], 0.0
    for each in reversed(totals):
        total, chance = each["total"], each["chance"]
        # Adding floats must not make a total certain, nor leave the lowest one in doubt.
        at_least = 1.0 if total == low else min(at_least + chance, 1 - 1e-12)
        bars.append(
            Bar(
                label=f"{total}+" if odds["open_ended"] and total == high else str(total),
                chance=chance,
                at_least=at_least,
                middle=round(((total - low) / stride + 0.5) * slot, 3),
                height=round(100 * chance / tallest, 2),
                meets=against is not None and total >= against,
                has_tick=total % step == 0,
            )
        )
    threshold = None
    if against is not None and low < against <= high:
        threshold = ceil((against - low) / stride) * slot
    return Chart(bars[::-1], round(min(slot * (0.84 if slot > 1 else 1), 14), 3), threshold)


def check_explained_by(view: EntryView) -> Check | None:
    check, entry = view.home.check, view.entry
    names = {_singular(name) for name in (entry["title"], *entry["aliases"])}
    return check if check and not names.isdisjoint(map(_singular, check.rules)) else None


def _singular(name: str) -> str:
    return name_key(name).removesuffix("s")
