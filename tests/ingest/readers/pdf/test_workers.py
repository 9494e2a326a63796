"""A PDF whose pages stop the worker that reads them, and PDFs that are read at once."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from glossary.errors import SourceError
from ingest import read_source
from ingest.readers.pdf import document
from support.pdfs import HEADING, Book, Text, column, prose

NAMES = ["Rowing", "Wading", "Poling"]


def rulebook(path, names):
    book = Book(path)
    for name in names:
        book.draw(column([Text(name, HEADING), prose(name, 5)])).next_page()
    return book.save()


def read(path):
    [found] = read_source(path, game="Fens")
    return found.book


@pytest.fixture
def faulty(monkeypatch):
    monkeypatch.setattr(document, "_IN_WORKER", "support.faulty_pdf_worker")
    monkeypatch.setattr(document, "_SECONDS_PER_PAGE", 3)


@pytest.mark.parametrize("fault", ["Crash", "Hang"])
def test_a_page_that_stops_its_worker_costs_only_that_page(tmp_path, faulty, fault):
    book = read(rulebook(tmp_path / "core.pdf", [NAMES[0], fault, *NAMES[1:]]))
    assert [(p.title, p.page) for p in book.passages] == list(zip(NAMES, (1, 3, 4), strict=True))
    assert [note.page for note in book.notes if note.code == "damaged-page"] == [2]


def test_a_file_full_of_such_pages_is_refused(tmp_path, faulty, monkeypatch):
    monkeypatch.setattr(document, "_MAX_LOST_PAGES", 1)
    with pytest.raises(SourceError, match=r"core\.pdf is damaged: reading it crashes"):
        read(rulebook(tmp_path / "core.pdf", ["Rowing", "Crash", "Crash"]))


def test_four_threads_each_read_their_own_book(tmp_path):
    titles = [[f"{name} {water}" for name in NAMES] for water in ("Fens", "Seas", "Bogs", "Meres")]
    paths = [rulebook(tmp_path / f"{at}.pdf", names) for at, names in enumerate(titles)]
    together = threading.Barrier(len(paths))

    def passages(path):
        together.wait()
        return [(each.title, each.body.text) for each in read(path).passages]

    with ThreadPoolExecutor(len(paths)) as threads:
        found = list(threads.map(passages, paths))
    assert found == [[(name, prose(name, 5)) for name in names] for names in titles]
