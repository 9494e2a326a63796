"""Making, editing and withdrawing rulings."""

from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from glossary.errors import Conflict, RulebinderError
from glossary.model.ids import EntryId
from kb._model.urls import entry_path, house_rules_path
from kb._service import BinderFile, Queries
from kb._site.manage.rulings import NewRulePage, RulingPage
from kb._site.pages import frame

_SAVED = "Your ruling is saved."


async def show(visit: Visit) -> Answer:
    return await visit.read(lambda queries: _page(visit, queries))


async def save(visit: Visit) -> Answer:
    from kb._service import commands

    action, text = visit.form.text("action"), visit.form.text("text")
    page = await visit.read(lambda queries: _page(visit, queries))
    if action == "preview":
        return page
    entry, old = page.view.entry["id"], page.edited.text if page.edited else ""

    def check(queries: Queries) -> None:
        if page.has_gone or _page(visit, queries).has_gone:
            raise Conflict(
                "This ruling was changed or withdrawn in another tab or on another device, so "
                "nothing has been saved. Your text is still here."
            )

    def withdraw(binder: BinderFile) -> None:
        commands.house(binder, entry, old, None, replaces=False, new=False, withdraw=True)

    if action == "withdraw":
        if not old:
            raise Conflict("That ruling has been changed or withdrawn already.")
        await visit.change(withdraw, check)
        remains = await visit.read(lambda queries: queries.view_if_any(entry))
        path = entry_path(entry) if remains else house_rules_path(page.view.game["id"])
        return Done(path, f"You withdrew this ruling:\n{old}")

    _require(text, "Write the ruling, then press “Save ruling”.")
    effect = visit.form.text("effect") or None
    if any((each.text, each.effect) == (text, effect) for each in page.others) and not old:
        # As when the connection was cut after it was saved, and the form was filled in again.
        return Done(entry_path(entry), _SAVED)
    replaces = effect == "replaces"
    made = await visit.change(lambda b: commands.rule_on(b, entry, text, replaces, old), check)
    return Done(entry_path(made["entry"]), _SAVED)


async def show_new_rule(visit: Visit) -> Answer:
    game = visit.params.parts["game"]
    return await visit.read(lambda queries: NewRulePage(**frame(queries, queries.game(game))))


async def save_new_rule(visit: Visit) -> Answer:
    from kb._service import commands

    game, name, text = visit.params.parts["game"], visit.form.text("name"), visit.form.text("text")
    _require(name and text, "Give the rule a name and some text, then press “Save rule”.")
    made = await visit.change(
        lambda b: commands.house(b, name, text, game, replaces=False, new=True, withdraw=False)
    )
    return Done(entry_path(made["entry"]), "Your rule is saved.")


def _page(visit: Visit, queries: Queries) -> RulingPage:
    entry = EntryId(visit.params.parts["game"], visit.params.parts["slug"])
    asked = visit.form if visit.form.values else visit.params
    return RulingPage.of(queries, str(entry), asked.text("ruling"))


def _require(text: str, message: str) -> None:
    if not text:
        raise RulebinderError(message)


ROUTES = (
    Route("/ruling/{game}/{slug}", show, save),
    Route("/new-rule/{game}", show_new_rule, save_new_rule),
)
