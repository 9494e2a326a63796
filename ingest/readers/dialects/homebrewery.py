"""Homebrewery's variables. Its boxes and spans go with other editors' in `markdown/preprocess`."""

import re

from glossary.notes import Note, make_note

_DEFINITION = re.compile(r"\$?\[([^\[\]]+)\]: *(\S.*)")
_USE = re.compile(r"`[^`]*`|(\$)?(?<![!\[\]])\[([^\[\]]+)\](?:\(([^()]*)\)|(?![\[\]]))")
_ADDRESS = re.compile(r"\w+://|[#/<]")
_BREW = re.compile(r"^(?:\\page|\\column|```metadata|\{\{)", re.MULTILINE)
# A variable may hold others, so without a limit a short file could grow without end.
_LONGEST_VALUE = 2000


def with_variables(text: str, file: str) -> tuple[str, list[Note]]:
    """A use takes the latest value above it, or else the last in the file. Lines stay in place."""
    if "$[" not in text:
        return text, []
    lines, notes = text.split("\n"), []
    definitions = {
        n: found for n, line in enumerate(lines) if (found := _DEFINITION.fullmatch(line))
    }
    values = {found[1]: found[2].strip() for found in definitions.values()}
    is_brew = bool(_BREW.search(text))
    if not is_brew and not any(f"$[{name}]" in text for name in values):
        return text, []

    def value_of(use: re.Match[str]) -> str:
        is_marked, name, given = use.groups()
        if is_marked and given is not None:
            values[name] = given
        value = values.get(name, "")
        if value and len(value) <= _LONGEST_VALUE:
            if is_marked or (given is None and not _ADDRESS.match(value)):
                return value
        elif is_marked:
            notes.append(make_note("tool-tag", file, number + 1, text=use[0]))
        return use[0]

    for number, line in enumerate(lines):
        if (found := definitions.get(number)) and not found[1].startswith("^"):
            values[found[1]] = _USE.sub(value_of, found[2].strip())
            if not _ADDRESS.match(found[2]):
                notes.append(make_note("comment", file, number + 1, text=line))
                lines[number] = ""
        else:
            lines[number] = _USE.sub(value_of, line)
    return "\n".join(lines), notes
