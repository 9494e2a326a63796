"""Finds the leads that only punctuation sets off, as in `Tow: You pull…`, and emphasises them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from glossary.model.body import Paragraph
from glossary.model.rich_text import Mark, Rich
from glossary.text.names import FULL_WIDTH
from glossary.text.sentences import ends_sentence
from ingest.blocks import Block, Heading, Term, TermReason
from ingest.structure.run_ins.leads import FIGURE_SENTENCE_WORDS, emphasis_end
from ingest.structure.text_predicates import (
    MIN_PHRASE_WORDS,
    is_phrase,
    is_remark_label,
    is_sentence,
    is_title_case,
    leads_in,
    opens_with_capital,
    word_count,
)

_OPENING = re.compile(
    r"(?P<number>\d{1,2}: |\d{1,3}(?:\.\d{1,3})+\.? )?"
    r"(?P<term>[^.:!?;(\"“”—：。、，]{1,60}?(?: \([^()]{1,60}\))?\??)"
    r"(?!(?<=\d) [–-] \d)"  # `2d6 - 1` is a subtraction
    r"(?P<stop>\.(?= [^\s.])| ?:(?= \S)|：(?=.)| [—–=-](?= \S)|—(?=\S))"
)
_BRACKETED = re.compile(r"【(?P<term>[^【】。]{1,30})】[ ：]?(?P<rest>[^ぁ-ん].*。.*)")
_ABBREVIATIONS = frozenset({"dr", "fig", "mr", "mrs", "ms", "mt", "no", "st", "vol", "vs", "yes"})
_FORMULA = re.compile(r"[\d+×÷*/−=]| - | plus | minus ")
_NUMBERED = re.compile(r"\w+ (?:\d+|[IVX]+)")
# The more words an opening has, the more evidence it needs: up to 3 are a typical term, 4 a brief
# one, 5 a long one, and more than 7 a sentence.
_TYPICAL_WORDS, _BRIEF_WORDS, _LONG_WORDS, _MAX_TERM_WORDS = 3, 4, 5, 7
# So many plain cases of one punctuation make it the book's way with terms.
_CONVENTION_USES = 5
# It must also have this share of all the plain cases, or it is only an occasional sentence.
_CONVENTION_SHARE = 0.2
# A short opening in Title Case reaches this weight by itself. Any other needs support.
_MIN_WEIGHT = 4
# So many openings in a row are a list.
_MIN_LIST = 3
# In a list of terms, this share would pass for terms anywhere. The rest are long or terse.
_GLOSSARY_SHARE = 0.6
# By chance, half of the names in a list sort after the one before.
_ALPHABETICAL_SHARE = 0.85
# A term that is used this often is a stat's label.
_RECURRING = 3
# A longer numbered list is a table to roll on, or a licence's clauses.
_MOST_STEPS = 10
# A glossary may have an introduction, and one plain paragraph to this many terms.
_TERMS_PER_PLAIN_PARAGRAPH = 10


class _Opening(NamedTuple):
    """The first words of a paragraph, the punctuation that ends them, and what follows."""

    number: str
    term: str
    stop: str
    rest: str

    @property
    def name(self) -> str:
        """The term without its remark in brackets."""
        return self.term.partition(" (")[0]

    @property
    def is_titled(self) -> bool:
        return is_title_case(self.name)

    @property
    def is_plain_case(self) -> bool:
        """Whether it would pass for a term in any book."""
        if not opens_with_capital(self.rest) or not is_sentence(self.rest):
            return False
        return self.is_titled or (self.stop != "." and word_count(self.term) <= _TYPICAL_WORDS)


class _Conventions(NamedTuple):
    """The punctuation that a book ends its terms with, and that after terms in Title Case only."""

    stops: set[str]
    titled: set[str]
    uses: Counter[str]


def with_punctuated_leads(blocks: list[Block]) -> list[Block]:
    """A file with no emphasis is read as plain text if nearly all of its lines open with terms."""
    if not any(
        isinstance(b.content, Paragraph) and (b.plain or b.content.rich.marks) for b in blocks
    ):
        lines = [replace(line, plain=True) for block in blocks for line in _line_by_line(block)]
        marked = _marked(lines)
        terms = sum(old is not new for old, new in zip(lines, marked, strict=True))
        others = sum(isinstance(line.content, Paragraph) for line in lines) - terms
        if terms > 1 and others <= max(1, terms / _TERMS_PER_PLAIN_PARAGRAPH):
            return marked
    return _marked(blocks)


def _line_by_line(block: Block) -> list[Block]:
    content = block.content
    if not isinstance(content, Paragraph) or content.kind != "text" or content.depth:
        return [block]
    lines = filter(None, content.rich.text.split("\n"))
    return [replace(block, content=replace(content, rich=Rich(line))) for line in lines]


def _marked(blocks: list[Block]) -> list[Block]:
    openings = [_opening(block) for block in blocks]
    conventions = _conventions([opening for opening in openings if opening])
    marked = [_with_title_marked(block) for block in blocks]
    fields = _template_fields(blocks)
    # Terms come in runs of paragraphs that are punctuated alike.
    for _, run in groupby(enumerate(openings), lambda pair: pair[1] and pair[1].stop):
        series = {index: opening for index, opening in run if opening}
        if not series:
            continue
        introduced = min(series) > 0 and leads_in(blocks[min(series) - 1].text)
        plain = sum(opening.is_plain_case for opening in series.values())
        brief = sum(word_count(opening.term) <= _BRIEF_WORDS for opening in series.values())
        is_list = (introduced and len(series) >= _MIN_LIST) or _are_phrases(list(series.values()))
        is_glossary = _is_glossary(list(series.values()), conventions)
        is_catalogue = is_glossary and _is_alphabetical([each.term for each in series.values()])
        for index, opening in series.items():
            # Where the author could have used emphasis, only a whole series makes up for it.
            if not (blocks[index].plain or (is_glossary and min(series) - 1 not in fields)):
                continue
            others_plain = plain - opening.is_plain_case
            in_procedure = opening.is_plain_case and others_plain and len(series) <= _MOST_STEPS
            if _is_step(blocks[index]) and not (in_procedure or is_catalogue):
                continue
            others_brief = brief - (word_count(opening.term) <= _BRIEF_WORDS)
            if _weight(opening, conventions, others_plain, others_brief) < _MIN_WEIGHT:
                continue
            title = opening.number + opening.term
            if _is_terse_rule(opening, conventions, is_list) and not _is_step(blocks[index]):
                content = (Paragraph(_ending(blocks[index], len(opening.rest))),)
                term = Term(title, content, "run-in", reason=TermReason.BRIEF_DEFINITION)
                marked[index] = replace(blocks[index], content=term)
            else:
                marked[index] = _emphasised(blocks[index], len(title), TermReason.PUNCTUATION)
    return marked


def _template_fields(blocks: list[Block]) -> set[int]:
    """The headings that recur, once for each entry. What opens one is that field's value."""
    titles = {i: block.text for i, block in enumerate(blocks) if isinstance(block.content, Heading)}
    uses = Counter(titles.values())
    return {index for index, title in titles.items() if uses[title] >= _RECURRING}


def _is_glossary(series: list[_Opening], conventions: _Conventions) -> bool:
    """Whether they are a list of distinct names, nearly all with sentences after them."""
    named = sum(each.is_plain_case and conventions.uses[each.term] < _RECURRING for each in series)
    # Short sentences often open one paragraph after another.
    return series[0].stop != "." and named >= max(_MIN_LIST, len(series) * _GLOSSARY_SHARE)


def _is_alphabetical(names: list[str]) -> bool:
    """Numbered names in this order are things to roll for or choose, and not clauses."""
    rises = sum(a.casefold() <= b.casefold() for a, b in pairwise(names))
    return rises >= (len(names) - 1) * _ALPHABETICAL_SHARE


def _ending(block: Block, length: int) -> Rich:
    assert isinstance(block.content, Paragraph)
    return block.content.rich.cut(len(block.text) - length)


def _is_step(block: Block) -> bool:
    return isinstance(block.content, Paragraph) and block.content.marker[:1].isdigit()


def _are_phrases(openings: list[_Opening]) -> bool:
    """Whether every one is followed by several words, as stat labels seldom all are."""
    return len(openings) >= _MIN_LIST and all(is_phrase(opening.rest) for opening in openings)


def _with_title_marked(block: Block) -> Block:
    """A term in Chinese or Japanese brackets, or alone on its line with a colon."""
    content = block.content
    if (
        not isinstance(content, Paragraph)
        or content.kind != "text"
        or content.depth
        or not block.plain
    ):
        return block
    if found := _BRACKETED.fullmatch(content.rich.text):
        rest = Paragraph(Rich(found["rest"]))
        term = Term(found["term"], (rest,), "run-in", reason=TermReason.BRACKETS)
        return replace(block, content=term)
    title = content.rich.text[:-1].rstrip()
    if leads_in(content.rich.text) and word_count(title) <= _TYPICAL_WORDS and is_title_case(title):
        return _emphasised(block, len(title), TermReason.COLON_LINE)
    return block


def _opening(block: Block) -> _Opening | None:
    content = block.content
    if not isinstance(content, Paragraph) or content.kind != "text":
        return None
    if emphasis_end(content.rich) or not (found := _OPENING.match(content.rich.text)):
        return None
    term, stop = found["term"], found["stop"].replace("：", ":")
    is_letter = len(term) < 2 and not FULL_WIDTH.match(term)
    if is_letter or is_remark_label(term) or not opens_with_capital(term):
        return None
    stop = ":" if stop == " :" else stop
    rest = content.rich.text[found.end() :].lstrip()
    if stop == " =" and (_FORMULA.search(rest) or not is_sentence(rest)):
        return None
    # In `Part 2: Travel explains…` the name runs on into the sentence.
    if stop == ":" and _NUMBERED.fullmatch(term):
        return None
    last = term.split()[-1]
    abbreviated = last.lower() in _ABBREVIATIONS or (len(last) == 1 and last.isalpha())
    if (abbreviated and stop == ".") or word_count(term.partition(" (")[0]) > _MAX_TERM_WORDS:
        return None
    return _Opening(found["number"] or "", term, stop, rest)


def _conventions(openings: list[_Opening]) -> _Conventions:
    plain = Counter(opening.stop for opening in openings if opening.is_plain_case)
    needed = max(_CONVENTION_USES, plain.total() * _CONVENTION_SHARE)
    stops = {stop for stop, count in plain.items() if count >= needed}
    phrases = [each for each in openings if 2 <= len(each.term.split()) <= _TYPICAL_WORDS]
    votes = Counter((opening.stop, opening.is_titled) for opening in phrases)
    titled = {
        stop for stop in stops if votes[stop, True] >= max(_CONVENTION_USES, votes[stop, False] * 2)
    }
    return _Conventions(stops, titled, Counter(opening.term for opening in openings))


def _weight(
    opening: _Opening, conventions: _Conventions, others_plain: int, others_brief: int
) -> int:
    """The evidence for a term. The less a phrase is like a title, the more support it needs."""
    length, stop = word_count(opening.name), opening.stop
    signals = (
        (3, opening.is_titled),
        (1, length <= _TYPICAL_WORDS),
        (1, opening.is_titled or length <= (_TYPICAL_WORDS if stop == "." else _LONG_WORDS)),
        (1, stop == ":" and not opening.rest[0].islower()),
        (1, stop in conventions.stops and (stop != "." or length <= _BRIEF_WORDS)),
        (2 if length <= _BRIEF_WORDS or stop != "." else 0, others_plain > 0 or others_brief > 1),
        (1, stop != "." and others_brief > 0),
        (1, stop != "." and others_brief >= _MIN_LIST),
        (-1, stop in conventions.titled and not opening.is_titled),
        # Any sentence may have a colon or a dash after its first word or two.
        (
            -2,
            stop != "."
            and opening.rest[0].islower()
            and not others_brief
            and length < _TYPICAL_WORDS,
        ),
        (-2, stop == ":" and length == 1 and not others_brief and stop not in conventions.stops),
        (-2, stop == "—" and not others_brief),
    )
    return sum(weight for weight, holds in signals if holds)


def _is_terse_rule(opening: _Opening, conventions: _Conventions, in_list: bool) -> bool:
    """A definition so brief that, out of its setting, it would pass for a stat label's value."""
    rest = opening.rest
    if opening.stop == " =":
        return True  # the outliner knows no such stop
    if opening.stop == "." or conventions.uses[opening.term] >= _RECURRING or leads_in(rest):
        return False
    if not ends_sentence(rest):
        return in_list and is_phrase(rest)
    is_terse = word_count(rest) < (MIN_PHRASE_WORDS if rest[0].isalpha() else FIGURE_SENTENCE_WORDS)
    return is_terse and word_count(rest) > 1 and opening.stop in conventions.stops


def _emphasised(block: Block, length: int, reason: TermReason) -> Block:
    assert isinstance(block.content, Paragraph)
    bold = Mark(0, length, "bold")
    rich = Rich(block.content.rich.text, (bold, *block.content.rich.marks))
    return replace(block, content=replace(block.content, rich=rich), emphasis_reason=reason)
