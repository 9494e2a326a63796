"""Work for the tests of jobs. A job's process imports it by name."""

import os
import time
from contextlib import closing
from pathlib import Path

from ingest.options import Options
from kb._service import BinderFile, commands


def add(binder, source, stop_at, progress, answers):
    """Adds a book, and waits to be cancelled `stop_at` "linking" or "saved"."""

    def wait(stage):
        if stage == stop_at:
            progress("Stopped", 0, 0)
            while not Path(f"{binder}.go").exists():
                time.sleep(0.01)

    class Embedder(commands.Embedder):
        def prepare(self, *arguments, **options):
            wait("linking")
            super().prepare(*arguments, **options)

    with closing(BinderFile(binder)) as file:
        added = commands.add(file, [source], commands.Destination(), Options(), Embedder())
    wait("saved")
    return os.getpid(), added[0]["book"]["id"]


def crash(progress, answers):
    os._exit(9)


def until(condition):
    """The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.01)
