"""The links of a passage that came from an export, which are taken as they were."""

from collections.abc import Iterator

from glossary.model.book import Entry, Link, LinkReason, Passage
from glossary.text.names import UNSPACED


def exported_links(passage: Passage, targets: dict[str, Entry]) -> Iterator[Link]:
    """An export gives a link's words and their order, but not their place."""
    text, done = passage.body.text, 0
    for words, slug in passage.exported.links if passage.exported else ():
        start = first = text.find(words, done)
        while start >= 0 and not _is_whole(text, start, start + len(words)):
            start = text.find(words, start + 1)
        start = first if start < 0 else start
        if words and start >= 0 and slug in targets:
            done = start + len(words)
            yield Link(passage, start, done, targets[slug], LinkReason.AS_EXPORTED)


def _is_whole(text: str, start: int, end: int) -> bool:
    touching = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
    return not touching or bool(UNSPACED.match(text, start))
