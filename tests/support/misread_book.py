"""A small PDF that is misread in ways that only its owner can settle."""

from support.pdfs import BODY, HEADING, LEFT, Book, Line, Style, Text, column, prose

TAG = Style("Helvetica", 10, (0.6, 0, 0))
RELICS = ["Tide Bell", "Salt Lantern", "Gull Whistle"]
PRICES = ["two crowns", "a silver oar", "nine pearls"]


def relics(path, names=RELICS, opening=()):
    """Each relic's name is in the prose's type, and only the price after it stands out."""
    book = Book(path)
    if opening:
        book.draw(column([Text("Foreword", HEADING), *opening])).next_page()
    book.draw(column([Text("Sailing", HEADING), prose(1), "Turn the leaf", prose(2)]))
    book.draw(column([Text("Ahoy There", HEADING), prose(3)], y=300))
    book.draw(column([Text("Rowing", HEADING), prose(4), "Turn the leaf"], y=420)).next_page()
    book.draw(column([Text("Relics", HEADING), prose(5)]))
    for at, name in enumerate(names):
        y = 220 + 80 * at
        book.draw(Line(LEFT, y, [(f"{name} ", BODY), (PRICES[at % 3], TAG)]))
        book.draw(column([prose(10 + at)], y=y))
    return book.save()
