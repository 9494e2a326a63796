"""`--whole`: a creature's parts stand inside its note or page, and have none of their own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kb._exports.labels import with_run_ins
from kb._model.records import EntryRef
from kb._model.views import EntryView, Section


class Pages(NamedTuple):
    """The entries that get a note or page, and for every id, the id of the one that shows it."""

    views: list[EntryView]
    shown_in: dict[str, str]


def pages_of(views: Sequence[EntryView], *, whole: bool) -> Pages:
    shown_in = {view.entry["id"]: view.entry["id"] for view in views}
    if not whole:
        return Pages(list(views), shown_in)
    by_id = {view.entry["id"]: view for view in views}
    # Owners come first, to claim their parts.
    for owner in sorted(views, key=lambda view: len(view.breadcrumbs)):
        if shown_in[owner.entry["id"]] == owner.entry["id"]:
            shown_in |= dict.fromkeys(_held_by(owner, by_id), owner.entry["id"])
    children: dict[str, dict[str, EntryRef]] = defaultdict(dict)
    for view in views:
        page = shown_in[view.entry["id"]]
        children[page] |= {ref["id"]: ref for ref in view.children if shown_in[ref["id"]] != page}
    kept = [
        replace(
            view,
            sections=_linking_out(view.sections, key, shown_in),
            parts=_linking_out(view.parts, key, shown_in),
            children=list(children[key].values()),
        )
        for key, view in by_id.items()
        if shown_in[key] == key
    ]
    return Pages(kept, shown_in)


def _held_by(owner: EntryView, views: dict[str, EntryView]) -> Iterator[str]:
    """Not a thing that a mere section lists, nor an entry that says more than its owner shows."""
    # Outside a catalogue, the run-ins of an entry's own text are rules in their own right.
    own = owner.sections if owner.catalogue else []
    shown = list(with_run_ins([*own, *owner.parts]))
    places = set(map(_place, shown))
    for key in dict.fromkeys(section.entry for section in shown):
        view = views[key]
        is_listed_thing = bool(view.catalogue) and not owner.catalogue
        if not is_listed_thing and places.issuperset(map(_place, [*view.sections, *view.parts])):
            yield key


def _linking_out(sections: list[Section], page: str, shown_in: dict[str, str]) -> list[Section]:
    """Without the links that would lead to the page that they stand on."""
    return [
        replace(
            each,
            links=[link for link in each.links if shown_in[link.to] != page],
            run_ins=_linking_out(each.run_ins, page, shown_in),
        )
        for each in sections
    ]


def _place(section: Section) -> tuple[str, int]:
    return section.book["id"], section.position
