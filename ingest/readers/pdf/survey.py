"""Every line of a PDF as `[[lines]]` will see it, for an owner to choose from."""

from pathlib import Path

from ingest.gc_tuning import relaxed_gc
from ingest.options import no_progress
from ingest.readers.pdf import find_lines
from ingest.readers.pdf.document import read_pages
from ingest.readers.pdf.line_looks import printed_lines
from ingest.readers.pdf.model import Notes
from ingest.sources.line_rules import PrintedLine


@relaxed_gc()
def survey(path: Path, name: str) -> list[PrintedLine]:
    with path.open("rb") as stream:
        pdf = read_pages(stream, name, None, no_progress)
    _, setting = find_lines(pdf, Notes(name))
    return list(printed_lines(pdf.pages, setting.body))
