"""Starting the job that reads a book again with one fix more, or one fewer."""

import os
from functools import partial
from pathlib import Path

from datasette_rulebinder.manage import jobs
from datasette_rulebinder.manage.visit import Done, Visit
from glossary.errors import NotFound
from glossary.model.fixes import Fix
from kb._service.jobs import Job, work


async def start_fix(visit: Visit, book: str, fix: Fix, then: str) -> Done:
    task = partial(work.make_fix, await _binder(visit, book), book, fix._replace(id=visit.key))
    return jobs.start(visit, Job(visit.key, "Reading the book again with your fix", task, then))


async def start_undoing(visit: Visit, book: str, fix_id: str, then: str) -> Done:
    task = partial(work.undo_fix, await _binder(visit, book), book, fix_id)
    return jobs.start(visit, Job(visit.key, "Reading the book again without that fix", task, then))


async def _binder(visit: Visit, book: str) -> Path:
    from kb._service.fixes import commands

    if reason := await visit.read(
        lambda queries: commands.why_not_reread(queries, visit.binder, book)
    ):
        raise NotFound(reason)
    return Path(os.path.abspath(visit.binder))
