"""A FAQ's questions, however they are marked, each as a term with its own answer."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from glossary.model.body import Content, Paragraph, Table
from glossary.model.rich_text import Rich
from glossary.text.questions import is_question
from ingest.blocks import Block, Document, Heading, Term, TermReason
from ingest.structure.run_ins import emphasis_end

_FAQ_TITLE = re.compile(r"(?<![a-z])faqs?(?![a-z])|frequently asked|\bq ?& ?a\b", re.IGNORECASE)
_LETTER = re.compile(r"^([^\W\d_]) ?\d*[:：]", re.MULTILINE)
# Letters that open a question and then its answer this often are another language's Q and A.
_LEAST_REPEATS = 3


class _Labels(NamedTuple):
    """`anywhere` finds what `question` does without its number, and so searches far faster."""

    anywhere: re.Pattern[str]
    question: re.Pattern[str]
    answer: re.Pattern[str]


class _Question(NamedTuple):
    """`opening` is as much of the answer as stands in the question's own block."""

    title: str
    opening: tuple[Content, ...] = ()
    labelled: bool = False


def with_questions(document: Document) -> Document:
    labels = _labels(document.blocks)
    is_faq = bool(_FAQ_TITLE.search(f"{document.file} {document.meta.get('title', '')}"))
    faq_level: int | None = None
    blocks: list[Block] = []
    section: list[Block] = []
    for block in document.blocks:
        heading = block.content
        if not isinstance(heading, Heading):
            section.append(block)
            continue
        blocks += _section(section, labels, is_faq or faq_level is not None)
        section = []
        if faq_level is not None and heading.level <= faq_level:
            faq_level = None
        if faq_level is None and _FAQ_TITLE.search(heading.title):
            faq_level = heading.level
        if is_question(heading.title) and labels.question.match(heading.title):
            section.append(replace(block, content=Paragraph(Rich(heading.title))))
        else:
            blocks.append(block)
    blocks += _section(section, labels, is_faq or faq_level is not None)
    return replace(document, blocks=blocks)


def _labels(blocks: list[Block]) -> _Labels:
    text = "\n".join(block.text for block in blocks)
    pairs = Counter(
        (first[1], second[1])
        for first, second in pairwise(_LETTER.finditer(text))
        if first[1] not in ("Q", second[1])
        and is_question(text[first.end() : second.start()].strip())
    )
    asks, answers = "Q|Question|QUESTION", "A|Answer|ANSWER"
    for (first, second), count in pairs.most_common(1):
        # In an example of play, the speakers ask in turn.
        if count >= _LEAST_REPEATS and (second, first) not in pairs:
            asks, answers = f"{asks}|{first}", f"{answers}|{second}"
    number, stop = r"(?:\d+[.)] )?", r" ?\d*(?:：|[:.](?=\s|$))\s*"
    patterns = (f"(?:{asks})", f"{number}(?:{asks})", f"{number}(?:{answers})")
    return _Labels(*(re.compile(pattern + stop) for pattern in patterns))


def _section(original: list[Block], labels: _Labels, is_faq: bool) -> list[Block]:
    """The blocks between two headings, as they were unless they hold answered questions."""
    blocks = [piece for block in original for piece in _split(block, labels, is_faq)]
    asked = {
        index: question
        for index in range(len(blocks))
        if (question := _question(blocks[index], blocks[index + 1 : index + 2], labels, is_faq))
    }
    result = blocks[: min(asked, default=0)]
    answered: list[_Question] = []
    for start, end in pairwise([*asked, len(blocks)]):
        block, question = blocks[start], asked[start]
        depth = block.content.depth if isinstance(block.content, Paragraph) else 0
        stop = next((i for i in range(start + 1, end) if _ends_answer(blocks[i], depth)), end)
        rest = blocks[start + 1 : stop]
        answer = [*question.opening, *(each for own in rest for each in own.as_content())]
        if not _is_answer(answer):
            result += blocks[start:end]
            continue
        answered.append(question)
        term = _term(question.title, [_outdented(each, depth) for each in answer], labels)
        doubts = tuple(doubt for each in (block, *rest) for doubt in each.doubts)
        result += [replace(block, content=term, doubts=doubts, runs=()), *blocks[stop:end]]
    # Outside a FAQ, a question with no label may be a prompt or a feature's name, unless
    # questions are all that the section has.
    is_series = len({each.title for each in answered}) > 1 and not any(
        _lead(block) for index, block in enumerate(blocks) if index not in asked
    )
    is_sure = is_faq or is_series or any(each.labelled for each in answered)
    if not asked and is_faq:
        return blocks
    return result if answered and is_sure else original


def _split(block: Block, labels: _Labels, is_faq: bool) -> Iterator[Block]:
    """A block for each question and each answer that share a paragraph or a table."""
    content = block.content
    if isinstance(content, Table):
        yield from _table_rows(block, content, is_faq)
        return
    if not isinstance(content, Paragraph) or not labels.anywhere.search(content.rich.text):
        yield block
        return
    text = content.rich.text
    starts = [0]
    is_asking = bool(labels.question.match(text))
    for gap in re.finditer(r"(?<!\d[.)])(?<=[.?!)”\"])\s+|(?<=[。？])\s*|\n", text):
        if labels.question.match(text, gap.end()):
            is_asking = True
        elif is_asking and labels.answer.match(text, gap.end()):
            is_asking = False
        else:
            continue
        starts.append(gap.end())
    for start, end in pairwise([*starts, len(text)]):
        rich = content.rich.cut(start, end).stripped()
        piece = replace(content, rich=rich, marker="" if start else content.marker)
        line = block.line and block.line + text.count("\n", 0, start)
        yield replace(block, content=piece, line=line, doubts=() if start else block.doubts)


def _table_rows(block: Block, table: Table, is_faq: bool) -> Iterator[Block]:
    """A header stays as text above its questions."""
    head = table.rows[: table.header and not is_question(table.rows[0][0].text)]
    rows = table.rows[len(head) :]
    are_pairs = all(len(r) == 2 and is_question(r[0].text) and r[1].text for r in rows)
    if not (rows and are_pairs and is_faq):
        yield block
        return
    if head:
        yield replace(block, content=Paragraph(Rich(" / ".join(cell.text for cell in head[0]))))
    for index, (question, answer) in enumerate(rows, len(head)):
        line = block.row_lines[index] if index < len(block.row_lines) else block.line
        term = _term(question.text, [Paragraph(answer)], None)
        yield replace(block, content=term, line=line, row_lines=())


def _lead(block: Block) -> int:
    """Where the emphasis that opens a paragraph ends."""
    content = block.content
    return emphasis_end(content.rich, ("bold", "italic")) if isinstance(content, Paragraph) else 0


def _question(block: Block, after: list[Block], labels: _Labels, is_faq: bool) -> _Question | None:
    content = block.content
    if not isinstance(content, Paragraph) or content.kind == "code":
        return None
    text = content.rich.text
    label = labels.question.match(text)
    start = label.end() if label else 0
    has_answer = any(labels.answer.match(each.text) for each in after)
    if label and text[start:] and (has_answer or is_question(text)):
        return _Question(text[start:], labelled=True)
    end = _lead(block)
    end += text[end : end + 1] == "?"
    if label and not is_question(text[:end]):
        end = text.find("?") + 1
    if is_question(text[start:end].strip()):
        rest = content.rich.cut(end).stripped()
        opening = (Paragraph(rest),) if rest.text else ()
        return _Question(text[start:end], opening, bool(label))
    if not is_faq or not is_question(text) or labels.answer.match(text):
        return None
    is_nested = any(isinstance(b.content, Paragraph) and b.content.depth > 1 for b in after)
    is_item = content.depth == 1 and content.marker and is_nested
    return _Question(text) if has_answer or is_item else None


def _ends_answer(block: Block, depth: int) -> bool:
    """Whether a block is a term of its own, or outside the list item that asked."""
    content = block.content
    if isinstance(content, Paragraph):
        return bool(content.marker) and content.depth <= depth
    return isinstance(content, Term)


def _is_answer(content: list[Content]) -> bool:
    """More questions are no answer: they make a list of prompts."""
    return any(isinstance(each, Table) or not is_question(each.rich.text) for each in content)


def _outdented(content: Content, depth: int) -> Content:
    if isinstance(content, Table):
        return content
    return replace(content, depth=max(content.depth - depth, 0))


def _term(title: str, answer: list[Content], labels: _Labels | None) -> Term:
    first, *rest = answer
    if labels and isinstance(first, Paragraph) and (label := labels.answer.match(first.rich.text)):
        rich = first.rich.cut(label.end())
        answer = [replace(first, rich=rich), *rest] if rich.text else rest
    return Term(" ".join(title.split()), tuple(answer), "run-in", reason=TermReason.QUESTION)
