"""What a book is called, going by its own text, and which names say nothing."""

import re
from collections import Counter
from pathlib import PurePosixPath

from glossary.model.body import Paragraph
from glossary.text.names import slugify
from ingest.blocks import Block, Document, Heading
from ingest.structure.boilerplate import without_boilerplate
from ingest.structure.contents_lists import CONTENTS_TITLE

# What programs and hurried people call a file or a folder, with any number for a copy.
_PLACEHOLDER = re.compile(
    r"(?:(?:new|my|untitled) )*(?:sources?|src|stdin|downloads?|documents?|docs?|files?|folder"
    r"|rule ?book|untitled|unknown|index|readme|home|input|output|export|scan|temp|tmp"
    r"|desktop|pasted text)[ \d()]*"
    r"|tmp[a-z\d ]{8}|(?=.*\d)[\da-f ]{12,}|(?=.*\d)[\da-f]{8,}|[\d ]{5,}|\W*",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(
    r"^microsoft (?:word|powerpoint|excel)\b"
    r"|\.(?:docx?|odt|rtf|pdf|indd|qxd|tex|dvi|txt|md|html?|epub)$",
    re.IGNORECASE,
)
# These head a part of a book, even where they come first.
_SECTION = re.compile(
    r"(?:chapter|part|appendix) \w+\b.*|\d+\.[\d.]* .*|.*\?|introduction|foreword|preface|overview"
    r"|welcome|credits|legal\b.*|licen[cs]e|cover|title page",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"\[Picture(?::[^\]]*)?\]")
_COVER_WORDS = 60  # a title, a subtitle, a byline and a notice
_COVER_LINES = 5


def says_nothing(name: str) -> bool:
    """True of `download (2)`, a hash, and a file's name given as a title."""
    return bool(_PLACEHOLDER.fullmatch(re.sub("[-_]", " ", name)) or _FILE_NAME.search(name))


def stated_title(document: Document, name: str) -> str | None:
    stated = document.meta.get("title", "")
    # Typesetting programs fill the title in with the name of the job.
    return None if says_nothing(stated) or (stated == name and stated.islower()) else stated


def title_in_text(blocks: list[Block], name: str) -> str | None:
    """A heading that stands over the rest, or a line that the file's name starts with."""
    headings = _headings(blocks)
    lone = len(headings) == 1 and not blocks[0].page  # It may be just one rule.
    heading = _cover_heading(blocks) or (None if lone else spanning_heading(blocks))
    if heading and _is_title(heading):
        return heading
    lines = (b.text for b in blocks[:_COVER_LINES] if isinstance(b.content, Heading | Paragraph))
    titles = (line for line in lines if " " in line and _is_title(line))
    return next((title for title in titles if _letters(name).startswith(_letters(title))), None)


def title_of_folder(documents: list[Document], name: str) -> str | None:
    """The name of the site that its pages are from, or the title of its index page."""
    sites = Counter(document.meta.get("site", "") for document in documents)
    [(site, pages)] = sites.most_common(1)
    if pages > len(documents) / 2 and _is_title(site):
        return site
    # A read-me or an only chapter may be about something else, so a telling name outranks them.
    fronts = ("index", "_index", "readme") if says_nothing(name) else ("index", "_index")
    for document in documents:
        if str(PurePosixPath(document.file.lower()).with_suffix("")) in fronts:
            titles = (document.meta.get("title"), spanning_heading(own_blocks(document)))
            if title := next((each for each in titles if each and _is_title(each)), None):
                return title
    if len(documents) == 1 and says_nothing(name):
        return stated_title(documents[0], name) or title_in_text(own_blocks(documents[0]), name)
    return None


def first_heading(blocks: list[Block]) -> str | None:
    return next((h.title for h in _headings(blocks) if _is_title(h.title)), None)


def spanning_heading(blocks: list[Block]) -> str | None:
    """The heading that a document opens with, if all its other headings stand beneath that one."""
    if not blocks or not isinstance(first := blocks[0].content, Heading):
        return None
    spans = all(other.level > first.level for other in _headings(blocks[1:]))
    return first.title if spans and not says_nothing(first.title) else None


def _cover_heading(blocks: list[Block]) -> str | None:
    """On a first page that holds little else, a heading that none in the book outranks."""
    cover = [block for block in blocks if block.page == 1]
    if len(cover) == len(blocks) or sum(len(b.text.split()) for b in cover) > _COVER_WORDS:
        return None
    top = min((heading.level for heading in _headings(blocks)), default=0)
    return next((heading.title for heading in _headings(cover) if heading.level == top), None)


def _is_title(text: str) -> bool:
    is_section = _SECTION.fullmatch(text) or CONTENTS_TITLE.fullmatch(text.lower())
    return bool(slugify(text)) and not (is_section or says_nothing(text))


def own_blocks(document: Document) -> list[Block]:
    """Without boilerplate and pictures."""
    return [
        block
        for block in without_boilerplate(document).blocks
        if not _PICTURE.fullmatch(block.text)
    ]


def _headings(blocks: list[Block]) -> list[Heading]:
    return [block.content for block in blocks if isinstance(block.content, Heading)]


def _letters(text: str) -> str:
    return slugify(text).replace("-", "")
