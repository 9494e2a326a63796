"""The questions that concern a rule."""

from glossary.text.names import bare_title, name_key, singular
from kb._model.records import EntryRef
from kb._queries.repository import REF_COLUMNS, Repository, entry_ref

_IS_QUESTION = "e.title glob '*[?？؟]'"


def questions_about(repo: Repository, ref: str) -> list[EntryRef]:
    """Those that name it or stand under its name, then those whose answer links to it."""
    rule = repo.entry_row(ref)
    name = _key(bare_title(rule["title"]))
    rows = repo.rows(
        f"select {REF_COLUMNS}, above.title as heading,"
        " exists (select 1 from links l where l.passage = p.id and l.target = ?) as is_linked"
        " from entries e join passages p on p.entry = e.id"
        " left join passages above on above.id = p.parent"
        f" where e.game = ? and e.id != ? and {_IS_QUESTION} and p.in_force order by p.id",
        [rule["id"], rule["game"], rule["id"]],
    )
    # A local name, such as one creature's "Actions", means nothing outside its owner.
    named = [
        row
        for row in rows
        if not rule["local"] and (name in _key(row["title"]) or _key(row["heading"] or "") == name)
    ]
    linked = [row for row in rows if row["is_linked"]]
    return list({row["ref"]: entry_ref(row) for row in named + linked}.values())


def _key(text: str) -> str:
    """Singular words between spaces, so that only whole words match."""
    return f" {' '.join(map(singular, name_key(text).split()))} "
