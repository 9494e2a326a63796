"""Each question of a FAQ is a passage with only its own answer."""

import pytest

from ingest.pipeline import read_source

STYLES = {
    "md": [
        "**{q}** {a}",
        "*{q}*\n\n{a}",
        "Q: {q}\nA: {a}",
        "**Q.** {q}\n\n**A.** {a}",
        "Question 4: {q} Answer: {a}",
        "F: {q}\n\nR: {a}",
        "- {q}\n  - {a}",
        "<details>\n<summary>{q}</summary>\n\n{a}\n\n</details>",
    ],
    "html": [
        "<details><summary>{q}</summary><p>{a}</p></details>",
        "<dl><dt>{q}</dt><dd>{a}</dd></dl>",
        "<p>Q: {q}<br>A: {a}</p>",
        "<p><b>{q}</b> {a}</p>",
    ],
    "txt": ["Q: {q}\nA: {a}", "Q. {q}\n\nA. {a}", "Question: {q} Answer: {a}"],
}
TITLES = {"md": "# Kites", "html": "<h1>Kites</h1>", "txt": "Kites\n====="}
SITUATION = "My kite is caught in a tree when the wind drops at the end of the round. "
PAIRS = {
    f"{SITUATION * (n % 3)}May I reel in {n} spans?": f"Yes, for {n} tokens." for n in range(200)
}


def read(path, *paragraphs):
    path.write_text("\n\n".join([TITLES[path.suffix[1:]], *paragraphs]))
    return {p.title: p.body.text for found in read_source(path) for p in found.book.passages}


@pytest.mark.parametrize("suffix", STYLES)
def test_questions_in_mixed_styles_have_their_own_answers(tmp_path, suffix):
    styles = STYLES[suffix]
    written = [styles[n % len(styles)].format(q=q, a=a) for n, (q, a) in enumerate(PAIRS.items())]
    found = read(tmp_path / f"faq.{suffix}", *written)
    assert [q for q, a in PAIRS.items() if found.get(q) != a] == []


def test_an_answer_keeps_its_paragraphs_and_lists(tmp_path):
    found = read(tmp_path / "core.md", "Q: Who flies?", "A: Two do.", "- Reeler", "Then swap.")
    assert found["Who flies?"].split() == ["Two", "do.", "Reeler", "Then", "swap."]


def test_prompts_are_not_entries(tmp_path):
    prompts = ["The string snaps. What do you do?", "- *Who made it?*\n- *Who lost it?*"]
    assert list(read(tmp_path / "core.md", *prompts)) == ["Kites"]
