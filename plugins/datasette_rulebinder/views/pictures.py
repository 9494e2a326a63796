"""A picture, which an address names only by its passage and its number there."""

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Drawn, Reply
from datasette_rulebinder.views.books import book_id
from kb._service import Queries, drawing


def picture(queries: Queries, params: RequestParams) -> Reply:
    position, number = int(params.parts["position"]), int(params.parts["number"])
    wanted = queries.picture(str(book_id(queries, params)), position, number)
    return Drawn(lambda _: drawing.picture(wanted))
