"""The numbers printed on a PDF's pages. A binder has them only for pages that start a passage."""

import re
from collections.abc import Mapping

_TENS, _ONES = ",x,xx,xxx,xl,l", ",i,ii,iii,iv,v,vi,vii,viii,ix"
_ROMAN = [ten + one for ten in _TENS.split(",") for one in _ONES.split(",")]
# As in "12", or "2-14" for a page of the second chapter.
_ENDS_IN_NUMBER = re.compile(r"(.*?)([0-9]{1,5})")
_SAID_FIRST = re.compile(r"^(?:page|pg|pp|p)\.?\s*(?=[0-9ivxl])")


class PageNumbers:
    """The other pages are counted from the nearest of the `known` ones."""

    def __init__(self, known: Mapping[int, str]) -> None:
        self._known = known

    def printed(self, page: int) -> str | None:
        if page in self._known:
            return self._known[page]
        before = max((other for other in self._known if other < page), default=None)
        after = min((other for other in self._known if other > page), default=None)
        around = sorted(filter(None, (after, before)), key=lambda other: abs(other - page))
        counted = (_counted(self._known[other], page - other) for other in around)
        return next(filter(None, counted), None)

    def find(self, typed: str, pages: int) -> int | None:
        """The page, among so many, that has this number printed on it."""
        wanted = _SAID_FIRST.sub("", _folded(typed))
        for page, printed in self._known.items():
            if _folded(printed) == wanted:
                return page
        unnumbered = None
        for page in range(1, pages + 1):
            if (counted := self.printed(page)) and _folded(counted) == wanted:
                return page
            # Pages before the first number go by their places, in either kind of numeral.
            if not counted and wanted in (str(page), _counted("i", page - 1)):
                unnumbered = page
        return unnumbered


def _folded(number: str) -> str:
    return number.strip().casefold().replace("–", "-")


def _counted(printed: str, steps: int) -> str | None:
    if printed.lower() in _ROMAN:
        number = _ROMAN.index(printed.lower()) + steps
        return _ROMAN[number] if 0 < number < len(_ROMAN) else None
    found = _ENDS_IN_NUMBER.fullmatch(printed)
    return f"{found[1]}{int(found[2]) + steps}" if found and int(found[2]) + steps > 0 else None
