"""Dismissing findings and restoring them. No game is built again."""

from collections.abc import Sequence
from pathlib import Path

from glossary.errors import NotFound, RulebinderError
from glossary.lint.findings import keys_meant
from glossary.model.book import SETTINGS_FILE
from kb._model.records import ListedFinding
from kb._queries.check import findings_with_keys
from kb._queries.repository import Repository
from kb._storage import findings
from kb._storage.transaction import writing


def set_dismissed(
    path: Path, games: Sequence[str], names: Sequence[str], is_dismissed: bool
) -> list[ListedFinding]:
    with writing(path) as db:
        stored = {game: findings.stored(db.conn, game) for game in games}
        chosen: dict[str, set[str]] = {}
        for name in names:
            game, keys = _meant(name, stored)
            if not is_dismissed and any(stored[game][key] == findings.BY_SETTINGS for key in keys):
                raise RulebinderError(
                    f"“{name}” is dismissed in {SETTINGS_FILE}. Take it out of dismiss there, "
                    "and add the book again."
                )
            chosen.setdefault(game, set()).update(keys)
        for game, keys in chosen.items():
            findings.record(db.conn, game, keys, is_dismissed)
        repo = Repository(db.conn)
        return [each for game in chosen for each in findings_with_keys(repo, game, chosen[game])]


def _meant(name: str, stored: dict[str, dict[str, str | None]]) -> tuple[str, set[str]]:
    wanted = keys_meant(name)
    games = [game for game, keys in stored.items() if not wanted.isdisjoint(keys)]
    if not games:
        raise NotFound(f"There is no finding “{name}”.", "For their ids: rulebinder check")
    if len(games) > 1:
        raise RulebinderError(
            f"“{name}” is a finding in several games. Choose with --game: {', '.join(games)}."
        )
    return games[0], wanted.intersection(stored[games[0]])
