from ingest import read_source
from support.documents import write_docx
from support.pdfs import BODY, CHAPTER, HEADING, Book, Text, column, prose

BEASTS = ["Bog Hound", "Reed Stalker", "Ash Moth", "Weir Troll", "Mud Piper", "Lock Wight"]
LORE = "It waits by the towpath for barges that travel after dark."


def passages(path):
    return [p for found in read_source(path, game="G") for p in found.book.passages]


def assert_own_stats(found, stat):
    things = {p.title: p for p in found if p.template}
    assert list(things) == BEASTS
    for number, name in enumerate(BEASTS):
        text = things[name].body.text
        assert [n for n in range(len(BEASTS)) if stat.format(n + 11) in text] == [number]
    assert len({p.parent for p in things.values()}) == 1


def bestiary():
    for number, name in enumerate(BEASTS):
        yield from (name, f"Grit: {number + 11}", f"Pace: {number + 2}", LORE)


def test_plain_text_with_no_markup(write):
    path = write("beasts.txt", "\n\n".join(["Beasts", LORE, *bestiary()]))
    assert_own_stats(passages(path), "Grit: {}")


def test_a_word_file_with_no_style_for_names(tmp_path):
    lines = ["# Travel", LORE, "# Beasts", LORE, *bestiary()]
    write_docx(tmp_path / "beasts.docx", "\n\n".join(lines))
    found = passages(tmp_path / "beasts.docx")
    assert_own_stats(found, "Grit: {}")
    assert (found[-1].path, found[-1].template) == (["Beasts"], ("Grit", "Pace"))


def pdf(tmp_path, *pages):
    book = Book(tmp_path / "core.pdf")
    for page in pages:
        book.draw(column(page)).next_page()
    return passages(book.save())


def test_tags_on_the_line_of_a_title_open_its_text(tmp_path):
    page = [Text("Beasts", HEADING), prose(1)]
    for n, name in enumerate(BEASTS):
        page += [f"**{name}** *Pack, Small*", f"{n + 11} Grit, 2 Hide", prose(n, 2)]
    found = pdf(tmp_path, page)
    assert_own_stats(found, "{} Grit")
    assert found[-1].body.text.startswith("Pack, Small")


def test_a_group_holds_only_its_own_members(tmp_path):
    pages = []
    for group in ("Ants", "Bats", "Crabs", "Eels", "Frogs", "Moths", "Newts", "Rats"):
        names = [f"Grey {group[:-1]}", f"White {group[:-1]}", *["Gnat"] * (group == "Frogs")]
        pages.append([Text(group, HEADING)])
        for name in names:
            title = Text(f"**{name}**", BODY._replace(size=BODY.size + 2), space=12)
            pages[-1] += [title, "**Grit** 3", "**Pace** 4", prose(len(pages) + len(name))]
    paths = {p.title: p.path for p in pdf(tmp_path, *pages)}
    assert (paths["White Frog"], paths["Gnat"]) == (["Frogs"], paths["Frogs"])


def test_a_thing_that_lacks_its_siblings_fields_is_doubted(tmp_path):
    names = [f"{age} {name}" for age in ("Old", "Young") for name in BEASTS]
    pages = []
    for n, name in enumerate(names):
        labels = ["Grit", "Pace"] if n == 3 else ["Grit", "Pace", "Hide", "Bite"]
        stats = [f"**{label}** {n}" for label in labels]
        pages.append([Text(name, HEADING), prose(n), *stats, prose(n + 20)])
    found = pdf(
        tmp_path,
        pages[0] + pages[1],
        *(a + b for a, b in zip(pages[2::2], pages[3::2], strict=True)),
    )
    doubts = {p.title: d.message for p in found for d in p.doubts if d.code == "odd-fields"}
    assert list(doubts) == [names[3]]
    assert "Hide, Bite" in doubts[names[3]]


def test_titles_with_tags_stand_beside_those_with_none(tmp_path):
    page = [Text("Beasts", HEADING), prose(1)]
    plain = ["Fen Cat", "Silt Crab", "Tow Horse"]
    for n, name in enumerate([*plain, *BEASTS]):
        tags = "" if name in plain else " *Pack, Small, Quiet, Sly, Wet, Old, Grey, Thin, Shy*"
        page += [f"**{name}**{tags}", prose(n, 2)]
    found = pdf(tmp_path, page)
    assert [(p.title, p.path) for p in found[1:]] == [(n, ["Beasts"]) for n in [*plain, *BEASTS]]


def test_things_are_siblings_over_their_own_parts_whatever_their_size(tmp_path):
    pages = [[Text("Beasts", CHAPTER), prose(9)]]
    for n, name in enumerate(BEASTS):
        title = Text(name, HEADING._replace(size=18) if n == 2 else HEADING)
        stats = [f"**Grit:** {n + 11}", "**Pace:** 4", prose(n)]
        pages.append([title, *stats, Text("Tricks", HEADING), prose(n + 20)])
    found = pdf(tmp_path, *pages)
    assert_own_stats(found, "Grit: {}")
    assert [p.path for p in found if p.title == "Tricks"] == [["Beasts", x] for x in BEASTS]


def test_a_rarer_template_may_share_a_label_with_a_common_one(write):
    lines = []
    for name in (f"{age} {name}" for age in ("Old", "Young") for name in BEASTS):
        lines += [f"# {name}", "Grit: 3", "Pace: 4", "Hide: 1", "Bite: 2", LORE]
    for name in ("Weir", "Lock", "Ford", "Mill"):
        lines += [f"# {name}", "Grit: 3", "Depth: 4", "Toll: 1", LORE]
    found = passages(write("fens.md", "\n\n".join(lines)))
    assert found[-1].template == ("Grit", "Depth", "Toll")
