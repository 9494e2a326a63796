import pytest
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from support import pdf_reading
from support.pdfs import (
    BODY,
    CHAPTER,
    HEADING,
    HEIGHT,
    LEFT,
    SMALL,
    SUBHEADING,
    WIDTH,
    Book,
    Line,
    Style,
    Text,
    column,
    columns,
    line,
    prose,
    row,
)

NAMES = [
    "Rowing",
    "Wading",
    "Climbing",
    "Resting",
    "Trading",
    "Hiding",
    "Fishing",
    "Mending",
    "Singing",
    "Digging",
    "Cooking",
    "Hunting",
]
RULES = {name: prose(name, 5) for name in NAMES}
SIDEBAR = (
    "Old hands tie a bell to the stern so that friends can find the boat in thick fog or by night."
)


book, read, read_file = pdf_reading.book, pdf_reading.read, pdf_reading.read_file


@pytest.fixture
def noted(binder):
    return lambda code: [
        note
        for kind in ("findings", "left_out")
        for note in binder.check()[kind]
        if note["code"] == code
    ]


def sections(*names):
    return [each for name in names for each in (Text(name, HEADING), RULES[name])]


def texts(passages):
    return [(title, passage["text"]) for title, passage in passages.items()]


def rules(*names):
    return [(name, RULES[name]) for name in names]


ORDERS = {
    "in order": lambda sides: [each for side in sides for each in side],
    "last column first": lambda sides: [each for side in sides[::-1] for each in side],
    "across the page": lambda sides: sorted(
        (each for side in sides for each in side), key=lambda each: (each.y, each.x)
    ),
    "headings last": lambda sides: sorted(
        (each for side in sides for each in side), key=lambda each: each.runs[0][1].size
    ),
}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("count", [1, 2, 3])
def test_columns_are_read_in_order(book, read, count, order):
    book.draw(ORDERS[order](columns(*(sections(*NAMES[2 * n : 2 * n + 2]) for n in range(count)))))
    assert texts(read(book)) == rules(*NAMES[: 2 * count])


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("count", [2, 3])
def test_a_heading_and_a_table_across_the_page_part_the_columns(book, read, count, order):
    upper, lower = NAMES[:count], NAMES[count : 2 * count]
    cells = [
        ("Boat", "Crew", "Price"),
        ("Punt", "1", "4 marks"),
        ("Skiff", "2", "9 marks"),
        ("Barge", "6", "30 marks"),
    ]
    book.draw(ORDERS[order](columns(*map(sections, upper))), line(LEFT, 330, "Boats", HEADING))
    for at, each in enumerate(cells):
        book.draw(row((LEFT, 250, 450), 350 + 14 * at, each, BODY if at else Style("Times-Bold")))
    book.draw(line(LEFT, 450, "Life Ashore", CHAPTER))
    book.draw(ORDERS[order](columns(*map(sections, lower), y=465)))
    passages = read(book)
    assert "| Skiff | 2 | 9 marks |" in passages.pop("Boats")["markdown"]
    assert [passages.pop(boat)["kind"] for boat, *_ in cells[1:]] == ["table-row"] * 3
    assert texts(passages) == [*rules(*upper), ("Life Ashore", ""), *rules(*lower)]


def moved(lines, x, y):
    return [Line(x, y + 12 * at, each.runs) for at, each in enumerate(lines)]


@pytest.mark.parametrize("titled", [False, True])
@pytest.mark.parametrize("place", ["within a column", "at a column's foot", "across the foot"])
@pytest.mark.parametrize("setting", ["boxed", "shaded", "another style"])
def test_a_sidebar_is_whole_and_out_of_the_sentence(book, read, setting, place, titled):
    rule = prose(1, 14)
    lines = column([rule], width=225)
    cut = next(at for at in range(6, 12) if lines[at].runs[0][0][0].islower())
    width = 468 if place == "across the foot" else 225
    sidebar = f"{SIDEBAR} {prose(2, 2)}"
    title = [Text("Fog Bells", Style("Helvetica-Bold", 10))] * titled
    book.draw(line(LEFT, 112, "Voyages", HEADING), lines[:cut])
    if setting != "another style":
        book.box(LEFT, 290, width, 85, shaded=setting == "shaded")
    style = BODY if setting == "boxed" else Style("Helvetica", 9)
    book.draw(column([*title, Text(sidebar, style)], LEFT + 6, 294, width - 12))
    if place == "within a column":
        book.draw(moved(lines[cut:], LEFT, 395), column(sections("Wading"), 315, 97, 225))
    else:
        book.draw(moved(lines[cut:], 315, 112))
        book.next_page().draw(column(sections("Wading"), width=225))
    passages = dict(texts(read(book)))
    assert passages.pop("Wading") == RULES["Wading"]
    whole = {"Voyages": rule, "Fog Bells": sidebar} if titled else {"Voyages": f"{rule} {sidebar}"}
    assert {title: " ".join(text.split()) for title, text in passages.items()} == whole


@pytest.mark.parametrize("order", ["in order", "across the page"])
@pytest.mark.parametrize(("text_x", "note_x"), [(72, 440), (190, 60)])
def test_a_margin_note_follows_the_paragraph_beside_it(book, read, text_x, note_x, order):
    main = column(sections("Rowing", "Wading"), text_x, width=350)
    book.draw(ORDERS[order]([main, column([Text(SIDEBAR, SMALL)], note_x, 150, 110)]))
    assert [(title, " ".join(text.split())) for title, text in texts(read(book))] == [
        ("Rowing", f"{RULES['Rowing']} {SIDEBAR}"),
        *rules("Wading"),
    ]


LOWER = HEADING._replace(size=11.5)


@pytest.mark.parametrize(
    ("runs", "title"),
    [
        ([("D", HEADING), ("EEP ", LOWER), ("W", HEADING), ("ATER", LOWER)], "Deep Water"),
        ([("O", HEADING), ("UT OF ", LOWER), ("D", HEADING), ("EPTH", LOWER)], "Out of Depth"),
        *(([("Deep Water", HEADING._replace(tracking=gap))], "Deep Water") for gap in (1, 3, 6)),
        ([("D e e p   W a t e r", HEADING)], "Deep Water"),
        ([("Ice", HEADING._replace(tracking=5))], "Ice"),
    ],
)
def test_small_caps_and_letter_spacing_are_undone(book, read, runs, title):
    book.draw(Line(LEFT, 110, runs), column([prose(1), *sections("Wading")]))
    assert texts(read(book)) == [(title, prose(1)), *rules("Wading")]


@pytest.mark.parametrize("drawn_last", [False, True])
@pytest.mark.parametrize("opening", ["The warden rests.", "A warden rests.", "Any pedlar rests."])
def test_a_drop_cap_rejoins_its_word(book, read, opening, drawn_last):
    rule = f"{opening} {prose(1, 8)}"
    lines = column([rule[1:].strip()], width=300)
    lines[:3] = [each._replace(x=LEFT + 31) for each in lines[:3]]
    parts = [line(LEFT, 156, rule[0], Style(size=42)), lines]
    book.draw(line(LEFT, 110, "Camps", HEADING), *(parts[::-1] if drawn_last else parts))
    book.draw(column(sections("Wading"), y=300, width=330))
    assert texts(read(book)) == [("Camps", rule), *rules("Wading")]


@pytest.mark.parametrize("bullet", ["•", "–", "dingbat", "drawn", "numbered"])
def test_a_list_stays_a_list(book, read, bullet):
    items = [prose(1), "Dry boots", prose(2)]
    book.draw(column([*sections("Rowing"), "Pack these:"]))
    for at, item in enumerate(items):
        y = (215, 243, 259)[at]
        if bullet == "drawn":
            book.canvas.circle(LEFT + 6, HEIGHT - y - 9, 1.5, fill=1)
        elif bullet == "dingbat":
            book.draw(line(LEFT, y + 12, "❖", Style("ZapfDingbats", 8)))
        else:
            book.draw(line(LEFT, y + 12, f"{at + 1}." if bullet == "numbered" else bullet))
        book.draw(column([item], LEFT + 16, y, 450))
    markers = ["1.", "2.", "3."] if bullet == "numbered" else "---"
    found = [each for each in read(book)["Rowing"]["markdown"].splitlines() if each]
    assert found[-3:] == [f"{marker} {item}" for marker, item in zip(markers, items, strict=True)]


@pytest.mark.parametrize("mapped", [False, True])
@pytest.mark.parametrize(
    ("font", "character", "key"),
    [("Symbol", "\uf8e7", "U+F8E7"), ("ZapfDingbats", "✪", "✪"), ("Courier", "R", "R")],
)
def test_an_icon_leaves_a_mark_or_the_owners_words(
    book, read, noted, write, font, character, key, mapped
):
    if mapped:
        write("rulebinder.toml", f'[symbols]\n"{key}" = "one action"')
    for at, name in enumerate(NAMES[:3]):
        runs = [("Spend ", BODY), (character, Style(font)), (f" to begin {name} at once.", BODY)]
        book.draw(line(LEFT, 150 + 60 * at, name, HEADING), Line(LEFT, 170 + 60 * at, runs))
    mark = "one action" if mapped else f"[symbol {key}]"
    assert read(book)["Wading"]["text"] == f"Spend {mark} to begin Wading at once."
    assert [key in note["remedy"] for note in noted("symbol")] == [True] * (not mapped)


def test_an_icon_that_opens_a_line_is_no_bullet(book, read):
    font = TTFont("Pips", "Vera.ttf")
    font.face.charToGlyph[0xF0E7] = font.face.charToGlyph[ord("x")]
    font.face.name = b"Pips"
    registerFont(font)
    book.draw(column(sections("Rowing")))
    book.draw(Line(LEFT, 220, [("\uf0e7", Style("Pips")), (" buys one more stroke.", BODY)]))
    assert read(book)["Rowing"]["text"].endswith("[symbol U+F0E7] buys one more stroke.")


@pytest.mark.parametrize("count", [2, 3, 4, 12])
@pytest.mark.parametrize("heads", ["same", "facing", "by section", "large"])
def test_headers_and_footers_are_left_out_and_noted(book, read, binder, count, heads):
    for at, name in enumerate(NAMES[:count]):
        head = {
            "facing": ("Tales of the Fens", "Getting About")[at % 2],
            "by section": f"On {name}",
        }.get(heads, "Tales of the Fens")
        book.draw(
            line(LEFT, 40, head, Style("Helvetica", 14) if heads == "large" else SMALL),
            column(sections(name)),
        )
        book.draw(line((540, 60)[at % 2], 750, str(at + 7), SMALL))
        book.draw(line(20, 785, "Ada Quill (Order #48151)", SMALL))
        book.draw(line(LEFT, 500, "Illustration by Odo Reed", SMALL)).next_page()
    passages = read(book)
    assert texts(passages) == rules(*NAMES[:count])
    assert [each["printed_page"] for each in passages.values()] == [
        str(n + 7) for n in range(count)
    ]
    report = str(binder.check())
    assert all(text in report for text in (head, "Ada Quill", "Odo Reed"))


@pytest.mark.parametrize("count", [2, 3, 12])
@pytest.mark.parametrize("angle", [0, 45])
def test_a_watermark_across_the_page_is_left_out(book, read, binder, count, angle):
    for name in NAMES[:count]:
        book.draw(column(sections(name)))
        book.canvas.translate(150, 400)
        book.canvas.rotate(angle)
        book.draw(line(0, HEIGHT, "Copy of ada@example.com", Style("Helvetica", 24, (0.8,) * 3)))
        book.next_page()
    assert texts(read(book)) == rules(*NAMES[:count])
    assert "ada@example.com" in str(binder.check())


@pytest.mark.parametrize("count", [1, 2, 4, 12])
@pytest.mark.parametrize("style", [HEADING, SUBHEADING])
def test_rules_near_the_edge_stay(book, read, count, style):
    for at in range(count):
        book.draw(column([Text(f"Level {at + 1}", style, space=14), prose(at, 5)], y=30))
        book.draw(column([prose(-at - 1, 4), f"Gain {at + 2} marks."], y=720)).next_page()
    assert [(title, " ".join(text.split())) for title, text in texts(read(book))] == [
        (f"Level {at + 1}", f"{prose(at, 5)} {prose(-at - 1, 4)} Gain {at + 2} marks.")
        for at in range(count)
    ]


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.parametrize("leaders", [" . . . . . . . . ", "", None])
def test_contents_and_index_are_left_out_and_noted(book, read, noted, count, leaders):
    book.draw(line(LEFT, 120, "Contents", CHAPTER))
    for at, name in enumerate(NAMES):
        y = 150 + 14 * at
        book.draw(
            row((LEFT, 400), y, (name, str(at + 2)))
            if leaders is None
            else line(LEFT, y, f"{name} {leaders}{at + 2}")
        )
    for name in NAMES[:count]:
        book.next_page().draw(column(sections(name)))
    index = [f"{name.lower()}, {at + 2}, {at + 9}" for at, name in enumerate(sorted(NAMES))]
    book.next_page().draw(
        line(LEFT, 110, "Index", CHAPTER), *columns(index[:6], [*index[6:], "wharf, see wading"])
    )
    assert texts(read(book)) == rules(*NAMES[:count])
    assert [[note["page"] for note in noted(code)] for code in ("contents", "index")] == [
        [1],
        [count + 2],
    ]


def test_a_table_with_a_column_of_contents_stays(book, read):
    book.draw(column(sections("Rowing")), row((LEFT, 150), 220, ("**d12**", "**Contents**")))
    for at, found in enumerate(("Eels", "Old nets", "Silver", "Mud")):
        book.draw(row((LEFT, 150), 234 + 14 * at, (f"{3 * at + 1}–{3 * at + 3}", found)))
    assert "| 4–6 | Old nets |" in read(book)["Rowing"]["markdown"]


def test_prices_with_leaders_are_no_contents(book, read):
    prices = [f"{name} lesson . . . . . . . . {40 - 3 * at}" for at, name in enumerate(NAMES)]
    book.draw(column([Text("Prices", HEADING), *prices, *sections("Wading")]))
    assert "Hunting lesson" in read(book)["Prices"]["text"]


@pytest.mark.parametrize("form", ["{}", "– {} –", "Page {} of 90", "Chapter 2 | Fens 2019 | {}"])
@pytest.mark.parametrize(
    "numbers",
    [
        "14 15 16 17",
        "ii iii iv 1 2 3",
        "14 15 16 20 21 22",
        "14 (15) 16 17 (18) 19",
        "4 5 6 (9) 10 11",
    ],
)
def test_printed_numbers_are_followed(book, read, numbers, form):
    """A number in brackets is counted, but not printed."""
    for name, number in zip(NAMES, numbers.split(), strict=False):
        book.draw(column(sections(name)))
        if number.isalnum():
            book.draw(line(290, 760, form.format(number), SMALL))
        book.next_page()
    found = [(each["page"], each["printed_page"]) for each in read(book).values()]
    assert found == [(at, number.strip("()")) for at, number in enumerate(numbers.split(), 1)]


def test_show_cites_the_printed_page(book, read, run):
    for number, name in enumerate(NAMES[:3], 15):
        book.draw(column(sections(name)), line(300, 760, str(number))).next_page()
    read(book)
    assert "p. 16" in run("show", "Wading").stdout


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("flagged", [False, True])
def test_a_turned_page_is_read_upright(book, read, angle, flagged):
    book.canvas.setPageSize((HEIGHT, HEIGHT))
    book.canvas.setPageRotation(angle * flagged)
    book.canvas.translate(HEIGHT / 2, HEIGHT / 2)
    book.canvas.rotate(angle)
    book.canvas.translate(-HEIGHT / 2, -HEIGHT / 2)
    book.draw(*columns(sections("Rowing"), sections("Wading")))
    assert texts(read(book)) == rules("Rowing", "Wading")


def test_what_is_cropped_away_is_not_read(book, read):
    book.canvas.setCropBox((50, 100, WIDTH - 50, HEIGHT - 90))
    for number, name in enumerate(NAMES[:3], 5):
        book.draw(column(sections(name)), line(300, 675, str(number)))
        book.draw(line(LEFT, 770, f"Proof sheet for {name}"), line(2, 400, "Trim")).next_page()
    passages = read(book)
    assert texts(passages) == rules(*NAMES[:3])
    assert passages["Wading"]["printed_page"] == "6"


@pytest.mark.parametrize("title", ["Chapter 3: Boats", "Microsoft Word - fens.doc", ""])
def test_the_files_own_title_makes_no_entry(tmp_path, read, title):
    book = Book(tmp_path / "core.pdf", title).draw(column(sections("Rowing", "Wading")))
    assert texts(read(book)) == rules("Rowing", "Wading")
