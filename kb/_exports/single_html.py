"""One HTML file. Its markup is the only copy of the rules: previews and search read from it."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from markupsafe import Markup, escape

from kb._exports.offline import (
    PAGE_SCRIPTS,
    SEARCH_SCRIPTS,
    OfflineLinks,
    by_id,
    catalogue_pages,
    outlines_of,
    script_json,
    search_row,
)
from kb._model.records import Book, Game
from kb._model.views import EntryView, Section
from kb._render.html import section_html
from kb._service import Queries
from kb._site import assets, render
from kb._site.catalogue import CataloguePage
from kb._site.pages import GamePage, Page, frame

_SCRIPTS = (*SEARCH_SCRIPTS, "file-source.js", *PAGE_SCRIPTS)
# Runs before the body is read, so that a phone never lays out every rule at once.
_FIRST_SCRIPT = 'document.documentElement.classList.add("paged");'
# A book's own quotation marks are escaped, so only our markup can match.
_RUN_IN = '<div class="run-in">'

_Place = tuple[str, int]


@dataclass(frozen=True, slots=True)
class _Leaf:
    """An entry's page. `borrowed` are its passages that stand within another entry's page."""

    view: EntryView
    borrowed: list[Section]


@dataclass(frozen=True, slots=True)
class _FileLinks(OfflineLinks):
    """`anchors` names the passages that stand within another entry's page."""

    anchors: Mapping[_Place, str]
    given: set[_Place] = field(default_factory=set)

    def within(self, section: Section) -> str:
        return _address(self.anchors[_place(section)])

    def body(self, section: Section, *, ids: bool = False) -> Markup:
        run_ins = _run_ins([section])
        html = re.sub(
            _RUN_IN,
            lambda _: self._opening(next(run_ins), "run-in"),
            section_html(section, self.entry, dice=True),
        )
        if _place(section) in self.anchors:
            html = f"{self._opening(section, 'part-text')}{html}</div>"
        return Markup(html)

    def _opening(self, section: Section, kind: str) -> str:
        """Replaced wording has no anchor, or repeats a passage that has had its own."""
        place = _place(section)
        if place not in self.anchors or place in self.given:
            return f'<div class="{kind}">'
        self.given.add(place)
        return f'<div class="{kind}" id="{escape(self.anchors[place])}">'

    def asset(self, name: str) -> str:
        return f"data:image/svg+xml;base64,{b64encode(assets()[name]).decode()}"


@dataclass(frozen=True, kw_only=True)
class _OneFilePage(Page):
    """`fronts` are the games' own pages, `index` is search's data, `policy` the security policy."""

    template = "one_file.html"
    fronts: list[GamePage]
    catalogues: list[CataloguePage]
    books: list[Book]
    leaves: list[_Leaf]
    index: Markup
    style: Markup
    first_script: Markup
    script: Markup
    policy: str


def chunks(queries: Queries, games: list[Game]) -> Iterator[str]:
    views: list[EntryView] = []
    indexes = []
    for game in games:
        index, standings = queries.browser_index(game["id"])
        own = [(queries.view(each.id), each) for each in standings]
        views += (view for view, _ in own)
        indexes.append({**index, "entries": [search_row(s.id, view, s) for view, s in own]})
    leaves, anchors = _leaves(views)
    fronts = [GamePage.of(queries, game, games) for game in games]
    outlines = outlines_of(fronts)
    style, script = _joined(_FileLinks.styles), _joined(_SCRIPTS)
    page = _OneFilePage(
        fronts=fronts,
        catalogues=[page for front in fronts for page in catalogue_pages(queries, front)],
        books=[outline.book for outline in outlines.values()],
        leaves=leaves,
        index=Markup(script_json({"games": games, "indexes": indexes})),
        style=Markup(style),
        first_script=Markup(_FIRST_SCRIPT),
        script=Markup(script),
        policy=(
            f"default-src 'none'; script-src {_digest(_FIRST_SCRIPT)} {_digest(script)}; "
            f"style-src {_digest(style)}; img-src data:; base-uri 'none'; form-action 'none'"
        ),
        **frame(queries, games[0] if len(games) == 1 else None, games),
    )
    yield render(page, _FileLinks(by_id(_address), outlines, anchors))


def _address(name: str) -> str:
    # The mark keeps a game's id apart from the ids of the page's own elements.
    return f"#{quote(name)}" + ("" if "/" in name else "/")


def _place(section: Section) -> _Place:
    return section.book["id"], section.position


def _run_ins(sections: Iterable[Section]) -> Iterator[Section]:
    """In the order in which they are written."""
    for section in sections:
        for run_in in section.run_ins:
            yield run_in
            yield from _run_ins([run_in])


def _leaves(views: list[EntryView]) -> tuple[list[_Leaf], dict[_Place, str]]:
    """Gives each passage one place. An entry that lies wholly within another needs no page."""
    inner = {_place(each) for view in views for each in _run_ins([*view.sections, *view.parts])}
    anchors = {place: f"{place[0]}/{place[1]}" for place in inner}
    written: set[_Place] = set()
    leaves: dict[str, _Leaf] = {}
    # Owners come first, to claim their parts.
    for view in sorted(views, key=lambda view: len(view.breadcrumbs)):
        own = [each for each in view.sections if _place(each) not in anchors]
        borrowed = [each for each in view.sections if _place(each) in anchors]
        parts = [part for part in view.parts if own and _place(part) not in written]
        written.update(map(_place, [*own, *parts]))
        anchors |= {_place(part): f"{part.book['id']}/{part.position}" for part in parts}
        if not own and len(borrowed) == 1 and not (view.children or view.replaced):
            anchors[_place(borrowed[0])] = view.entry["id"]
            continue
        shown = {part.entry for part in parts}
        children = [child for child in view.children if child["id"] not in shown]
        page = replace(view, sections=own, parts=parts, children=children)
        leaves[view.entry["id"]] = _Leaf(page, borrowed)
    return [leaves[view.entry["id"]] for view in views if view.entry["id"] in leaves], anchors


def _joined(names: Iterable[str]) -> str:
    # A browser hashes the text after it has made every line end alike.
    return "\n".join(assets()[name].decode() for name in names).replace("\r\n", "\n")


def _digest(text: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
