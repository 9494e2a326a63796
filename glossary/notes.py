"""What Rulebinder tells the user about a book: one table of codes, wording and severity.

To add a note, add a row to `NOTE_KINDS` and call `make_note` with its key. A key is the note's
code. Where one code has several wordings, the others are keyed `code.variant`. The braces in a
message or a remedy name the details that `make_note` must be given.
"""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Note:
    """Something to tell the user. `text` is the piece of the source that it concerns, if any."""

    code: str
    message: str
    remedy: str
    file: str
    line: int | None = None
    page: int | None = None
    text: str = ""
    printed_page: str | None = None


class Severity(Enum):
    DOUBT = auto()  # a passage may have been misread
    FINDING = auto()  # someone should act on it
    LEFT_OUT = auto()  # a piece of the source was left out on purpose
    INFO = auto()  # nothing is wrong, and nothing was left out


class NoteKind(NamedTuple):
    """A row of the table. `heading` is what `check` prints above the notes of a code."""

    severity: Severity
    message: str
    remedy: str
    heading: str = ""


def _doubt(message: str, remedy: str = "", heading: str = "") -> NoteKind:
    return NoteKind(Severity.DOUBT, message, remedy or "Compare it with the book.", heading)


def _finding(message: str, remedy: str, heading: str = "") -> NoteKind:
    return NoteKind(Severity.FINDING, message, remedy, heading)


def _left_out(message: str, remedy: str) -> NoteKind:
    return NoteKind(Severity.LEFT_OUT, message, remedy)


def _info(message: str, remedy: str) -> NoteKind:
    return NoteKind(Severity.INFO, message, remedy)


_NOT_AN_ENTRY = "“{name}”, cited in {citers}, is not an entry."
_AMBIGUOUS = (
    "“{title}” could mean {count} entries, so it changes none and stands as an entry of its own."
)
_NEW_ENTRY = "“{title}” matches no entry, so it is a new one."
_NOT_A_HEADING = "If it is no title, list it under not_headings in rulebinder.toml."
_HAS_CONTENTS = "Nothing is lost: the game's page has the contents."
_HAS_SEARCH = "Nothing is lost: the site has its own contents and search."
_COPY_IT = "If it belongs to the rules, copy it into a text file and add that too."
_MOVE_TO_BODY = "If it is a rule, move it into the body."
_MOVE_TO_DEFINITION = "To keep it, move it into a definition."
_ADD_IT_YOURSELF = "If it belongs to the rules, add it from a text file of your own."

NOTE_KINDS: dict[str, NoteKind] = {
    # Doubts, the gravest first. Each stands on its entry's page, so it speaks to a player.
    "garbled": _doubt(
        "Some of its words look garbled: {words}.",
        "Compare it with the book, and correct them under [replace] in rulebinder.toml.",
        heading="Words that look garbled",
    ),
    "data-title": _doubt(
        "Its title looks like a piece of data, so this text may belong to another rule.",
        _NOT_A_HEADING,
        heading="Titles that look like data",
    ),
    "recurring-title": _doubt(
        "{count} rules have this title, so it may be a label and not a name.",
        _NOT_A_HEADING,
        heading="Titles that recur too often",
    ),
    "no-rule": _doubt(
        "It has no words under its title, so that may be a label, or its text may be elsewhere.",
        _NOT_A_HEADING,
        heading="Titles with no rule under them",
    ),
    "missed-title": _doubt(
        "It may hold other rules, whose titles were read as text: {titles}.",
        "If they are titles, list them under headings in rulebinder.toml.",
        heading="Titles that may have been missed",
    ),
    "missed-title.long": _doubt(
        "It runs to {count} words without a title, so it may hold other rules.",
        "If it has titles, list them under headings in rulebinder.toml.",
    ),
    "loose-cells": _doubt(
        "It has loose lines that may be the cells of a table: {cells}.",
        heading="Tables that may have come apart",
    ),
    "odd-fields": _doubt(
        "It lacks fields that nearly all others of its kind have: {labels}.",
        heading="Things whose fields are missing or doubled",
    ),
    "odd-fields.twice": _doubt("It has these fields twice, so it may hold two things: {labels}."),
    "cut-short": _doubt(
        "It stops in mid-sentence, at “…{ending}”, so some of it may be elsewhere.",
        heading="Rules that start or stop in mid-sentence",
    ),
    "cut-short.start": _doubt(
        "It has text that starts in mid-sentence, at “{opening}…”, which may belong elsewhere."
    ),
    "misaligned-table": _doubt(
        "Some cells of its table could not be told apart, so a value may be in the wrong column.",
        heading="Tables whose cells could not be aligned",
    ),
    # Findings, in the order in which the site's check page shows them.
    "undefined-term": _finding(
        "“{term}” is used in {count} passages.",
        "Add the book that defines these, or give an entry such a name as an alias.",
        heading="Used like rules, and never defined",
    ),
    "dangling-reference": _finding(
        _NOT_AN_ENTRY,
        "Add the book that has it, or mend the name.",
        heading="References that lead nowhere",
    ),
    "dangling-reference.near": _finding(_NOT_AN_ENTRY, "Nearest: {nearest}."),
    "defined-twice": _finding(
        "“{title}” is also a different rule at {places}.",
        "Retitle one, or list the title under merge or split in rulebinder.toml.",
        heading="Titles defined more than once",
    ),
    "defined-twice.figures": _finding(
        "“{title}” is given again with other figures at {place}.",
        "Mend one, or add the later as errata.",
    ),
    "ambiguous-layer": _finding(
        _AMBIGUOUS,
        "Title it with its path, one of: {paths}.",
        heading="Errata and house rules that could mean several entries",
    ),
    "ambiguous-layer.same-path": _finding(
        _AMBIGUOUS, "Restate in full the one that you mean, so that its words show which."
    ),
    "layer-clash": _finding(
        "“{title}” also puts the change in {other} out of force.",
        "The book that was added later wins. Delete the change that you do not want.",
        heading="Errata and house rules that overrule one another",
    ),
    "new-layer-entry": _finding(
        _NEW_ENTRY,
        "Nothing to do if that is meant.",
        heading="Errata and house rules that match no entry",
    ),
    "new-layer-entry.near": _finding(
        _NEW_ENTRY, "If it should change one, use that name. Nearest: {nearest}."
    ),
    "new-layer-entry.run-ins": _finding(
        _NEW_ENTRY, "Its terms change nothing. If they should, make headings of them: {terms}."
    ),
    "unused-correction": _finding(
        "The correction under {setting} matches nothing: “{quoted}”.",
        "Quote the text as the book has it, or delete the correction.",
        heading="Corrections that match nothing",
    ),
    "symbol": _finding(
        "An icon has no text, and stands as [symbol {key}] ({count} in all).",
        'Say what it means in rulebinder.toml, under [symbols]: "{key}" = "one action".',
        heading="Icons without text",
    ),
    "unread-part": _finding(
        "A part of the text cannot be shown, and stands as [{kind}].",
        "Type it as ordinary text, and add the book again.",
        heading="Parts that cannot be shown as text",
    ),
    "number-format": _finding(
        "The format {pattern} of cell {cell} cannot be shown, so its value stands as stored.",
        "If that misleads, type the value as text.",
        heading="Numbers that may look different in the source",
    ),
    "number-format.list": _finding(
        "Automatic numbers in the format {form} are shown in figures.",
        "If rules cite them in that form, type them as text.",
    ),
    "long-row": _finding(
        "The row “{opening}” has {count} cells where the table has {width} columns, "
        "so some of its text may be in the wrong column.",
        "Put quotation marks around a cell that holds the delimiter, or name the extra column.",
        heading="Rows with too many cells",
    ),
    "unclosed": _finding(
        "“{opener}” is never closed, so what follows it was read as ordinary text.",
        "Close it or delete it, and add the book again.",
        heading="Comments and scripts that are never closed",
    ),
    "damaged-page": _finding(
        "A page cannot be read.", "Download the file again.", heading="Pages that cannot be read"
    ),
    # Left out of any format.
    "skipped-file": _left_out(
        "Skipped: {reason}", "If it holds rules, mend it and add the folder again."
    ),
    "picture": _left_out(
        "The picture {name} {reason}, so only its mark shows.",
        "To see it, save it as a PNG or JPEG of ordinary size, and add the book again.",
    ),
    "picture.ornament": _left_out(
        "Left out the picture {name}, which looks like an ornament.",
        "If it belongs to a rule, describe it in a caption of four words or more.",
    ),
    "contents": _left_out("Left out a line of the contents list.", _HAS_CONTENTS),
    "navigation": _left_out(
        "Left out a line of site navigation.",
        "If it belongs to the rules, list it under headings in rulebinder.toml.",
    ),
    "link-caption": _left_out(
        "Left out the caption of a link.",
        "If it belongs to the rules, end it with a full stop and add the book again.",
    ),
    "link-caption.permalink": _left_out(
        "Left out the link mark after a heading.",
        "If it belongs to the title, put it in brackets and add the book again.",
    ),
    "repeat": _left_out(
        "Left out a table that repeats an earlier one.", "Nothing is lost: the first copy is kept."
    ),
    "table-header": _left_out(
        "Left out the header of a glossary, whose rows became entries.",
        "If it is a term, put a header row above it.",
    ),
    # Left out of Markdown.
    "front-matter": _left_out(
        "Left out the front matter that is not a title, alias, game, licence or credit.",
        "If it holds rules, move them below the front matter.",
    ),
    "comment": _left_out(
        "Left out a comment, or an instruction for the page's layout.",
        "If it is a rule, write it as ordinary text.",
    ),
    "comment.link-definition": _left_out(
        "Left out the definition of a link that nothing uses.",
        "If it is a rule, put a backslash before its first bracket.",
    ),
    "surplus-cells": _left_out(
        "Left out the cells of a row that has more of them than its table's header.",
        "Add a column to the header, or write a bar inside a cell as \\|.",
    ),
    # Left out of HTML and EPUB.
    "navigation.html": _left_out("Left out a piece of site navigation.", _COPY_IT),
    "navigation.hidden": _left_out("Left out text that the page hides.", _COPY_IT),
    "navigation.cover": _left_out("Left out the cover or title page.", _COPY_IT),
    "contents.html": _left_out("Left out a contents list.", _HAS_CONTENTS),
    "skipped-file.chapter": _left_out(
        "The book lists the chapter {chapter}, but does not hold it.", "Download the book again."
    ),
    # Left out of DOCX and ODT.
    "contents.office": _left_out(
        "Left out a contents list or index.", "None is needed: the binder makes its own."
    ),
    "page-furniture": _left_out("Left out a page header or footer.", _MOVE_TO_BODY),
    "comment.office": _left_out("Left out a comment.", _MOVE_TO_BODY),
    "deleted-text": _left_out("Left out deleted text.", "To keep it, reject the tracked change."),
    "hidden-text.placeholder": _left_out("Left out the prompt of an empty field.", "Fill it in."),
    "hidden-text": _left_out("Left out hidden text.", "To keep it, make it visible."),
    # Left out of tabular files.
    "table-header.tabular": _left_out("Left out the header of a glossary.", "None is needed."),
    "table-title": _left_out("Left out a line above the glossary.", "To keep it, give it a term."),
    "no-term": _left_out("Left out a row that has no term.", "Give it one, or set --term-column."),
    "no-definition": _left_out(
        "Left out a row that has no definition.", "Give it one, or set --definition-column."
    ),
    "comment.tabular": _left_out("Left out a comment.", _MOVE_TO_DEFINITION),
    "unread-data": _left_out(
        "Left out data that is neither a term nor a definition.", _MOVE_TO_DEFINITION
    ),
    "unread-sheet": _left_out(
        "Left out the sheet {sheet!r}, which is no glossary.",
        "If it is one, head its columns Term and Definition.",
    ),
    "unread-sheet.hidden": _left_out("Left out the hidden sheet {sheet!r}.", "Unhide it."),
    "formula": _left_out(
        "Left out a formula that has no saved result.",
        "Open the file in a spreadsheet program and save it.",
    ),
    # Left out of other tools' files.
    "tool-tag": _left_out(
        "A tag or a formula could not be worked out, so its own words stand for it.",
        "If it reads badly, correct it under [replace] in rulebinder.toml.",
    ),
    "tool-tag.link": _left_out(
        "A link has no label and leads out of the book, so it stands as [link].",
        "Give it a label in Foundry, and export it again.",
    ),
    "superseded": _left_out(
        "Left out a record that the pack later replaces or deletes.", "None is needed."
    ),
    # Left out of PDF.
    "no-text": _left_out("A page has no text.", "If it is a scan of rules: {advice}"),
    "hidden-text.pdf": _left_out(
        "Left out text that the page does not show.", "Nothing that is printed is lost."
    ),
    "running-head": _left_out("Left out a running head, foot or page number.", _ADD_IT_YOURSELF),
    "watermark": _left_out("Left out a watermark.", _ADD_IT_YOURSELF),
    "turned-text": _left_out(
        "Left out text set at an angle, such as an art credit, a tab or a watermark.",
        _ADD_IT_YOURSELF,
    ),
    "art-credit": _left_out("Left out an art credit.", _ADD_IT_YOURSELF),
    "clutter": _left_out(
        "Left out a line that was marked as clutter.", "To keep it, take back that correction."
    ),
    "contents.page": _left_out("Left out a page of the contents.", _HAS_SEARCH),
    "index": _left_out("Left out a page of the index.", _HAS_SEARCH),
    # Information.
    "secrets": _info(
        "Its secrets are in a second book, {book}, which players do not see.",
        "Nothing to do: that book is replaced, moved and removed with this one.",
    ),
    "now-hidden": _info(
        "“{title}” is now hidden from players, since it changes a hidden rule that has gone.",
        "Withdraw that change if it is a secret, and then show the book again.",
    ),
    "ocr": _info(
        "Its text came from OCR, which can misread letters and numbers. Check its figures.",
        "Compare it with the book, and correct it under [replace] in rulebinder.toml.",
    ),
    "password": _info(
        "Its password is not stored, so its pages and pictures cannot be shown. "
        "To see them, save a copy without a password and add that.",
        "Save a copy without a password, and add that in its place.",
    ),
    "copy": _info(
        "The book {other} has mostly the same text, and stays as it is. To move that one here "
        "instead, with its errata and history: rulebinder remove {book}; "
        "rulebinder edit {other} --game {game}",
        "Nothing to do if both are meant.",
    ),
    "encoding": _info(
        "Read as {encoding}. If letters look wrong, name the right encoding with --encoding.",
        "Add it again with --encoding, or save it as UTF-8.",
    ),
    "encoding.chapter": _info(
        "Read a chapter as {encoding}. If letters look wrong, convert the book to UTF-8.",
        "Convert the book to UTF-8 in an e-book editor.",
    ),
    "meaning-incomplete": _info(
        "New text is found by its words only, since the model {model} is not at hand. "
        "Add it again with --meaning.",
        "Add the book again with --meaning.",
    ),
    "meaning-model": _info(
        "Search uses the model {model} only if {variable} names it.",
        "Set {variable} to what you gave --model.",
    ),
}


def _titles(severity: Severity) -> dict[str, str]:
    return {
        code: k.heading for code, k in NOTE_KINDS.items() if k.heading and k.severity is severity
    }


DOUBT_TITLES, FINDING_TITLES = _titles(Severity.DOUBT), _titles(Severity.FINDING)


def make_note(
    key: str,
    /,
    file: str = "",
    line: int | None = None,
    page: int | None = None,
    *,
    text: str = "",
    printed_page: str | None = None,
    **details: object,
) -> Note:
    """The note that `NOTE_KINDS` has under `key`, at a place, with its details filled in."""
    kind = NOTE_KINDS[key]
    message, remedy = kind.message.format_map(details), kind.remedy.format_map(details)
    return Note(key.partition(".")[0], message, remedy, file, line, page, text, printed_page)


def severity_of(code: str) -> Severity:
    """A binder that another version wrote may hold a code that this one does not know."""
    return NOTE_KINDS[code].severity if code in NOTE_KINDS else Severity.LEFT_OUT
