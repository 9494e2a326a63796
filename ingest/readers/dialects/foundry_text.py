"""What Foundry VTT writes inside a text: links, rolls, checks and secrets."""

import re
from collections.abc import Mapping
from html import escape, unescape
from urllib.parse import quote

from glossary.notes import Note, make_note
from ingest.readers.dialects.foundry_links import BY_ID, NAMELESS

_TAG = re.compile(r"""<(/?)([a-zA-Z][\w-]*+)((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>""")
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*("[^"]*"|'[^']*'|\S+)""")
_BRACKETED = r"(?:[^\[\]]|\[[^\[\]]*+\])*+"
_COMMAND = re.compile(
    rf"(?:(?:(?<!\w)@|&amp;|&)(?P<kind>[A-Z]\w+)\[(?P<body>{_BRACKETED})\]"
    rf"|\[\[(?:/(?P<roll>\w++) ?|(?=\d|d\d|lookup ))(?P<formula>{_BRACKETED})\]\])"
    r"(?:\{(?P<label>[^{}]*+)\})?"
)
_LINKS = frozenset(
    {"UUID", "Compendium", "Embed", "JournalEntry", "Item", "Actor", "RollTable", "Scene", "Macro"}
)
_ID = re.compile(r"[A-Za-z0-9]{16}")
_ROLLS = frozenset({"", "r", "roll", "gmr", "gmroll", "br", "blindroll", "pr", "sr", "publicroll"})
_CHECKS = {"check": "check", "skill": "check", "tool": "check", "save": "save"}
_AMOUNTS = frozenset({"damage", "heal", "healing"})
# These say how a button looks or acts, and nothing about the rule.
_DISPLAY = re.compile(r"(?:format|average|traits|options|name|showDC|activity)[=:].*")


def split_secrets(html: str) -> tuple[str, list[str]]:
    """What players see, and the secrets. One that is never closed runs to the end."""
    shown, secrets = [], []
    position, depth, name = 0, 0, ""
    for tag in _TAG.finditer(html):
        if not depth and not tag[1] and _is_secret(tag[3]):
            shown.append(html[position : tag.start()])
            position, depth, name = tag.end(), 1, tag[2].lower()
        elif depth and tag[2].lower() == name:
            depth += -1 if tag[1] else 1
            if not depth:
                secrets.append(html[position : tag.start()])
                position = tag.end()
    (secrets if depth else shown).append(html[position:])
    return "".join(shown), secrets


def _is_secret(attributes: str) -> bool:
    given = {k.lower(): v.strip("\"'").lower().split() for k, v in _ATTRIBUTE.findall(attributes)}
    classes = given.get("class", [])
    is_kept_back = given.get("data-visibility") in (["gm"], ["owner"], ["none"])
    return is_kept_back or ("secret" in classes and "revealed" not in classes)


class Commands:
    """Writes commands as HTML. `names` are those of the documents that a link may name, by id."""

    def __init__(self, names: Mapping[str, str], file: str) -> None:
        self._names, self._file = names, file
        self.notes: list[Note] = []

    def written(self, text: str, line: int) -> str:
        return _COMMAND.sub(lambda command: self._written(command, line), text)

    def _written(self, command: re.Match[str], line: int) -> str:
        kind, label = command["kind"], command["label"]
        body = command["body"] if kind else command["formula"]
        if kind in _LINKS or kind == "Reference":
            key = _referred(body) if kind == "Reference" else _addressed(body)
            if name := self._names.get(key) or (
                "" if kind in _LINKS and _ID.fullmatch(key) else key
            ):
                return f'<a href="#{quote(name)}">{label or escape(name)}</a>'
            if not label:
                self.notes.append(make_note("tool-tag.link", self._file, line, text=BY_ID + key))
            return f'<a href="{BY_ID}{key}">{label or NAMELESS}</a>'
        if label:
            return label
        if kind == "Check":
            return _check(body.split("|"))
        if kind in ("Damage", "Template"):
            return _spaced(body.split("|"))
        roll = command["roll"] or ""
        if roll in _CHECKS:
            return f"{_check(body.split())} {_CHECKS[roll]}".strip()
        if roll in _AMOUNTS:
            return _spaced(body.split())
        if not kind and roll in _ROLLS and "@" not in body:
            formula, _, flavour = body.partition("#")
            return _spaced([formula]) + (f" ({flavour.strip()})" if flavour.strip() else "")
        self.notes.append(make_note("tool-tag", self._file, line, text=command[0]))
        return f"{roll} {body}".strip()


def _addressed(address: str) -> str:
    """An address ends in an id or, in older files, a name. Options may follow an id."""
    first = address.partition(" ")[0].partition("#")[0].rpartition(".")[2]
    return first if _ID.fullmatch(first) else unescape(address.partition("#")[0].rpartition(".")[2])


def _referred(body: str) -> str:
    name = re.sub(r" \w+=\S+", "", unescape(body))
    return name.rpartition("=")[2].strip("\"' ")


def _check(parts: list[str]) -> str:
    difficulty, words = [], []
    for part in parts:
        key, value = re.split("[=:]", part, maxsplit=1) if re.search("[=:]", part) else ("", part)
        if key == "dc" or (not key and value.isdecimal()):
            difficulty.append(f"DC {value}")
        elif "basic" in (key, value):
            difficulty += ["basic"] if value != "false" else []
        elif not _DISPLAY.fullmatch(part):
            is_name = key in ("", "type", "ability", "skill", "tool")
            words.append(value[:1].upper() + value[1:] if is_name else f"({key} {value})")
    return " ".join(difficulty + words)


def _spaced(parts: list[str]) -> str:
    """`2d6[fire]` and `formula=2d6 type=fire` are both "2d6 fire"."""
    text = " ".join(re.sub(r"^[a-z]+[=:]", "", p) for p in parts if not _DISPLAY.fullmatch(p))
    text = re.sub(r"\[([^\[\]]*)\]", lambda kinds: " " + kinds[1].replace(",", " "), text)
    return " ".join(text.split())
