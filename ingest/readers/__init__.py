"""Which reader takes which file. A reader's libraries are imported when it is first used."""

import re
from collections.abc import Callable

from glossary.errors import SourceError
from ingest.blocks import Document
from ingest.limits import too_deep
from ingest.readers.front_matter import front_matter
from ingest.readers.input import Input
from ingest.readers.sniff import sniffed_suffix
from ingest.sources.discover import unreadable

# A reader raises SourceError if it cannot read the file.
Reader = Callable[[Input], Document]

FORMATS = "PDF, text, Markdown, HTML, DOCX, ODT, EPUB, CSV, TSV, XLSX, JSON or YAML"
_REMEDIES = {
    **dict.fromkeys((".doc", ".rtf", ".pages"), "Save it as .docx."),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys((".mobi", ".azw3"), "Convert it to .epub."),
    **dict.fromkeys((".rar", ".7z", ".gz", ".tar", ".zip"), "Unpack it, and add what it holds."),
}
_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_BOLD_OPENING = re.compile(r"^(?:[-*] )?\*\*\w[^*\n]{0,80}\*\*", re.MULTILINE)
_FILLED_LINE = re.compile(r"^[^\n]", re.MULTILINE)
# Plain text stresses a line with asterisks now and then. Above this share, they are markup.
_BOLD_LINE_SHARE = 0.25
_PACK_OPENING = 16  # bytes: room for a byte order mark before the first key


def read_file(source: Input) -> Document:
    try:
        suffix = source.file.suffix or sniffed_suffix(source)
        if suffix not in READERS:
            remedy = _REMEDIES.get(suffix, f"Save it as {FORMATS}.")
            raise SourceError(f"{source.name} is not a kind of file that can be read. {remedy}")
        document = READERS[suffix](source)
    except OSError as error:
        raise SourceError(unreadable(source.name, error)) from error
    except RecursionError as error:
        raise too_deep(source.name) from error
    if not document.blocks:
        raise SourceError(f"{source.name} has no text. Put the rules in it, or name another file.")
    document.notes[:0] = source.notes
    return document


def _pdf(source: Input) -> Document:
    """A PDF is mostly art, so it is never read into memory."""
    from ingest.readers.pdf import read_pdf
    from ingest.sources.line_rules import LineRule

    options, settings = source.options, source.settings
    rules = [LineRule(**table) for table in settings.lines]
    with source.file.open() as stream:
        return read_pdf(
            stream,
            source.name,
            options.password,
            settings.symbols,
            options.progress,
            rules,
        )


def _text(source: Input) -> Document:
    from ingest.readers.text import text_blocks

    text, file = source.markup, source.name
    # Some editors save Markdown as .txt. A single `# ` may be a count, as in `# of players`.
    bold_lines = len(_BOLD_OPENING.findall(text))
    often_bold = bold_lines > len(_FILLED_LINE.findall(text)) * _BOLD_LINE_SHARE
    if often_bold or len(_MARKDOWN_HEADING.findall(text)) > 1:
        return _markdown(source)
    front = front_matter(text, file)
    return Document(file, text_blocks(front.text), list(front.notes), front.meta, front.aliases)


def _markdown(source: Input) -> Document:
    from ingest.readers.markdown import read_markdown

    return read_markdown(source.markup, source.name)


def _html(source: Input) -> Document:
    from ingest.readers.html import read_html

    return read_html(source.markup, source.name)


def _epub(source: Input) -> Document:
    from ingest.readers.epub import read_epub

    return read_epub(source.data, source.name)


def _docx(source: Input) -> Document:
    from ingest.readers.office.docx import read_docx

    return read_docx(source.data, source.name, source.settings.symbols)


def _odt(source: Input) -> Document:
    from ingest.readers.office.odt import read_odt

    return read_odt(source.data, source.name, source.settings.symbols)


def _tabular(suffix: str) -> Reader:
    def read(source: Input) -> Document:
        from ingest.readers.tabular import read_tabular

        return read_tabular(source, suffix)

    return read


def _pack(source: Input) -> Document:
    """A Foundry pack is JSON Lines. Other files with its suffix are databases."""
    with source.file.open() as stream:
        if b'{"' not in stream.read(_PACK_OPENING).replace(b"\0", b"").replace(b" ", b""):
            raise SourceError(
                f"{source.name} is not a kind of file that can be read. Save it as {FORMATS}."
            )
    return _tabular(".jsonl")(source)


READERS: dict[str, Reader] = {
    ".pdf": _pdf,
    ".txt": _text,
    ".text": _text,
    ".md": _markdown,
    ".markdown": _markdown,
    ".mdx": _markdown,
    ".html": _html,
    ".htm": _html,
    ".xhtml": _html,
    ".epub": _epub,
    ".docx": _docx,
    ".odt": _odt,
    ".csv": _tabular(".csv"),
    ".tsv": _tabular(".tsv"),
    ".xlsx": _tabular(".xlsx"),
    ".json": _tabular(".json"),
    ".jsonl": _tabular(".jsonl"),
    ".ndjson": _tabular(".ndjson"),
    ".db": _pack,
    ".yaml": _tabular(".yaml"),
    ".yml": _tabular(".yml"),
}
