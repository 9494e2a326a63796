"""A progress bar, for a terminal only."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from ingest.forks import harmless_threads
from ingest.options import Progress, no_progress
from kb._cli.terminal import inert


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn("{task.completed:,.0f}/{task.total:,.0f}"),
        progress.TimeElapsedColumn(),
    )
    others = set(threading.enumerate())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        harmless_threads.update(set(threading.enumerate()) - others)

        def show(task: str, done: int, total: int) -> None:
            description = inert(task)
            if not bar.tasks or bar.tasks[0].description != description:
                for old in bar.task_ids:
                    bar.remove_task(old)
                bar.add_task(description, total=total if total > 1 else None)
            bar.update(bar.task_ids[0], completed=done)

        yield show
