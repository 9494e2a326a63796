import datetime
import io
import re
import zipfile

import pytest
from openpyxl import Workbook

from glossary.errors import SourceError
from glossary.model.body import Body, Table
from ingest import Options
from ingest.blocks import Heading, HeadingReason, Term
from ingest.readers import read_file
from ingest.readers.input import Input
from ingest.sources.discover import File
from ingest.sources.settings import Settings
from support.documents import zipped

A, B = "Lose your next move.", "Your lantern goes out, for now."
BOTH = {"Stumble": A, "Gutter": B}


def read(name, text, term=None, definition=None):
    data = text if isinstance(text, bytes) else text.encode()
    options = Options(term_column=term, definition_column=definition)
    return read_file(Input(File(name, lambda: io.BytesIO(data), ""), Settings(), options))


def terms(document):
    found = (block.content for block in document.blocks if isinstance(block.content, Term))
    return {term.title: Body(term.content).text for term in found}


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(data := io.BytesIO())
    return data.getvalue()


def tampered(old, new):
    source = zipfile.ZipFile(io.BytesIO(saved(workbook(Rules=BOTH.items()))))
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.csv", f'Term,Definition\nStumble,{A}\nGutter,"{B}"'),
        ("g.csv", f"Term,Definition\nStumble,{A}\nGutter,{B}"),
        ("g.csv", f"sep=;\nMein Glossar;;\n\n;Erklärung;Begriff\n;{A};Stumble\n;;\n;{B};Gutter"),
        ("g.csv", f"Stumble;{A}\nGutter;{B}"),
        ("g.tsv", f"Mishap\tWhat happens\nStumble\t{A}\nGutter\t{B}"),
        ("g.json", f'{{"Stumble": "{A}", "Gutter": "{B}"}}'),
        ("g.json", f'[["Stumble", "{A}"], ["Gutter", "{B}"]]'),
        ("g.json", f'{{"data": [{{"k": "Stumble", "v": "{A}"}}, {{"k": "Gutter", "v": "{B}"}}]}}'),
        ("g.jsonl", f'{{"name": "Stumble", "text": "{A}"}}\n{{"name": "Gutter", "text": "{B}"}}'),
        ("g.yaml", f"Stumble:\n  definition: {A}\nGutter:\n  definition: {B}"),
        ("g.yaml", f"Stumble:\n  does: {A}\nGutter:\n  does: {B}"),
        ("g.yaml", f"Feet:\n  - Stumble: {A}\nLight:\n  Gutter: {B}"),
        ("g.yaml", f"term: Stumble\ntext: &a.b {A}\n---\nterm: Gutter\ntext: {B}"),
        ("g.yaml", f"- category: Bad\n  terms:\n    Stumble: {A}\n    Gutter: {B}"),
        ("g.xlsx", saved(workbook(About=[["Made at home"]], Rules=BOTH.items()))),
    ],
    ids=lambda value: value[:25] if isinstance(value, str) else "",
)
def test_every_layout_gives_the_same_terms(name, text):
    assert terms(read(name, text)) == BOTH


def test_rows_keep_aliases_categories_other_columns_and_lines():
    document = read(
        "g.csv",
        'Mishaps\nTerm,Definition,AKA,Category,Cost\nStumble,"Fall.\nGet up.",trip; slip,Feet,2\n'
        ",An orphan.,,,\nRest,Sit down.,,,",
    )
    assert [(block.content.title, block.line) for block in document.blocks] == [
        ("Rest", 6),
        ("Feet", 3),
        ("Stumble", 3),
    ]
    assert document.blocks[1].content == Heading("Feet", 1, reason=HeadingReason.CATEGORY)
    assert document.blocks[2].content.aliases == ("trip", "slip")
    assert terms(document)["Stumble"] == "Fall.\n\nGet up.\n\nCost: 2"
    notes = [(note.code, note.line) for note in document.notes]
    assert notes == [("table-title", 1), ("table-header", 2), ("no-term", 5)]


@pytest.mark.parametrize(
    ("name", "text", "dropped"),
    [
        ("g.yaml", f"Gütter: {B}\nStumble: {A} # ask Mo", "ask Mo"),
        ("g.json", f'{{"Gütter": "{B}",\n// ask Mo\n"Stumble": "{A}",}}', "// ask Mo"),
        ("g.csv", f"Gütter;{B};\nTotal;;3\nStumble;{A};", "Total\t3"),
    ],
)
def test_what_is_no_entry_gets_a_note(name, text, dropped):
    document = read(name, text)
    assert terms(document) == {"Gütter": B, "Stumble": A}
    assert [(note.line, note.text) for note in document.notes] == [(2, dropped)]


def test_short_glosses_need_no_header():
    assert terms(read("g.csv", "HP,hit points\nLP,lamp points"))["HP"] == "hit points"


def test_yaml_scalars_stay_text():
    document = read("g.yaml", f"no:\n  text: {A}\n  cost: 1e3\n  free: no")
    assert terms(document) == {"no": f"{A}\n\nCost: 1e3\n\nFree: no"}


@pytest.mark.parametrize(
    "markup",
    [
        "**Roll** it.\\n\\n| a | b |\\n|---|---|\\n| 1 | 2 |",
        "<p><b>Roll</b> it.</p><table><tr><th>a<th>b<tr><td>1<td>2</table>",
    ],
)
def test_markup_becomes_formatting(markup):
    first, table = (
        read("g.json", f'[{{"term": "X", "text": "{markup}"}}]').blocks[0].content.content
    )
    assert (first.rich.text, first.rich.marks[0].style) == ("Roll it.", "bold")
    assert isinstance(table, Table)


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (0.25, "0%", "25%"),
        (3.0, "General", "3"),
        (1234.5, '#,##0.00 "gp"', "1,234.50 gp"),
        (0.5, "# ?/?", "1/2"),
        (1.5, '# ?/?" oz"', "1 1/2 oz"),
        (6, '"d"General', "d6"),
        (-1, "+0;-0;0", "-1"),
        (45000, '0,"k"', "45k"),
        (5, '[<10]0" cp";0" gp"', "5 cp"),
        (123456789012, "General", "123456789012"),
        (datetime.timedelta(hours=50), "[h]:mm", "50:00"),
        (datetime.time(14, 5), "h:mm AM/PM", "2:05 PM"),
        (datetime.date(2020, 3, 4), "mm-dd-yy", "2020-03-04"),
        (datetime.date(2020, 3, 4), "d mmm yyyy", "4 Mar 2020"),
    ],
)
def test_cells_read_as_they_are_shown(value, pattern, shown):
    book = workbook(Rules=[["Term", "Definition", "Cost"], ["Stumble", A, value]])
    book["Rules"]["C2"].number_format = pattern
    assert terms(read("g.xlsx", saved(book))) == {"Stumble": f"{A}\n\nCost: {shown}"}


@pytest.mark.parametrize(("value", "pattern"), [(-2, "0;[Red]0"), (7, ";;;"), (3, "0 gp")])
def test_a_format_that_would_mislead_leaves_the_stored_value(value, pattern):
    book = workbook(Rules=[["Term", "Definition", "Cost"], ["Stumble", A, value]])
    book["Rules"]["C2"].number_format = pattern
    document = read("g.xlsx", saved(book))
    assert terms(document) == {"Stumble": f"{A}\n\nCost: {value}"}
    assert ["C2" in n.message for n in document.notes if n.code == "number-format"] == [True]


def test_a_strict_workbook_is_read():
    usual = zipfile.ZipFile(io.BytesIO(saved(workbook(Rules=list(BOTH.items())))))
    names = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    strict = {n: re.sub(names, rb"purl.oclc.org/ooxml/\1", usual.read(n)) for n in usual.namelist()}
    assert terms(read("g.xlsx", zipped(strict))) == BOTH


@pytest.mark.parametrize(
    ("row", "text"),
    [
        (f"Gutter,{B},2", f"{B}\n\nCost: 2"),
        (f"Gutter,{B},", B),
        (f"Gutter,{A},1,000", f"{A}\n\nCost: 1,000"),
    ],
)
def test_a_row_with_too_many_cells_is_named(row, text):
    document = read("g.csv", f"Term,Definition,Cost\nStumble,{A},1\nTrip,{A},1\n{row}\n")
    assert terms(document)["Gutter"] == text
    assert [(n.line, n.text) for n in document.notes if n.code == "long-row"] == [(4, row)]


def test_an_option_settles_ambiguous_columns():
    text = f"Term,Old,New\nStumble,{A},Miss your next turn.\nRest,Sit for a while.,Lie for a while."
    with pytest.raises(SourceError, match=r"ambiguous.*'Old'.*'New'.*--definition-column"):
        read("g.csv", text)
    for column in ("old", "2"):
        assert terms(read("g.csv", text, None, column))["Stumble"].startswith(A)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
MANIFEST = '{"name": "x", "description": "A tool for us.", "scripts": {"a": "npm run build all"}}'


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("package.json", MANIFEST, "not a glossary"),
        ("config.yml", "theme: dark\nport: 80\nplugins: [a, b]", "not a glossary"),
        ("ci.yml", "- {name: A, run: pip install -e .}\n- {name: B, run: make it}", "not a gloss"),
        ("g.csv", "x,y\n1,2\n3,4", "no plain columns"),
        ("g.csv", f'Term,Text\nStumble,"{A}\nGutter,{B}', "line 2: a quotation mark"),
        ("g.json", '{"a":\n', "line 2: not valid JSON"),
        ("g.yaml", "a: b: c", "line 1: not valid YAML"),
        ("g.yaml", BOMB, "aliases expand"),
        ("g.yaml", "a: &a [*a]", "refers to nothing"),
        ("g.yaml", "[" * 50_000, "nested"),
        ("g.json", "[" * 500 + "]" * 500, "nested"),
        ("g.xlsx", b"PK nothing", "damaged"),
        ("g.xlsx", tampered(b'<row r="2"', b'<row r="2000000000"'), "vast range"),
        ("g.xlsx", tampered(b"<worksheet", b'<!DOCTYPE a [<!ENTITY e "x">]><worksheet'), "entit"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_files_are_refused_in_one_line(name, text, reason):
    with pytest.raises(SourceError, match=reason) as refusal:
        read(name, text)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


def test_a_definition_may_lie_deeper_than_its_name():
    text = """[
        {"name": "Stumble", "system": {"description": {"value": "<p>Lose your next move.</p>"}}},
        {"name": "Gutter", "entries": ["It dims.", {"type": "list", "items": ["Slowly."]},
            {"type": "table", "colLabels": ["d2", "Light"], "rows": [["1", "None"]]}]}]"""
    assert terms(read("a.json", text)) == {
        "Stumble": A,
        "Gutter": "It dims.\n\nSlowly.\n\nd2\tLight\n1\tNone",
    }


def test_in_a_table_of_figures_every_column_keeps_its_name():
    found = terms(read("a.csv", "Weapon,Cost,Harm,Bulk\nOar,2 gp,1d4,2\nGaff,9 gp,1d8,1\n"))
    assert found["Oar"] == "Cost: 2 gp\n\nHarm: 1d4\n\nBulk: 2"


def test_a_csv_is_recognised_on_standard_input(run, binder):
    run("add", "-", "--game", "G", input=f"Term,Definition\nStumble,{A}\n")
    assert binder.entry("g/stumble")["text"] == A


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", f"- name: Mishaps\n  entries:\n  - Stumble: {A}\n  - Gutter: {B}\n"),
        ("a.json", f'{{"title": "Mishaps", "entries": [["Stumble", "{A}"], ["Gutter", "{B}"]]}}'),
    ],
)
def test_a_named_group_of_terms_is_not_one_definition(name, text):
    assert terms(read(name, text)) == BOTH


def test_fields_beside_a_nested_definition_are_kept():
    text = f'[{{"name": "Stumble", "description": {{"value": "{A}", "secret": "It is fate."}}}}]'
    assert terms(read("a.json", text)) == {"Stumble": f"{A}\n\nSecret: It is fate."}
