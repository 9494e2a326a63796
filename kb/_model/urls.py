"""Where games and entries stand on the site, before any path prefix."""

from urllib.parse import quote

ROOT = "/-/rules"


def game_path(game: str) -> str:
    return f"{ROOT}/{quote(game, safe='')}"


def entry_path(entry: str) -> str:
    return f"{ROOT}/{quote(entry)}"
