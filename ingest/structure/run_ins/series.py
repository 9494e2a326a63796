"""Judges leads by their company: terms come in series, and a stat's label recurs."""

from collections import Counter
from collections.abc import Container
from itertools import accumulate, groupby

from glossary.model.body import Paragraph
from glossary.text.names import WORD, bare_title
from ingest.blocks import Block, Heading, TermReason
from ingest.structure.run_ins.leads import RunIn, bold_subject, emphasis_end, is_prose, lead_of
from ingest.structure.text_predicates import can_be_bold_title, is_remark_label, is_sentence

_QUOTES = tuple('"“„«「')
# A title used this often is a label that every stat block has.
_TEMPLATE_USES = 4
# A shorter list of labels is more likely a few stats than a glossary.
_MIN_LISTED_TERMS = 3
# A stat block has a few values in words, such as its senses. A glossary has little else.
_GLOSS_SHARE = 0.7
# Bold words that open more paragraphs than this are a label.
_MAX_SUBJECT_USES = 8
# In a series of terms, at least one paragraph in this many opens with one.
_PARAGRAPHS_PER_TERM = 3
# A name that opens this many paragraphs of one section is speaking, and is not being defined.
_MIN_TURNS = 3


def find_run_ins(blocks: list[Block]) -> dict[int, RunIn]:
    """The run-ins of a file, by the index of their block."""
    leads = {}
    for index, block in enumerate(blocks):
        if isinstance(block.content, Paragraph):
            following = blocks[index + 1].content if index + 1 < len(blocks) else None
            before_list = isinstance(following, Paragraph) and following.depth > block.content.depth
            if run_in := lead_of(block.content, before_list):
                leads[index] = run_in
    leads = _without_dialogue(_without_speakers(leads), blocks)
    found = {i: lead for i, lead in leads.items() if lead.reason != TermReason.BOLD_LABELS}
    found |= _titles_on_their_own_lines(blocks, found)
    # A short definition keeps company with others. A label recurs, once for each stat block.
    uses = Counter(run_in.title for run_in in found.values() if not run_in.certain)
    found = {i: r for i, r in found.items() if r.certain or uses[r.title] < _TEMPLATE_USES}
    found |= _listed_terms(blocks, leads)
    found = {i: r for i, r in found.items() if r.certain or i - 1 in found or i + 1 in found}
    return _bold_subjects(blocks) | _without_stat_labels(found, leads)


def _without_speakers(leads: dict[int, RunIn]) -> dict[int, RunIn]:
    """In an example of play, the same name opens one quotation after another."""
    speeches = {index for index, lead in leads.items() if lead.rest.text.startswith(_QUOTES)}
    turns = Counter(leads[index].title for index in speeches)
    return {i: lead for i, lead in leads.items() if i not in speeches or turns[lead.title] < 2}


def _without_dialogue(leads: dict[int, RunIn], blocks: list[Block]) -> dict[int, RunIn]:
    """Without quotation marks, speakers show by taking turns for most of a section."""
    sections = list(accumulate(int(isinstance(block.content, Heading)) for block in blocks))
    speeches: set[int] = set()
    for _, section in groupby(leads, sections.__getitem__):
        names = {
            index: bare_title(leads[index].title)
            for index in section
            if leads[index].reason != TermReason.EMPHASIS_STOP
        }
        turns = Counter(name for index, name in names.items() if leads[index].certain)
        speakers = {name for name, count in turns.items() if count >= _MIN_TURNS}
        spoken = {index for index, name in names.items() if name in speakers}
        if len(speakers) > 1 and 2 * len(spoken) > len(names):
            speeches |= spoken
    return {index: lead for index, lead in leads.items() if index not in speeches}


def _without_stat_labels(found: dict[int, RunIn], leads: dict[int, RunIn]) -> dict[int, RunIn]:
    """A label that nearly always has a bare value is still a label where its value runs long."""
    values = Counter(lead.title for lead in leads.values() if not lead.certain)
    prose = Counter(lead.title for lead in leads.values() if lead.certain)
    return {
        index: run_in
        for index, run_in in found.items()
        if run_in.reason != TermReason.EMPHASIS_PROSE
        or values[run_in.title] < _TEMPLATE_USES * prose[run_in.title]
        or not _is_beside_stat(index, found, leads)
    }


def _is_beside_stat(index: int, found: Container[int], leads: Container[int]) -> bool:
    return any(other in leads and other not in found for other in (index - 1, index + 1))


def _listed_terms(blocks: list[Block], leads: dict[int, RunIn]) -> dict[int, RunIn]:
    """Neighbours of one form, with names of their own, define terms however short the glosses."""
    uses = Counter(lead.title for lead in leads.values())

    def form(index: int) -> int | None:
        content = blocks[index].content
        return content.depth if index in leads and isinstance(content, Paragraph) else None

    found: dict[int, RunIn] = {}
    for depth, run in groupby(range(len(blocks)), form):
        series = {} if depth is None else {index: leads[index] for index in run}
        distinct = {i: lead for i, lead in series.items() if uses[lead.title] < _TEMPLATE_USES}
        if len(distinct) < _MIN_LISTED_TERMS or 2 * len(distinct) <= len(series):
            continue
        # A stat has a word for its name, and a figure or another name for its value.
        worded = sum(lead.certain or _is_gloss(lead.rest.text) for lead in distinct.values())
        are_phrases = depth and all(" " in lead.title for lead in distinct.values())
        if are_phrases or worded >= _GLOSS_SHARE * len(distinct):
            found |= distinct
    return found


def _is_gloss(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and sum(word[0].islower() for word in words) * 2 > len(words)


def _titles_on_their_own_lines(blocks: list[Block], taken: Container[int]) -> dict[int, RunIn]:
    """A bold line may be only a stress, so it needs a fellow, or a sentence close beneath it."""
    sections: list[dict[int, RunIn]] = [{}]
    for index, block in enumerate(blocks):
        if isinstance(block.content, Heading):
            sections.append({})
        elif index not in taken and isinstance(block.content, Paragraph):
            below = blocks[index + 1 : index + 2] if index + 1 not in taken else []
            if run_in := _bold_title(block.content, below[0] if below else None):
                sections[-1][index] = run_in
    uses = Counter(run_in.title for section in sections for run_in in section.values())
    found: dict[int, RunIn] = {}
    for section in sections:
        distinct = {i: each for i, each in section.items() if uses[each.title] < _TEMPLATE_USES}
        found |= {
            index: each
            for index, each in distinct.items()
            if len(distinct) > 1 or is_sentence(each.rest.text.partition("\n")[0])
        }
    return found


def _bold_title(paragraph: Paragraph, below: Block | None) -> RunIn | None:
    """A first line all in bold, with prose or stat labels on the next line or in `below`."""
    if paragraph.kind != "text" or paragraph.depth or not paragraph.rich.marks:
        return None
    line = paragraph.rich.text.partition("\n")[0].rstrip()
    title = line.rstrip(":： ")
    if not WORD.search(title) or emphasis_end(paragraph.rich, ("bold",)) < len(title):
        return None
    rest = text = paragraph.rich.cut(len(line)).stripped()
    if not rest.text and below and isinstance(content := below.content, Paragraph):
        text = content.rich if content.kind == "text" else rest
    if not text.text or is_remark_label(title) or not can_be_bold_title(title):
        return None
    if len(title) == 1 and text.text.startswith(title) and text.text[-1].isdigit():
        return None  # a letter of an index, over names and their pages
    label_end = emphasis_end(text, ("bold",))
    is_labelled = ":" in text.text[: label_end + 1] and 0 < label_end < len(text.text) - 1
    has_text = is_labelled or (not label_end and is_prose(text.text))
    return RunIn(title, rest, TermReason.BOLD_LINE) if has_text else None


def _bold_subjects(blocks: list[Block]) -> dict[int, RunIn]:
    """Bold words that begin their own sentence are terms, where several paragraphs begin so."""
    # A section that opens with its own title in bold defines nothing more.
    titles = [block.text if isinstance(block.content, Heading) else "" for block in blocks]
    opened = zip(map(bold_subject, blocks), ["", *titles], strict=False)
    subjects = ["" if subject == title else subject for subject, title in opened]
    uses = Counter(subjects)
    found: dict[int, RunIn] = {}
    in_series = False
    for is_heading, run in groupby(enumerate(blocks), lambda p: isinstance(p[1].content, Heading)):
        if is_heading:
            continue
        prose = {
            i: b.content
            for i, b in run
            if isinstance(b.content, Paragraph) and not b.content.quoted
        }
        terms = [i for i in prose if subjects[i] and uses[subjects[i]] <= _MAX_SUBJECT_USES]
        # One term is enough in a section that follows another of terms.
        in_series = len(terms) >= max(1 if in_series else 2, len(prose) / _PARAGRAPHS_PER_TERM)
        for index in terms if in_series else ():
            rest = prose[index].rich.cut(len(subjects[index])).stripped()
            found[index] = RunIn(subjects[index], rest, TermReason.BOLD_SUBJECT)
    return found
