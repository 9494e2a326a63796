import json

import numpy as np
import pytest
from click.testing import CliRunner

from kb._search.ranking.weights import WEIGHTS, Features
from quality.fit_ranking import Example, fit, main

ZEROS = Features(*[0] * len(Features._fields))


def test_the_fit_recovers_the_weights_that_chose_the_answers():
    random = np.random.default_rng(1)
    true = np.array(ZEROS._replace(bm25=2, coverage=-1, bigrams=3, run_in=-1, concept_text=0.5))
    examples = []
    for _ in range(600):
        features = random.normal(size=(8, len(true)))
        features[:, [Features._fields.index(name) for name in ("similarity", "name_and_path")]] = 0
        scores = features @ true + random.gumbel(size=8)
        examples.append(Example("game", features, scores == scores.max()))
    fitted = fit(examples, Features(*[7] * len(true)))
    expected = Features(*true)._replace(coverage=0, similarity=7, name_and_path=7)
    assert fitted == pytest.approx(expected, abs=0.7)
    assert fitted.coverage == 0, "a match never counts against an entry"


@pytest.fixture
def books(write, tmp_path):
    """Books whose labels prefer the entry that the current weights put second, in one of them."""
    for name, thing in [("caves", "rope"), ("seas", "sail")]:
        text = f"# Chores\n\nA {thing} frays.\n\n# Camp\n\nRest.\n\n**Fray.** Check your {thing}.\n"
        write(f"books/{name}/source/core.md", text)
        queries = [
            {"q": f"what about my {thing}", "answers": ["Fray"]},
            {"q": "zeppelin", "answers": []},
        ]
        write(f"books/{name}/questions.jsonl", "\n".join(map(json.dumps, queries)))
    return tmp_path / "books"


def test_it_reports_current_fitted_and_left_out_weights(books):
    lines = [line.split() for line in CliRunner().invoke(main, [str(books)]).stdout.splitlines()]
    (run_in,) = (line for line in lines if line[:1] == ["run_in"])
    assert float(run_in[1]) == WEIGHTS.words_only.run_in < float(run_in[2])
    assert " ".join(lines[-1]) == "all 4 0.750 / 1.000 1.000 / 1.000 1.000 / 1.000"


def test_a_book_that_is_left_out_learns_nothing_from_its_own_labels(books):
    labels = books / "seas" / "questions.jsonl"
    labels.write_text(labels.read_text().replace("Fray", "Chores"))
    left_out = CliRunner().invoke(main, [str(books)]).stdout.splitlines()[-1].split()[-3]
    assert left_out == "0.500"


@pytest.mark.parametrize(
    ("line", "cause"), [("", "two or more folders"), ('{"q": "sail"}', "questions.jsonl, line 1")]
)
def test_unusable_queries_are_refused(books, line, cause):
    (books / "seas" / "questions.jsonl").write_text(line)
    refused = CliRunner().invoke(main, [str(books)])
    assert refused.exit_code == 1 and cause in refused.stderr
