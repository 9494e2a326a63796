"""The signs, among a passage's paragraphs, of a title or a table that was taken for text."""

import re
from collections import Counter
from collections.abc import Iterator

from glossary.model.body import Content, Paragraph
from glossary.model.book import Passage
from glossary.notes import Note, make_note
from glossary.text.sentences import ends_sentence
from ingest.structure.text_predicates import (
    LABELLED,
    is_fragment,
    is_remark_label,
    is_short,
    is_title_case,
    opens_with_capital,
    word_count,
)

# A shorter paragraph may be a label, a value or a caption, which need no full stop.
PROSE_WORDS = 8
# A title may have a line of tags or a subtitle between it and its text.
_LINES_TO_TEXT = 2
# A list without bullets has short lines too, but few of them are figures.
_MIN_CELLS, _MIN_FIGURES, _CELL_WORDS = 4, 2, 3
# A rule may give one label twice on purpose.
_MIN_DOUBLED_LABELS = 2
# In words, some three pages. A rulebook seldom goes so far without a title.
_LONGEST_PROSE = 1500
# Fewer uses may be a name such as `Giant, Hill` and a mention of it.
_TAG_USES = 4
_QUOTED = 3
_NOT_IN_A_NAME = re.compile(r"[:=|•+−]|\d.*\d|[!.…—]\W*$|^.$")
_BARE_FIGURE = re.compile(r"\W*\d[\d\W]*[^\W\d]{0,2}\W*")


def find_tags(passages: list[Passage]) -> set[str]:
    """What the book often lists with commas in a short line, or opens a subtitle with."""
    counts: Counter[str] = Counter()
    for passage in passages:
        lines = [plain_text(block) for block in passage.body.blocks]
        for line in (passage.title, *lines):
            if ", " in line and is_short(line):
                counts.update(line.split(", "))
        if lines and ", " not in lines[0] and is_fragment(lines[0]):
            counts.update(lines[0].split()[:1])
    return {tag for tag, count in counts.items() if count >= _TAG_USES}


def layout_doubts(passage: Passage, tags: set[str]) -> Iterator[Note]:
    blocks = passage.body.blocks
    lines = [plain_text(block) for block in blocks]
    if cells := _loose_cells(lines):
        yield make_note("loose-cells", cells=quoted(cells))
    elif titles := [lines[at] for at in range(len(lines)) if _is_title(passage, lines, at, tags)]:
        yield make_note("missed-title", titles=quoted(titles))
    elif not passage.template and (labels := _doubled_labels(blocks)):
        yield make_note("odd-fields.twice", labels=", ".join(labels))
    elif (words := sum(map(word_count, lines))) > _LONGEST_PROSE:
        yield make_note("missed-title.long", count=f"{words:,}")


def plain_text(block: Content) -> str:
    """Empty for a table, a caption or an item of a list."""
    if isinstance(block, Paragraph) and not block.depth and block.kind == "text":
        return block.rich.text
    return ""


def quoted(texts: list[str]) -> str:
    return ", ".join(f"“{text[:40]}”" for text in texts[:_QUOTED])


def _is_title(passage: Passage, lines: list[str], at: int, tags: set[str]) -> bool:
    """A name alone on its line, after the end of one text and before the start of another."""
    line, blocks = lines[at], passage.body.blocks
    if not (opens_with_capital(line) and is_fragment(line)) or _NOT_IN_A_NAME.search(line):
        return False
    if is_remark_label(line) or line.split(", ")[0] in tags:
        return False
    if not (is_title_case(line) or _is_all(blocks[at], "bold")):
        return False
    before = lines[at - 1] if at else ""
    if before and is_fragment(before) and not ends_sentence(before):
        return False
    # Straight under a title, such a line may be a subtitle or a row of tags.
    if not at and (passage.template or line.split()[0] in tags or _is_all(blocks[at], "italic")):
        return False
    following = blocks[at + 1 : at + 1 + _LINES_TO_TEXT]
    return any(map(_opens_text, following))


def _opens_text(block: Content) -> bool:
    if not isinstance(block, Paragraph):
        return False
    text = block.rich.text
    return bool(block.depth or word_count(text) >= PROSE_WORDS or LABELLED.match(text))


def _is_all(block: Content, style: str) -> bool:
    return isinstance(block, Paragraph) and any(
        mark.style == style and mark.end - mark.start == len(block.rich.text)
        for mark in block.rich.marks
    )


def _loose_cells(lines: list[str]) -> list[str]:
    """The first run of very short paragraphs that has bare figures in it."""
    run: list[str] = []
    for line in [*lines, ""]:
        if line and word_count(line) <= _CELL_WORDS:
            run.append(line)
            continue
        figures = sum(bool(_BARE_FIGURE.fullmatch(cell)) for cell in run)
        if figures >= _MIN_FIGURES and (len(run) >= _MIN_CELLS or figures == len(run)):
            return run
        run = []
    return []


def _doubled_labels(blocks: tuple[Content, ...]) -> list[str]:
    found = (LABELLED.match(plain_text(block)) for block in blocks)
    counts = Counter(match["label"] for match in found if match)
    doubled = [label for label, n in counts.items() if n > 1 and not is_remark_label(label)]
    return doubled if len(doubled) >= _MIN_DOUBLED_LABELS else []
