"""One job's process, from both ends. Messages are pickled over its standard streams.

Closing its input cancels it, so it also stops when the server dies.
"""

import _thread
import gc
import logging
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple, cast

from glossary.errors import Question, RulebinderError
from ingest.forks import harmless_threads
from ingest.gc_tuning import relax_gc
from ingest.options import Progress
from kb._storage.transaction import before_saving

# The fields of the form that each question was answered with.
Answers = Mapping[Question, Mapping[str, str]]
# It is pickled, so it is a module's function or a `partial` of one. Its result is pickled too.
Work = Callable[[Progress, Answers], object]

_GRACE_SECONDS = 10  # to tidy up after being cancelled
_NICENESS = 5  # so that players' pages come first
_BROKE = (
    "The work stopped unexpectedly, perhaps for lack of memory. Try again. "
    "The terminal that runs this site may say more."
)


class Step(NamedTuple):
    """`total` is 0 if it is unknown. Once a job `is_saving`, it is too late to cancel it."""

    task: str = "Starting"
    done: int = 0
    total: int = 0
    is_saving: bool = False


class _Done(NamedTuple):
    result: object


class CancelledError(Exception):
    """The job stopped before it had changed anything."""


class Process:
    def __init__(self, work: Work, answers: Answers, folder: Path | None) -> None:
        self._call, self._folder = (work, answers), folder
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._is_cancelled = self._is_saving = False

    def run(self, show: Callable[[Step], None]) -> object:
        """What the work returns. Raises its `RulebinderError`, or `CancelledError`."""
        try:
            outcome = self._outcome(show)
        except Exception:
            logging.getLogger(__name__).exception("Could not run a job")
            outcome = None
        if isinstance(outcome, _Done):
            return outcome.result
        if self._is_cancelled and not self._is_saving:
            raise CancelledError
        raise outcome if isinstance(outcome, RulebinderError) else RulebinderError(_BROKE)

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            if self._process and self._process.stdin:
                with suppress(OSError):
                    self._process.stdin.close()
                timer = threading.Timer(_GRACE_SECONDS, self._kill)
                timer.daemon = True
                timer.start()

    def _outcome(self, show: Callable[[Step], None]) -> object:
        call = pickle.dumps(self._call)
        with self._lock:
            if self._is_cancelled:
                return None
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import main; main()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._folder,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                # Ctrl-C is for the server, which then cancels this.
                start_new_session=True,
            )
            cast(IO[bytes], process.stdin).write(call)
            cast(IO[bytes], process.stdin).flush()
        with process, suppress(EOFError, pickle.UnpicklingError):
            while isinstance(message := pickle.load(cast(IO[bytes], process.stdout)), Step):
                self._is_saving |= message.is_saving
                show(message._replace(is_saving=self._is_saving))
            return message
        return None

    def _kill(self) -> None:
        if self._process and not self._is_saving:
            self._process.kill()


class _Child:
    def __init__(self) -> None:
        self._messages = os.dup(1)
        # What a library prints must not get among the messages.
        os.dup2(2, 1)
        self._lock = threading.Lock()
        self._is_cancelled, self._may_cancel = False, True

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError), open(self._messages, "wb", closefd=False) as stream:
            stream.write(pickle.dumps(message))

    def wait_for_cancel(self) -> None:
        os.read(0, 1)
        with self._lock:
            if self._may_cancel:
                self._is_cancelled = True
                _thread.interrupt_main()

    def refuse_cancelling(self) -> None:
        with self._lock:
            self._may_cancel = False
            if self._is_cancelled:
                raise KeyboardInterrupt

    def saving(self) -> None:
        self.refuse_cancelling()
        self.send(Step("Saving", is_saving=True))


def main() -> None:
    """A job's whole life."""
    child = _Child()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    work, answers = pickle.load(sys.stdin.buffer)
    before_saving.set(child.saving)
    relax_gc()
    listener = threading.Thread(target=child.wait_for_cancel, daemon=True)
    harmless_threads.add(listener)
    outcome: object
    with suppress(KeyboardInterrupt):
        listener.start()
        try:
            outcome = _Done(work(lambda *step: child.send(Step(*step)), answers))
        except RulebinderError as error:
            outcome = error
        child.refuse_cancelling()
        child.send(outcome)
    gc.freeze()  # What it built need never be collected.
