import pytest

from kb import Binder

BOOK = """
    # Gear

    ## Arms

    Any smith will sell you these.

    **Blades**

    | Name | Harm | Price |
    |---|---|---|
    | *Short blades* | | |
    | Dirk | 1d4 | 2 marks |
    | Hanger* | 1d6 | 9 marks |
    | Boar Sword | 1d10 | 30 marks |
    | Ward | — | 4 marks |

    ### Boar Sword

    A crossbar keeps the quarry from running up the blade.

    # Charms

    ## Ward

    Chalk a ring that no ghost may cross.
    """


@pytest.fixture
def entries(binder, write, exported):
    binder.add(write("book.md", BOOK), game="Hunt")
    return exported()


@pytest.fixture
def things(binder, write, exported):
    def read(*tables):
        sections = (f"## Part {'I' * n}\n\nText.\n\n{each}" for n, each in enumerate(tables, 1))
        binder.add(write("book.md", "# Gear\n\n" + "\n\n".join(sections)), game="Hunt")
        rows = (e for e in exported().values() if e["passages"][0]["kind"] == "table-row")
        return [(entry["title"], fields(entry)) for entry in rows]

    return read


def fields(entry):
    return {field["name"]: field["value"] for field in entry["fields"]}


def table(*rows):
    rule = "|".join("-" for _ in rows[0].split("|"))
    return "\n".join(f"|{row}|" for row in (rows[0], rule, *rows[1:]))


def test_a_row_is_an_entry_with_its_columns_as_fields(entries):
    assert fields(entries["hunt/hanger"]) == {"Harm": "1d6", "Price": "9 marks"}
    assert entries["hunt/hanger"]["parent"] == "hunt/arms"
    assert "hunt/short-blades" not in entries


def test_a_row_joins_the_section_that_describes_it(entries):
    sword = entries["hunt/boar-sword"]
    assert [passage["kind"] for passage in sword["passages"]] == ["heading", "table-row"]
    assert sword["summary"].startswith("A crossbar")
    assert fields(sword) == {"Harm": "1d10", "Price": "30 marks"}


def test_a_namesake_in_another_chapter_keeps_its_id_and_comes_first(entries, binder):
    assert fields(entries["hunt/ward"]) == {}
    assert fields(entries["hunt/ward-arms"]) == {"Price": "4 marks"}
    assert [hit["id"] for hit in binder.search("ward")][:2] == [
        "hunt/ward",
        "hunt/ward-arms",
    ]


def test_the_rows_form_a_catalogue_named_from_the_caption(entries):
    members = [entry["title"] for entry in entries.values() if entry["catalogue"] == "hunt/blades"]
    assert sorted(members) == ["Boar Sword", "Dirk", "Hanger", "Ward"]


def test_the_table_stays_whole_and_links_to_its_rows(entries):
    (arms,) = entries["hunt/arms"]["passages"]
    assert "Dirk\t1d4\t2 marks" in arms["text"]
    assert {link["text"]: link["to"] for link in arms["links"]} == {
        "Dirk": "hunt/dirk",
        "Hanger": "hunt/hanger",
        "Boar Sword": "hunt/boar-sword",
        "Ward": "hunt/ward-arms",
    }


def test_rows_survive_another_book_and_a_new_version(entries, binder, write, exported):
    binder.add(write("more.md", "# Hounds\n\nThey follow a scent for a day."), game="Hunt")
    binder.add(write("book.md", BOOK.replace("2 marks", "3 marks")), game="Hunt")
    after = exported()
    assert set(after) == {*entries, "hunt/hounds"}
    assert fields(after["hunt/dirk"])["Price"] == "3 marks"


def test_rows_come_back_from_an_export(entries, binder, tmp_path):
    binder.export(tmp_path / "hunt.json")
    other = Binder(tmp_path / "other.db")
    other.add(tmp_path / "hunt.json")
    for name in ("hunt/dirk", "hunt/boar-sword", "hunt/ward-arms"):
        assert other.entry(name)["fields"] == entries[name]["fields"]
        assert other.entry(name)["catalogue"] == "hunt/blades"


@pytest.mark.parametrize(
    "first",
    [
        ("1", "2", "3"),
        ("1–2", "3–4", "5–6"),
        ("1st", "2nd", "3rd"),
        ("Level 1", "Level 2", "Level 3"),
        ("d4", "d6", "d8"),
        ("You fall.", "You swim.", "You hide."),
        ("Low", "Low", "High"),
    ],
)
def test_a_first_column_that_names_nothing_gives_no_entries(things, first):
    assert things(table("Case|Bonus", *(f"{cell}|+{n}" for n, cell in enumerate(first)))) == []


@pytest.mark.parametrize(
    "rows",
    [
        ("Item|Price|Item|Price", "Rope|2|Lamp|5"),
        ("Camp goods| ", "Item|Price", "Rope|2", "Lamp|5"),
    ],
    ids=["halves side by side", "a title above the headers"],
)
def test_other_layouts(things, rows):
    assert things(table(*rows)) == [("Rope", {"Price": "2"}), ("Lamp", {"Price": "5"})]


def test_two_tables_of_the_same_things_give_one_entry_each(things):
    found = things(table("Item|Price", "Axe|2", "Bow|5"), table("Item|Harm", "Axe|d8", "Bow|d6"))
    assert found == [("Axe", {"Price": "2", "Harm": "d8"}), ("Bow", {"Price": "5", "Harm": "d6"})]


def test_rows_that_disagree_stay_apart(things):
    found = things(table("Item|Price", "Axe|2", "Bow|5"), table("Item|Price", "Axe|3", "Bow|6"))
    assert [values["Price"] for title, values in found if title == "Axe"] == ["2", "3"]


def test_a_table_that_every_creature_has_gives_no_entries(things):
    assert things(*(table("Stat|Score", f"Might|{n}", f"Wits|{n}") for n in range(4))) == []


@pytest.mark.parametrize("layer", ["errata", "house"])
def test_only_a_book_of_rules_has_rows(binder, write, exported, layer):
    binder.add(write("book.md", BOOK), game="Hunt", layer=layer)
    assert "hunt/dirk" not in exported()
    assert "Dirk" in exported()["hunt/arms"]["text"]


GOODS = ["Awl", "Bell", "Chalk", "Dice cup", "Flint", "Gimlet", "Hook", "Ink"]


@pytest.fixture
def catalogued(binder, write, exported):
    def read(text):
        binder.add(write("book.md", f"# Play\n\nTake turns.\n\n# Goods\n\n{text}"), game="Hunt")
        return {e["title"]: e for e in exported().values() if e["catalogue"]}

    return read


def goods(header, names=GOODS):
    rows = (f"| {name} | {n} |" for n, name in enumerate(names, 1))
    return "\n".join([header, "|---|---|", *rows]) + "\n\n"


@pytest.mark.parametrize(("header", "more"), [("| | |", []), ("| Jug | 9 |", ["Jug"])])
def test_a_price_list_without_a_header_gives_things_without_fields(catalogued, header, more):
    found = catalogued(goods(header))
    assert sorted(found) == [*GOODS, *more]
    assert (found["Chalk"]["text"], found["Chalk"]["fields"]) == ("3", [])


def test_a_letter_of_an_index_is_no_price_list(catalogued):
    assert not catalogued(goods("| | |", [f"W{name.lower()}" for name in GOODS]))


def test_a_short_table_is_a_catalogue_only_beside_a_long_one_with_its_columns(catalogued):
    pets = goods("| Name | Price |", ["Cat", "Dog", "Jay", "Pig"])
    signs = goods("| Sign | Luck |", ["Fair", "Foul", "Mixed", "Blank"])
    found = catalogued(f"{goods('| Name | Price |')}## Pets\n\n{pets}## Signs\n\n{signs}")
    assert {each["catalogue"] for each in found.values()} == {"hunt/goods", "hunt/pets"}


def test_tables_under_ranks_are_one_catalogue(catalogued):
    tiers = (goods("| Name | Price² |", names) for names in (GOODS[:4], GOODS[4:]))
    found = catalogued("".join(f"## Tier {n}\n\n{each}" for n, each in enumerate(tiers, 1)))
    assert [each["catalogue"] for each in found.values()] == ["hunt/goods"] * 8
