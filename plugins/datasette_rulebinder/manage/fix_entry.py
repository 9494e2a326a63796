"""Fixing an entry: at once where that is possible, and otherwise by reading its book again."""

from functools import partial
from typing import cast, get_args

from datasette_rulebinder.manage.fix_jobs import start_fix
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from glossary.errors import Conflict, RulebinderError
from glossary.model.ids import EntryId
from kb._model.fixes import EntryFix, EntryFixKind
from kb._model.urls import MANAGE, entry_path, with_query
from kb._model.views import EntryView
from kb._service import Queries
from kb._site.manage.fix_entry import FixEntryPage, proposals

_ASKED = ("kind", "q", "old", "new")
# The field that holds each kind's value, and what to say if it is missing.
_VALUES = {
    "retitle": ("title", "Type the new title."),
    "alias": ("alias", "Type the other name."),
    "merge": ("with", "Choose the rule to merge it with."),
    "split": ("passage", "Choose the text to split off."),
    "move": ("under", "Choose the heading to move it under."),
    "unlink": ("target", "Choose the link to drop."),
}
_TOP = "top"


async def show(visit: Visit) -> Answer:
    from kb._service.fixes import commands

    def page(queries: Queries) -> FixEntryPage:
        view = _view(queries, visit)
        unreadable = commands.why_not_reread(queries, visit.binder, view.home.book["id"])
        return FixEntryPage.of(queries, view, _asked(visit), unreadable)

    return await visit.read(page)


async def save(visit: Visit) -> Answer:
    from kb._service.fixes import commands

    view, form = await visit.read(partial(_view, visit=visit)), visit.form
    entry = view.entry["id"]
    if found := await visit.read(partial(proposals, view=view, asked=_asked(visit))):
        if form.text("reach") not in found:
            raise RulebinderError("The book has changed. Look at the places again, and choose.")
        # A title that becomes text takes its entry with it.
        above = view.breadcrumbs[-1:] if form.text("kind") == "no-title" else [view.entry]
        then = entry_path(above[0]["id"]) if above else f"{MANAGE}/fixes/{view.game['id']}"
        return await start_fix(visit, view.home.book["id"], found[form.text("reach")].fix, then)

    def check(queries: Queries) -> None:
        now = queries.view(entry)
        form.refuse_clashes({"title": now.entry["title"]})
        if form.text("kind") == "move" and form.text("parent") != " › ".join(now.home.path):
            raise Conflict(
                "It was moved in another tab or on another device, so yours has not been saved. "
                "Its place is shown below. Move it again if that is wrong."
            )

    wanted = _wanted(visit, entry)
    fix = await visit.change(lambda binder: commands.fix_entry(binder, visit.key, wanted), check)
    if wanted.kind == "checked":
        doubts = with_query(f"{MANAGE}/doubts/{view.game['id']}", offset=form.text("offset"))
        return Done(doubts, f"{fix.said}. “Fixes made” has a button to undo that.")
    return Done(entry_path(entry), f"{fix.said}. “Fix” has a button to undo that.")


def _view(queries: Queries, visit: Visit) -> EntryView:
    return queries.view(str(EntryId(visit.params.parts["game"], visit.params.parts["slug"])))


def _asked(visit: Visit) -> dict[str, str]:
    given = visit.form.text if visit.form.values else visit.params.text
    return {name: given(name).strip() for name in _ASKED}


def _wanted(visit: Visit, entry: str) -> EntryFix:
    form, kind, value = visit.form, visit.form.text("kind"), ""
    if kind in _VALUES:
        name, missing = _VALUES[kind]
        if not (value := form.text(name)):
            raise RulebinderError(missing)
    if kind == "move":
        value, kind = (
            "" if value == _TOP else value,
            "move-with-rest" if form.text("rest") else kind,
        )
    elif kind == "unlink" and form.text("everywhere"):
        kind = "never-link"
    if kind not in get_args(EntryFixKind):
        raise RulebinderError("That form was not complete, so nothing was saved. Send it again.")
    return EntryFix(cast(EntryFixKind, kind), entry, value)


ROUTES = (Route("/fix/{game}/{slug}", show, save),)
