"""The outliner: the blocks of any format to a tree of passages."""

from dataclasses import dataclass, field, replace

from glossary.model.body import Body, Content, Paragraph, Table
from glossary.model.book import Kind, Passage
from glossary.notes import Note, make_note
from glossary.text.language import rough_stems
from ingest.blocks import Block, Document, Heading, HeadingReason, Term
from ingest.structure.glossary_tables import glossary_rows
from ingest.structure.heading_levels import repaired_levels
from ingest.structure.run_ins import (
    RunIn,
    continues_list,
    emphasis_end,
    find_run_ins,
    with_leads_marked,
)
from ingest.structure.stated_roles import with_stated_terms
from ingest.structure.text_predicates import can_be_bold_title, leads_in


@dataclass(slots=True)
class _Draft:
    """A passage that is still taking content. `from_item` marks a run-in that was a bullet."""

    passage: Passage
    content: list[Content] = field(default_factory=list)
    from_item: bool = False


@dataclass(slots=True)
class _Section:
    """A heading and the blocks up to the next, with their run-ins by index."""

    start: Block | None
    blocks: list[Block] = field(default_factory=list)
    run_ins: dict[int, RunIn] = field(default_factory=dict)


def outline(document: Document, opening_title: str) -> list[Passage]:
    """Passages in reading order. Text before the first heading goes under `opening_title`."""
    blocks = with_leads_marked(document.blocks)
    opening, *sections = _sections(blocks)
    passages: list[Passage] = []
    if all(isinstance(b.content, Term) or glossary_rows(b) for b in opening.blocks):
        passages += (row for block in opening.blocks for row in _rows(block, document, None))
    else:
        heading = Heading(opening_title, 1, reason=HeadingReason.OPENING_TEXT)
        opening.start = replace(blocks[0], content=heading)
        sections.insert(0, opening)
    starts = [section.start for section in sections if section.start]
    headings = [start.content for start in starts if isinstance(start.content, Heading)]
    levels = repaired_levels(headings, [bool(section.blocks) for section in sections])
    ancestors: list[tuple[float, Passage]] = []
    for section, start, heading, level in zip(sections, starts, headings, levels, strict=True):
        while ancestors and ancestors[-1][0] >= level:
            ancestors.pop()
        passage = _passage(heading.title, "heading", heading.reason, start, document.file)
        passage.aliases = heading.aliases
        if ancestors:
            passage.parent = ancestors[-1][1]
            passage.anchor = len(passage.parent.body.blocks)
        ancestors.append((level, passage))
        passages += _section_passages(passage, section, document)
    if passages:
        passages[0].aliases += document.aliases
    return passages


def _sections(blocks: list[Block]) -> list[_Section]:
    """The first section has no heading."""
    run_ins = with_stated_terms(find_run_ins(blocks), blocks)
    sections = [_Section(None)]
    for index, block in enumerate(blocks):
        if isinstance(block.content, Heading):
            sections.append(_Section(block))
            continue
        if index in run_ins:
            sections[-1].run_ins[len(sections[-1].blocks)] = run_ins[index]
        sections[-1].blocks.append(block)
    return sections


def _section_passages(heading: Passage, source: _Section, document: Document) -> list[Passage]:
    """The heading, given its own text, and then its run-in terms and glossary rows."""
    blocks, terms = source.blocks, source.run_ins
    last_term = max(terms, default=-1)
    section = current = _Draft(heading)
    drafts = [section]
    for index, block in enumerate(blocks):
        if index in terms:
            current = _run_in_draft(terms[index], block, section)
            drafts.append(current)
        elif rows := _rows(block, document, section):
            drafts += (_Draft(row, list(row.body.blocks)) for row in rows)
            current = section
        else:
            assert isinstance(block.content, Paragraph | Table)
            if current is not section and not _belongs(block.content, current, index < last_term):
                current = section
            current.passage.doubts += block.doubts
            current.content.append(_rebased(block.content, current))
    for draft in drafts:
        draft.passage.body = Body(draft.content)
    return [draft.passage for draft in drafts]


def _passage(title: str, kind: Kind, reason: str, block: Block, file: str) -> Passage:
    return Passage(
        title,
        kind,
        Body(),
        file,
        block.line,
        page=block.page,
        printed_page=block.printed_page,
        reason=reason,
        doubts=block.doubts,
        template=block.template,
    )


def _run_in_draft(run_in: RunIn, block: Block, section: _Draft) -> _Draft:
    assert isinstance(block.content, Paragraph)
    reason = block.emphasis_reason or run_in.reason
    passage = _passage(run_in.title, "run-in", reason, block, section.passage.file)
    passage.parent, passage.anchor = section.passage, len(section.content)
    opening: list[Content] = [Paragraph(run_in.rest, quoted=block.content.quoted)]
    return _Draft(passage, opening if run_in.rest.text else [], from_item=block.content.depth > 0)


def _rows(block: Block, document: Document, section: _Draft | None) -> list[Passage]:
    """The terms that a block defines outright: itself, or the rows of a glossary."""
    if isinstance(block.content, Term):
        terms = [(block.content, block.line)]
    else:
        terms = [
            (Term(term, (Paragraph(definition),) if definition.text else (), reason=reason), line)
            for term, definition, line, reason in glossary_rows(block)
        ]
        if terms and isinstance(block.content, Table) and block.content.header:
            document.notes.append(_header_note(block, block.content, document.file))
    passages = []
    for term, line in terms:
        passage = _passage(term.title, term.kind, term.reason, block, document.file)
        passage.line, passage.body, passage.aliases = line, Body(term.content), term.aliases
        if section:
            passage.parent, passage.anchor = section.passage, len(section.content)
        passages.append(passage)
    return passages


def _header_note(block: Block, table: Table, file: str) -> Note:
    text = "\t".join(cell.text for cell in table.rows[0])
    return make_note("table-header", file, block.line, block.page, text=text)


def _belongs(content: Content, run_in: _Draft, more_run_ins: bool) -> bool:
    """Whether content that follows a run-in is its own, or the section's going on."""
    if isinstance(content, Table):
        return True
    if content.kind == "caption" and not content.quoted:
        return more_run_ins or _announces(run_in, content.rich.text)
    if run_in.from_item:
        # Indentation has said what is inside the item, and a sibling item is not.
        return content.depth > 1 or (content.depth == 1 and not content.marker)
    last = run_in.content[-1] if run_in.content else None
    if content.depth or not last or (isinstance(last, Paragraph) and leads_in(last.rich.text)):
        return True
    if continues_list(run_in.content, content):
        return True
    text = content.rich.text
    if can_be_bold_title(text) and emphasis_end(content.rich, ("bold",)) == len(text):
        return False  # a bold line opens another subject
    assert run_in.passage.parent
    mentioned = set(rough_stems(text))
    heading_words = set(rough_stems(run_in.passage.parent.title))
    own_words = set(rough_stems(run_in.passage.title))
    # A word that is in both titles speaks for neither, unless the term has no other.
    if mentioned & (own_words - heading_words or own_words):
        return True
    return more_run_ins and not mentioned & heading_words


def _announces(run_in: _Draft, caption: str) -> bool:
    """Whether a table after a section's last run-in is that term's, and not the section's."""
    text = Body(run_in.content).text.rstrip()
    shares_name = set(rough_stems(caption)) & set(rough_stems(run_in.passage.title))
    return not text or leads_in(text) or caption in text or bool(shares_name)


def _rebased(content: Content, draft: _Draft) -> Content:
    """What was nested in a bullet moves up a level when the bullet becomes a passage."""
    if draft.from_item and isinstance(content, Paragraph):
        return replace(content, depth=max(content.depth - 1, 0))
    return content
