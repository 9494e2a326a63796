from itertools import product

from glossary.layers.near_names import NearNames

KINDS = "amber briar cinder dusk ember frost gale heath iron juniper kelp loam marsh nettle oak"
THINGS = "bolt ward step sight touch cloud wall shield song blade chain gate mark veil call"
KEYS = [" ".join(words) for words in product(KINDS.split(), KINDS.split(), THINGS.split())]


def test_a_typo_is_found_among_thousands_of_names_with_the_same_words():
    names = NearNames(KEYS)
    for key in KEYS[::97]:
        assert names.nearest(key[:2] + key[3:], 1) == [key]
    assert not names.nearly_has("opportunity attack")


def test_a_name_that_is_added_later_is_found():
    names = NearNames(KEYS)
    assert not names.nearly_has("grapling")
    names.add("grappling")
    assert names.nearly_has("grapling")
