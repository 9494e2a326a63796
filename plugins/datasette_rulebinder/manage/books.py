"""Managing books and games."""

from datasette_rulebinder.manage.visit import Answer, Route, Visit
from kb._site.manage.books import ManagePage


async def overview(visit: Visit) -> Answer:
    return await visit.read(ManagePage.of)


ROUTES = (Route("", overview),)
