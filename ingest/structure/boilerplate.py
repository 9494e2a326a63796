"""Takes out what a web page brings along with its rules, and leaves a note for each piece."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import groupby, takewhile

from glossary.model.body import Paragraph, Table
from glossary.notes import Note, make_note
from glossary.text.names import name_key
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, Document, Heading
from ingest.structure.contents_lists import contents_lists
from ingest.structure.text_predicates import LABELLED, PERMALINK, is_fragment

# One or two short lines at the top are more likely a title and a byline.
_SHORTEST_MENU = 3
# A menu item is nearly all link, apart from an icon or a separator.
_LINKED_SHARE = 0.7
# A stat label's value is in the paragraph above only now and then. A caption's nearly always is.
_ECHOED_SHARE = 0.7
# Searching no further back keeps a huge paragraph from slowing every line beneath it.
_CAPTION_REACH = 2000
# A smaller table may well stand under two headings, as one monster's scores equal another's.
_LARGE_TABLE_ROWS = 10
_LARGE_TABLE_LENGTH = 600
_FOOTER = re.compile(
    r"\b(?:next|previous|prev|back to top|home|privacy|cookies?|contact|log ?in|sign in"
    r"|terms of (?:use|service)|powered by)\b|[«»←→]",
    re.IGNORECASE,
)


def without_boilerplate(document: Document) -> Document:
    notes = list(document.notes)
    blocks = list(_without_permalinks(document, notes))
    for key, find in _FINDERS.items():
        dropped = set(find(blocks))
        notes += (_note(key, blocks[index], document.file) for index in sorted(dropped))
        blocks = [block for index, block in enumerate(blocks) if index not in dropped]
    return replace(document, blocks=blocks, notes=sorted(notes, key=lambda note: note.line or 0))


def _note(key: str, block: Block, file: str) -> Note:
    return make_note(key, file, block.line, block.page, text=block.text)


def _without_permalinks(document: Document, notes: list[Note]) -> Iterator[Block]:
    for block in document.blocks:
        heading = block.content
        if isinstance(heading, Heading) and (mark := PERMALINK.search(heading.title, 1)):
            place = (document.file, block.line, block.page)
            notes.append(make_note("link-caption.permalink", *place, text=mark[0].strip()))
            block = replace(block, content=replace(heading, title=heading.title[: mark.start()]))
        yield block


def _navigation(blocks: list[Block]) -> set[int]:
    """Menus at the file's edges, and the places where they come again."""
    menu_like = [_could_be_menu_item(block) for block in blocks]
    if all(
        like or isinstance(b.content, Heading) for like, b in zip(menu_like, blocks, strict=True)
    ):
        return set()
    header = list(takewhile(menu_like.__getitem__, range(len(blocks))))
    with_figures = sum(any(map(str.isdigit, blocks[index].text)) for index in header)
    if len(header) < _SHORTEST_MENU or with_figures > len(header) / 2:
        header = []
    known = {blocks[index].text for index in header}
    return {*header, *_footer(blocks), *_repeated_menus(blocks, known)}


def _could_be_menu_item(block: Block) -> bool:
    content = block.content
    if not isinstance(content, Paragraph) or content.kind != "text":
        return False
    text, marks = content.rich
    linked = sum(mark.end - mark.start for mark in marks if mark.style == "link")
    if linked > len(text) * _LINKED_SHARE and not ends_sentence(text):
        return True
    return not marks and not content.depth and is_fragment(text) and not LABELLED.match(text)


def _footer(blocks: list[Block]) -> list[int]:
    """A book may end in a bare list, so short lines at its end need a footer's words as well."""
    tail = list(takewhile(lambda i: _could_be_menu_item(blocks[i]), range(len(blocks))[::-1]))
    telling = [index for index in tail if _FOOTER.search(blocks[index].text)]
    if len(telling) < 2:
        return []
    return list(range(min(telling), len(blocks)))


def _repeated_menus(blocks: list[Block], known: set[str]) -> Iterator[int]:
    def is_known(index: int) -> bool:
        return (
            isinstance(blocks[index].content, Heading | Paragraph) and blocks[index].text in known
        )

    for repeats, indexes in groupby(range(len(blocks)), is_known):
        run = list(indexes)
        # A menu names the sections, so the heading that follows one is not a repeat.
        if isinstance(blocks[run[-1]].content, Heading):
            run.pop()
        if repeats and len(run) > 1:
            yield from run


def _link_captions(blocks: list[Block]) -> Iterator[int]:
    """Recurring `Label: X` lines, where X is something that the paragraph above refers to."""
    echoes: defaultdict[str, dict[int, bool]] = defaultdict(dict)
    above = ""
    for index, block in enumerate(blocks):
        content = block.content
        text = content.rich.text if isinstance(content, Paragraph) else ""
        found = LABELLED.fullmatch(text) if is_fragment(text) else None
        if found:
            echoes[found["label"]][index] = _refers_to(above, found["value"])
        else:
            above = text[-_CAPTION_REACH:]
    for lines in echoes.values():
        if sum(lines.values()) >= max(2, len(lines) * _ECHOED_SHARE):
            yield from (index for index, echoed in lines.items() if echoed)


def _refers_to(paragraph: str, name: str) -> bool:
    """Whether the paragraph has the name in quotes, or soon after a `see`."""
    if name not in paragraph:
        return False
    cited = re.findall(r"[\"“«„]([^\"“”«»]{1,80})[\"”»“]|\b[Ss]ee ([^.)]{1,120})", paragraph)
    return any(name_key(name) in name_key(quoted or seen) for quoted, seen in cited)


def _repeated_tables(blocks: list[Block]) -> Iterator[int]:
    seen: set[str] = set()
    for index, block in enumerate(blocks):
        if isinstance(block.content, Table) and len(block.content.rows) >= _LARGE_TABLE_ROWS:
            text = block.text
            if text in seen and len(text) >= _LARGE_TABLE_LENGTH:
                yield index
            seen.add(text)


# The key of each note, and what gives the indexes of the blocks that get it.
_FINDERS: dict[str, Callable[[list[Block]], Iterable[int]]] = {
    "contents": contents_lists,
    "navigation": _navigation,
    "link-caption": _link_captions,
    "repeat": _repeated_tables,
}
