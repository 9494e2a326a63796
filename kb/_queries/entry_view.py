"""An entry as it is read: its passages in force, what they replace, and its surroundings."""

import sqlite3
from dataclasses import replace
from operator import itemgetter

from glossary.layers.whole_rule import in_place_of, shown_passages
from glossary.model.body import Body, Paragraph, readable_text
from glossary.model.book import OVERLAYS
from glossary.model.rich_text import Rich
from glossary.model.tree import interleaved, run_in_lead
from glossary.text.names import name_key
from kb._model.records import Book
from kb._model.views import EntryView, Piece, Section, Wording
from kb._queries.parts import BENEATH, parts_of
from kb._queries.repository import REF_COLUMNS, Repository, entry_ref
from kb._render.diff import differences
from kb._storage.body_json import load_body


def entry_view(repo: Repository, ref: str) -> EntryView:
    row = repo.entry_row(ref)
    passages = repo.passages_of(row)
    in_force = [passage for passage in passages if passage["in_force"]]
    sections = [_layered(repo, each) for each in _sections(repo, in_force or passages, row)]
    shown = {run_in.entry for section in sections for run_in in section.run_ins}
    at_home = [each for each in passages if each["book"] == row["book"]]
    home = min(
        at_home or passages, key=lambda each: (each["kind"] != "heading", not each["in_force"])
    )
    owners = dict.fromkeys(owner["entry"] for owner in repo.lineage(home["parent"]))
    owners.pop(row["id"], None)
    within = [row["id"], row["book"]]
    rows = repo.rows(f"select {REF_COLUMNS} {BENEATH} group by e.id order by min(p.id)", within)
    children = [entry_ref(child) for child in rows if child["ref"] not in shown]
    entry = repo.entry(row["ref"])
    parts = parts_of(repo.rows, row, has_fields=bool(entry["fields"]))
    replaced = _replaced(repo, passages, row)
    return EntryView(
        entry=entry,
        own_text=row["text"],
        catalogue=_catalogue_title(repo, row),
        game=repo.game(row["game"]),
        sections=[replace(each, fields=entry["fields"]) for each in sections],
        parts=_parts(repo, parts),
        breadcrumbs=[crumb for owner in owners for crumb in repo.refs("id = ?", owner)],
        children=children,
        namesakes=repo.refs(
            "id in (select entry from names where key = ?) and +game = ? and id != ?"
            " and listed order by local, id",
            *(name_key(row["title"]), row["game"], row["id"]),
        ),
        replaced=replaced,
        changes=_changes(replaced, sections),
        earlier=_earlier(repo, row, passages),
    )


def changed_entries(repo: Repository, book: Book) -> set[str]:
    """The entries of a book's game that errata or house rules in other books change."""
    if not repo.has_overlays:
        return set()
    query = (
        "select e.ref from entries e join passages p on p.entry = e.id where e.game = ?"
        " and e.layer != ? and p.book != ? and p.in_force and p.effect is not null"
    )
    return {ref for (ref,) in repo.rows(query, [book["game"], book["as"], book["id"]])}


def _catalogue_title(repo: Repository, entry: sqlite3.Row) -> str:
    rows = repo.rows("select title from catalogues where id = ?", [entry["catalogue"]])
    return rows[0]["title"] if rows else ""


def _sections(repo: Repository, passages: list[sqlite3.Row], entry: sqlite3.Row) -> list[Section]:
    shown = shown_passages(passages, itemgetter("id", "parent", "kind"))
    sections = [repo.section(passage, entry["ref"]) for passage in shown]
    return [each for each in sections if each.body.blocks or each.run_ins] or sections[:1]


def _layered(repo: Repository, section: Section) -> Section:
    """Within its parent's rule too, a run-in leads with whatever is laid over it."""
    if not (section.run_ins and repo.has_overlays):
        return section
    run_ins = [each for run_in in section.run_ins for each in _with_changes(repo, run_in)]
    return replace(section, run_ins=run_ins)


def _with_changes(repo: Repository, inner: Section) -> list[Section]:
    """What stands in the place of a run-in or a part."""
    laid = repo.rows(
        "select p.* from passages p join entries e on e.id = p.entry"
        " where e.ref = ? and p.in_force and p.effect is not null order by rank",
        [inner.entry],
    )
    changes = [
        replace(repo.section(passage, inner.entry), title=inner.title, anchor=inner.anchor)
        for passage in laid
    ]
    return in_place_of(inner, changes, in_force=inner.in_force)


def _parts(repo: Repository, passages: list[sqlite3.Row]) -> list[Section]:
    printed = (repo.section(passage, passage["ref"]) for passage in passages)
    shown = (each for part in printed for each in _with_changes(repo, part))
    return [_layered(repo, each) for each in shown if each.in_force]


def _replaced(repo: Repository, passages: list[sqlite3.Row], entry: sqlite3.Row) -> list[Section]:
    """What errata or house rules have put out of force, the most recent layer first."""
    if not any(each["in_force"] and each["effect"] == "replaces" for each in passages):
        return []
    covered = [each for each in passages if not each["in_force"]]
    layers = [repo.books[each["book"]]["as"] for each in covered]
    shown = [
        each
        for each, layer in zip(covered, layers, strict=True)
        if (each["effect"] or layer not in OVERLAYS or each["text"])
        and (layer != "summary" or "rules" not in layers)
    ]
    return _sections(repo, shown, entry)


def _changes(replaced: list[Section], sections: list[Section]) -> list[Piece]:
    """Against the passage that the new wording is closest to, of the layer just beneath it."""
    new = next((whole_text(each) for each in sections if each.effect == "replaces"), "")
    whole = [each for each in replaced if each.effect != "amends"]
    nearest = [each for each in whole if each.book["as"] == whole[0].book["as"]]
    compared = (differences(whole_text(each), new) for each in nearest[:5])
    return min(
        compared,
        key=lambda found: sum(len(p.text) for p in found if p.change != "same"),
        default=[],
    )


def _earlier(repo: Repository, entry: sqlite3.Row, passages: list[sqlite3.Row]) -> list[Wording]:
    """Newest first, each compared with the wording that followed it in its book."""
    wordings: list[Wording] = []
    following: dict[str, str] = {}
    for row in repo.rows("select * from revisions where ref = ? order by id desc", [entry["ref"]]):
        book, text = row["book"], row["text"]
        if book not in following:
            own = _sections(repo, [each for each in passages if each["book"] == book], entry)
            following[book] = "\n\n".join(map(whole_text, own))
        # Format 1 kept the text alone.
        body = load_body(row["body"], row["layout"]) if row["layout"] else _paragraphs(text)
        section = replace(
            repo.section(passages[0], entry["ref"]),
            title=row["title"] or entry["title"],
            body=body,
            links=[],
            pictures=(),
            run_ins=[],
        )
        title = row["book_title"] or repo.books[book]["title"]
        said = body.readable
        changes = differences(said, following[book])
        wordings.append(Wording(repo.books[book], row["replaced"], text, changes, title, section))
        following[book] = said
    return wordings


def _paragraphs(text: str) -> Body:
    return Body(Paragraph(Rich(each)) for each in text.split("\n\n"))


def whole_text(section: Section) -> str:
    return "\n\n".join(
        f"{run_in_lead(part.title)} {whole_text(part)}"
        if isinstance(part, Section)
        else readable_text(part)
        for part in interleaved(section.body.blocks, section.run_ins)
    )
