"""A book's own table of contents, which the binder's contents tree makes needless."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from glossary.model.body import Paragraph, Table
from glossary.text.names import bare_title, name_key
from ingest.blocks import Block, Heading, HeadingReason

# A shorter run is a cross-reference or two.
_FEWEST_LINES = 3
# There is room for a title, a row of dots and a page number.
_LONGEST_LINE = 160
# Not every line need name a heading, since the reader may have missed a few.
_KNOWN_SHARE = 0.7
# A list at the top of a file may follow a title, a subtitle and a byline.
_MAX_BLOCKS_ABOVE = 3
_PAGE_NUMBER = re.compile(r"[ \t.·…_](?:\d{1,4}|[ivx]{1,5})$")
# A numbered rule is no line of the list, though a later rule may have the same name.
_CLAUSE = HeadingReason.CLAUSE_NUMBER
CONTENTS_TITLE = re.compile(
    r"(?:table of )?contents|toc|on this page|in this article|indice|contenidos?|somm?ario|sumario"
    r"|inhalt(?:sverzeichnis)?|sommaire|table des matieres|inhoud|innehall|содержание|оглавление"
    r"|目次|目录"
)


def contents_lists(blocks: list[Block]) -> Iterator[int]:
    """Runs of lines that name later headings.

    A list of a class's spells does that too. So a run also needs page numbers, a title such as
    "Contents", or links and a place at the top of the file.
    """
    last_heading = {
        _key(block.text): at
        for at, block in enumerate(blocks)
        if isinstance(block.content, Heading)
    }

    @cache
    def last_named(line: str) -> int:
        forms = {line, _PAGE_NUMBER.sub("", line)}
        return max(last_heading.get(_key(form), 0) for form in forms)

    def is_listing(at: int) -> bool:
        block = blocks[at]
        if isinstance(block.content, Table) and len(block.content.rows[0]) > 2:
            return False
        if isinstance(block.content, Heading) and block.content.reason is _CLAUSE:
            return False
        lines = block.text.split("\n")
        known = sum(last_named(line) > at + 1 for line in lines if len(line) <= _LONGEST_LINE)
        return known >= _KNOWN_SHARE * len(lines)

    for listing, indexes in groupby(range(len(blocks)), is_listing):
        run = list(indexes)
        # A heading with text beneath it is the book beginning, whatever else has its title.
        if listing and isinstance(blocks[run[-1]].content, Heading) and _has_text(blocks, run[-1]):
            run.pop()
        if listing and run:
            titled = run[0] > 0 and bool(
                CONTENTS_TITLE.fullmatch(name_key(blocks[run[0] - 1].text))
            )
            if _is_contents([blocks[at] for at in run], titled, at_top=run[0] <= _MAX_BLOCKS_ABOVE):
                yield from range(run[0] - (titled and not _has_text(blocks, run[-1])), run[-1] + 1)


def _key(title: str) -> str:
    return name_key(bare_title(title))


def _has_text(blocks: list[Block], at: int) -> bool:
    return at + 1 < len(blocks) and not isinstance(blocks[at + 1].content, Heading)


def _is_contents(run: list[Block], titled: bool, at_top: bool) -> bool:
    lines = [line for block in run for line in block.text.split("\n")]
    numbers = [found[0][1:] for line in lines if (found := _PAGE_NUMBER.search(line))]
    pages = [int(number) for number in numbers if number.isdigit()]
    # Pages rise. Prices and ranges in a table of equipment do not, and that table has a header.
    paged = 2 * len(pages) > len(lines) and pages == sorted(pages) and pages[0] < pages[-1]
    paged &= not any(isinstance(b.content, Table) and len(pages) < len(lines) for b in run)
    linked = all(
        isinstance(block.content, Paragraph)
        and any(mark.target.startswith("#") for mark in block.content.rich.marks)
        for block in run
    )
    return len(lines) >= _FEWEST_LINES - titled and (titled or paged or (linked and at_top))
