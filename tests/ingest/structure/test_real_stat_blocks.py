"""Real bestiaries, read into a binder, against the text in the order that their PDFs draw it."""

import json
import re
import sqlite3
from contextlib import closing

import pypdfium2
import pytest

from ingest import read_source
from kb import Binder

pytestmark = pytest.mark.corpus

ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
SCORES = re.compile(" ".join(ABILITIES) + r" (\d+) ?\(\S+\)" * len(ABILITIES))
FOOTER = re.compile(r"System Reference Document 5\.1 \d+ ")
HIT_POINTS = re.compile(r"(\d+) ?HP ?\d+ ?Armor")


def flat(text):
    return " ".join(text.split())


def drawn_text(book):
    with closing(pypdfium2.PdfDocument(next((book / "source").glob("*.pdf")))) as pdf:
        text = " ".join(page.get_textpage().get_text_range() for page in pdf)
    return flat(text.replace("\ufffe", ""))  # PDFium's mark for a hyphen at a line's end


def drawn_at(drawn, title, opening):
    """Where a title is drawn. Its opening words tell it from a longer name that ends in it."""
    # The drawn text may lack spaces and ligatures.
    letters = re.findall(r"[^\Wfil]", title + opening)
    found = re.search(r"[\Wfil]*".join(letters), drawn)
    return found and found.start()


def entries(book, tmp_path, holding):
    """The entries of a new binder whose text matches a pattern."""
    with Binder(tmp_path / "binder.db") as binder:
        binder.add(book / "source", game="Game")
        with closing(sqlite3.connect(binder.path)) as db:
            rows = db.execute("select ref, text from entries").fetchall()
        return [binder.entry(ref) for ref, text in rows if re.search(holding, flat(text))]


def own_text(entry):
    return flat(" ".join(passage["text"] for passage in entry["passages"]))


def test_every_monster_has_its_own_stats_and_no_others(corpus, tmp_path):
    book = corpus / "dnd-srd-5.1-pdf"
    things = json.loads((book / "fields.json").read_text(encoding="utf-8"))["things"]
    monsters = {t["title"]: t["fields"] for t in things if "Hit Points" in t["fields"]}
    found = entries(book, tmp_path, " ".join(ABILITIES))
    # A monster may share an entry with the heading of its group, as `Ghoul` does with `Ghouls`.
    texts = {
        passage["title"]: own_text(entry)
        for entry in found
        for passage in entry["passages"]
        if "Hit Points" in passage["text"]
    }
    drawn = FOOTER.sub("", drawn_text(book))
    assert len(monsters) > 300
    assert len(texts) == len(found) == drawn.count(" ".join(ABILITIES))
    assert monsters.keys() <= texts.keys()
    for title, text in texts.items():
        assert text.count("Armor Class") == text.count("Hit Points") == 1, title
        start = drawn_at(drawn, title, text[: text.index("Speed")])
        assert start is not None, title
        scores = SCORES.search(drawn, start).groups()
        assert SCORES.findall(text) == [scores], title
        fields = monsters.get(title, {})
        for label, score in zip(ABILITIES, scores, strict=True):
            assert fields.get(label, score) == score, title
        for label in fields.keys() & {"Armor Class", "Hit Points", "Speed", "Challenge"}:
            assert f"{label} {fields[label]}" in text, title


def test_monsters_with_tags_beside_their_names_have_their_own_hit_points(corpus, tmp_path):
    book = corpus / "dungeon-world-pdf"
    found = entries(book, tmp_path, HIT_POINTS)
    drawn = drawn_text(book)

    def is_own(entry):
        text = own_text(entry)
        start = drawn_at(drawn, entry["title"], text[: HIT_POINTS.search(text).start()])
        return start and HIT_POINTS.findall(text) == [HIT_POINTS.search(drawn, start)[1]]

    # The book misprints two titles: one runs into the next name, and one across the gutter.
    wrong = [entry for entry in found if not is_own(entry)]
    assert len(found) >= 140
    assert len(wrong) <= 2, [entry["title"] for entry in wrong]
    assert all(entry["doubts"] for entry in wrong)


def test_boxed_environments_have_their_own_fields(corpus, tmp_path):
    book = corpus / "daggerheart-srd-pdf"
    found = entries(book, tmp_path, "Impulses:")
    assert len(found) == drawn_text(book).count("Impulses:") > 15
    for entry in found:
        labels = ("Impulses:", "Difficulty:", "Potential Adversaries:")
        assert [own_text(entry).count(label) for label in labels] == [1, 1, 1], entry["title"]


def test_boxed_things_are_siblings_over_their_own_features(corpus):
    [found] = read_source(corpus / "daggerheart-srd-pdf" / "source", game="Game")
    passages = found.book.passages
    things = [p for p in passages if re.search("Impulses:|Motives & Tactics: ", p.body.text)]
    features = [p.parent for p in passages if p.title == "FEATURES"]
    titles = {thing.title for thing in things}
    assert len(things) > 140
    for thing in things:
        assert sum(parent is thing for parent in features) == 1, thing.title
        assert not {"FEATURES", *titles}.intersection(thing.path), thing.title
