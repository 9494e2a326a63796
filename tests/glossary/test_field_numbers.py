import pytest

from glossary.model.fields import leading_number


@pytest.mark.parametrize(
    ("value", "number"),
    [
        ("15 (hide)", 15),
        ("1/4 (50 XP)", 0.25),
        ("1,500 gp", 1500),
        ("1,5 kg", 1.5),
        ("0.5 lb.", 0.5),
        ("58½ lb.", 58.5),
        ("1 1/2 hours", 1.5),
        ("½", 0.5),
        ("+7 (17)", 7),
        ("−1", -1),
        ("$20", 20),
        ("2d6", 2),
        ("3, 4", 3),
        ("1/0", 1),
        ("Touch", None),
        ("–", None),
        ("", None),
    ],
)
def test_a_values_leading_number(value, number):
    assert leading_number(value) == number
