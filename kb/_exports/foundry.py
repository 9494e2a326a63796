"""A Foundry VTT journal: one game, a page for each entry, and relative links between pages."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from html import escape

from glossary.errors import RulebinderError
from kb._exports import labels
from kb._exports.json import dump
from kb._exports.whole import pages_of
from kb._model.records import Game
from kb._model.views import EntryView, Section
from kb._render.html import section_html
from kb._service import Queries

# Foundry migrates data from an older version than its own, and refuses data from a newer one.
# This is the first stable build of version 12.
_CORE_VERSION = "12.324"
_SORT_STEP = 100_000
_DEEPEST_LEVEL = 3
_CREDITS = "Licence and credit"

# These read only our own markup: a book's angle brackets are escaped.
_ENTRY_LINK = re.compile(
    r'<a class="(term|run-in-title)(?: common)?" href="(\w{16})">(.*?)</a>', re.DOTALL
)
_RUN_IN_LABEL = re.compile(r'<span class="label">([^<]*)</span>')
_TAG = re.compile(r"(<[^>]*>)")
_EMPHASISED = re.compile(r"((?:<\w+>)*)[^<]*((?:</\w+>)*)")
# The first character of @UUID[…], of [[/r …]] and of a game system's &Reference[…].
_COMMAND = re.compile(r"(?:@|&amp;)(?=\w+\[)|\[(?=\[)")
_WORD_JOINER = "\u2060"


def chunks(queries: Queries, games: list[Game], *, whole: bool) -> Iterator[str]:
    if not games:
        raise RulebinderError("The binder has no game to make a journal of. Add a book first.")
    if len(games) > 1:
        ids = ", ".join(game["id"] for game in games)
        raise RulebinderError(f"A Foundry journal holds one game. Choose one with --game: {ids}.")
    return _journal(queries, games[0], whole)


def _journal(queries: Queries, game: Game, whole: bool) -> Iterator[str]:
    stats = dump({"coreVersion": _CORE_VERSION})
    yield f'{{"name": {dump(game["name"])},\n"_stats": {stats},\n"pages": [\n'
    yield _page(game["id"], _CREDITS, 1, "".join(_credits(queries, game)), 1)
    views, shown_in = pages_of(list(queries.views(game["id"])), whole=whole)
    for number, view in enumerate(views, 2):
        level = min(len(view.breadcrumbs) + 1, _DEEPEST_LEVEL)
        html = "".join(_entry(view, shown_in))
        yield ",\n" + _page(view.entry["id"], labels.heading(view), level, html, number)
    yield "\n]}\n"


def _page(ref: str, name: str, level: int, html: str, number: int) -> str:
    content = _ENTRY_LINK.sub(lambda link: _uuid_link(link, _page_id(ref)), _inert(html))
    return dump(
        {
            "_id": _page_id(ref),
            "name": name.strip() or ref,
            "type": "text",
            "title": {"show": True, "level": level},
            "text": {"format": 1, "content": content},
            "sort": number * _SORT_STEP,
            "flags": {"rulebinder": {"id": ref}},
        }
    )


def _page_id(ref: str) -> str:
    return hashlib.sha256(ref.encode()).hexdigest()[:16]


def _credits(queries: Queries, game: Game) -> Iterator[str]:
    for book in queries.books(game["id"]):
        yield f"<h2>{escape(book['title'])}</h2>"
        lines = [labels.layer_label(book), *(labels.notices(book) or ["No licence is recorded."])]
        yield from (f"<p>{escape(line)}</p>" for line in lines if line)


def _entry(view: EntryView, shown_in: Mapping[str, str]) -> Iterator[str]:
    if aliases := view.entry["aliases"]:
        yield f"<p><em>Also: {escape(', '.join(aliases))}</em></p>"
    for caption, value in labels.unprinted(view):
        yield f"<p><strong>{escape(caption)}:</strong> {escape(value)}</p>"
    yield from (_section(label, section, shown_in) for label, section in labels.labelled(view))
    for part in view.parts:
        yield f"<h2>{escape(part.title)}</h2>"
        yield _section(labels.section_label(part), part, shown_in)
    for caption, refs in labels.related(view):
        links = ", ".join(_link(shown_in[ref["id"]], ref["title"]) for ref in refs)
        yield f"<p><strong>{caption}:</strong> {links}</p>"
    sources = escape("; ".join(dict.fromkeys(map(labels.source, view.sections))))
    yield f"<hr><p><em>{sources}</em> · {_link(view.game['id'], _CREDITS)}</p>"


def _section(label: str, section: Section, shown_in: Mapping[str, str]) -> str:
    html = section_html(section, lambda ref: _page_id(shown_in[ref]))
    # Foundry has none of our styles to set a run-in's label apart.
    html = _RUN_IN_LABEL.sub(r"<em>\1:</em>", html)
    return (label and f"<p><strong>{label}</strong></p>") + html


def _link(ref: str, label: str) -> str:
    return f'<a class="term" href="{_page_id(ref)}">{escape(label)}</a>'


def _inert(html: str) -> str:
    """Foundry looks for commands after it decodes entities, so an unseen character breaks them."""
    return "".join(
        part if part.startswith("<") else _COMMAND.sub(rf"\g<0>{_WORD_JOINER}", part)
        for part in _TAG.split(html)
    )


def _uuid_link(link: re.Match[str], own_page: str) -> str:
    """A link must be one run of text, so emphasis goes around it."""
    kind, page, html = link.groups()
    emphasised = _EMPHASISED.fullmatch(html)
    before, after = emphasised.groups() if emphasised else ("", "")
    if kind == "run-in-title":
        before, after = "<strong>", "</strong>"
        if page == own_page:
            return f"{before}{html}{after}"
    label = _inert(_TAG.sub("", html.replace("<br>", " "))).replace("{", "(").replace("}", ")")
    return f"{before}@UUID[.{page}]{{{label}}}{after}"
