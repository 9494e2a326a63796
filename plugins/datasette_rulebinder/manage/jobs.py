"""A job's page: its progress, its questions, and cancelling it."""

import asyncio
from copy import copy
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from datasette_rulebinder.http.results import Data
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from glossary.errors import NotFound
from kb._model.urls import MANAGE
from kb._service.jobs import Job, Jobs, State
from kb._site.manage.adding import JobPage, progress_of

_ANSWERS = ("password", "encoding", "term", "definition", "replace", "game")
_jobs: WeakKeyDictionary[Any, Jobs] = WeakKeyDictionary()


def of(datasette: Any) -> Jobs:
    if datasette not in _jobs:
        _jobs[datasette] = Jobs()
    return _jobs[datasette]


def start(visit: Visit, job: Job) -> Done:
    """Queues the job, and leads to its page."""
    return _page_of(of(visit.datasette).start(job))


def named_by(visit: Visit) -> Job:
    if job := of(visit.datasette).get(visit.params.parts["job"]):
        return job
    raise NotFound(
        "This page has expired, as it does when Rulebinder is started again. "
        "“Manage” shows the books that are in the binder."
    )


def stopped_at_exit(datasette: Any, app: Any) -> Any:
    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        async def watch() -> Any:
            message = await receive()
            if message["type"] == "lifespan.shutdown" and datasette in _jobs:
                await asyncio.to_thread(_jobs.pop(datasette).close)
            return message

        await app(scope, watch if scope["type"] == "lifespan" else receive, send)

    return wrapped


async def show(visit: Visit) -> Answer:
    # The job goes on changing, and must not be ahead of the binder that the page is read from.
    job = copy(named_by(visit))
    if job.state is State.DONE and job.result is None and job.then:
        return Done(job.then)
    return await visit.read(partial(JobPage.of, job=job))


async def progress(visit: Visit) -> Answer:
    return Data(progress_of(named_by(visit)))


async def answer(visit: Visit) -> Answer:
    job, form = named_by(visit), visit.form
    # Not stripped, since a password may end in a space.
    given = {name: value for name in _ANSWERS for value in form.all(name)}
    if form.text("asked") == str(job.asked):
        of(visit.datasette).answer(job, job.asked, given)
    return _page_of(job)


async def cancel(visit: Visit) -> Answer:
    job = named_by(visit)
    of(visit.datasette).cancel(job)
    return _page_of(job)


def _page_of(job: Job) -> Done:
    return Done(f"{MANAGE}/jobs/{job.id}")


ROUTES = (
    Route("/jobs/{job}", show),
    Route("/jobs/{job}/progress", progress),
    Route("/jobs/{job}/answer", show, answer),
    Route("/jobs/{job}/cancel", save=cancel),
)
