"""Markdown in its dialects, and the outline that is made from it."""

import pytest

from glossary.errors import SourceError
from glossary.model.rich_text import Mark
from ingest.readers.markdown import read_markdown
from ingest.structure.outline import outline

RULE = "The barge drifts one length."
KNOTS = "Anchor Bend Cleat Davit Eye Fender Grommet Halyard Inhaul Jib Keel".split()  # noqa: SIM905


def read(text):
    document = read_markdown(text, "vault/Slack Water.md")
    return outline(document, "Untitled"), document.notes


def texts(text):
    return {" > ".join([*p.path, p.title]): p.body.text for p in read(text)[0]}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"---\ntitle: Locks\n---\n# Fees\n{RULE}", {"Locks": "", "Locks > Fees": RULE}),
        (f"---\ntitle: Locks\n---\n# Locks\n{RULE}", {"Locks": RULE}),
        ("## Fees\nSee [[Tolls]].", {"Slack Water": "", "Slack Water > Fees": "See Tolls."}),
        (f'# A\n!!! box ""\n    ### Tow\n    {RULE}', {"A": "", "A > Tow": RULE}),
        (f"# A\n:::note\n### Tow\n{RULE}\n:::", {"A": "", "A > Tow": RULE}),
        (f"# A\n{{{{monster,frame\n## Tow\n{RULE}\n}}}}\n\\page", {"A": "", "A > Tow": RULE}),
        (f"# A\n<div class='wide'>\n## Tow\n{RULE}\n</div>", {"A": "", "A > Tow": RULE}),
        (f"# A\n> ## Tow\n> {RULE}\n\nGo on.", {"A": "Go on.", "A > Tow": RULE}),
        ("# A\n**Ram.**<i> Hit:</i> it sinks.", {"A": "", "A > Ram": "Hit: it sinks."}),
        (
            "# A\n- **Bow**: the end in front\n- **Stern**: the end at the back",
            {"A": "", "A > Bow": "the end in front", "A > Stern": "the end at the back"},
        ),
        (f"# A\nTow\n: {RULE}", {"A": "", "A > Tow": RULE}),
        (f"# A\n**Tow** :: {RULE}", {"A": "", "A > Tow": RULE}),
        (f"# A\n2. **Tow**: {RULE}", {"A": "", "A > 2. Tow": RULE}),
        (f"# A\n**Tow.** {RULE}\n**Row.** {RULE}", {"A": "", "A > Tow": RULE, "A > Row": RULE}),
        (
            "# A\n**Near**: +1 to hit.\n\n**Far**: -1 to hit.",
            {"A": "", "A > Near": "+1 to hit.", "A > Far": "-1 to hit."},
        ),
        (f"**Tow**\n\n{RULE}", {"Tow": RULE}),
    ],
)
def test_structure(source, expected):
    assert texts(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Pull:** 3\n**Pace:** 10 ft.", "Pull: 3\nPace: 10 ft."),
        ("**Pull** :: 3\n**Pace** :: 2", "Pull: 3\nPace: 2"),
        ("**Pull** 3\n**Pace** 2", "Pull 3\nPace 2"),
        (f"**Tow**\n\n{RULE}", f"Tow\n\n{RULE}"),
        (f"> [!tip]- Drift\n> {RULE}", f"Drift\n\n{RULE}"),
        (f'??? tip "Drift"\n    {RULE}', f"Drift\n\n{RULE}"),
        ("Pay ==twice==. ^a1b2c3", "Pay twice."),
        ("![[gate.png|300]]", "[Picture]"),
        ("Pay {{pen,color:red twice}}.\n{color:blue}\n\n:\n\\column", "Pay twice."),
        ("Pay [twice]{.smallcaps}.\n{: .note }", "Pay twice."),
        ("Roll {1, 2} or `{.x} %%y%%`.", "Roll {1, 2} or {.x} %%y%%."),
        ("```\n%%kept%%\n:::\n```", "%%kept%%\n:::"),
        (
            "Pay.[^a]\n\nGo.\n\n[^b]: Spare.\n[^a]: Coin.",
            "Pay.[a]\n\n[a] Coin.\n\nGo.\n\n[b] Spare.",
        ),
        ("<table>\n<tr><td>1</td>\n\n    <td>2</td></tr>\n</table>\nGo *on*.", "1\t2\n\nGo on."),
        ("|a|b|\n|-|-|\n|[[Tolls|fee]]|2|", "a\tb\nfee\t2"),
    ],
)
def test_text(source, expected):
    assert texts(f"# A {{#a}}\n\n{source}") == {"A": expected}


def test_a_label_that_recurs_is_no_term():
    source = "".join(f"# {knot}\n**Load**: Light.\n\n**Tied**: Fast.\n" for knot in KNOTS)
    assert list(texts(source)) == KNOTS


def test_front_matter_names_the_rule_and_its_author():
    document = read_markdown(f"---\naliases: [Lull]\nauthor: Mara\n---\n{RULE}", "Slack.md")
    [passage] = outline(document, "Untitled")
    assert (passage.title, passage.aliases) == ("Slack", ("Lull",))
    assert document.meta == {"credit": "Mara"}


def test_a_wikilink_keeps_its_target_and_a_bold_line_titles_its_table():
    [passage], _ = read("# A\n[[Locks#Fees|Pay]]\n\n**Tolls**\n\n|a|b|\n|-|-|\n|1|2|")
    link, caption, _ = passage.body.blocks
    assert link.rich.marks == (Mark(0, 3, "link", "Locks#Fees"),)
    assert caption.kind == "caption"


@pytest.mark.parametrize(
    ("source", "code", "line", "text"),
    [
        ("# A\nGo. %%ask\n\nMara%%", "comment", 2, "%%ask\n\nMara%%"),
        ("# A\n\n<!-- ask -->", "comment", 3, "<!-- ask -->"),
        ("# A\n<style>\np {}\n</style>", "comment", 2, "<style>\np {}\n</style>"),
        ("# A\n{{footnote Part 1}}\n\\page", "comment", 2, "Part 1"),
        ("---\ntitle: A\ntags:\n- wet\n---\nGo.", "front-matter", 3, "tags:\n- wet"),
        ("# A\n|a|b|\n|-|-|\n|1|2|3|", "surplus-cells", 4, "3"),
        (f"# A\n|Term|Meaning|\n|-|-|\n|Tow|{RULE}|", "table-header", 2, "Term\tMeaning"),
    ],
)
def test_what_is_left_out_is_noted(source, code, line, text):
    assert [(note.code, note.line, note.text) for note in read(source)[1]] == [(code, line, text)]


@pytest.mark.parametrize("source", ["> # a\nb\n" * 5000, "[" * 80_000, ">" * 200 + " a"])
def test_tangles_are_refused(source):
    with pytest.raises(SourceError, match=r"Slack Water\.md"):
        read(source)


@pytest.mark.parametrize(
    ("intruder", "later", "path"),
    [
        ("## Sea Serpent\nBig.\n### Traits\n### Actions", "Line Mast Net", ["Gear"]),
        ("## Traits\nBig.\n## Actions\nIt bites.", "Line Mast Net", ["Gear"]),
        ("## Ladder\nClimb it.", "Line Mast Net", ["Gear"]),
        ("## Gear L-Z\nMore.", "Line Mast Net", ["Gear L-Z"]),
        ("## Cargo\nStow it.", "Ale Coal Salt Tar Wool", ["Cargo"]),
    ],
)
def test_a_heading_out_of_rank_does_not_swallow_an_alphabet(intruder, later, path):
    before, after = ("".join(f"### {t}\n{RULE}\n" for t in part) for part in (KNOTS, later.split()))
    assert read(f"## Gear\n{before}{intruder}\n{after}")[0][-1].path == path


def test_speakers_in_an_example_of_play_are_no_terms():
    assert list(texts("# Play\n" + f"**Mara:** “{RULE}”\n\n**Host:** “{RULE}”\n\n" * 2)) == ["Play"]


def test_every_note_of_a_vault_has_its_name(binder, write, tmp_path):
    write("vault/.obsidian/app.json", "{}")
    write("vault/Troll.md", "## Habits\n\nIt sleeps under bridges.\n")
    binder.add(tmp_path / "vault", game="G")
    assert binder.entry("g/habits")["passages"][0]["path"] == ["Troll"]
