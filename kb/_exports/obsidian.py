"""An Obsidian vault: a folder and an index for each game, and a note for each entry."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from kb._exports import labels
from kb._exports.obsidian_markdown import escaped, link, section_markdown, title_within
from kb._exports.obsidian_properties import front_matter, properties_of
from kb._exports.pictures import PictureFiles
from kb._exports.whole import pages_of
from kb._model.records import Game
from kb._model.views import EntryView, Section
from kb._service import Queries

_STAND_INS = str.maketrans('[]<>"`/\\|', "()()''---")
_FORBIDDEN = re.compile(r"[:*?#^\x00-\x1f\x7f-\x9f]|%(?=%)")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?= *(?:\.|$))", re.IGNORECASE)
# Leaves room for a folder and a note within the 260 characters of a path on Windows.
_MOST_BYTES = 100


def files(queries: Queries, games: list[Game], *, whole: bool) -> Iterator[tuple[str, bytes]]:
    folders = _Names()
    for game in games:
        folder, names = folders.take(game["name"]), _Names()
        pictures = PictureFiles(f"{folder}/Pictures")
        views, shown_in = pages_of(list(queries.views(game["id"])), whole=whole)
        # Names are given in the order of ids, which a book's new edition does not shuffle.
        notes = {
            view.entry["id"]: f"{folder}/{names.take(labels.heading(view))}"
            for view in sorted(views, key=lambda view: view.entry["id"])
        }
        paths = {entry: notes[page] for entry, page in shown_in.items()}
        yield f"{folder}.md", _joined(_index(queries, game, paths))
        for view in views:
            yield f"{paths[view.entry['id']]}.md", _joined(_note(view, paths, pictures))
            yield from pictures.take()


class _Names:
    """Legal names for one folder, which differ by more than case."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, title: str) -> str:
        name = stem = _legal(title)
        while self._uses[_folded(name)]:
            self._uses[_folded(stem)] += 1
            name = f"{stem} {self._uses[_folded(stem)]}"
        self._uses[_folded(name)] += 1
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())


def _legal(title: str) -> str:
    name = _FORBIDDEN.sub("", " ".join(title.split()).translate(_STAND_INS))
    name = unicodedata.normalize("NFC", re.sub("%+", "%", " ".join(name.split())))
    name = name.encode()[:_MOST_BYTES].decode(errors="ignore").strip(". ")
    # A link to "Notes.md" would lead to the note "Notes".
    name = re.sub(r"(?i)\.(?=md$)", " ", name)
    device = _DEVICE.match(name)
    return f"{device[0]}_{name[device.end() :]}" if device else name or "Untitled"


def _joined(blocks: Iterator[str]) -> bytes:
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _index(queries: Queries, game: Game, paths: dict[str, str]) -> Iterator[str]:
    yield front_matter(game["id"], [game["name"]], game, {})
    for book in queries.books(game["id"]):
        yield f"## {escaped(book['title'])}"
        yield _bold(labels.layer_label(book))
        yield from map(escaped, labels.notices(book))
    yield "## A–Z"
    yield "\n".join(
        f"- {link(paths[ref['id']], ref['title'])} {escaped(ref['qualifier'])}".rstrip()
        for ref in queries.listed(game["id"])
    )


def _note(view: EntryView, paths: dict[str, str], pictures: PictureFiles) -> Iterator[str]:
    entry = view.entry
    name = paths[entry["id"]].partition("/")[2]
    aliases = [alias for alias in (entry["title"], *entry["aliases"]) if alias != name]
    yield front_matter(entry["id"], aliases, view.game, properties_of(view))
    # Obsidian shows a note's name as its title.
    if name != labels.heading(view):
        yield f"# {escaped(labels.heading(view))}"
    for label, section in labels.labelled(view):
        yield from _section(label, section, paths, pictures)
    for part in view.parts:
        yield f"## {title_within(entry['id'], part.entry, part.title, paths)}"
        yield from _section(labels.section_label(part), part, paths, pictures)
    yield "---"
    for caption, refs in labels.related(view):
        yield f"**{caption}:** " + ", ".join(link(paths[ref["id"]], ref["title"]) for ref in refs)
    yield "**Source:** " + escaped("; ".join(dict.fromkeys(map(labels.source, view.sections))))
    books = labels.books_shown([*view.sections, *view.parts])
    yield from dict.fromkeys(escaped(line) for book in books for line in labels.notices(book))


def _section(
    label: str, section: Section, paths: dict[str, str], pictures: PictureFiles
) -> tuple[str, str]:
    return _bold(label), section_markdown(section, paths, pictures)


def _bold(label: str) -> str:
    return label and f"**{label}**"
