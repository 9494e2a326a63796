"""A catalogue, as a page and as a spreadsheet."""

from datasette_rulebinder.http.request import CATALOGUE_ROWS, RequestParams
from datasette_rulebinder.http.results import File, Reply
from kb._exports import DOWNLOADS
from kb._exports.csv import catalogue_csv
from kb._model.catalogues import CatalogueQuery
from kb._service import Queries
from kb._site.catalogue import CataloguePage
from kb._site.pages import frame


def catalogue(queries: Queries, params: RequestParams) -> Reply:
    query, limit, offset = _query(params), params.limit(CATALOGUE_ROWS), params.number("offset", 0)
    table = queries.catalogue(_id(params), query, limit, offset)
    return CataloguePage.of(frame(queries, table["game"]), table, query, limit, offset)


def spreadsheet(queries: Queries, params: RequestParams) -> Reply:
    table = queries.catalogue(_id(params), _query(params))
    name = table["catalogue"]["id"].replace("/", "-")
    return File(f"{name}.csv", DOWNLOADS["csv"].media_type, catalogue_csv(table))


def _id(params: RequestParams) -> str:
    return f"{params.parts['game']}/{params.parts['slug']}"


def _query(params: RequestParams) -> CatalogueQuery:
    def repeated(name: str) -> tuple[str, ...]:
        return tuple(each for each in params.arguments.get(name, ()) if each.strip())

    return CatalogueQuery(
        params.text("q").strip(), repeated("field"), repeated("tag"), params.text("sort").strip()
    )
