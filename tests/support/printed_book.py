"""A small PDF in two columns, with two pages of front matter, for the tests of printed pages."""

from support.pdfs import HEADING, SMALL, Book, Text, columns, line, prose

PRINTED = ["i", "ii", "1", "2", "3", "4"]


def _rule(title, seed, sentences=6):
    return [Text(title, HEADING), prose(seed, sentences)]


def harbour(path, **options):
    """Towing starts low in the first column of page 3, and ends on page 4. Page 5 is blank."""
    mooring = [*_rule("Mooring", 3, 14), prose(4, 14)]
    pages = [
        [_rule("Welcome", 1), _rule("Thanks", 2)],
        [_rule("Dice", 11), _rule("Tokens", 12)],
        [[*mooring, *_rule("Towing", 5)], [prose(6, 17), prose(7, 17)]],
        [[prose(8), *_rule("Salvage", 9)], _rule("Pilots", 10)],
        [],
        [_rule("Tariffs", 13), _rule("Smuggling", 14)],
    ]
    book = Book(path, **options)
    for printed, sides in zip(PRINTED, pages, strict=True):
        book.draw(*(columns(*sides) if sides else ()), line(300, 760, printed, SMALL)).next_page()
    return book.save()
