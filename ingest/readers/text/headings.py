"""Which lines of plain text are headings."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from glossary.text.names import WORD
from glossary.text.sentences import ends_sentence
from ingest.blocks import HeadingReason
from ingest.readers.text.stat_lines import NUMBERED_LABEL, is_above_prose
from ingest.readers.text.unwrap import LIST_MARKER, SECTION_NUMBER, SQUARED, Line
from ingest.structure.text_predicates import (
    PERMALINK,
    is_fragment,
    is_phrase,
    is_short,
    is_title_case,
    leads_in,
    opens_with_capital,
    word_count,
)

# More short lines in a row than this are a menu or a list, not a part, its chapter and a section.
_TALLEST_STACK = 3
# A colon is sought no further up than this many lines, which keeps the search linear.
_LONGEST_LIST = 30
# A page marks its headings if it has more permalinks than this. Fewer may be stray signs.
_STRAY_PERMALINKS = 2
# A book uses Title Case if this share of its clearest headings do, and there are enough to tell.
_TITLE_CASE_SHARE, _MIN_TITLE_CASE_VOTES = 0.7, 3
# A word in this many subtitles is a stock word, such as a size or a school of magic.
_STOCK_WORD_USES = 3
# The paragraph below a list may happen to mention up to this share of its items.
_CHANCE_ECHO_SHARE = 0.25
# A paragraph names its subject within this many characters, or about two sentences.
_ECHO_REACH = 300
# An inflection changes up to this many letters. A word no longer than that is a minor one.
_ENDING_LENGTH = 3
# Few headings have more words.
_USUAL_TITLE_WORDS = 7
_DASH = re.compile(r" [—–-] ")


def headings(lines: list[Line], stats: set[int]) -> dict[int, HeadingReason]:
    """The indexes of the lines that are headings, each with its reason."""
    evident = {i: _mark_of(line) for i, line in enumerate(lines) if _is_evident(lines, i)}
    bare = [
        index not in stats
        and index not in evident
        and not (line.is_item or line.is_row or is_caption(lines, index))
        and is_fragment(line.text)
        and not _is_among_definitions(lines, index)
        for index, line in enumerate(lines)
    ]
    runs = [list(run) for is_bare, run in groupby(range(len(lines)), bare.__getitem__) if is_bare]
    titled = _uses_title_case(lines, runs)
    subtitles = _subtitles(lines, runs, stats)
    likely = {
        index: HeadingReason.SHORT_LINE
        for run in runs
        for index in _placed_as_headings(lines, run, stats)
        if index not in subtitles and _weight(lines, index, run, titled) > 0
    }
    with_permalink = {index for index in evident if PERMALINK.search(lines[index].text)}
    # A page that marks its headings marks them all.
    return (
        evident
        if len(with_permalink) > max(_STRAY_PERMALINKS, len(likely) / 2)
        else evident | likely
    )


def is_caption(lines: list[Line], index: int) -> bool:
    """Whether the line is a table's first row, with one cell that spans it."""
    line, after = lines[index], lines[index + 1 : index + 2]
    return line.padded and not line.is_row and any(row.is_row and not row.spaced for row in after)


def _is_evident(lines: list[Line], index: int) -> bool:
    """A heading by its own marks: an underline, a sign, a permalink or a section number."""
    line = lines[index]
    if line.underline or line.signs or (PERMALINK.search(line.text) and not line.is_row):
        return is_fragment(line.text)
    if SQUARED.match(line.text):
        heads_prose = is_above_prose(lines, index) and not lines[index + 1].is_item
        in_list = index > 0 and not line.spaced and lines[index - 1].is_item
        return is_fragment(line.text) and heads_prose and not in_list
    number = SECTION_NUMBER.match(line.text) or LIST_MARKER.match(line.text)
    if not number or not number[1]:
        return False
    title = line.text[number.end() :]
    if "\t" in title or not is_fragment(title) or not opens_with_capital(title):
        return False
    before, after = lines[max(0, index - 1) : index], lines[index + 1 : index + 2]
    if not line.is_item:
        return not ("\t" in line.text and any(other.is_row for other in before + after))
    in_list = any(other.is_item or leads_in(other.text) for other in before)
    return bool(after) and not in_list and not after[0].is_item


def _mark_of(line: Line) -> HeadingReason:
    """Which of those marks an evident heading has."""
    if line.underline:
        return HeadingReason.UNDERLINE
    if line.signs or SQUARED.match(line.text):
        return HeadingReason.PREFIX
    return HeadingReason.PERMALINK if PERMALINK.search(line.text) else HeadingReason.SECTION_NUMBER


def _is_among_definitions(lines: list[Line], index: int) -> bool:
    """Whether the line and a neighbour both read like `Tow - Pull a barge along`."""

    def defines(line: Line) -> bool:
        dash = _DASH.search(line.text)
        return dash is not None and is_phrase(line.text[dash.end() :])

    return defines(lines[index]) and sum(map(defines, lines[max(0, index - 1) : index + 2])) > 1


def _uses_title_case(lines: list[Line], runs: list[list[int]]) -> bool:
    """The book's convention, judged by the short lines that stand alone above a paragraph."""
    alone = (lines[run[0]].text for run in runs if len(run) == 1 and is_above_prose(lines, run[0]))
    votes = [is_title_case(text) for text in alone if len(text.split()) > 1]
    return len(votes) >= _MIN_TITLE_CASE_VOTES and sum(votes) >= len(votes) * _TITLE_CASE_SHARE


def _subtitles(lines: list[Line], runs: list[list[int]], stats: set[int]) -> set[int]:
    """Lines that class the thing named above, in stock words: `Small Beast, Unaligned`."""
    lasts = (run[-1] for run in runs if 1 < len(run) <= _TALLEST_STACK + 1)
    seconds = {index: WORD.findall(lines[index].text) for index in lasts}
    uses = Counter(word for words in seconds.values() for word in set(words))
    found = set()
    for index, words in seconds.items():
        text = lines[index].text
        is_stock = sum(uses[word] >= _STOCK_WORD_USES for word in words) > len(words) / 2
        classes = "," in text or "(" in text
        # The stats may open with a table of scores, which has two rows.
        below = index + (
            3 if [each.is_row for each in lines[index + 1 : index + 3]] == [True] * 2 else 1
        )
        above_stats = below in stats and not ends_sentence(lines[below].text)
        name = lines[index - 1].text
        is_plainer = " " in name and is_title_case(name) and not is_title_case(text)
        if is_stock + classes + above_stats > 1 or (
            above_stats and is_plainer and not lines[index].spaced
        ):
            found.add(index)
    return found


def _is_introduced(lines: list[Line], index: int) -> bool:
    """Whether a colon stands above, with nothing between but close-set, unpunctuated lines."""
    for above in range(index - 1, max(-1, index - _LONGEST_LIST), -1):
        line = lines[above]
        if leads_in(line.text):
            return True
        if lines[above + 1].spaced or line.is_row or line.is_item or ends_sentence(line.text):
            break
    return False


def _placed_as_headings(lines: list[Line], run: list[int], stats: set[int]) -> Iterator[int]:
    """Those of some consecutive short lines that stand where a heading could."""
    first, last = run[0], run[-1]
    introduced = _is_introduced(lines, first)
    if len(run) > _TALLEST_STACK and not all(lines[index].spaced for index in run[1:]):
        # Among close-set lists, a line with space above and below is no item.
        yield from (i for i in run[introduced:-1] if lines[i].spaced and lines[i + 1].spaced)
    if last == len(lines) - 1:
        if len(run) > 2 and not introduced and lines[first].spaced:
            yield first
    elif len(run) <= _TALLEST_STACK and not introduced:
        yield from run
    elif first == 0:
        yield last
    else:
        if not introduced:
            yield first
        if _stands_apart(lines, run) or (len(run) > 2 and last + 1 in stats):
            yield last


def _stands_apart(lines: list[Line], run: list[int]) -> bool:
    """Whether the last of the short lines is unlike the list that the others make."""
    *items, last = (lines[index] for index in run)
    following = lines[run[-1] + 1]
    if not items:
        return is_title_case(last.text) and not following.is_row and not is_short(following.text)
    if last.spaced and not all(item.spaced for item in items):
        return True
    for shape in (is_title_case, str.isupper):
        if shape(last.text) and sum(shape(item.text) for item in items) <= len(items) / 2:
            return True
    # The paragraph below a heading speaks of it; the one below a list, of any item or none.
    echoed = sum(_is_echoed(item.text, following.text) for item in items)
    return _is_echoed(last.text, following.text) and echoed <= len(items) * _CHANCE_ECHO_SHARE


def _is_echoed(title: str, text: str) -> bool:
    """Whether the text soon uses the title's main words, in any inflection."""
    main = [word for word in WORD.findall(title.lower()) if len(word) > _ENDING_LENGTH]
    opening = " " + text[:_ECHO_REACH].lower()
    stems = (word[: max(_ENDING_LENGTH, len(word) - _ENDING_LENGTH)] for word in main)
    used = sum(f" {stem}" in opening for stem in stems)
    return used >= max(1, len(main) / 2) or (not title.isascii() and title.lower() in opening)


def _weight(lines: list[Line], index: int, run: list[int], book_is_titled: bool) -> int:
    """The evidence that a short line is a heading, less the evidence that it is not.

    A weight of 1 is a hint, and 2 is a good sign. One of -5 outweighs nearly all the rest.
    """
    text = NUMBERED_LABEL.sub("", lines[index].text, count=1)
    if not (opens_with_capital(text) or (text[:1].isdigit() and is_title_case(_unnumbered(text)))):
        return 0
    titled = is_title_case(text)
    above_prose = is_above_prose(lines, index)
    below = lines[index + 1]
    asks = text.endswith(("?", "？"))
    signals = (
        (2, True),
        (2, titled),
        (1, above_prose and len(run) == 1),
        (1, above_prose and _is_echoed(text, below.text)),
        (-1, not titled and book_is_titled),
        (-1, not titled and index > run[0] and not above_prose),
        (-1, not titled and "," in text),
        (-1, word_count(text) > _USUAL_TITLE_WORDS),
        (-1, ends_sentence(text) and not asks),
        (-1, ends_sentence(text) and not titled),
        (1, asks and above_prose and len(run) == 1 and not below.text.endswith(("?", "？"))),
        (-5, text[0] in '"“«„「' and text[-1] in '"”»“」'),
        (-3, text[0].isdigit() and not above_prose and index > run[0] and not below.spaced),
        (-2, not titled and above_prose and below.text[0].islower()),
        (-5, ". " in text.replace("vs. ", "") or "。" in text),
    )
    return sum(weight for weight, holds in signals if holds)


def _unnumbered(text: str) -> str:
    """What follows the number in `3 Moving About`."""
    return text.partition(" ")[2]
