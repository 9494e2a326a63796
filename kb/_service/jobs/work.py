"""The commands that run as jobs. Give a job a `partial` of one, without the last two arguments."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from glossary.errors import Question
from ingest.options import Options, Progress
from kb._model.records import Reread
from kb._service.binder_file import BinderFile
from kb._service.jobs.process import Answers


def reread(path: Path, books: Sequence[str], progress: Progress, answers: Answers) -> Reread:
    from kb._service import commands

    with closing(BinderFile(path)) as binder:
        return commands.reread(binder, books, reading_options(progress, answers))


def reading_options(progress: Progress, answers: Answers, about: str = "") -> Options:
    columns = answers.get(Question("columns", about), {})
    return Options(
        password=answers.get(Question("password", about), {}).get("password") or None,
        encoding=answers.get(Question("encoding", about), {}).get("encoding") or None,
        term_column=columns.get("term") or None,
        definition_column=columns.get("definition") or None,
        progress=progress,
    )
