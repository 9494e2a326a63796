"""What every export promises, and what CSV, Obsidian and Foundry each need."""

import csv
import io
import json
import re
from importlib.resources import files
from urllib.parse import unquote

import pytest
import yaml
from jsonschema import Draft202012Validator
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from kb import RulebinderError
from kb._exports import FORMATS
from kb._exports.atomic_write import write_file, write_folder
from kb._model import records
from support.environment import ROOT

SCHEMA = json.loads((files("kb") / "_exports/export.schema.json").read_text())
TITLES = [
    *("Thrown [X/Y]", "Thrown (X-Y)", "CON", "nul.txt", ".hidden", "Wait...", "What? Why: a|b"),
    *("50%% off", "C# ^up", "Notes.md", "Notes", "../up", "Set {x}", "[[Deep]]", "ロ" * 90),
    *("Straße", "STRASSE", "=SUM(A1)", "3-4"),
]
TRICKS = "%%hid%% #tag $x$ ==lit== [[Nowhere]] <b>tag</b> @UUID[Actor.a]{b} [[/r 1d6]] &Ref[c] ^id"
WIKILINK = re.compile(r"(?<!\\)\[\[(.+?)\\?\|(.+?)\]\]")


def literal(text):
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


@pytest.fixture
def awkward(binder, write):
    chapters = [f"# {literal(title)}\n\nRule {n} of these.\n" for n, title in enumerate(TITLES)]
    chapters += [
        f"# Tricks\n\n{literal(TRICKS)}\n",
        "# Hex Bolt\n\nIt burns.\n",
        "# Spark\n\nDuck!Hex Bolt flies.\n",
        "# Flare\n\n*Cast one Hex Bolt now* or never.\n",
        "# Ash\n\nA spell \\[Hex Bolt\\] left it.\n",
        "# Ember\n\nOne **Hex** Bolt.\n",
        "# Costs\n\n| Spell | Cost | Range |\n|---|---|---|\n| a Hex Bolt | 1 \\| 2 | 3 |\n",
    ]
    binder.add(write("odd.md", "\n".join(chapters)), game="Odd: Game?")
    return binder


@pytest.fixture(params=["starter", "awkward"])
def library(request, binder):
    if request.param == "starter":
        binder.add_starter()
    else:
        request.getfixturevalue("awkward")
    return binder


def contents(path):
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return {p.relative_to(path).as_posix(): p.read_bytes() for p in found if p.is_file()}


def text_of(binder, form, **options):
    out = io.StringIO()
    binder.export(out, format=form, **options)
    return out.getvalue()


def whole(binder, form, path, **options):
    binder.export(path, format=form, **options)
    return "\n".join(f"{k}\n{v.decode(errors='replace')}" for k, v in contents(path).items())


def rows_of(binder):
    text = text_of(binder, "csv")
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline="")))


def notes_of(binder):
    vault = binder.path.parent / "vault"
    binder.export(vault, format="obsidian")
    return {k[:-3]: v.decode() for k, v in contents(vault).items() if k.endswith(".md")}


def front_matter(note):
    return yaml.safe_load(note.split("---\n")[1])


def test_json_and_json_lines_follow_the_schema(library):
    Draft202012Validator.check_schema(SCHEMA)
    export = json.loads(text_of(library, "json"))
    Draft202012Validator(SCHEMA).validate(export)
    lines = [json.loads(line) for line in text_of(library, "jsonl").split("\n")[:-1]]
    assert lines == export["entries"]
    entry = Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": "#/$defs/entry"})
    assert entry.is_valid(lines[0] | {"added_later": 1})
    assert not entry.is_valid(lines[0] | {"aliases": "one"})


@pytest.mark.parametrize("name", ["Game", "Book", "Entry", "Passage", "Link"])
def test_the_schema_describes_every_key(name):
    described = SCHEMA["$defs"][name.lower()]["properties"]
    assert described.keys() == getattr(records, name).__annotations__.keys()


@pytest.mark.parametrize("form", FORMATS)
def test_a_book_is_exported_with_its_credit_and_nothing_of_others(binder, write, tmp_path, form):
    core = write("core.md", "# Move\n\nCross a room.\n\n# Rest\n\nSit, and do not move.\n")
    secret = write(
        "zzplot.md", "# Move\n\nOr zzsneak.\n\n# Zzlich\n\nIt can rest.\n\n# Room\n\nZz."
    )
    binder.add(core, game="Lanterns", licence="Open-1", credit="By Ada Quill")
    binder.add(secret, game="Lanterns", licence="zzlicence", credit="zzcredit")
    assert "zzsneak" in whole(binder, form, tmp_path / "out")
    shown = whole(binder, form, tmp_path / "out", books=["core"])
    assert all(words in shown for words in ("Open-1", "By Ada Quill", "Cross a room"))
    assert not re.search("(?i)zz(plot|sneak|lich|licence|credit)|lanterns/room", shown)


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_binder_gives_the_same_bytes(awkward, tmp_path, form):
    assert whole(awkward, form, tmp_path / "one") == whole(awkward, form, tmp_path / "two")


@pytest.mark.parametrize("form", ["csv", "obsidian", "foundry"])
@pytest.mark.parametrize(
    ("layer", "label"),
    [("house", "House rule"), ("errata", "Errata"), ("summary", "Unofficial summary")],
)
def test_other_layers_are_labelled(binder, write, tmp_path, form, layer, label):
    binder.add(write("core.md", "# Move\n\nCross a room.\n"), game="G")
    assert label not in whole(binder, form, tmp_path / "out")
    layered = text_of(binder, "json").replace('"as": "rules"', f'"as": "{layer}"')
    binder.remove("core")
    binder.add(write("core.json", layered))
    shown = whole(binder, form, tmp_path / "out")
    assert re.search(f"{label}.{{0,30}}Cross a room|Cross a room.{{0,30}}{label}", shown, re.DOTALL)


@pytest.mark.parametrize("form", ["csv", "obsidian", "foundry"])
def test_a_house_rule_is_labelled_within_the_rule_it_changes(binder, write, tmp_path, form):
    core = "# Mishaps\n\nOne of:\n\n**Stumble.** Trip.\n\n# Rest\n\nPick:\n\n**Nap.** Sleep.\n"
    house = "# Stumble (replaces)\n\nFall flat.\n\n# Rest (replaces)\n\nNobody may.\n"
    binder.add(write("core.md", core), game="G")
    binder.add(write("ours.md", house), game="G", layer="house")
    shown = whole(binder, form, tmp_path / "out")
    assert re.search(r"Stumble\..{0,20}House rule:(</em>)? Fall flat", shown)
    assert "No longer in force" in shown


@pytest.mark.parametrize("lead", ["=", "+", "-", "@", " =", "\t=", "\r+", "\n@", "＝"])
def test_a_cell_never_starts_a_formula(binder, write, lead):
    book = write("core.md", f"# Move\n\n{literal(lead.strip())}A1 rooms\n")
    binder.add(book, game="G", credit=f"{lead}A1")
    (row,) = rows_of(binder)
    assert row["text"] == f"'{lead.strip()}A1 rooms"
    assert row["credit"].startswith("'")


def test_csv_has_every_entry_with_its_text(library, exported):
    texts = {row["id"]: row["text"].removeprefix("'") for row in rows_of(library)}
    assert texts == {ref: entry["text"] for ref, entry in exported().items()}


def test_text_too_long_for_a_cell_continues_in_the_next_row(binder, write):
    binder.add(write("core.md", "# Saga\n\n" + "=🎲🎲🎲 roll " * 5000 + "end."), game="G")
    rows = rows_of(binder)
    assert [(row["id"], row["part"]) for row in rows] == [("g/saga", "1"), ("g/saga", "2")]
    assert all(len(row["text"].encode("utf-16-le")) <= 2 * 32_767 for row in rows)
    assert "".join(row["text"].lstrip("'") for row in rows) == binder.entry("g/saga")["text"]


def test_every_entry_has_a_legally_named_note_and_every_link_resolves(library, exported):
    notes = notes_of(library)
    assert len({path.casefold() for path in notes}) == len(notes)
    illegal = r'[\\:*?"<>|#^\[\]]|%%|^\.|[. ]$|\.md$|^(con|nul)(\.|$)'
    for name in (name for path in notes for name in path.split("/", 1)):
        assert not re.search(illegal, name, re.IGNORECASE)
        assert "/" not in name and len(name.encode()) < 250
    by_id = {front_matter(note)["id"]: path for path, note in notes.items()}
    for ref, entry in exported().items():
        names = [by_id[ref].split("/")[1], *front_matter(notes[by_id[ref]])["aliases"]]
        assert {name.replace("[[", "[ [") for name in (entry["title"], *entry["aliases"])} <= {
            *names
        }
    text = "\n".join(notes.values())
    targets = [target for target, _ in WIKILINK.findall(text)]
    assert len(targets) == len(re.findall(r"(?<!\\)\[\[", text)) > 0
    targets += map(unquote, re.findall(r"\]\((?!http)(\S+?)\.md\)", text))
    assert set(targets) <= notes.keys()


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Spark", r"Duck\![[Odd Game/Hex Bolt|Hex Bolt]] flies."),
        ("Flare", "*Cast one [[Odd Game/Hex Bolt|Hex Bolt]] now* or never."),
        ("Ash", r"A spell &#91;[[Odd Game/Hex Bolt|Hex Bolt]]\] left it."),
        ("Ember", "One **[[Odd Game/Hex Bolt|Hex Bolt]]**."),
        ("Costs", r"| a [[Odd Game/Hex Bolt\|Hex Bolt]] | 1 \| 2 | 3 |"),
    ],
)
def test_a_wikilink_fits_its_surroundings(awkward, name, written):
    assert written in notes_of(awkward)[f"Odd Game/{name}"]


def test_a_books_text_is_not_obsidian_syntax(awkward):
    line = notes_of(awkward)["Odd Game/Tricks"].split("\n\n")[1]
    assert not re.search(r"%%|==|[#$^<\[]", re.sub(r"\\.", " ", line))
    assert LexborHTMLParser(MarkdownIt().render(line)).text().strip() == TRICKS


def test_a_journal_follows_the_format_and_every_link_resolves(library):
    for game in library.games():
        journal = json.loads(text_of(library, "foundry", game=game["id"]))
        assert (journal["name"], journal["_stats"]["coreVersion"]) == (game["name"], "12.324")
        ids = {page["_id"] for page in journal["pages"]}
        assert len(ids) == len(journal["pages"]) == game["entries"] + 1
        assert all(re.fullmatch("[A-Za-z0-9]{16}", each) for each in ids)
        html = "".join(page["text"]["content"] for page in journal["pages"])
        targets = re.findall(r"@UUID\[\.(\w+)\]\{[^{}<]+\}", html)
        assert len(targets) == html.count("@UUID[") > game["entries"]
        assert set(targets) <= ids


def test_a_books_text_is_not_a_foundry_command(awkward):
    pages = {page["name"]: page for page in json.loads(text_of(awkward, "foundry"))["pages"]}
    shown = LexborHTMLParser(pages["Tricks"]["text"]["content"]).css_first("p").text()
    assert not re.search(r"[@&]\w+\[|\[\[", shown)
    assert shown.replace("\u2060", "") == TRICKS


def test_page_ids_outlast_a_new_book(binder, binder_path, write):
    def ids():
        pages = json.loads(text_of(binder, "foundry", game="tides"))["pages"]
        return {(page["name"], page["_id"]) for page in pages}

    before = ids()
    binder.add(write("anchors.md", "# Anchor\n\nIt holds.\n"), game="Tides")
    assert before < ids()


def test_a_journal_of_several_games_is_refused(run, binder_path):
    result = run("export", "--format", "foundry")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--game: lanterns, tides" in result.stderr


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize(("writer", "item"), [(write_file, "a"), (write_folder, ("a/b", b"c"))])
def test_a_failure_leaves_what_was_there(tmp_path, writer, item, earlier):
    def failing():
        yield "other" if writer is write_file else ("other", b"")
        raise OSError(28, "No space left on device")

    if earlier:
        writer(tmp_path / "out", [item])
    before = contents(tmp_path), sorted(tmp_path.rglob("*"))
    with pytest.raises(RulebinderError, match="No space left"):
        writer(tmp_path / "out", failing())
    assert (contents(tmp_path), sorted(tmp_path.rglob("*"))) == before


@pytest.mark.parametrize(
    ("earlier", "own"), [(None, "Mine.md"), ("tides", "Tides/Move.md"), ("tides", "Lanterns")]
)
def test_nobody_elses_file_is_overwritten(binder, binder_path, write, tmp_path, earlier, own):
    if earlier:
        binder.export(tmp_path / "vault", format="obsidian", game=earlier)
    write(f"vault/{own}", "My own words.")
    before = contents(tmp_path / "vault")
    with pytest.raises(RulebinderError, match="-o"):
        binder.export(tmp_path / "vault", format="obsidian")
    assert contents(tmp_path / "vault") == before


def test_exporting_again_drops_old_notes_and_keeps_your_own(binder, binder_path, write, tmp_path):
    binder.export(tmp_path / "vault", format="obsidian")
    mine = write("vault/Tides/Mine.md", "My own words.")
    binder.export(tmp_path / "vault", format="obsidian", game="tides")
    assert mine.read_text() == "My own words."
    assert list((tmp_path / "vault").glob("Lanterns*")) == []


def test_the_manuals_examples_run_and_show_real_output(run, tmp_path):
    page, names = (ROOT / "docs" / "exports.md").read_text(encoding="utf-8"), {}
    for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    for command in re.findall(r"^rulebinder (export .*--game example .*)", page, re.MULTILINE):
        assert run(*command.split()).exit_code == 0
    shown = json.loads(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1])
    real = json.loads((tmp_path / "rules.json").read_text(encoding="utf-8"))
    assert shown == real | {"entries": [e for e in real["entries"] if e["title"] == "Stumble"]}
