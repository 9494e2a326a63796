"""Making and withdrawing rulings, which one book of each game holds."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from glossary.build import build_entries
from glossary.errors import NotFound, RulebinderError
from glossary.layers.entry_names import EntryNames, listed, short_path, split_path
from glossary.layers.rulings import ruling_name, ruling_title, whole_path
from glossary.model.body import Body, Paragraph
from glossary.model.book import RULINGS, Book, Entry, Passage
from glossary.model.glossary import Glossary
from glossary.model.ids import BookId, EntryId
from glossary.model.rich_text import Rich
from glossary.text.names import WORD, rule_key
from ingest.found import Found
from kb._books.draft import Draft, GameDraft, apply_change
from kb._books.landings import landing
from kb._model.records import Ruling, RulingStatus
from kb._search.embeddings.sync import Embedder

_TITLE = "Rulings"


class _Target(NamedTuple):
    """`entry` is None for a new rule."""

    game: str
    glossary: Glossary
    entry: Entry | None

    @property
    def rulings(self) -> list[Passage]:
        """Those that it has already, in the order in which they were made."""
        books = (book for book in self.glossary.tree.books if book.slug == RULINGS)
        entry_of = self.glossary.entry_of
        return [each for book in books for each in book.passages if entry_of[each] is self.entry]


def make_ruling(
    path: Path,
    games: Sequence[str],
    name: str,
    text: str,
    *,
    replaces: bool,
    new: bool,
    old: str = "",
) -> Ruling:
    """`games` are the ids of those that the name may be in. `old` is the text of one to reword."""
    body = _body(text)
    if not body.text:
        raise RulebinderError(f"The ruling on {name!r} has no text. Give it after the name.")

    def plan(draft: Draft) -> Ruling:
        glossaries = _glossaries(draft, games)
        target = _target(glossaries, name) or _new_rule(glossaries, name, is_meant=new)
        game = _only(draft, target.game)
        ruling = next((each for each in target.rulings if each.body.text == body.text), None)
        if new and target.entry and not ruling:
            raise RulebinderError(
                f"{name!r} is already the entry {EntryId(target.game, target.entry.slug)}.",
                "Leave out --new to rule on it, or choose another name.",
                site_remedy="Open that rule and press “Make a ruling”, or choose another name.",
            )
        if replaces and not target.entry:
            raise NotFound(f"No entry is named {name!r}, so there is nothing for it to replace.")
        status: RulingStatus = "made"
        edited = next((each for each in target.rulings if each.body.text == old), None)
        is_reworded = edited is not None and edited is not ruling
        if edited and is_reworded:
            if ruling:
                _rulings_book(game).passages.remove(ruling)
            ruling, edited.body = edited, body
        if ruling is None:
            title = ruling_title(whole_path(target.entry) if target.entry else name, replaces)
            ruling = Passage(title, "heading", body, _TITLE)
            _rulings_book(game).passages.append(ruling)
            if target.entry:
                game.previous.ruled_on[ruling] = target.entry.slug
        elif ruling.effect and ruling.title != (t := ruling_title(ruling_name(ruling), replaces)):
            ruling.title = t
        elif not is_reworded:
            status = "unchanged"
        return _record(target.game, game.built.glossary, ruling, status)

    return apply_change(path, plan, Embedder())


def withdraw_ruling(path: Path, games: Sequence[str], name: str, text: str) -> Ruling:
    """`text` says which, where an entry has several."""
    wording = _body(text).text

    def plan(draft: Draft) -> Ruling:
        glossaries = _glossaries(draft, games)
        target = _ruled_on(glossaries, name) or _target(glossaries, name)
        if not (target and target.rulings):
            raise NotFound(f"There is no ruling on {name!r} to withdraw.")
        chosen = [each for each in target.rulings if wording in ("", each.body.text)]
        if len(chosen) != 1:
            texts = "".join(f"\n  {each.body.text}" for each in target.rulings)
            raise RulebinderError(f"Give the text of the ruling on {name!r} to withdraw:{texts}")
        record = _record(target.game, target.glossary, chosen[0], "withdrawn")
        books = _only(draft, target.game).books
        books[RULINGS].passages.remove(chosen[0])
        if not books[RULINGS].passages:
            del books[RULINGS]
        return record

    return apply_change(path, plan, Embedder())


def merge_rulings(game: GameDraft, found: Found) -> None:
    """Rulings from an export join those that the game has, and put none of them away."""
    imported = found.book
    if not found.restored or imported.layer != "house":
        raise RulebinderError(
            f"{imported.title} cannot take the place of the game's rulings. "
            "Add it without --replace."
        )
    if stored := game.books.get(RULINGS):
        held = {(ruling_name(each), each.body.text) for each in stored.passages}
        fresh = [p for p in imported.passages if (ruling_name(p), p.body.text) not in held]
        imported.passages = stored.passages + fresh


def _body(text: str) -> Body:
    """The text as it was typed: nothing in it is markup."""
    parts = re.split(r"\n\s*\n", "\n".join(text.splitlines()))
    return Body(Paragraph(Rich(part.strip())) for part in parts if part.strip())


def _glossaries(draft: Draft, games: Sequence[str]) -> dict[str, Glossary]:
    found = {}
    for game_id in games:
        game = draft.edit(game_id)
        found[game_id] = build_entries(list(game.books.values()), game.previous)
    return found


def _only(draft: Draft, game_id: str) -> GameDraft:
    """The other games were only read, and need not be written."""
    for other in draft.games.keys() - {game_id}:
        del draft.games[other]
    return draft.edit(game_id)


def _target(glossaries: dict[str, Glossary], name: str) -> _Target | None:
    game, slug = EntryId.parse(name)
    if glossary := glossaries.get(game):
        by_slug = {entry.slug: entry for entry in glossary.entries} | glossary.redirects
        if slug in by_slug:
            return _Target(game, glossary, by_slug[slug])
    found = [
        _Target(game, glossary, entry)
        for game, glossary in glossaries.items()
        for entry in EntryNames(glossary.entries).meant(name)
    ]
    if len(found) > 1:
        choices = [f"{EntryId(game, e.slug)}  {short_path(e)}" for game, _, e in found if e]
        raise RulebinderError(
            f"{name!r} could mean {len(found)} entries.",
            "Give the id or the path of one:\n  " + listed(choices, "\n  "),
            site_remedy="Open one and press “Make a ruling”, or choose another name.",
        )
    return found[0] if found else None


def _ruled_on(glossaries: dict[str, Glossary], name: str) -> _Target | None:
    """The one entry with a ruling under that name, though its rule may have gone."""
    found = {
        glossary.entry_of[each]: _Target(game, glossary, glossary.entry_of[each])
        for game, glossary in glossaries.items()
        for book in glossary.tree.books
        if book.slug == RULINGS
        for each in book.passages
        if rule_key(split_path(ruling_name(each))[-1]) == rule_key(name)
    }
    return next(iter(found.values())) if len(found) == 1 else None


def _new_rule(glossaries: dict[str, Glossary], name: str, is_meant: bool) -> _Target:
    near = [title for each in glossaries.values() for title in EntryNames(each.entries).near(name)]
    nearest = f" Nearest: {listed(list(dict.fromkeys(near)), ', ')}." if near else ""
    is_id = re.fullmatch(r"[^\sA-Z]+/[^\sA-Z]+", name) and not is_meant
    if is_id or len(split_path(name)) > 1 or not WORD.search(name):
        raise NotFound(
            f"No entry fits {name!r}.{nearest}",
            "To find one: rulebinder search",
            site_remedy="A new rule needs a name of plain words.",
        )
    if near and not is_meant:
        raise NotFound(f"No entry is named {name!r}.{nearest} To make a new rule, add --new.")
    if len(glossaries) != 1:
        raise RulebinderError(
            f"Say which game the new rule {name!r} is for, with --game. "
            f"The binder has: {', '.join(glossaries)}."
        )
    return _Target(*next(iter(glossaries.items())), None)


def _rulings_book(game: GameDraft) -> Book:
    """It is changed in place, since one more ruling is no new version with a history."""
    language = next(iter(game.books.values())).language
    fresh = Book(RULINGS, _TITLE, [], layer="house", language=language)
    return game.books.setdefault(RULINGS, fresh)


def _record(game: str, glossary: Glossary, ruling: Passage, status: RulingStatus) -> Ruling:
    return {
        **landing(game, glossary, ruling),
        "title": glossary.entry_of[ruling].title,
        "book": str(BookId(game, RULINGS)),
        "text": ruling.body.text,
        "status": status,
    }
