"""The numbers printed on pages, which seldom match their places in the file."""

import re
from collections import Counter

from ingest.readers.pdf.model import Page

_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?!\.?\d)|\b(?:[ivxl]+|[IVXL]+)\b")
_IN_CHAPTER = re.compile(r"[1-9]\d?[-–][1-9]\d{0,2}")
_TENS, _ONES = ",x,xx,xxx,xl,l", ",i,ii,iii,iv,v,vi,vii,viii,ix"
_ROMAN = [ten + one for ten in _TENS.split(",") for one in _ONES.split(",")]
# How many pages away a number may find another that counts along with it.
_NEAR = 4

# Whether the numbers are Roman, and what to add to a page's place to get its number.
_Count = tuple[bool, int]


def printed_numbers(pages: list[Page], edges: dict[int, list[str]]) -> dict[int, str]:
    """A number is believed when a page nearby counts along with it, as a year does not."""
    offered = {number: _counts(texts, number) for number, texts in edges.items()}
    believed: dict[int, _Count] = {}
    for number, counts in offered.items():
        near = range(number - _NEAR, number + _NEAR + 1)
        support = Counter(c for other in near for c in offered.get(other, []) if c in counts)
        alone = any(text.isdigit() for text in edges[number]) and len(counts) == 1
        if support and (max(support.values()) >= 2 or alone):
            believed[number] = max(counts, key=support.__getitem__)
    labelled = any(page.label not in ("", str(page.number)) for page in pages)
    printed, in_chapters = {}, _within_chapters(edges)
    for page in pages:
        if page.number in in_chapters:
            printed[page.number] = in_chapters[page.number]
        elif page.number not in believed and page.label and (labelled or not believed):
            printed[page.number] = page.label
        elif text := _continued(page.number, believed):
            printed[page.number] = text
    return printed


def _within_chapters(edges: dict[int, list[str]]) -> dict[int, str]:
    """Numbers such as "2-14". One that repeats is a range, perhaps of levels."""
    found = {page: t for page, texts in edges.items() for t in texts if _IN_CHAPTER.fullmatch(t)}
    return found if len(set(found.values())) == len(found) > 1 else {}


def _counts(texts: list[str], page: int) -> list[_Count]:
    found = (number.lower() for text in texts for number in _NUMBER.findall(text))
    counts = (
        (False, int(number) - page) if number.isdigit() else (True, _ROMAN.index(number) - page)
        for number in found
        if number.isdigit() or number in _ROMAN
    )
    return list(dict.fromkeys(counts))


def _continued(page: int, believed: dict[int, _Count]) -> str:
    """A chapter's first page often has no number, and is counted with the pages after it."""
    if not believed:
        return ""
    nearest = page if page in believed else min(believed, key=lambda n: (abs(n - page), -n))
    roman, offset = believed[nearest]
    number = page + offset
    if number < 1 or (roman and number >= len(_ROMAN)):
        return ""
    return _ROMAN[number] if roman else str(number)
