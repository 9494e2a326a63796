"""Passages in Obsidian's Markdown: with wikilinks, and with its further syntax escaped."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from urllib.parse import quote

from glossary.model.body import Paragraph
from glossary.model.pictures import caption_of
from glossary.model.rich_text import Mark, Rich
from glossary.model.tree import interleaved, run_in_lead
from kb._exports.labels import run_in_label
from kb._exports.pictures import PictureFiles
from kb._model.pictures import Picture
from kb._model.views import Anchor, Section
from kb._render.markdown import blocks_markdown, escape_block_start, escape_inline, inline_markdown

# Comments, highlights, tags, maths and block ids; and "!", which makes a link after it an embed.
_SPECIAL = re.compile(r"%(?=%|$)|(?<=%)%|=(?==)|(?<==)=|[#$^]|!$")
# A wikilink's label has no escapes.
_UNFIT_FOR_LABEL = re.compile(r"[\[\]|\\<>`*$#^~]|%%|==|&#?\w+;")
_ICON_WIDTH = 18  # in pixels, about the height of a line
_BARE_BAR = re.compile(r"(\\.)|\|")


def escaped(text: str) -> str:
    """Text for a line of its own, or for part of one."""
    return escape_block_start(_escape(" ".join(text.split())))


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", escape_inline(text))


def link(path: str, label: str) -> str:
    """A wikilink; or a Markdown link, which Obsidian follows too, if the label needs escapes."""
    label = " ".join(label.split())
    if _UNFIT_FOR_LABEL.search(label):
        return f"[{_escape(label)}]({quote(path)}.md)"
    return f"[[{path}|{label}]]"


def title_within(owner: str, entry: str, title: str, paths: Mapping[str, str]) -> str:
    """The title of a run-in or a part, which is a link if it has a note of its own."""
    is_inside = entry != owner and paths[entry] == paths[owner]
    return escaped(title) if is_inside else link(paths[entry], title)


def section_markdown(section: Section, paths: Mapping[str, str], pictures: PictureFiles) -> str:
    """A passage with its run-in terms. `paths` gives each entry's note."""
    pieces, starts = iter(section.body.pieces), [anchor.start for anchor in section.links]
    shown = {each.start: (each, at) for each in section.pictures if (at := pictures.path(each))}

    def inline(rich: Rich, in_table: bool) -> str:
        offset = next(offset for offset, piece in pieces if piece is rich)
        end = offset + len(rich.text)
        anchors = [
            Anchor(anchor.start - offset, min(anchor.end, end) - offset, paths[anchor.to])
            for anchor in section.links[bisect_left(starts, offset) : bisect_left(starts, end)]
        ]
        parts: list[str] = []
        done = 0
        for mark in sorted(rich.marks):
            if mark.style == "picture" and mark.start >= done and offset + mark.start in shown:
                embed = _embed(*shown[offset + mark.start], rich.text[mark.start : mark.end])
                parts += (_linked_part(rich, anchors, done, mark.start), embed)
                done = mark.end
        text = "".join(parts) + _linked_part(rich, anchors, done, len(rich.text))
        return _BARE_BAR.sub(lambda bar: bar[1] or r"\|", text) if in_table else text

    return "\n\n".join(
        _run_in(part, section, paths, pictures)
        if isinstance(part, Section)
        else blocks_markdown(part, inline)
        for part in interleaved(section.body.blocks, section.run_ins)
    )


def _run_in(
    section: Section, parent: Section, paths: Mapping[str, str], pictures: PictureFiles
) -> str:
    opening = next(interleaved(section.body.blocks, section.run_ins), None)
    first = opening[0] if isinstance(opening, list) else None
    runs_on = isinstance(first, Paragraph) and first == Paragraph(first.rich)
    lead = f"**{title_within(parent.entry, section.entry, run_in_lead(section.title), paths)}**"
    lead += run_in_label(section, parent)
    return (
        lead + (" " if runs_on else "\n\n") + section_markdown(section, paths, pictures)
    ).rstrip()


def _embed(picture: Picture, path: str, label: str) -> str:
    caption = _escape(" ".join(caption_of(label).split()))
    if picture.is_icon:
        return f"![{caption}|{_ICON_WIDTH}]({quote(path)})"
    return f"![{caption}]({quote(path)})" + (caption and f" {caption}")


def _linked_part(rich: Rich, anchors: list[Anchor], start: int, end: int) -> str:
    inside = (each for each in anchors if start <= each.start < end)
    moved = [Anchor(each.start - start, min(each.end, end) - start, each.to) for each in inside]
    return _linked(rich.cut(start, end), moved)


def _linked(rich: Rich, anchors: list[Anchor]) -> str:
    starts = [anchor.start for anchor in anchors]

    def write(start: int, end: int) -> str:
        parts: list[str] = []
        for anchor in anchors[bisect_left(starts, start) : bisect_left(starts, end)]:
            label = rich.text[anchor.start : anchor.end]
            # Even escaped, a bracket just before a wikilink can be taken for its opening.
            before = re.sub(r"\\\[\Z", "&#91;", _escape(rich.text[start : anchor.start]))
            parts += (before, link(anchor.to, label))
            start = anchor.end
        return "".join(parts) + _escape(rich.text[start:end])

    return inline_markdown(Rich(rich.text, tuple(_around(rich.marks, anchors))), write)


def _around(marks: tuple[Mark, ...], anchors: list[Anchor]) -> Iterator[Mark]:
    """A label cannot hold formatting, so a mark that touches a link takes in all of it."""
    starts, ends = [anchor.start for anchor in anchors], [anchor.end for anchor in anchors]
    for mark in marks:
        touched = anchors[bisect_right(ends, mark.start) : bisect_left(starts, mark.end)]
        if not touched:
            yield mark
        elif mark.style not in ("link", "code"):
            start, end = min(mark.start, touched[0].start), max(mark.end, touched[-1].end)
            yield mark._replace(start=start, end=end)
