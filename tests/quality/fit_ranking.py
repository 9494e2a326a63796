"""Fits the reranker's weights to labelled queries, and measures them with the real search.

    PYTHONPATH=tests python -m quality.fit_ranking FOLDER [--meaning]

FOLDER has a folder for each book, with the book in `source/` and its queries in `queries.jsonl`,
`questions.jsonl` or both. Each line is like {"q": "how far can I jump", "answers": ["Jumping"]}.
A file in `questions/` beside this program adds to the queries of the folder that has its name.
"""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np

from glossary.text.names import bare_title, name_key
from kb import Binder, RulebinderError
from kb._search.ranking import in_order, rank
from kb._search.ranking.weights import WEIGHTS, Features

QUERY_FILES = ("queries.jsonl", "questions.jsonl")
# Pulls the weights towards 0, since there are few queries for each and the features overlap.
L2_PENALTY = 0.02
NOT_FITTED = "name_and_path"
MAY_BE_NEGATIVE = ("local", "specific", "run_in", "table_row", "constant")
MAX_STEPS = 100
TOLERANCE = 1e-4


class Query(NamedTuple):
    """`answers` are row ids. A query with no `titles` should find nothing."""

    game: str
    text: str
    titles: list[str]
    answers: set[int]


class Example(NamedTuple):
    """A query's candidates: a row of features for each, and which of them are right."""

    game: str
    features: np.ndarray
    right: np.ndarray


def read_queries(book):
    """Each query's text, with the titles of its right entries."""
    own = Path(__file__).parent / "questions" / f"{book.name}.jsonl"
    for path in filter(Path.exists, [*(book / name for name in QUERY_FILES), own]):
        for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
            if not line.strip():
                continue
            try:
                query = json.loads(line)
                text, titles = query["q"], query["answers"]
                if not isinstance(titles, list):
                    raise TypeError
            except (ValueError, KeyError, TypeError):
                raise click.ClickException(
                    f'{path}, line {number}: write a JSON object with "q" and a list of "answers".'
                ) from None
            yield text, titles


def labelled(conn, game, book):
    """An answer is any entry that has the title, or a passage with it, tags and numbers aside."""
    by_title = defaultdict(set)
    for number, *titles in conn.execute(
        "select e.id, e.title, p.title from entries e join passages p on p.entry = e.id"
        " where e.game = ?",
        [game],
    ):
        for title in titles:
            by_title[name_key(bare_title(title))].add(number)
    for text, titles in read_queries(book):
        answers = {n for title in titles for n in by_title[name_key(bare_title(title))]}
        if titles and not answers:
            click.echo(f"{book.name}: no entry is called {' or '.join(titles)}.", err=True)
        yield Query(game, text, titles, answers)


def collect_examples(conn, queries, with_embeddings):
    """Each gains a candidate of zeros, "no answer", which makes scores compare across games."""
    for query in queries:
        (hits,) = rank(conn, query.text, query.game)
        right = [number in query.answers for number in hits.features]
        if right and bool(hits.similarities) == with_embeddings:
            features = np.array([*hits.features.values(), [0] * len(Features._fields)], float)
            yield Example(query.game, features, np.array([*right, not any(right)]))


def fit(examples, start):
    """A feature that never tells two candidates apart keeps its weight from `start`."""
    weights = np.array(start, float)
    free = np.zeros(len(start), bool)
    for example in examples:
        free |= np.ptp(example.features, axis=0) > 0
    free[Features._fields.index(NOT_FITTED)] = False
    weights[free] = 0
    # To have more of the query must never count against an entry.
    matches = np.array([name not in MAY_BE_NEGATIVE for name in Features._fields])
    while (negative := matches & free & (_regress(examples, weights, free) < 0)).any():
        weights[negative], free[negative] = 0, False
    return Features(*(round(weight, 1) for weight in weights.tolist()))


def _regress(examples, weights, free):
    """Softmax regression in place, by Newton's method: makes the right candidates the likeliest."""
    for _ in range(MAX_STEPS):
        gradient, hessian = L2_PENALTY * weights, L2_PENALTY * np.eye(len(weights))
        for _, features, right in examples:
            scores = features @ weights
            chances = _softmax(scores)
            mean = chances @ features
            gradient += mean - _softmax(scores[right]) @ features[right]
            hessian += (features - mean).T * chances @ (features - mean)
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        # A whole step can overshoot.
        loss = _loss(examples, weights)
        while _loss(examples, weights - step) > loss:
            step /= 2
        weights -= step
        if step @ step < TOLERANCE:
            break
    return weights


def _softmax(scores):
    return np.exp(scores - np.logaddexp.reduce(scores))


def _loss(examples, weights):
    loss = L2_PENALTY / 2 * weights @ weights
    for _, features, right in examples:
        scores = features @ weights
        loss += np.logaddexp.reduce(scores) - np.logaddexp.reduce(scores[right])
    return loss


def outcomes(conn, queries, weights):
    """For each query, whether a right entry comes first, and whether in the first three."""
    for query in queries:
        hits = [n for n, _ in islice(in_order(rank(conn, query.text, query.game, weights)), 3)]
        right = [number in query.answers for number in hits] if query.titles else [not hits]
        yield any(right[:1]), any(right)


def report(conn, queries, with_embeddings):
    """`queries` are by game."""
    column = "with_embeddings" if with_embeddings else "words_only"
    current = getattr(WEIGHTS, column)
    everything = [query for each in queries.values() for query in each]
    examples = list(collect_examples(conn, everything, with_embeddings))
    if not examples:
        raise click.ClickException(
            "No query has candidates to rerank. Add questions that are not names."
        )
    fitted = fit(examples, current)
    yield f"Fitted {column} to {len(examples)} of {len(everything)} queries.\n"
    yield f"{'feature':<16}{'current':>8}{'fitted':>8}"
    for name, old, new in zip(Features._fields, current, fitted, strict=True):
        yield f"{name:<16}{old:>8.1f}{new:>8.1f}"

    rows = {}
    for game, own in queries.items():
        left_out = fit([each for each in examples if each.game != game], current)
        trials = (WEIGHTS._replace(**{column: each}) for each in (current, fitted, left_out))
        rows[game] = np.array([list(outcomes(conn, own, each)) for each in trials])
    yield f"\n{'first / top three':<24}{'queries':>8}{'current':>16}{'fitted':>16}{'left out':>16}"
    for name, row in [*rows.items(), ("all", np.concatenate(list(rows.values()), axis=1))]:
        cells = "".join(f"{first:>8.3f} / {three:.3f}" for first, three in row.mean(axis=1))
        yield f"{name:<24}{row.shape[1]:>8}{cells}"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--meaning", is_flag=True, help="Fit the weights for games that have embeddings.")
def main(folder, meaning):
    books = [book for book in sorted(folder.iterdir()) if list(read_queries(book))]
    if len(books) < 2:
        raise click.ClickException(
            f"{folder} needs two or more folders with {' or '.join(QUERY_FILES)}, "
            "so that each book can be left out in turn."
        )
    with TemporaryDirectory() as scratch, Binder(Path(scratch) / "binder.db") as binder:
        try:
            for book in books:
                binder.add(book / "source", game=book.name, meaning=meaning)
            games = {game["name"]: game["id"] for game in binder.games()}
            with closing(sqlite3.connect(binder.path)) as conn:
                queries = {games[b.name]: list(labelled(conn, games[b.name], b)) for b in books}
                for line in report(conn, queries, meaning):
                    click.echo(line)
        except RulebinderError as error:
            raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
