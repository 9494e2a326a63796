"""Where games and entries stand on the site, before any path prefix."""

from urllib.parse import quote

ROOT = "/-/rules"
# These are routes, so no game may take them as its id.
RESERVED_IDS = ("search", "lookup")


def game_path(game: str) -> str:
    return f"{ROOT}/{quote(game, safe='')}"


def entry_path(entry: str) -> str:
    return f"{ROOT}/{quote(entry)}"
