import os
from contextlib import closing
from functools import partial

import pytest

from kb._service.jobs import Job, Jobs, State
from support import job_work
from support.job_work import until
from support.samples import TIDES

pytestmark = pytest.mark.slow


@pytest.fixture
def jobs():
    with closing(Jobs()) as jobs:
        yield jobs


@pytest.fixture
def adding(jobs, tmp_path, write):
    def adding(name, stop_at=None):
        source = write(f"{name}/sea.md", TIDES)
        work = partial(job_work.add, tmp_path / "binder.db", source, stop_at)
        return jobs.start(Job(name, "Adding", work, folder=source.parent))

    return adding


def test_a_job_runs_once_in_another_process_and_its_folder_goes(adding, binder, tmp_path):
    job = adding("one")
    until(lambda: job.has_ended)
    assert adding("one") is job
    process, book = job.result
    assert process != os.getpid()
    assert [each["id"] for game in binder.games() for each in game["books"]] == [book]
    assert not (tmp_path / "one").exists()


def test_jobs_wait_their_turn_and_cancelled_ones_leave_nothing(jobs, adding, tmp_path):
    first, second = adding("one", stop_at="linking"), adding("two")
    until(lambda: first.step.task == "Stopped")
    assert (first.state, second.state) == (State.RUNNING, State.WAITING)
    jobs.cancel(second)
    jobs.cancel(first)
    until(lambda: first.has_ended)
    assert (first.state, second.state) == (State.CANCELLED, State.CANCELLED)
    assert list(tmp_path.iterdir()) == []


def test_a_job_that_is_cancelled_too_late_says_that_it_was_done(jobs, adding, binder, write):
    job = adding("one", stop_at="saved")
    until(lambda: job.step.task == "Stopped")
    jobs.cancel(job)
    write("binder.db.go", "")
    until(lambda: job.has_ended)
    assert job.state is State.DONE
    assert len(binder.games()) == 1


def test_a_crash_fails_its_job_and_not_the_next(jobs, adding):
    crashed, job = jobs.start(Job("crash", "Crashing", job_work.crash)), adding("one")
    until(lambda: job.has_ended)
    assert (crashed.state, job.state) == (State.FAILED, State.DONE)
    assert "stopped unexpectedly" in crashed.error.on_site
