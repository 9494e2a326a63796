"""A process that keeps searching holds only the games that are still there, as they now are."""

from contextlib import closing
from weakref import ref

import pytest

from kb import Binder
from kb._search.index_cache import game_indexes
from kb._storage.connection import connect
from support.site import build_binder


@pytest.fixture
def path(tmp_path):
    return build_binder(tmp_path)


def index_of(path, game):
    with closing(connect(path)) as conn:
        return ref(game_indexes(conn, game)[0])


def test_a_changed_game_lets_go_of_its_index_and_the_others_keep_theirs(path):
    with Binder(path) as binder:
        binder.search("what happens when the boat sinks")
        ferry, kites = index_of(path, "ferry"), index_of(path, "kites")
        binder.house("Bailing", "A hat does as well as a bucket.", game="ferry")
        assert binder.search("hat")[0]["id"] == "ferry/bailing"
    assert ferry() is None
    assert kites() is index_of(path, "kites")()


def test_a_removed_game_goes_at_the_next_search_of_any(path):
    kites = index_of(path, "kites")
    with Binder(path) as binder:
        binder.remove("kites:kites")
        binder.search("oar", game="ferry")
    assert kites() is None


def test_two_binders_with_one_game_each_keep_their_own_until_their_files_go(path, tmp_path):
    copy = build_binder(tmp_path, "copy.db")
    own, other = index_of(path, "ferry"), index_of(copy, "ferry")
    assert own() is index_of(path, "ferry")() is not other()
    copy.unlink()
    index_of(build_binder(tmp_path, "later.db"), "ferry")
    assert other() is None
    assert own() is not None
