"""What DOCX and ODT have in common: paragraphs, boxes, tables and footnotes, made into blocks."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from glossary.errors import SourceError
from glossary.model.body import Paragraph, Table
from glossary.model.rich_text import Mark, Rich, joined
from glossary.notes import Note, make_note
from ingest.blocks import Block, Document, Heading
from ingest.readers.office.numbering import Level
from ingest.readers.office.runs import Run, rich_text, usual_size
from ingest.readers.office.symbol_fonts import sign_of
from ingest.readers.office.text_boxes import with_titled_boxes
from ingest.readers.plain_text_fallback import with_inferred_structure
from ingest.sources.archive import Archive
from ingest.sources.encoding import cleaned
from ingest.structure.headings_by_style import Styled, is_wholly, with_headings
from ingest.structure.text_predicates import is_fragment, is_sentence, is_short

MAX_COLUMNS = 256  # far more than fit a page; it stops repeated cells from filling memory

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
# Symbol fonts keep their bullets among the private characters.
_TYPED_MARKER = re.compile(r"(?:[•◦▪▫‣●○■·➢❖\uf0b7\uf0a7]\s*|[-*–]\s|(\d{1,3})[.)]\s)(?=\S)")
_ITEM_LABEL = re.compile(r"\(?(?:\d+|[a-zA-Z]{1,2}|[ivxlc]+|[IVXLC]+)[.)]?")
_CONTENTS_STYLE = re.compile(r"(?:toc|contents|index) ?(?:\d|heading)", re.IGNORECASE)
_QUOTE_STYLE = re.compile(r"quot|block ?text|sidebar|callout|\bbox", re.IGNORECASE)
_CODE_STYLE = re.compile(r"source ?code|preformatted", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"(?:untitled|microsoft|word document|(?:un)?known).*|.*\.(?:docx?|odt|rtf|dotx?)"
    r"|(?:(?:windows )?user|admin(?:istrator)?|owner|author|title|document|python-docx) ?\d*",
    re.IGNORECASE,
)
# In characters. A frame of about a page, or a cell of half a page, is page layout.
_LONGEST_BOX = 3000
_LONGEST_CELL = 1500
_LONGEST_SENTENCE_TITLE = 120  # a title may be a sentence, but hardly one of two lines

Cell = list[Styled]


@dataclass(slots=True)
class Draft:
    """A paragraph being read. `after` takes the boxes and footnotes that are anchored in it.

    `label` is its automatic number, as printed.
    """

    line: int
    style: str = ""
    level: int = 0
    depth: int = 0
    marker: str = ""
    label: str = ""
    runs: list[Run] = field(default_factory=list)
    bookmarks: list[str] = field(default_factory=list)
    after: list[Styled] = field(default_factory=list)


def open_package(data: bytes, file: str, suffix: str) -> Archive:
    if data.startswith(_OLD_OFFICE):
        raise SourceError(
            f"{file} has a password, or is in the old .doc format. "
            f"Save it as {suffix} with no password."
        )
    if data.startswith(rb"{\rtf"):
        raise SourceError(f"{file} is RTF under another name. Open it, and save it as {suffix}.")
    return Archive(data, file)


def whole_number(text: str | None, default: int = 0) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else default


class Flow:
    """Counts a document's paragraphs, and keeps its notes and its bookmarks."""

    def __init__(self, file: str, symbols: Mapping[str, str] | None) -> None:
        self.file = file
        self._symbols = symbols or {}
        self._unnamed: dict[str, list[int]] = defaultdict(list)
        self._unknown_forms: set[str] = set()
        self.line = 0
        self._notes: list[Note] = []
        self._titles: dict[str, str] = {}
        self._bookmarks: dict[int | None, list[str]] = {}
        self._footnotes = 0

    def start(self, style: str) -> Draft:
        self.line += 1
        return Draft(self.line, style)

    def leave_out(self, key: str, text: str, line: int | None = None) -> None:
        if text := " ".join(cleaned(text).split()):
            self._notes.append(make_note(key, self.file, line, text=text))

    def add_notes(self, notes: list[Note]) -> None:
        self._notes += (replace(note, line=self.line) for note in notes)

    def mark_unread(self, draft: Draft, kind: str, text: str = "") -> None:
        draft.runs.append(Run(f"[{kind}]"))
        text = " ".join(cleaned(text).split())
        self._notes.append(make_note("unread-part", self.file, draft.line, text=text, kind=kind))

    def check_form(self, level: Level) -> None:
        if not level.is_known and level.form not in self._unknown_forms:
            self._unknown_forms.add(level.form)
            self.add_notes([make_note("number-format.list", self.file, form=level.form)])

    def add_footnote(self, draft: Draft, blocks: list[Styled]) -> None:
        self._footnotes += 1
        label = f"[{self._footnotes}]"
        if not draft.level:
            draft.runs.append(Run(label))
        text = Paragraph(joined([Rich(label), _flattened(blocks)], " "), depth=draft.depth)
        draft.after.append(Styled(Block(replace(text, quoted=True), draft.line)))

    def finish(self, draft: Draft, *, in_contents: bool = False) -> list[Styled]:
        hidden = "".join(run.text for run in draft.runs if run.font.hidden)
        self.leave_out("hidden-text", hidden, draft.line)
        runs = [self._with_signs(run, draft.line) for run in draft.runs if not run.font.hidden]
        if in_contents or _CONTENTS_STYLE.fullmatch(draft.style):
            self.leave_out("contents.office", rich_text(runs).text, draft.line)
            return draft.after
        if draft.label:
            runs = _numbered(runs, draft)
        if draft.bookmarks:
            self._bookmarks[draft.line] = draft.bookmarks
        contents: list[Heading | Paragraph] = []
        if draft.level:
            title = " ".join(rich_text([run for run in runs if not run.font.picture]).text.split())
            # A heading's style is often left on the prose that follows it.
            if title and (len(title) < _LONGEST_SENTENCE_TITLE or not is_sentence(title)):
                contents.append(Heading(title, draft.level))
                runs = [run for run in runs if run.font.picture]
        size = usual_size(draft.runs)
        contents += _paragraphs(rich_text(runs), draft)
        own = [Styled(Block(each, draft.line), size, draft.style) for each in contents]
        return own + draft.after

    def _with_signs(self, run: Run, line: int) -> Run:
        def shown(character: str) -> str:
            code = f"U+{ord(character):04X}"
            key = character if character.isalnum() else code
            for written in (f"{face}:{key}", key):
                if written in self._symbols:
                    return self._symbols[written]
            if (sign := sign_of(character, face)) is not None:
                return sign
            self._unnamed[key].append(line)
            return f"[symbol {key}]"

        if not (face := run.font.symbol_face):
            return run
        return Run("".join(map(shown, run.text)), run.font._replace(symbol_face=""))

    def document(self, styled: list[Styled], meta: dict[str, str]) -> Document:
        for key, lines in self._unnamed.items():
            self._notes.append(make_note("symbol", self.file, lines[0], key=key, count=len(lines)))
        blocks = with_inferred_structure(with_headings(styled))
        for block in blocks:
            if isinstance(block.content, Heading):
                self._titles |= dict.fromkeys(self._bookmarks.get(block.line, ()), block.text)
                self._titles.setdefault(block.text, block.text)
        stated = {key: " ".join(cleaned(value).split()) for key, value in meta.items()}
        return Document(
            self.file,
            with_titled_boxes([block.with_each_text(self._resolved) for block in blocks]),
            self._notes,
            {
                key: text
                for key, text in stated.items()
                if text and not _PLACEHOLDER.fullmatch(text)
            },
        )

    def _resolved(self, rich: Rich) -> Rich:
        marks: list[Mark] = []
        for mark in rich.marks:
            if not mark.target.startswith("#"):
                marks.append(mark)
            elif title := self._titles.get(mark.target[1:]):
                marks.append(mark._replace(target=f"#{title}"))
        return Rich(rich.text.replace("\t", " "), tuple(marks))


def _numbered(runs: list[Run], draft: Draft) -> list[Run]:
    """A label such as `(a)` is the item's marker. Rules are cited by others, so those are text."""
    if not draft.level and _ITEM_LABEL.fullmatch(draft.label):
        draft.marker = draft.label + "." * draft.label[-1].isalnum()
        return runs
    words = [run for run in runs if run.text.strip() and not run.font.picture]
    if not words:
        return runs
    draft.depth, draft.marker = 0, ""
    if draft.level:  # a link may name the heading without its number
        draft.bookmarks.append(rich_text(runs).text)
    return [Run(f"{draft.label} "), *runs]


def _paragraphs(rich: Rich, draft: Draft) -> list[Paragraph]:
    if not rich.text:
        return []
    if _CODE_STYLE.search(draft.style):
        return [Paragraph(Rich(rich.text), "code")]
    if "caption" in draft.style.lower() and not re.search("(?i)image|figure", draft.style):
        return [Paragraph(rich, "caption")]
    quoted = bool(_QUOTE_STYLE.search(draft.style))
    depth, marker = draft.depth, draft.marker
    if not marker and (typed := _TYPED_MARKER.match(rich.text)):
        depth, marker = max(depth, 1), f"{typed[1]}." if typed[1] else "-"
        rich = rich.cut(typed.end())
    # A title may be parted from its text by a mere line break.
    if not depth and (end := rich.text.find("\n")) > 0:
        first, rest = rich.cut(0, end), rich.cut(end + 1)
        opens_bold = any(mark.start == 0 and mark.style == "bold" for mark in rest.marks)
        if is_fragment(first.text) and is_wholly(first, "bold") and not opens_bold:
            return [Paragraph(first, quoted=quoted), Paragraph(rest, quoted=quoted)]
    return [Paragraph(rich, depth=depth, marker=marker, quoted=quoted)]


def boxed(blocks: list[Styled]) -> list[Styled]:
    """A frame that holds whole sections is page layout, and no aside."""
    if _length(blocks) > _LONGEST_BOX:
        return blocks
    return [
        each._replace(block=replace(each.block, content=replace(content, quoted=True)))
        if isinstance(content := each.block.content, Paragraph)
        else each
        for each in blocks
    ]


def table(rows: list[list[Cell]], *, header: bool) -> list[Styled]:
    """A cell that another spans is empty. `header` says that the file marks a header row."""
    rows = [row for row in rows if any(row)]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    cells = [cell for row in rows for cell in row if cell]
    blocks = [block for cell in cells for block in cell]
    if len(used) <= 1:
        return boxed(blocks)
    if any(map(_is_page, cells)) or (len(rows) == 1 and any(len(cell) > 1 for cell in cells)):
        return blocks
    found = []
    title = _flattened(rows[0][0])
    if len(rows) > 2 and title.text and not any(rows[0][1:]) and is_short(title.text):
        found.append(Styled(Block(Paragraph(title, "caption"), cells[0][0].block.line)))
        rows = rows[1:]
    grid = tuple(tuple(_flattened(row[i] if i < len(row) else []) for i in used) for row in rows)
    lines = tuple(next(filter(None, row))[0].block.line or 0 for row in rows)
    content = Table(grid, header=len(grid) > 1 and (header or _looks_like_header(grid[0])))
    return [*found, Styled(Block(content, lines[0], row_lines=lines))]


def _looks_like_header(row: tuple[Rich, ...]) -> bool:
    cells = [cell for cell in row if cell.text]
    if all(is_wholly(cell, "bold") for cell in cells):
        return True
    figures = [cell.text[0] in "+-−0123456789" for cell in cells]
    labels = all(is_fragment(cell.text) for cell in cells)
    return labels and not cells[0].text.isdigit() and not all(figures[1:])


def _is_page(cell: Cell) -> bool:
    """Whether a cell holds a piece of the page, as against a value."""
    contents = [each.block.content for each in cell]
    return any(isinstance(content, Table) for content in contents) or (
        len(cell) > 1
        and (_length(cell) > _LONGEST_CELL or any(isinstance(c, Heading) for c in contents))
    )


def _length(blocks: list[Styled]) -> int:
    return sum(len(each.block.text) for each in blocks)


def _flattened(blocks: list[Styled]) -> Rich:
    lines = []
    for each in blocks:
        content = each.block.content
        if not isinstance(content, Paragraph):
            lines.append(Rich(each.block.text))
        elif content.marker:
            lines.append(joined([Rich(content.marker), content.rich], " "))
        else:
            lines.append(content.rich)
    return joined(lines, "\n")
