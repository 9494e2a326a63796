"""The real texts that Rulebinder serves first, end to end."""

import shutil

GAMES = ("cosmere-rpg", "cool-name-rpg", "storypath")


def test_four_texts_under_meaningless_names_make_three_games(corpus, binder, tmp_path):
    texts = [path for game in GAMES for path in sorted((corpus / game / "source").iterdir())]
    (tmp_path / "pile").mkdir()
    for name, path in zip("cadb", texts, strict=True):
        shutil.copy(path, tmp_path / "pile" / f"{name}.txt")
    binder.add(tmp_path / "pile")
    assert {game["id"]: len(game["books"]) for game in binder.games()} == {
        "cosmere-rpg": 2,
        "cool-name-rpg": 1,
        "storypath": 1,
    }
    plot_die = binder.entry("cosmere-rpg/plot-die")["passages"]
    assert [passage["kind"] for passage in plot_die] == ["row", "run-in", "heading"]
    assert len(binder.lookup("Influence the Narrative")["entries"]) == 2
    assert len(binder.lookup("Cover")["entries"]) == 1


def test_the_real_texts_displace_the_whole_starter_library(corpus, binder, exported):
    binder.add_starter()
    for game in GAMES:
        binder.add(corpus / game / "source", game=game)
    still_summaries = [
        entry["id"]
        for entry in exported().values()
        for passage in entry["passages"]
        if passage["in_force"] and passage["text"] and "starter" in passage["book"]
    ]
    assert still_summaries == []
