"""Tabular files, with a term in each row or record: CSV, TSV, XLSX, JSON, JSON Lines and YAML."""

from pathlib import PurePosixPath

from glossary.errors import Question, SourceError
from glossary.notes import Note, make_note
from ingest.blocks import Block, Document, Heading
from ingest.readers.dialects.fivetools import read_fivetools
from ingest.readers.dialects.foundry import read_foundry
from ingest.readers.input import Input
from ingest.readers.json_yaml import json_tree, yaml_tree
from ingest.readers.tabular.columns import NoGlossary, Wanted
from ingest.readers.tabular.csv import delimited_rows
from ingest.readers.tabular.nested_records import raise_definitions
from ingest.readers.tabular.records import Records
from ingest.readers.tabular.rows import grid_entries
from ingest.readers.tabular.terms import Entry, entry_blocks
from ingest.readers.tabular.xlsx import read_sheets


def read_tabular(source: Input, suffix: str) -> Document:
    """`suffix` picks the format. A column is given by its header or its number."""
    options, settings = source.options, source.settings
    wanted = Wanted(
        options.term_column or settings.term_column or None,
        options.definition_column or settings.definition_column or None,
    )
    file = source.name if source.file.suffix else source.name + suffix
    document = Document(file, [])
    if suffix == ".xlsx":
        entries, notes = _workbook(source.data, file, wanted)
    elif suffix in (".csv", ".tsv"):
        rows, long_rows = delimited_rows(source.text, file, wanted)
        entries, notes = grid_entries(rows, wanted, file, file)
        notes += long_rows
    else:
        tree = yaml_tree if suffix in (".yaml", ".yml") else json_tree
        root, notes = tree(source.text, file)
        document = read_foundry(root, file)
        notes += read_fivetools(root, file)
        raise_definitions(root)
        records = Records(file, wanted)
        entries = records.read(root)
        document.meta |= records.meta
        notes += records.notes
    if document.secrets and not (entries or document.blocks):
        # Secrets belong to a book, even one that shows players nothing but its name.
        document.blocks.append(Block(Heading(PurePosixPath(file).stem, 1), 1))
    if not entries and not document.blocks:
        raise SourceError(
            f"{file} is not a glossary: it has no terms with definitions.",
            "If it has, name their fields with --term-column and --definition-column.",
            question=Question("columns"),
        )
    document.blocks[:0] = entry_blocks(entries)
    document.notes = sorted(notes + document.notes, key=lambda note: note.line or 0)
    return document


def _workbook(data: bytes, file: str, wanted: Wanted) -> tuple[list[Entry], list[Note]]:
    """Where several sheets hold glossaries, each is a category."""
    sheets, notes = read_sheets(data, file)
    groups, refusals = [], []
    for name, rows in sheets.items():
        place = f"{file}, sheet {name!r}," if len(sheets) > 1 else file
        try:
            entries, found = grid_entries(rows, wanted, file, place)
        except NoGlossary as refusal:
            refusals.append(refusal)
            text = "\n".join(row.text for row in rows)
            notes.append(make_note("unread-sheet", file, rows[0].line, text=text, sheet=name))
            continue
        notes += found
        if entries:
            groups.append(Entry(name, rows[0].line, children=entries))
    if refusals and not groups:
        raise refusals[0]
    return groups[0].children if len(groups) == 1 else groups, notes
