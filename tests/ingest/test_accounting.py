"""Nothing vanishes silently, and the format makes no difference."""

import re
import unicodedata
from itertools import count

import pytest
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ingest.pipeline import read_source
from kb import SourceError
from support.documents import write_docx, write_odt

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
