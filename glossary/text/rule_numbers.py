"""The numbers of rules: `4.3.2`, `5.32`, `100.1a`, `A.1` and `A1.23`."""

import re

RULE_NUMBER = r"(?:[0-9]{1,4}|[A-Z][0-9]{0,2})(?:\.[0-9]{1,4})+[a-z]?(?!\w|\.[0-9])"
OPENING_NUMBER = re.compile(
    rf"(?:§ ?)?\[?(?P<number>{RULE_NUMBER}|[0-9]{{1,3}}(?=[.)]\s))\]?[.:)]?(?:\s+|$)"
)
_HUNDREDS = 3  # digits, as in rule 201, which is in chapter 2
# In characters, as in 5.3 or 201. A shorter number counts steps or chapters, and names no rule.
_SHORTEST_CITED = 3


def opening_number(text: str) -> str:
    """`5.3` for `[5.3] Stacking`, and nothing for a text with no number."""
    found = OPENING_NUMBER.match(text)
    return found["number"] if found else ""


def citations(title: str) -> list[str]:
    """The names that a title's number gives its rule: `5.3` and `rule 5.3`."""
    number = opening_number(title)
    return [number, f"rule {number}"] if len(number) >= _SHORTEST_CITED else []


def number_path(number: str, by_digit: bool) -> tuple[int, ...]:
    """Its place in the hierarchy: the path of a rule begins with that of the rule above it.

    `by_digit` reads 5.32 as the second case of 5.3, and not as the one after 5.31.
    """
    path: list[int] = []
    for found in re.finditer(r"[0-9]+|[A-Za-z]", number.removesuffix(".0")):
        part = found[0]
        if part.isalpha():
            path.append(ord(part.lower()) - ord("a") + 1)
        elif not path and len(part) == _HUNDREDS:
            path += divmod(int(part), 100)
        elif by_digit and found.start() > number.find(".") > 0:
            path += map(int, part)
        else:
            path.append(int(part))
    return tuple(path)
