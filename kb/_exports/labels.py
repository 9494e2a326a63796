"""What the formats for reading have in common: headings, labels and credits."""

from collections.abc import Iterable, Iterator

from glossary.model.book import AS_PRINTED, LAYER_LABELS
from kb._model.records import Book, EntryRef
from kb._model.views import EntryView, Section


def books_shown(sections: Iterable[Section]) -> list[Book]:
    return list({each.book["id"]: each.book for each in with_run_ins(sections)}.values())


def with_run_ins(sections: Iterable[Section]) -> Iterator[Section]:
    for section in sections:
        yield section
        yield from with_run_ins(section.run_ins)


def layer_label(book: Book) -> str:
    """Empty for the rules themselves."""
    return LAYER_LABELS.get(book["as"], "")


def section_label(section: Section) -> str:
    return section.label if section.in_force else "No longer in force"


def labelled(view: EntryView) -> Iterator[tuple[str, Section]]:
    """Beneath an amendment, the book's own text needs a label to show where it starts."""
    is_amended = False
    for section in view.sections:
        yield section_label(section) or AS_PRINTED * is_amended, section
        is_amended = section.effect == "amends"


def run_in_label(run_in: Section, parent: Section) -> str:
    """For an erratum or a house rule that stands within another book's rule."""
    return f" {run_in.label}:" if run_in.label and run_in.book != parent.book else ""


def heading(view: EntryView) -> str:
    title = view.entry["title"]
    return f"{title} ({view.qualifier})" if view.qualifier else title


def unprinted(view: EntryView) -> list[tuple[str, str]]:
    """The fields and tags that its text does not give, with their captions."""
    fields = [(field["name"], field["value"]) for field in view.unprinted_fields]
    return fields + [("Tags", ", ".join(view.unprinted_tags))] * bool(view.unprinted_tags)


def related(view: EntryView) -> list[tuple[str, list[EntryRef]]]:
    """The lists of other entries that follow a rule, with their captions."""
    parts = {part.entry for part in view.parts}
    lists = {
        "Part of": view.breadcrumbs[-1:],
        "In this section": [child for child in view.children if child["id"] not in parts],
    }
    return [(caption, refs) for caption, refs in lists.items() if refs]


def source(section: Section) -> str:
    return f"{section.book['title']}, {section.place}"


def notices(book: Book) -> list[str]:
    licence = book["licence"] and f"Licence: {book['licence']}"
    return [notice for notice in (book["credit"], licence) if notice]
