"""Reading a catalogue as a sorted and filtered table."""

from collections.abc import Container

from glossary.errors import NotFound, RulebinderError
from glossary.model.fields import leading_number
from glossary.text.names import slugify
from kb._model.catalogues import CatalogueQuery, CatalogueRef, CatalogueRow, CatalogueTable
from kb._queries.facets import Facets, columns_of, sorted_rows
from kb._queries.repository import REF_COLUMNS, Repository, entry_ref


def catalogue(repo: Repository, catalogue_id: str) -> CatalogueRef:
    name, _, slug = catalogue_id.rpartition("/")
    if not name:
        raise NotFound(f"There is no catalogue {catalogue_id!r}. Give its id as GAME/SLUG.")
    game = repo.game(name)
    by_slug = {each["id"].rpartition("/")[2]: each for each in repo.catalogues(game["id"])}
    if found := by_slug.get(slug) or by_slug.get(slugify(slug)):
        return found
    known = ", ".join(by_slug) or "none"
    raise NotFound(f"{game['name']} has no catalogue {slug!r}. It has: {known}.")


def catalogue_table(
    repo: Repository,
    ref: CatalogueRef,
    query: CatalogueQuery,
    found: Container[int] | None,
    limit: int | None,
    offset: int,
) -> CatalogueTable:
    """`found` are the row ids of the entries that `query.q` finds, if there is one."""
    if offset < 0 or (limit is not None and limit < 1):
        raise RulebinderError("limit must be at least 1, and offset at least 0.")
    by_id = _rows(repo, ref["id"])
    rows = list(by_id.values())
    columns = columns_of(rows)
    facets = Facets(rows, columns, query)
    rows = [row for number, row in by_id.items() if found is None or number in found]
    fitting = sorted_rows(facets.fitting(rows), columns, query.sort)
    stop = offset + (limit or len(fitting))
    following = query.address(f"{ref['url']}.json", limit=limit or 0, offset=stop)
    return {
        "game": repo.game(ref["game"]),
        "catalogue": ref,
        "columns": columns,
        "facets": facets.counted(rows),
        "entries": fitting[offset:stop],
        "total": len(fitting),
        "next": following if stop < len(fitting) else None,
    }


def _rows(repo: Repository, catalogue_id: str) -> dict[int, CatalogueRow]:
    def select(columns: str, table: str) -> str:
        return (
            f"select entry, {columns} from {table} t join entries e on e.id = entry"
            " where e.catalogue = ? order by t.id"
        )

    entries = f"select e.id, {REF_COLUMNS} from entries e where catalogue = ? order by e.id"
    rows: dict[int, CatalogueRow] = {
        row["id"]: {**entry_ref(row), "fields": {}, "tags": []}
        for row in repo.rows(entries, [catalogue_id])
    }
    for entry, key, name, value in repo.rows(select("key, name, value", "fields"), [catalogue_id]):
        fields = rows[entry]["fields"]
        # A label that an entry prints twice still has one cell.
        text = f"{fields[key]['value']}; {value}" if key in fields else value
        fields[key] = {"name": name, "value": text, "number": leading_number(text)}
    for entry, tag in repo.rows(select("tag", "tags"), [catalogue_id]):
        rows[entry]["tags"].append(tag)
    return rows
