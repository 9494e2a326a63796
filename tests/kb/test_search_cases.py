"""The binder's search and the exports' ranking.js, on one file of cases."""

import unicodedata
from pathlib import Path

import pytest
import yaml

from glossary.text.names import name_key
from kb import Binder
from kb._search.kana import fold_kana
from support.export_search import search_export

CASES = yaml.safe_load(Path(__file__).with_name("search_cases.yaml").read_text(encoding="utf-8"))
QUERIES = [
    (game.lower(), query, title)
    for game, cases in CASES["games"].items()
    for query, title in cases["queries"].items()
]
LISTS = [
    (game.lower(), query, titles)
    for game, cases in CASES["games"].items()
    for query, titles in cases.get("lists", {}).items()
]
# Latin, Greek, Cyrillic, Thai and kana. The deprecated "ŀ" is a letter and a punctuation mark.
LETTERS = [
    letter
    for start, stop in [(0xC0, 0x250), (0x386, 0x500), (0xE01, 0xE31), (0x3041, 0x30F7)]
    for letter in map(chr, range(start, stop))
    if unicodedata.category(letter) in ("Lu", "Ll", "Lo") and letter not in "Ŀŀ"
]


class PythonSearch:
    def __init__(self, binder):
        self._binder = binder

    def fold(self, text):
        return fold_kana(name_key(text))

    def titles(self, game, query):
        return [hit["title"] for hit in self._binder.search(query, game=game)]


class JavaScriptSearch:
    """Runs every case in one process, on the entries that the static site exports."""

    def __init__(self, binder):
        texts, queries = [*CASES["folding"], *LETTERS], [case[:2] for case in QUERIES + LISTS]
        folded, found = search_export(binder, queries, texts)
        titles = [[hit["title"] for hit in hits] for hits in found]
        self._folded = dict(zip(texts, folded, strict=True))
        self._titles = dict(zip(queries, titles, strict=True))

    def fold(self, text):
        return self._folded[text]

    def titles(self, game, query):
        return self._titles[game, query]


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    with Binder(folder / "binder.db") as binder:
        for game, cases in CASES["games"].items():
            (folder / "core.md").write_text(cases["book"], encoding="utf-8")
            binder.add(folder / "core.md", game=game)
        yield binder


@pytest.fixture(scope="module")
def python(games):
    return PythonSearch(games)


@pytest.fixture(scope="module")
def javascript(games):
    return JavaScriptSearch(games)


@pytest.fixture(params=["python", "javascript"])
def search(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize(("text", "folded"), CASES["folding"].items())
def test_text_is_folded(search, text, folded):
    assert search.fold(text) == folded


@pytest.mark.parametrize(("game", "query", "title"), QUERIES)
def test_the_first_hit(search, game, query, title):
    assert next(iter(search.titles(game, query)), None) == title


@pytest.mark.parametrize(("game", "query", "titles"), LISTS)
def test_every_hit(search, game, query, titles):
    assert search.titles(game, query) == titles


def test_both_fold_every_letter_alike(python, javascript):
    assert [each for each in LETTERS if python.fold(each) != javascript.fold(each)] == []
