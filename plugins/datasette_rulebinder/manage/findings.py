"""Dismissing and restoring the findings on the check page."""

from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from kb._model.urls import ROOT, with_query


async def dismiss(visit: Visit) -> Answer:
    from kb._service import commands

    game, finding = visit.params.parts["game"], visit.form.text("finding")
    restore = bool(visit.form.text("restore"))
    await visit.change(lambda binder: commands.dismiss(binder, [finding], game, restore=restore))
    notice = "The finding is restored." if restore else "The finding is now under “Dismissed”."
    return Done(with_query(f"{ROOT}/-/check", game=game), notice)


ROUTES = (Route("/finding/{game}", save=dismiss),)
