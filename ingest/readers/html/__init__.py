"""Saved web pages, and the HTML inside other formats, to blocks."""

import re
from collections.abc import Iterable

from glossary.model.rich_text import Rich
from glossary.notes import Note
from ingest.blocks import Block, Document, Heading
from ingest.readers.html.blocks import Found, Walker
from ingest.readers.html.boilerplate import prune_boilerplate
from ingest.readers.html.dom import Element, clean, parse, with_unclosed_as_text
from ingest.readers.html.embedded import mark_embedded
from ingest.readers.html.equations import write_out_equations
from ingest.readers.html.styles import Styles
from ingest.readers.plain_text_fallback import with_inferred_structure

_TITLE_BREAK = re.compile(r" (?:[|–—·•»«-]|::) ")
_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_].*)?", re.IGNORECASE)
_TABLE_PART = re.compile(r"\s*<(?:t[dhr]|thead|tbody|tfoot)\b", re.IGNORECASE)


def read_html(html: str, file: str) -> Document:
    html, notes = with_unclosed_as_text(html, file)
    page = parse(html, file)
    styles = Styles(embedded_sheets(page))
    meta = _meta(page)
    body = page.find("body") or page
    notes += prune_boilerplate(body, styles, file, site=True)
    notes += write_out_equations(body, file) + mark_embedded(body, file)
    walker = Walker(styles)
    blocks = with_inferred_structure(headed(walker.read(body)))
    element = (page.find("head") or page).find("title")
    full_title, site = element.text if element else "", _declared(page).get("og:site_name", "")
    if title := _title(full_title, site, blocks):
        meta["title"] = title
    if others := [part for part in _TITLE_BREAK.split(full_title) if part not in title]:
        site = site or others[-1]
    if site:
        meta["site"] = site
    anchors = {f"#{name}": text for name, text in walker.anchors.items()}
    return Document(file, with_titled_links(blocks, anchors), notes, meta)


def fragment_blocks(html: str, file: str, first_line: int) -> tuple[list[Block], list[Note]]:
    """A piece of HTML that starts on `first_line` of a file in another format."""
    html, notes = with_unclosed_as_text(html, file, first_line)
    # Outside a table, the tags of rows and cells would be ignored.
    page = parse(f"<table>{html}" if _TABLE_PART.match(html) else html, file, first_line)
    body, styles = page.find("body") or page, Styles()
    notes += prune_boilerplate(body, styles, file, site=False)
    notes += write_out_equations(body, file) + mark_embedded(body, file)
    return [found.block for found in Walker(styles).read(body)], notes


def embedded_sheets(page: Element) -> list[str]:
    sheets = (each for each in page.descendants() if each.tag == "style")
    return [sheet.raw_text for sheet in sheets if sheet.get("media") != "print"]


def language_code(tag: str) -> str:
    found = _LANGUAGE.fullmatch(tag.strip())
    return found[1].lower() if found and found[1].lower() != "und" else ""


def headed(found: Iterable[Found]) -> list[Block]:
    from ingest.structure.headings_by_style import Styled, with_headings

    return with_headings([Styled(*each) for each in found])


def with_titled_links(blocks: list[Block], anchors: dict[str, str]) -> list[Block]:
    """A link that lands on a heading gets the target `#Title`, which outlives the page's ids."""
    from urllib.parse import unquote

    titles = {block.content.title for block in blocks if isinstance(block.content, Heading)}

    def retarget(rich: Rich) -> Rich:
        marks = (
            mark._replace(target=f"#{title}")
            if (title := anchors.get(unquote(mark.target))) in titles
            else mark
            for mark in rich.marks
        )
        return Rich(rich.text, tuple(marks)) if rich.marks else rich

    return [block.with_each_text(retarget) for block in blocks]


def _declared(page: Element) -> dict[str, str]:
    return {
        (each.get("name") or each.get("property")).lower(): " ".join(content.split())
        for each in page.descendants()
        if each.tag == "meta" and (content := clean(each.get("content")))
    }


def _meta(page: Element) -> dict[str, str]:
    declared = _declared(page)
    licences = (e for e in page.descendants() if "license" in e.get("rel").split())
    linked = next((each.text or clean(each.get("href")) for each in licences), "")
    meta = {
        "language": language_code(page.get("lang") or page.get("xml:lang")),
        "licence": declared.get("license") or declared.get("dc.rights") or linked,
        "credit": declared.get("author") or declared.get("dc.creator", ""),
    }
    return {key: value for key, value in meta.items() if value}


def _title(title: str, site: str, blocks: list[Block]) -> str:
    """The page's title without the site's name, which may stand before it or after it."""
    headings = [block.content.title for block in blocks if isinstance(block.content, Heading)]
    parts = _TITLE_BREAK.split(title)
    if len(parts) > 1 and headings and headings[0] != site and headings[0] in title:
        return headings[0]
    return next((part for part in parts if part != site), title)
