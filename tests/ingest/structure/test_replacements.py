from ingest import read_source


def test_replace_corrects_titles_text_and_cells_and_reports_what_it_misses(tmp_path):
    (tmp_path / "book.md").write_text(
        "# 0ars\n\nTwo 0ars move a *srnall* boat.\n\n| Kit | Cost |\n|-|-|\n| 0ars | 2 |\n"
    )
    (tmp_path / "rulebinder.toml").write_text(
        '[replace]\n"0ars" = "Long oars"\n"srnall" = "small"\n"small" = "big"\n'
    )
    [found] = read_source(tmp_path, game="Boats")
    [passage] = found.book.passages
    rich = passage.body.blocks[0].rich
    assert (passage.title, rich.text) == ("Long oars", "Two Long oars move a small boat.")
    assert [rich.text[mark.start : mark.end] for mark in rich.marks] == ["small"]
    assert "Long oars\t2" in passage.body.text
    [note] = [note for note in found.book.notes if note.code == "unused-correction"]
    assert "“small”" in note.message
