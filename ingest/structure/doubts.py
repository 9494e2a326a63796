"""The signs, in a finished passage, that it was misread."""

import re
from collections import Counter
from collections.abc import Iterator

from glossary.model.body import Content, Paragraph
from glossary.model.book import Passage
from glossary.notes import Note, make_note
from glossary.text.language import function_words
from glossary.text.names import WORD, bare_title, name_key
from glossary.text.sentences import ends_sentence
from ingest.structure.layout_doubts import PROSE_WORDS, find_tags, layout_doubts, plain_text, quoted
from ingest.structure.text_predicates import is_remark_label, leads_in

# The author or the owner said that these are titles, so they are, however they look.
_STATED = ("markup", "override", "opening_text", "file_title", "category", "glossary_header")
# A book may repeat a title under many headings, but hardly this often under one.
_SAME_SIBLINGS = 3
# A word such as `it` may end a rule. One that the book ends sentences with more rarely does not.
_CLOSING_SHARE = 0.05
_QUOTED_WORDS = 4
_GARBLED = re.compile(
    "\ufffd"
    "|[ÃÂ][\x80-¿]|â€"  # UTF-8 that was read as a Western code page
    r"|[a-z]{2}[#$%@^{}~¤¦¬][a-z]{2}"
    r"|\b[a-z]+[A-Z]+[a-z]+[A-Z]"
    r"|(?<![\w/.-])[a-z]{45}"
)
_SPACED_OUT = re.compile(r"(?<!\S)(?:[a-z] ){6}")
# This opens with a plain character, so it passes over other text far sooner.
_LONE_LETTERS = re.compile(" [a-z] [a-z] ")
_LETTERS = re.compile(r"\b[^\W\d_]{2}")
_ADDRESS = re.compile(r"/|@\w+\.\w")
_FIGURE = re.compile(r"[-+−]?\d*d?\d+[\w%]{0,2}")
_ROW_OF_ABBREVIATIONS = re.compile(r"(?:[A-Z]{2,3} ){3,}[A-Z]{2,3}")


def add_doubts(passages: list[Passage], language: str) -> None:
    # Only on a page can the layout part a sentence, or hide a title or a table.
    common = _open_words([each for each in passages if each.page], language)
    tags = find_tags(passages)
    parents = {each.parent for each in passages}
    siblings = Counter((each.parent, name_key(each.title)) for each in passages)
    lower_titles = sum(each.title[:1].islower() for each in passages)
    # Some books set every title in lower case.
    capitalises = 10 * lower_titles < len(passages)
    odd = _odd_words(passages)
    for passage in passages:
        found = list(_garbled(passage, odd))
        if passage.reason not in _STATED:
            count = siblings[passage.parent, name_key(passage.title)]
            found += _of_title(passage, count, capitalises, tags)
            if passage.page and passage not in parents and not _has_words(passage):
                found.append(make_note("no-rule"))
        if passage.page:
            found += _cut_short(passage, common)
            found += layout_doubts(passage, tags)
        passage.doubts += tuple(found)


def _open_words(passages: list[Passage], language: str) -> frozenset[str]:
    """The function words after which this book's sentences nearly always go on."""
    uses = Counter(word for each in passages for word in each.body.text.split())
    return frozenset(
        word for word in function_words(language) if uses[f"{word}."] <= _CLOSING_SHARE * uses[word]
    )


def _has_words(passage: Passage) -> bool:
    return bool(_LETTERS.search(passage.body.text))


def _odd_words(passages: list[Passage]) -> set[str]:
    words: set[str] = set()
    for passage in passages:
        words.update(passage.title.split(), passage.body.text.split())
    return {word for word in words if _GARBLED.search(word) and not _ADDRESS.search(word)}


def _garbled(passage: Passage, odd: set[str]) -> Iterator[Note]:
    text = f"{passage.title} {passage.body.text}"
    found = list(dict.fromkeys(filter(odd.__contains__, text.split()))) if odd else []
    if _LONE_LETTERS.search(text) and (spaced := _SPACED_OUT.search(text)):
        found.append(spaced[0].strip())
    if found:
        yield make_note("garbled", words=quoted(found))


def _of_title(
    passage: Passage, namesakes: int, capitalises: bool, tags: set[str]
) -> Iterator[Note]:
    title = bare_title(passage.title)
    words = title.split()
    figures = sum(bool(_FIGURE.fullmatch(word.strip("(),;"))) for word in words)
    is_fragment = passage.kind == "heading" and (
        title.endswith((",", ";", "-")) or (capitalises and title[:1].islower() and not figures)
    )
    is_figures = passage.kind == "heading" and figures > 1 and 2 * figures >= len(words)
    # Tables that stand side by side repeat their header along the line.
    is_header = len(words) >= 2 * len(set(words)) > 2
    is_tags = "," in title and tags.issuperset(title.split(", "))
    if is_fragment or is_figures or is_header or is_tags or _ROW_OF_ABBREVIATIONS.fullmatch(title):
        yield make_note("data-title")
    elif namesakes >= _SAME_SIBLINGS and not is_remark_label(title):
        yield make_note("recurring-title", count=namesakes)


def _cut_short(passage: Passage, common: frozenset[str]) -> Iterator[Note]:
    blocks = passage.body.blocks
    for at, block in enumerate(blocks):
        if not (words := _prose(block)):
            continue
        text, following = " ".join(words), blocks[at + 1 : at + 2]
        # A run-in's text may go on from its title, and any text from what leads into it.
        goes_on = _leads_on(blocks[at - 1]) if at else passage.kind != "heading"
        if text[0].islower() and words[0].isalpha() and not goes_on:
            yield make_note("cut-short.start", opening=" ".join(words[:_QUOTED_WORDS]))
            return
        is_open = words[-1] in common or (text[-1] in ",-" and WORD.match(words[-1]))
        if is_open and not any(isinstance(b, Paragraph) and b.depth for b in following):
            yield make_note("cut-short", ending=" ".join(words[-_QUOTED_WORDS:]))
            return


def _prose(block: Content) -> list[str]:
    words = plain_text(block).split()
    return words if len(words) >= PROSE_WORDS else []


def _leads_on(block: Content) -> bool:
    if not isinstance(block, Paragraph):
        return False
    return leads_in(block.rich.text) or (block.depth > 0 and not ends_sentence(block.rich.text))
