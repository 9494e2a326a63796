"""In real PDFs, a passage's boxes hold its own words."""

import pytest

from quality.boxes import boxed_texts, is_right


@pytest.mark.parametrize("name", ["two-rooms-and-a-boom-pdf", "ezfudge-dungeon-crawl-pdf"])
def test_the_words_inside_a_passages_boxes_are_its_own(corpus, name):
    [path] = (corpus / name / "source").glob("*.pdf")
    results = [is_right(*each) for each in boxed_texts(path)]
    assert sum(results) >= 0.97 * len(results) > 0
