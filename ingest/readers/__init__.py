"""Which reader takes which file. A reader's libraries are imported when it is first used."""

import re
from collections.abc import Callable
from importlib import import_module

from glossary.errors import SourceError
from ingest.blocks import Document, Reader
from ingest.limits import MAX_TEXT_BYTES, MAX_UNPACKED_BYTES, too_deep
from ingest.options import Options
from ingest.readers.front_matter import front_matter
from ingest.readers.text import text_blocks
from ingest.sources.discover import File, unreadable
from ingest.sources.encoding import decode
from ingest.sources.settings import Settings

FORMATS = "PDF, text, Markdown, HTML, DOCX, ODT, EPUB, CSV, TSV, XLSX, JSON or YAML"
# In a folder, each of these is a book of its own.
WHOLE_BOOKS = (".epub", ".pdf")

_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_BOLD_OPENING = re.compile(r"^(?:[-*] )?\*\*\w[^*\n]{0,80}\*\*", re.MULTILINE)
_FILLED_LINE = re.compile(r"^[^\n]", re.MULTILINE)
_ZIPPED = (".docx", ".epub", ".odt", ".xlsx")
_GLOSSARIES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_REMEDIES = {
    **dict.fromkeys((".doc", ".rtf", ".pages"), "Save it as .docx."),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys((".mobi", ".azw3"), "Convert it to .epub."),
    **dict.fromkeys((".rar", ".7z", ".gz", ".tar", ".zip"), "Unpack it, and add what it holds."),
}
# For a file with no suffix: how each format begins.
_SIGNATURES = {
    ".epub": rb"PK\x03\x04.{26}mimetypeapplication/epub",
    ".odt": rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis.opendocument.text",
    ".docx": rb"PK\x03\x04.*word/",
    ".xlsx": rb"PK\x03\x04.*xl/",
    ".html": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|head|body|h1|div|\?xml)",
    ".jsonl": rb'\{"[^\n]*\}\s*\n\{"',
    ".json": rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*\{|\{)\s*"',
}


def read_file(file: File, settings: Settings, options: Options) -> Document:
    try:
        document = _document(file, settings, options)
    except OSError as error:
        raise SourceError(unreadable(file.name, error)) from error
    except RecursionError as error:
        raise too_deep(file.name) from error
    if not document.blocks:
        raise SourceError(f"{file.name} has no text. Put the rules in it, or name another file.")
    return document


def _document(file: File, settings: Settings, options: Options) -> Document:
    suffix = file.suffix
    if suffix == ".pdf" or (not suffix and _is_pdf(file)):
        return _read_pdf(file, settings, options)
    if suffix and suffix not in _READERS and suffix not in _GLOSSARIES:
        remedy = _REMEDIES.get(suffix, f"Save it as {FORMATS}.")
        raise SourceError(f"{file.name} is not a kind of file that can be read. {remedy}")
    data = file.read(MAX_UNPACKED_BYTES if suffix in _ZIPPED else MAX_TEXT_BYTES)
    if not data:
        raise SourceError(f"{file.name} is empty. Put the rules in it, or name another file.")
    return _reader(suffix or _sniffed(data), settings, options)(data, file.name)


def _is_pdf(file: File) -> bool:
    with file.open() as stream:
        return stream.read(5) == b"%PDF-"


def _read_pdf(file: File, settings: Settings, options: Options) -> Document:
    """A PDF is mostly art, so it is never read into memory."""
    from ingest.readers.pdf import read_pdf

    with file.open() as stream:
        return read_pdf(stream, file.name, options.password, settings.symbols, options.progress)


def _sniffed(data: bytes) -> str:
    found = (suffix for suffix, start in _SIGNATURES.items() if re.match(start, data, re.DOTALL))
    return next(found, None) or (".csv" if _opens_with_header(data) else ".md")


def _opens_with_header(data: bytes) -> bool:
    from ingest.readers.tabular.columns import names_both

    first, _, rest = data[:2000].decode("utf-8-sig", errors="replace").partition("\n")
    if not re.match("[^\n]*[,;]", rest):
        return False
    cells = [cell.strip('" \r') for cell in re.split("[,;]", first)]
    return all(len(cell.split()) <= 3 for cell in cells) and first[:1] != "#" and names_both(cells)


def _reader(suffix: str, settings: Settings, options: Options) -> Reader:
    if suffix in _READERS:
        return _READERS[suffix]()
    from ingest.readers.tabular import read_glossary

    term = options.term_column or settings.term_column or None
    definition = options.definition_column or settings.definition_column or None

    def read(data: bytes, file: str) -> Document:
        # The glossary reader goes by the suffix, which a sniffed file lacks.
        named = file if file.lower().endswith(suffix) else file + suffix
        return read_glossary(data, named, term, definition)

    return read


def read_markdown(data: bytes, file: str) -> Document:
    return _markdown(decode(data, file), file)


def read_text(data: bytes, file: str) -> Document:
    text = decode(data, file)
    # Some editors save Markdown as .txt. A single `# ` may be a count, as in `# of players`.
    often_bold = len(_BOLD_OPENING.findall(text)) * 4 > len(_FILLED_LINE.findall(text))
    if often_bold or len(_MARKDOWN_HEADING.findall(text)) > 1:
        return _markdown(text, file)
    front = front_matter(text, file)
    return Document(file, text_blocks(front.text), list(front.notes), front.meta, front.aliases)


def _markdown(text: str, file: str) -> Document:
    from ingest.readers.markdown import markdown_document

    return markdown_document(text, file)


def _lazy(module: str) -> Callable[[], Reader]:
    name = module.rpartition(".")[2]
    return lambda: getattr(import_module(f"ingest.readers.{module}"), f"read_{name}")


_READERS: dict[str, Callable[[], Reader]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), lambda: read_markdown),
    **dict.fromkeys((".txt", ".text"), lambda: read_text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), _lazy("html")),
    ".docx": _lazy("office.docx"),
    ".epub": _lazy("epub"),
    ".odt": _lazy("office.odt"),
}
