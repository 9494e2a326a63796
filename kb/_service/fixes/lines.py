"""The lines of a PDF, and proposals to say what one of them is, or all that look like it.

The lines are not stored, since they would double a binder. They are read in another process when
the owner first asks, and those of the last few books are kept in memory.
"""

import threading
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from glossary.errors import NotFound, RulebinderError, SourceError
from glossary.model.fixes import Fix
from ingest.sources.line_rules import (
    RANKS,
    ROLES,
    LineRule,
    PrintedLine,
    lines_fitting,
    rule_for_one,
)
from ingest.workers import Pool, WorkerLostError
from kb._model.views import PagedFile
from kb._storage.originals import original_path

__all__ = ["RANKS", "ROLES", "PrintedLine", "Reach", "fix_for", "reaches", "survey"]

_SURVEY = "ingest.readers.pdf.survey:survey"
_SECONDS = 1800
_KEPT = 3
_AS = {"heading": "a heading", "term": "a term", "text": "plain text", "clutter": "clutter"}

_lock = threading.Lock()
_surveys: dict[Path, Future[list[PrintedLine]]] = {}


class Reach(NamedTuple):
    """One way to choose lines by a given one. `name` is `line`, `words` or `look`."""

    name: str
    rule: LineRule
    lines: list[PrintedLine]


def survey(binder: Path, file: PagedFile) -> Future[list[PrintedLine]]:
    """One that has failed is given once, and then tried again."""
    if not (path := original_path(binder, file.digest)):
        raise NotFound(
            f"No copy of {file.name} is kept, so its lines cannot be fixed. Add it again."
        )
    with _lock:
        if not (found := _surveys.pop(path, None)):
            found = Future()
            found.set_running_or_notify_cancel()
            threading.Thread(target=_read, args=(path, file.name, found), daemon=True).start()
        if not (found.done() and found.exception()):
            _surveys[path] = found
        for old in list(_surveys)[:-_KEPT]:
            del _surveys[old]
    return found


def _read(path: Path, name: str, result: Future[list[PrintedLine]]) -> None:
    try:
        with Pool(_SECONDS) as pool:
            result.set_result(pool.run(_SURVEY, path, name))
    except WorkerLostError:
        result.set_exception(SourceError(f"The lines of {name} could not be read. Try again."))
    except Exception as error:
        result.set_exception(error)


def reaches(lines: list[PrintedLine], at: int) -> list[Reach]:
    """Narrowest first, and only those that add a line. The prose's own look is never offered."""
    line = lines[at]
    rules = {"line": rule_for_one("", lines, at), "words": LineRule("", line.look, line.text)}
    if line.stands_out:
        rules["look"] = LineRule("", line.look)
    found: list[Reach] = []
    for name, rule in rules.items():
        fitting = [lines[each] for each in lines_fitting(rule, lines)]
        if not found or len(fitting) > len(found[-1].lines):
            found.append(Reach(name, rule, fitting))
    return found


def fix_for(line: PrintedLine, reach: Reach, role: str, rank: str) -> Fix:
    if role not in ROLES:
        raise RulebinderError("Choose what the line is.")
    rule = reach.rule._replace(role=role, rank=rank if role == "heading" and rank in RANKS else "")
    count, quoted = len(reach.lines), f"“{line.text if role == 'clutter' else line.lead}”"
    which = {
        "line": quoted,
        "words": f"every {quoted} ({count:,} lines)",
        "look": f"every line that looks like {quoted} ({count:,} lines)",
    }[reach.name]
    table = {key: value for key, value in rule._asdict().items() if value}
    return Fix("", f"Marked {which} as {_AS[role]}", {"lines": [table]})
