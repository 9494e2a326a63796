"""Adding books of many shapes, each at one size and at ten times that. CPU time and peak memory.

A shape writes its files, and gives the sources and the options of each `add`.
"""

import csv
import json
import sys
from time import process_time

from benchmarks.generated import Rulebook
from benchmarks.scale import in_fresh_process, peak_megabytes
from kb import Binder


def books_in_one_game(folder, size):
    book = Rulebook()
    sections = [f"## {name}\n\n{book.sentence()}\n\n" for name in book.names(10 * size)]
    for number in range(size):
        _file(folder / f"book{number}.md", "".join(sections[number::size]))
    return [(sorted(folder.iterdir()), {})]


def unmatched_errata(folder, size):
    book, other = Rulebook(size // 4), Rulebook(size, seed=2)
    errata = "".join(f"## {name}\n\n{other.sentence()}\n\n" for name in other.terms)
    return [
        ([book.write(folder / "book")], {}),
        ([_file(folder / "errata.md", errata)], {"layer": "errata"}),
    ]


def listed_errata(folder, size):
    """As lines, none of which names a rule."""
    book, other = Rulebook(size // 4), Rulebook(size, seed=2)
    errata = "# Errata\n\n" + "".join(f"{name}: {other.sentence()}\n\n" for name in other.terms)
    return [
        ([book.write(folder / "book")], {}),
        ([_file(folder / "errata.md", errata)], {"layer": "errata"}),
    ]


def books_of_errata(folder, size):
    book = Rulebook(4 * size)
    errata = [
        _file(folder / f"errata{number}.md", f"## {name}\n\n{book.sentence()}\n")
        for number, name in enumerate(book.terms[:size])
    ]
    return [([book.write(folder / "book")], {}), (errata, {"layer": "errata"})]


def matched_errata(folder, size):
    book = Rulebook(size)
    errata = "".join(f"## {name}\n\n{book.sentence()}\n\n" for name in book.terms)
    return [
        ([book.write(folder / "book")], {}),
        ([_file(folder / "errata.md", errata)], {"layer": "errata"}),
    ]


def new_version(folder, size):
    """No title and no sentence is the same."""
    old, new = (Rulebook(size, seed).write(folder / f"v{seed}") for seed in (1, 2))
    return [([old], {}), ([new], {"replace": "v1"})]


def table_of_things(folder, size):
    return _markdown(folder, Rulebook().table(size))


def table_of_rolls(folder, size):
    book = Rulebook()
    rows = (f"| {roll} | {book.sentence()} |\n" for roll in range(1, size + 1))
    return _markdown(folder, f"# Omens\n\n| d{size} | Omen |\n|---|---|\n{''.join(rows)}")


def many_tables(folder, size):
    book = Rulebook()
    sections = (book.table(4).replace("Treasure", name) for name in book.names(size))
    return _markdown(folder, "".join(each.removeprefix("# Hoard") for each in sections))


def spreadsheet(folder, size):
    with open(folder / "things.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(Rulebook().rows(size))
    return [([folder / "things.csv"], {"term_column": "Item"})]


def records(folder, size):
    book = Rulebook()
    data = [
        {"name": name, "cost": cost, "weight": weight, "description": book.sentence()}
        for name, cost, weight, _ in book.rows(size)[1:]
    ]
    return [([_file(folder / "things.json", json.dumps(data))], {})]


def headings(folder, size):
    return _repeated(folder, size, "## {name}\n\n{text}\n\n")


def namesakes(folder, size):
    return _repeated(folder, size, "## Cover\n\n{text}\n\n")


def namesakes_in_sections(folder, size):
    return _repeated(folder, size, "## {name}\n\n{text}\n\n### Cover\n\nCover and {text}\n\n")


def run_ins(folder, size):
    return _repeated(folder, size, "**{name}.** {text}\n\n")


def list_of_names(folder, size):
    book = Rulebook()
    names = book.names(size)
    listed = "".join(f"- {name}\n" for name in names)
    sections = "".join(f"## {name}\n\n{book.sentence()}\n\n" for name in names)
    return _markdown(folder, f"# Spell List\n\n{listed}\n# Spells\n\n{sections}")


def paragraphs(folder, size):
    return _repeated(folder, size, "{text} {text}\n\n")


def one_paragraph(folder, size):
    return _repeated(folder, size, "{text} *{name}* ")


def plain_text(folder, size):
    return _repeated(folder, size, "{name}\n\n{text}\n\n", "book.txt")


def web_page(folder, size):
    return _repeated(folder, size, "<h2>{name}</h2><p>{text}</p>", "book.html")


def notes(folder, size):
    book = Rulebook()
    names = book.names(size)
    for name, other in zip(names, reversed(names), strict=True):
        _file(folder / f"{name}.md", f"{book.sentence()} See [[{other}]].\n")
    return [([folder], {})]


# With the smaller size of each.
SHAPES = {
    books_in_one_game: 60,
    unmatched_errata: 200,
    listed_errata: 200,
    books_of_errata: 30,
    matched_errata: 150,
    new_version: 150,
    table_of_things: 1000,
    table_of_rolls: 2000,
    many_tables: 200,
    spreadsheet: 1000,
    records: 600,
    headings: 800,
    namesakes: 800,
    namesakes_in_sections: 400,
    run_ins: 800,
    list_of_names: 600,
    paragraphs: 1500,
    one_paragraph: 1500,
    plain_text: 800,
    web_page: 800,
    notes: 400,
}


def run(options, folder):
    shapes = {shape.__name__: shape for shape in SHAPES}
    if unknown := set(options.part or ()) - set(shapes):
        sys.exit(f"There is no part {', '.join(unknown)}. Choose from: {', '.join(shapes)}.")
    print(f"  {'':24}{'number':>8}{'MB in':>7}{'CPU s':>7}{'peak MB':>9}  times a tenth of it")
    for name in options.part or shapes:
        small = max(4, round(SHAPES[shapes[name]] * options.size))
        (before, _, _), (seconds, peak, size) = (
            in_fresh_process(_added, shapes[name], folder / f"{name}{number}", number)
            for number in (small, 10 * small)
        )
        print(
            f"  {name:24}{10 * small:8}{size:7.1f}{seconds:7.1f}{peak:9.0f}{seconds / before:6.1f}",
            flush=True,
        )


def _added(shape, folder, number):
    (folder / "in").mkdir(parents=True)
    steps = shape(folder / "in", number)
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    # What is imported or compiled on first use would flatter the ratio.
    (folder / "first").mkdir()
    _add(folder / "first.db", shape(folder / "first", 4))
    start = process_time()
    _add(folder / "binder.db", steps)
    return process_time() - start, peak_megabytes("self"), size / 1e6


def _add(path, steps):
    with Binder(path) as binder:
        for sources, options in steps:
            binder.add(*sources, **options, game="game")


def _repeated(folder, size, form, file="book.md"):
    book = Rulebook()
    pieces = (form.format(name=name, text=book.sentence()) for name in book.names(size))
    return [([_file(folder / file, "".join(pieces))], {})]


def _markdown(folder, text):
    return [([_file(folder / "book.md", text)], {})]


def _file(path, text):
    path.write_text(text, "utf-8")
    return path
