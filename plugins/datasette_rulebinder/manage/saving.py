"""Reading a posted form, and giving every repeat of it the first one's result."""

import asyncio
from collections import OrderedDict
from typing import Any
from urllib.parse import parse_qs

from datasette_rulebinder.manage.visit import Answer, Done, View, Visit
from glossary.errors import AlreadyDone, RulebinderError
from kb._model.urls import MANAGE
from kb._site.owner import Form

_MOST_BYTES = 2_000_000
_KEPT = 200

# By one-time id. The binder holds only the ids, since a notice may quote a hidden book.
_results: OrderedDict[str, "asyncio.Future[Answer]"] = OrderedDict()


async def read_form(request: Any) -> Form:
    body = bytearray()
    while True:
        message = await request.receive()
        if message["type"] != "http.request":
            raise RulebinderError("The connection was cut, so nothing was saved. Try again.")
        body += message.get("body", b"")
        if len(body) > _MOST_BYTES:
            raise RulebinderError("That is too much text for this form. Go back and shorten it.")
        if not message.get("more_body"):
            return Form(parse_qs(body.decode(errors="replace"), keep_blank_values=True))


async def save_once(save: View, visit: Visit) -> Answer:
    if not visit.form.text("once"):
        raise RulebinderError("That form was not complete, so nothing was saved. Send it again.")
    key = visit.key
    if key not in _results:
        _results[key] = asyncio.ensure_future(_saved(save, visit))
        while len(_results) > _KEPT:
            _results.popitem(last=False)
    result = _results[key]
    # The change goes on if the browser hangs up.
    return result.result() if result.done() else await asyncio.shield(result)


def notice_of(key: str) -> str:
    result = _results.get(key)
    answer = result.result() if result and result.done() else None
    return answer.notice if isinstance(answer, Done) else ""


async def _saved(save: View, visit: Visit) -> Answer:
    answer: Answer = None
    try:
        answer = await save(visit)
    except AlreadyDone as error:
        answer = Done(MANAGE, str(error))
    finally:
        # A refusal or a preview changed nothing, and may be asked for again.
        if not isinstance(answer, Done):
            _results.pop(visit.key, None)
    return answer
