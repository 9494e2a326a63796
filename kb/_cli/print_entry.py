"""An entry, laid out for the terminal."""

from collections.abc import Iterator

from glossary.model.body import Content, Paragraph, Table
from glossary.model.book import OVERLAYS
from glossary.model.tree import interleaved, run_in_lead
from kb._cli.terminal import inert, say, width, wrapped
from kb._model.records import EntryRef
from kb._model.views import Backlinks, EntryView, Piece, Section

_NAMES_SHOWN = 15


def print_entry(
    view: EntryView, backlinks: Backlinks, questions: list[EntryRef], history: bool
) -> None:
    entry = view.entry
    say(entry["title"], bold=True)
    crumbs = [view.game["name"], *(crumb["title"] for crumb in view.breadcrumbs)]
    say(f"{' › '.join(crumbs)}  [{entry['id']}]", dim=True)
    if entry["aliases"]:
        say(f"Also called: {', '.join(entry['aliases'])}", dim=True)
    if view.unprinted_tags:
        say(wrapped(f"Tags: {', '.join(view.unprinted_tags)}", "", "  "), dim=True)
    for field in view.unprinted_fields:
        say(wrapped(f"{field['name']}: {field['value']}", "", "  "))
    if view.warnings:
        say("\n" + wrapped(f"This rule may be misread. {' '.join(view.warnings)}"), bold=True)
    if view.withdrawn:
        say("\nNo longer in force: the rule that it was part of has been replaced.", bold=True)
    for section in view.sections:
        _print_section(section)
    for part in view.parts:
        say(f"\n{part.title}" + f" [{part.label}]" * bool(part.effect), bold=True)
        say("\n\n".join(_section(part)))
    if history:
        _print_history(view)
    elif view.replaced or view.earlier:
        say("\nAdd --history for the wording that this replaces, and what changed.", dim=True)
    say()
    printed = {part.entry for part in view.parts}
    children = [child["title"] for child in view.children if child["id"] not in printed]
    _print_names("Under it", children, len(children))
    _print_names("Catalogue", [view.catalogue] if view.catalogue else [], 1)
    _print_names("Questions", [each["title"] for each in questions], len(questions))
    _print_names("Mentioned in", [each["title"] for each in backlinks.page], backlinks.total)
    books = {section.book["id"]: section.book for section in view.sections}
    for book in books.values():
        if terms := " ".join(filter(None, [book["credit"], book["licence"]])):
            say(wrapped(terms), dim=True)


def _print_section(section: Section) -> None:
    say()
    if section.book["as"] in OVERLAYS:
        say(f"[{section.label}]", bold=True)
    say("\n\n".join(_section(section)))
    place = "unofficial summary" if section.book["as"] == "summary" else section.place
    say(f"— {section.book['title']}, {place}", dim=True)


def _print_history(view: EntryView) -> None:
    if view.replaced:
        say("\nWhat changed", bold=True)
        say(wrapped(_marked(view.changes)))
        say("\nThe wording that it replaces", bold=True)
        for section in view.replaced:
            _print_section(section)
    for wording in view.earlier:
        then = wording.section
        called = f", as “{then.title}”" if then.title != view.entry["title"] else ""
        say(f"\nIn {wording.book_title} until {wording.replaced}{called}", bold=True)
        say("\n\n".join(_section(then)))
        say("\nWhat changed", dim=True)
        say(wrapped(_marked(wording.changes)))


def _marked(changes: list[Piece]) -> str:
    forms = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    return "".join(
        forms[change].format(text.rstrip()) + text[len(text.rstrip()) :] for change, text in changes
    )


def _print_names(label: str, names: list[str], total: int) -> None:
    if names:
        more = f" and {total - _NAMES_SHOWN} more" if total > _NAMES_SHOWN else ""
        say(wrapped(f"{label}: {', '.join(names[:_NAMES_SHOWN])}{more}", "", "  "), dim=True)


def _section(section: Section, lead: str = "") -> Iterator[str]:
    """Paragraphs, whole lists and tables."""
    for part in interleaved(section.body.blocks, section.run_ins):
        first = part[0] if isinstance(part, list) else None
        if lead and not (isinstance(first, Paragraph) and first.kind == "text" and not first.depth):
            yield lead.rstrip()
            lead = ""
        if isinstance(part, Section):
            is_laid = part.book["as"] in OVERLAYS and part.book != section.book
            yield from _section(part, f"{run_in_lead(part.title)} " + f"[{part.label}] " * is_laid)
        else:
            yield _blocks(part, lead)
            lead = ""
    if lead:
        yield lead.rstrip()


def _blocks(blocks: list[Content], lead: str) -> str:
    text, in_list = "", False
    for block in blocks:
        is_item = isinstance(block, Paragraph) and block.depth > 0
        text += "" if not text else "\n" if in_list and is_item else "\n\n"
        text += _table(block) if isinstance(block, Table) else _paragraph(block, lead)
        lead, in_list = "", is_item
    return text


def _paragraph(block: Paragraph, lead: str) -> str:
    if block.kind == "code":
        return block.rich.text
    margin = "│ " * block.quoted + "  " * block.depth
    marker = f"{block.shown_marker} " if block.marker else ""
    return wrapped(lead + block.rich.text, margin + marker, margin + " " * len(marker))


def _table(table: Table) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    rows = [[Text(inert(cell.text)) for cell in row] for row in table.rows]
    grid = Grid(box=box.SIMPLE_HEAD, show_header=table.header, show_edge=False)
    head = rows.pop(0) if table.header and rows else []
    for at in range(max(map(len, table.rows), default=0)):
        grid.add_column(head[at] if at < len(head) else "", overflow="fold")
    for row in rows:
        grid.add_row(*row)
    console = Console(width=width(), color_system=None)
    with console.capture() as captured:
        console.print(grid)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())
