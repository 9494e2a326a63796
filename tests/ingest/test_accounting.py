"""Nothing vanishes silently, and the format makes no difference."""

import re
import unicodedata
from itertools import count

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from openpyxl import Workbook

from ingest.pipeline import read_source
from kb import SourceError
from support.documents import write_docx, write_odt, zipped

# Each @ becomes a word that is found nowhere else.
PLAIN = [
    "@",
    "@ @ #",
    "@. The @ is a @ of @.",
    "@: @",
    "@ @: A @ goes with the @.",
    "The @ rolls a @ and then",
    "and the @ ends it.",
    "• @ @",
    "1. Take the @.",
    "@\tThe @ is a kind of @.",
    "@\t@\t@",
    "Term\tDefinition",
    "Contents",
    "@ ...... 12",
    "Next: @",
    "Home",
]
MARKDOWN = [
    *PLAIN,
    "# @",
    "### @ @",
    "**@.** It takes a @.",
    "**@:** @",
    "- **@**: The @ of a @.",
    "    - @",
    "> @ says @.",
    "> [!note] @\n> @",
    '!!! tip "@"\n    The @ helps.',
    "| @ | @ |\n|---|---|\n| @ | The @ is here. | @ |",
    "<table><tr><td>@</td></tr></table>",
    "<!-- @ -->",
    "%% @ %%",
    "[^1]: @",
    "![@](map.png)",
    "[[Elsewhere|@]]",
    "```\n@\n```",
    "@\n: The @ means @.",
    "{{note\n@\n}}",
    "\\page",
]
HTML = [
    "<h2>@</h2>",
    "<p><b>@.</b> The @ is a @.</p>",
    "<nav><a href='/a'>@</a></nav>",
    "<footer>@</footer>",
    "<ul><li>@<ul><li>@</li></ul></li></ul>",
    "<table><caption>@</caption><tr><th>@</th><td>@</td></tr></table>",
    "<dl><dt>@</dt><dd>@</dd></dl>",
    "<div hidden>@</div>",
    "<aside>@</aside>",
    "<main><p>@</p></main>",
    "<figure><img src=x alt='@'><figcaption>@</figcaption></figure>",
    "@",
]
ROWS = ["@,The @ is a @ of sorts.", "@,The @ has a @ too.,@", ",@", "@", ",,", "Term,Definition"]


def unique_words():
    for number in count():
        yield "Zq" + "".join("bcdfghjklm"[int(digit)] for digit in f"{number:03}")


@pytest.mark.parametrize(
    ("suffix", "pieces"), [("txt", PLAIN), ("md", MARKDOWN), ("html", HTML), ("csv", ROWS)]
)
@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_every_word_is_in_a_passage_or_a_note(tmp_path, suffix, pieces, data):
    lines = st.tuples(st.sampled_from(pieces), st.sampled_from(["\n", "\n\n"])).map("".join)
    words = unique_words()
    template = "".join(data.draw(st.lists(lines, min_size=3, max_size=25)))
    text = re.sub("@", lambda _: next(words), template)
    path = tmp_path / f"book.{suffix}"
    path.write_text(text, encoding="utf-8")
    try:
        (found,) = read_source(path, game="G")
    except SourceError as refusal:
        assert f"{path.name} has no " in str(refusal)
        reject()  # A refusal does not count as an example, so refusing every file fails.
    book = found.book
    kept = [f"{p.title} {p.body.text} {' '.join(p.aliases)}" for p in book.passages]
    accounted = " ".join([book.title, *kept, *(note.text for note in book.notes)])
    assert [word for word in re.findall(r"Zq\w{3}", text) if word not in accounted] == []
    assert all(note.line and note.message and note.remedy for note in book.notes)


# A line of a source, and what must be shown for it. Each figure and word is found nowhere else.
AMOUNTS = [
    "Add +{n} to the {w}.",
    "Take -{n} or −{m} from the {w}.",
    "The {w} costs {n}.{m} or {n}/{m} or {n}%.",
    "Roll {n}d6 - {m} for the {w}.",
    "The {w} is ({n}+{m})×2 ≥ {n}².",
]
TYPED = [
    *AMOUNTS,
    "+ {n} if the {w} helps.",
    "+ {n} by the {w}.\n- {m} by night.",
    "Deal {n}*{w}*{m} harm.",
    "{n}. Take the {w}.\n{m}. Drop it.",
    "{n}) Take the {w}.\n{m}) Drop it.",
    "(b) Take the {w}.",
    "[{w}]: {n}",
]
TAGGED = [
    *((f"<p>{line}</p>", line) for line in AMOUNTS),
    ("<p>- {n} by the {w}.</p>", "- {n} by the {w}."),
    ("<ol><li value='{n}'>Take the {w}.</li></ol>", "{n}. Take the {w}."),
    (
        "<ol reversed='' start='9'><li>Go.</li><li>Take the {w}.</li></ol>",
        "8. Take the {w}.",
    ),
    ("<ol type='a' start='2'><li>Take the {w}.</li></ol>", "b. Take the {w}."),
    ("<p>The {w} is {n}<sup>2</sup>.</p>", "The {w} is {n}²."),
    ("<p>The {w} is <del>{n}</del> {m}.</p>", "The {w} is ~~{n}~~ {m}."),
]


def write_text(path, lines):
    opening = {".md": "# Tolls", ".txt": "Tolls", ".html": "<h1>Tolls</h1>"}[path.suffix]
    path.write_text("\n\n".join([opening, *lines]), encoding="utf-8")


def write_office(path, lines):
    writer = write_docx if path.suffix == ".docx" else write_odt
    writer(path, "\n".join(["# Tolls", *lines]))


def write_epub(path, lines):
    package = (
        "<package><manifest><item id='a' href='a.xhtml' media-type='application/xhtml+xml'/>"
        "</manifest><spine><itemref idref='a'/></spine></package>"
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container><rootfile full-path='book.opf'/></container>",
        "book.opf": package,
        "a.xhtml": f"<html><body><h1>Tolls</h1>{''.join(lines)}</body></html>",
    }
    path.write_bytes(zipped(members))


def write_rows(path, lines):
    rows = [("Term", "Definition"), *zip(unique_words(), lines, strict=False)]
    if path.suffix == ".csv":
        path.write_text("\n".join(map(",".join, rows)), encoding="utf-8")
        return
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    workbook.save(path)


def as_typed(lines):
    return [(line, line) for line in lines]


@pytest.mark.parametrize(
    ("suffix", "save", "pieces"),
    [
        ("txt", write_text, as_typed(TYPED)),
        ("md", write_text, as_typed(TYPED)),
        ("html", write_text, TAGGED),
        ("epub", write_epub, TAGGED),
        ("docx", write_office, as_typed([*AMOUNTS, "+ {n} if the {w} helps."])),
        ("odt", write_office, as_typed([*AMOUNTS, "+ {n} if the {w} helps."])),
        ("csv", write_rows, as_typed([*AMOUNTS, "+ {n} if the {w} helps.", "- {n} by {w}."])),
        ("xlsx", write_rows, as_typed([*AMOUNTS, "+ {n} if the {w} helps.", "- {n} by {w}."])),
    ],
)
@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_every_number_sign_and_marker_is_shown_unaltered(tmp_path, suffix, save, pieces, data):
    drawn = data.draw(st.lists(st.sampled_from(pieces), min_size=2, max_size=12))
    filled = [
        [each.format(n=100 + 7 * at, m=900 - 7 * at, w=word.lower()) for each in piece]
        for at, (piece, word) in enumerate(zip(drawn, unique_words(), strict=False))
    ]
    save(path := tmp_path / f"book.{suffix}", [source for source, _ in filled])
    (found,) = read_source(path, game="G")
    shown = [line for p in found.book.passages for line in p.body.readable.split("\n")]
    titles = [passage.title for passage in found.book.passages]
    expected = [line for _, lines in filled for line in lines.split("\n")]
    assert [line for line in expected if line not in shown and line.rstrip(".") not in titles] == []


RULES = """\
# Café Brawls

A brawl lasts until one side has fled or yielded.

# Mishaps

A fumbled roll brings one of these:

**Stumble.** You lose your next move, and can’t parry.

**Déjà Vu.** You must repeat the last thing that you did.

**Spill.** The floor is slick for 10 feet around you.

# Yielding

Drop what you hold and raise both of your hands.
"""
PASTED = RULES.replace("# ", "").replace("**", "")
TERMS = ["Café Brawls", "Mishaps", "Stumble", "Déjà Vu", "Spill", "Yielding"]
PAGE = f"<!DOCTYPE html><html><body>{MarkdownIt().render(RULES)}</body></html>"


def passages(path):
    (found,) = read_source(path, game="G")
    return [(p.title, p.kind, p.body.text) for p in found.book.passages]


def test_every_format_gives_the_same_passages(tmp_path, write):
    expected = passages(write("rules.md", RULES))
    assert [title for title, _, _ in expected] == TERMS
    write_docx(tmp_path / "rules.docx", RULES)
    write_odt(tmp_path / "rules.odt", RULES)
    write("rules.txt", PASTED)
    write("rules.html", PAGE)
    for suffix in ("txt", "html", "docx", "odt"):
        assert passages(tmp_path / f"rules.{suffix}") == expected, suffix


@pytest.mark.parametrize(("suffix", "text"), [("md", RULES), ("txt", PASTED), ("html", PAGE)])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("10 feet", "10\u00a0feet").replace("à V", "à\u00a0V").encode(),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_the_way_a_file_was_saved_makes_no_difference(tmp_path, write, suffix, text, saved):
    expected = passages(write(f"clean/rules.{suffix}", text))
    (tmp_path / f"rules.{suffix}").write_bytes(saved(text))
    assert passages(tmp_path / f"rules.{suffix}") == expected
