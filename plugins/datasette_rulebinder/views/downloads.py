"""Exports as downloads."""

from datasette_rulebinder.http.request import RequestParams
from datasette_rulebinder.http.results import Reply
from kb import NotFound
from kb._exports import DOWNLOADS, Export
from kb._service import Queries


def download(queries: Queries, params: RequestParams) -> Reply:
    game, form = queries.game(params.parts["game"]), params.parts["format"]
    if form not in DOWNLOADS:
        raise NotFound(f"There is no download {form!r}. Choose from: {', '.join(DOWNLOADS)}.")
    return Export(form, game["id"], params.arguments.get("book", []))
