"""Slow changes, made one at a time in another process so that the site keeps answering."""

import shutil
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path

from glossary.errors import Question, RulebinderError
from kb._service.jobs.process import Answers, CancelledError, Process, Step, Work

__all__ = ["Answers", "Job", "Jobs", "State", "Work"]

_ANSWER_SECONDS = 3600
_KEPT = 200  # jobs that have ended, whose pages can still be opened


class State(StrEnum):
    WAITING = auto()
    RUNNING = auto()
    ASKING = auto()
    DONE = auto()
    FAILED = auto()
    CANCELLED = auto()


@dataclass(eq=False)
class Job:
    """`work` runs in `folder`, which is deleted when the job ends.

    `then` is the page to go on to, at once if there is no result to show. `back` is the page to go
    back to if it comes to nothing, where that is another.
    `asked` counts its questions, so that an answer can say which one it is for.
    """

    id: str
    title: str
    work: Work
    then: str = ""
    folder: Path | None = None
    back: str = ""
    state: State = State.WAITING
    step: Step = field(default_factory=Step)
    is_cancelling: bool = False
    result: object = None
    error: RulebinderError | None = None
    asked: int = 0
    asked_at: float = 0
    answers: dict[Question, Mapping[str, str]] = field(default_factory=dict)

    @property
    def has_ended(self) -> bool:
        return self.state in (State.DONE, State.FAILED, State.CANCELLED)


class Jobs:
    """The jobs of one run of a server. Every method but `close` returns at once."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.RLock()
        self._queue = ThreadPoolExecutor(1, "job")
        self._process: Process | None = None

    def start(self, job: Job) -> Job:
        """A job with that id is returned instead, unless it came to nothing."""
        with self._lock:
            if (old := self.get(job.id)) and old.state in (State.FAILED, State.CANCELLED):
                del self._jobs[job.id]
            if self._jobs.setdefault(job.id, job) is job:
                self._queue.submit(self._run, job)
            else:
                _delete(job.folder)
            return self._jobs[job.id]

    def get(self, job_id: str) -> Job | None:
        with self._lock:
            self._tidy()
            return self._jobs.get(job_id)

    def all(self) -> list[Job]:
        with self._lock:
            self._tidy()
            return list(self._jobs.values())

    def answer(self, job: Job, asked: int, answer: Mapping[str, str]) -> None:
        """Run it again. An answer to an earlier question, as from a second tab, does nothing."""
        with self._lock:
            if job.state is State.ASKING and asked == job.asked:
                assert job.error and job.error.question
                job.answers[job.error.question] = answer
                job.state, job.error, job.step = State.WAITING, None, Step()
                self._queue.submit(self._run, job)

    def cancel(self, job: Job) -> None:
        """A job that has begun to save finishes, and says so."""
        with self._lock:
            if job.state in (State.WAITING, State.ASKING):
                _end(job, State.CANCELLED)
            elif job.state is State.RUNNING and not job.is_cancelling:
                job.is_cancelling = True
                assert self._process
                self._process.cancel()

    def close(self) -> None:
        for job in self.all():
            self.cancel(job)
        self._queue.shutdown()

    def _run(self, job: Job) -> None:
        def show(step: Step) -> None:
            job.step = step

        with self._lock:
            if job.state is not State.WAITING:
                return
            job.state, self._process = State.RUNNING, Process(job.work, job.answers, job.folder)
        try:
            job.result, state = self._process.run(show), State.DONE
        except CancelledError:
            state = State.CANCELLED
        except RulebinderError as error:
            job.error, state = error, State.ASKING if error.question else State.FAILED
        with self._lock:
            if state is not State.ASKING:
                _end(job, state)
            elif job.is_cancelling:
                _end(job, State.CANCELLED)
            else:
                job.asked, job.asked_at, job.state = job.asked + 1, time.monotonic(), state

    def _tidy(self) -> None:
        for job in self._jobs.values():
            if job.state is State.ASKING and time.monotonic() - job.asked_at > _ANSWER_SECONDS:
                _end(job, State.CANCELLED)
        for job in [job for job in self._jobs.values() if job.has_ended][:-_KEPT]:
            del self._jobs[job.id]


def _end(job: Job, state: State) -> None:
    _delete(job.folder)
    job.answers.clear()  # They may hold a password.
    job.state = state


def _delete(folder: Path | None) -> None:
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
