"""Fixtures for tests that set a PDF and read it back."""

import pytest

from support.pdfs import Book


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "core.pdf")


@pytest.fixture
def read_file(binder, exported):
    """Adds a PDF, and gives its passages in order, by title."""

    def read_file(path):
        binder.add(path, game="Fens")
        passages = [each for entry in exported().values() for each in entry["passages"]]
        return {each["title"]: each for each in sorted(passages, key=lambda p: p["position"])}

    return read_file


@pytest.fixture
def read(read_file):
    return lambda book: read_file(book.save())
