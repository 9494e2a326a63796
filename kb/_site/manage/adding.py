"""The page for adding books, and the page of a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

from glossary.errors import NotFound, Question
from glossary.notes import Severity, severity_of
from kb._model.records import Added, Book
from kb._service import Queries
from kb._service.jobs import Job, State
from kb._site.pages import Page, frame

_RECENT_JOBS = 5
_NOTES_SHOWN = 8
# These are left out as much else is, but may be whole chapters.
_LOSSES = ("skipped-file", "no-text", "damaged-page")
# In place of the notes that name flags or commands.
_FOR_THE_SITE = {
    "copy": "Another game has a book with mostly the same text. Both stay until you remove one.",
    "encoding": "Its encoding was guessed. If letters look wrong, save it as UTF-8 and add that.",
    "meaning-incomplete": "Its new text is found by its words only, and not by its meaning.",
}


def progress_of(job: Job) -> dict[str, Any]:
    """What the page shows while a job is under way. Its script asks for this again and again."""
    task, done, total, is_saving = job.step
    if job.state is State.WAITING:
        task = "Waiting for its turn"
    elif job.is_cancelling and not is_saving:
        task, total = "Cancelling", 0
    return {
        "is_busy": job.state in (State.WAITING, State.RUNNING),
        "text": f"{task}: {done:,} of {total:,}" if total > 1 else f"{task}…",
        "share": done / total if total > 1 else None,
    }


@dataclass(frozen=True, slots=True)
class AddedBook:
    """`added` is what the job said of it. `record` and `game` are as they stand now."""

    added: Added
    record: Book
    game: str
    title_field: str
    game_field: str

    @property
    def notes(self) -> list[str]:
        told = [
            _FOR_THE_SITE.get(note["code"], note["message"])
            for note in self.added["notes"]
            if note["code"] in _LOSSES or severity_of(note["code"]) is Severity.INFO
        ]
        shown = list(dict.fromkeys(told))[:_NOTES_SHOWN]
        lines = [f"{each} ({n:,} times)" if (n := told.count(each)) > 1 else each for each in shown]
        rest = sum(each not in shown for each in told)
        return [*lines, f"And {rest:,} more."] if rest else lines


def added_books(queries: Queries, job: Job) -> list[AddedBook]:
    """Those of a job's books that are still there, wherever they have moved."""
    result = job.result.get("books") if isinstance(job.result, dict) else job.result
    stored = {book["id"]: book for book in queries.books()}
    books = []
    for at, added in enumerate(cast(list[Added], result) if isinstance(result, list) else []):
        try:
            record = stored[queries.book_ids([added["book"]["id"]])[0]]
        except NotFound:
            continue
        game = queries.game(record["game"])["name"]
        books.append(AddedBook(added, record, game, f"title-{at}", f"game-{at}"))
    return books


@dataclass(frozen=True, kw_only=True)
class AddPage(Page):
    template = "manage/add.html"
    jobs: list[Job]
    has_starter: bool

    @classmethod
    def of(cls, queries: Queries, jobs: Sequence[Job]) -> Self:
        shown = [job for job in jobs if not job.has_ended or job in jobs[-_RECENT_JOBS:]]
        return cls(
            data={"games": queries.games()},
            jobs=shown[::-1],
            has_starter=any(book["as"] == "summary" for book in queries.books()),
            **frame(queries),
        )


@dataclass(frozen=True, kw_only=True)
class JobPage(Page):
    """`versions` has a label for each book that a question offers to replace."""

    template = "manage/job.html"
    job: Job
    progress: dict[str, Any]
    question: Question | None
    versions: dict[str, str]
    books: list[AddedBook]

    @classmethod
    def of(cls, queries: Queries, job: Job) -> Self:
        question = job.error.question if job.error and job.state is State.ASKING else None
        games = queries.games()
        names = {game["id"]: game["name"] for game in games}
        versions = {
            book["id"]: f"A new version of {book['title']} ({names[book['game']]}), to replace it"
            for book in queries.books()
            if question and book["id"] in question.choices
        }
        return cls(
            data={"games": games},
            job=job,
            progress=progress_of(job),
            question=question,
            versions=versions,
            books=added_books(queries, job) if job.state is State.DONE else [],
            **frame(queries),
        )
