"""The page on which one entry is fixed. Its forms find and preview by coming back to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from glossary.errors import RulebinderError
from glossary.model.book import OVERLAYS, RULINGS, TABLE_ROW
from glossary.model.ids import BookId
from kb._model.fixes import LinkOut, ListedFix, Proposal
from kb._model.records import DoubtFinding
from kb._model.views import EntryView, Section
from kb._service import Queries
from kb._service.fixes import words
from kb._site.pages import Page, frame

_CHOICES = 8
_LATEST = 3


class Choice(NamedTuple):
    """An entry that can be picked. `where` tells it from others."""

    id: str
    title: str
    where: str


@dataclass(frozen=True, kw_only=True)
class FixEntryPage(Page):
    """`asked` is what the address or the posted form says, and its `kind` is the open form.

    `choices` are the entries to merge with or to move under. `proposals` are by their reach, and
    `problem` is why there are none. `unreadable` is why the book cannot be read again.
    """

    template = "manage/fix_entry.html"
    view: EntryView
    home: Section
    asked: Mapping[str, str]
    linked: list[LinkOut]
    latest: list[ListedFix]
    next_doubt: DoubtFinding | None
    unreadable: str
    choices: Mapping[str, list[Choice]]
    later_siblings: int
    proposals: Mapping[str, Proposal] = field(default_factory=dict)
    problem: str = ""

    @classmethod
    def of(
        cls, queries: Queries, view: EntryView, asked: Mapping[str, str], unreadable: str
    ) -> Self:
        game, home = view.game, view.home
        if BookId.parse(home.book["id"]).slug == RULINGS:
            raise RulebinderError("This is a ruling of yours. Edit or withdraw the ruling instead.")
        fixes = [each for each in queries.fixes(game["id"]) if each.book == home.book["id"]]
        is_open = asked["kind"] == "move"
        page = cls(
            view=view,
            home=home,
            asked=asked,
            linked=list({each.to: each for each in queries.links_out(view.entry["id"])}.values()),
            latest=fixes[: -_LATEST - 1 : -1],
            next_doubt=_next_doubt(queries.doubts(game["id"]), view.entry["id"]),
            unreadable=unreadable,
            choices={
                "merge": _to_merge(queries, view, "" if is_open else asked["q"]),
                "move": _to_move_under(queries, view, asked["q"] if is_open else ""),
            },
            later_siblings=queries.later_siblings(home.book["id"], home.position),
            **frame(queries, game),
        )
        try:
            return replace(page, proposals=proposals(queries, view, asked))
        except RulebinderError as error:
            return replace(page, problem=error.on_site)


def proposals(queries: Queries, view: EntryView, asked: Mapping[str, str]) -> dict[str, Proposal]:
    """The ways to make a fix that takes reading the book again, narrowest first."""
    kind, entry = asked["kind"], view.entry["id"]
    if not (kind == "no-title" or (kind in ("word", "new-title") and asked["old"])):
        return {}
    texts = queries.book_texts(view.home.book["id"])
    if kind == "no-title":
        return {"book": words.no_title(texts, entry)}
    if kind == "new-title":
        return {"book": words.new_title(texts, asked["old"])}
    whole = words.correction(texts, asked["old"], asked["new"])
    here = words.correction_in(texts, entry, asked["old"], asked["new"])
    is_narrower = here and len(here.places) < len(whole.places)
    return {"entry": here, "book": whole} if here and is_narrower else {"book": whole}


def _next_doubt(doubts: list[DoubtFinding], entry: str) -> DoubtFinding | None:
    at = next((at for at, each in enumerate(doubts) if each["entry"] == entry), None)
    others = () if at is None else (*doubts[at:], *doubts[:at])
    return next((each for each in others if each["entry"] != entry), None)


def _found(queries: Queries, view: EntryView, query: str) -> list[EntryView]:
    """Search leaves out bare headings, which a name finds."""
    named = queries.lookup(query, view.game["id"])["entries"][: 3 * _CHOICES]
    hits = queries.search(query, view.game["id"], 3 * _CHOICES)["hits"]
    ids = dict.fromkeys([*(each["id"] for each in named), *(each["id"] for each in hits)])
    return [queries.view(each) for each in ids if each != view.entry["id"]]


def _choice(view: EntryView) -> Choice:
    home = view.home
    where = " › ".join(dict.fromkeys([home.book["title"], *home.path[-2:]]))
    return Choice(view.entry["id"], view.entry["title"], f"{where}, {home.place}")


def _to_merge(queries: Queries, view: EntryView, query: str) -> list[Choice]:
    found = _found(queries, view, query or view.entry["title"])
    rules = (e for e in found if e.home.kind != TABLE_ROW and e.home.book["as"] not in OVERLAYS)
    return list(map(_choice, rules))[:_CHOICES]


def _to_move_under(queries: Queries, view: EntryView, query: str) -> list[Choice]:
    """With nothing asked for: the headings above its parent, and those just before it."""
    home = view.home
    if query:
        found = _found(queries, view, query)
    else:
        above = [each["id"] for each in view.breadcrumbs[-2::-1]]
        before = queries.headings_before(home.book["id"], home.position, _CHOICES // 2)
        found = list(map(queries.view, dict.fromkeys([*above, *before])))
    barred = {view.entry["id"], *(each["id"] for each in view.breadcrumbs[-1:])}
    return [
        _choice(each)
        for each in found
        if any(s.book == home.book and s.kind == "heading" for s in each.sections + each.replaced)
        and each.entry["id"] not in barred
        and view.entry["id"] not in (ref["id"] for ref in each.breadcrumbs)
    ][:_CHOICES]
