"""The commands that run as jobs. Give a job a `partial` of one, without the last two arguments."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from glossary.errors import Question, RulebinderError, SourceError
from glossary.model.book import Layer
from glossary.model.fixes import Fix
from ingest.options import Options, Progress
from kb._model.records import Added, Reread
from kb._service.binder_file import BinderFile
from kb._service.jobs.process import Answers


class Wishes(NamedTuple):
    """What the owner said of the books in an upload."""

    game: str | None = None
    layer: Layer | None = None
    gm_only: bool = False


def add(path: Path, wishes: Wishes, progress: Progress, answers: Answers) -> list[Added]:
    """Adds what is in the job's folder. Relative paths keep that folder out of the messages."""
    from ingest.sources.discover import sources_in
    from kb._service import commands

    sources = {Path(name): reading_options(progress, answers, name) for name in sources_in(Path())}
    if not sources:
        raise RulebinderError("There is no book among those files. Choose one, such as a PDF.")
    game, versions = wishes.game, {}
    for question, answer in answers.items():
        if question.kind == "version":
            versions[question.about] = answer.get("replace", "")
        elif question.kind == "game":
            game = answer.get("game", "").strip() or game
    to = commands.Destination(game, layer=wishes.layer, versions=versions)
    with closing(BinderFile(path)) as binder:
        return commands.add_uploaded(binder, sources, to, wishes.gm_only)


def add_starter(path: Path, progress: Progress, answers: Answers) -> list[Added]:
    from kb._service import commands

    with closing(BinderFile(path)) as binder:
        return commands.add_starter(binder, commands.embedder(False, None, progress))


class Names(NamedTuple):
    """None leaves one as it is."""

    title: str | None
    game: str | None


def name_books(
    path: Path, names: Mapping[str, Names], progress: Progress, answers: Answers
) -> None:
    from kb._service import commands

    with closing(BinderFile(path)) as binder:
        for done, (book, (title, game)) in enumerate(names.items()):
            progress("Linking and indexing", done, len(names))
            edited = commands.edit(binder, book, commands.BookEdit(title=title, game=game))
            # The same game, spelt better.
            if game and edited["book"]["id"] == book:
                commands.rename(binder, edited["game"]["id"], game)


def reread(path: Path, books: Sequence[str], progress: Progress, answers: Answers) -> Reread:
    from kb._service import commands

    with closing(BinderFile(path)) as binder:
        return commands.reread(binder, books, reading_options(progress, answers))


def make_fix(path: Path, book: str, fix: Fix, progress: Progress, answers: Answers) -> Reread:
    from kb._service.fixes import commands

    with closing(BinderFile(path)) as binder:
        return commands.reread_with(binder, book, fix, reading_options(progress, answers))


def undo_fix(path: Path, book: str, fix_id: str, progress: Progress, answers: Answers) -> Reread:
    from kb._service.fixes import commands

    with closing(BinderFile(path)) as binder:
        return commands.reread_without(binder, book, fix_id, reading_options(progress, answers))


def reading_options(progress: Progress, answers: Answers, about: str = "") -> Options:
    from ingest.sources.encoding import check_encoding

    columns = answers.get(Question("columns", about), {})
    question = Question("encoding", about)
    if encoding := answers.get(question, {}).get("encoding", "").strip():
        try:
            check_encoding(encoding, "Your answer")
        except SourceError as error:
            # Asked again, so that a slip does not cost the upload.
            error.question = question
            raise
    return Options(
        password=answers.get(Question("password", about), {}).get("password") or None,
        encoding=encoding or None,
        term_column=columns.get("term") or None,
        definition_column=columns.get("definition") or None,
        is_from_site=True,
        progress=progress,
    )
