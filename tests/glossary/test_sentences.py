import pytest

from glossary.text.sentences import partition_sentences, split_sentences

TEXT = "Row hard. Rest\nat dusk! 川を下る。終わり"


def test_a_line_break_ends_a_sentence_unless_the_text_is_wrapped():
    assert split_sentences(TEXT) == ["Row hard.", "Rest", "at dusk!", "川を下る。", "終わり"]
    assert split_sentences(TEXT, wrapped=True)[:2] == ["Row hard.", "Rest\nat dusk!"]


@pytest.mark.parametrize("text", [TEXT, "", "...", "\n\nRow.\n"])
def test_a_partition_loses_nothing(text):
    assert "".join(partition_sentences(text)) == text
