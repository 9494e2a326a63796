"""The two Markdown parsers: one for blocks, and one for the text of those that need it."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, html_block, paragraph, reference
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from glossary.text.list_markers import LIST_BREAK
from ingest.limits import MAX_NESTING

WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,300})\]\](?!\()")
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
# A key of the parsers' `env`. An export escapes the book's own signs, so none needs a guess.
IS_EXPORT = "is_export"
_CELL = re.compile(r"(<t[dh]\b[^<>]*>)((?:[^<]|<(?!/?t(?:[dhr]|able)\b))*+)", re.IGNORECASE)
_CELL_MARKUP = re.compile(r"[*_`\[\\]")
_CODE_TAG = re.compile(r"<(?:code|pre)\b", re.IGNORECASE)
_DEFINES_ADDRESS = re.compile(
    r"\[[^\]]+\]:\s*(?:$|[<#/]|\.+/|[a-z]+:\S|\S*\.[A-Za-z]\w+(?:[#?/\s]|$)|[a-z][\w-]+/)"
)
# The second group is a sign of real HTML in any tag: an attribute, or a hyphen in its name.
_TAG = re.compile(r"</?(?!(?i:script|style)\b)([A-Za-z][A-Za-z0-9]*)(-|\s[^<>=]*=)?")
_INLINE_ELEMENTS = "a b br code del em font i img math picture pre s small span strong svg u"
_ELEMENTS = {
    spelling
    for name in (*block_names, *_INLINE_ELEMENTS.split())
    for spelling in (name, name.upper())
}
_COMPARISON = re.compile(r">(?:= ?\d| ?\d+(?:[.,]\d+)?%?(?::| [a-z=]|$))")
_TIMES = re.compile(r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])|(?<=\d)\*\*(?=\d)")
_SURELY_TIMES = re.compile(r"(?<=\d)\*[A-Z0-9(]")
# The cost of each opening bracket grows with this.
_INLINE_NESTING = 12


@cache
def block_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING})
    parser.use(admon_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before("table", "raw_table", _raw_table, {"alt": ["paragraph"]})
    parser.block.ruler.at("reference", _reference)
    parser.block.ruler.at(
        "html_block", _html_block, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    parser.block.ruler.before("blockquote", "comparison", _comparison)
    return parser.disable(["inline", "text_join"])


@cache
def inline_parser() -> MarkdownIt:
    # HTML is recognised only to take its tags out: none of it is passed on. Struck-out text
    # keeps its tildes, since without them it would read as a rule in force.
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": _INLINE_NESTING})
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser.disable("strikethrough")


@cache
def _cell_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": _INLINE_NESTING})
    parser.inline.ruler.at("emphasis", _emphasis)
    return parser.disable(["strikethrough", "newline"])


def with_cells_as_html(html: str, env: dict[str, object]) -> str:
    """Authors write Markdown in the cells of an HTML table, as they do around it."""

    def rendered(cell: re.Match[str]) -> str:
        is_plain = not _CELL_MARKUP.search(cell[2]) or _CODE_TAG.search(cell[2])
        return cell[0] if is_plain else cell[1] + _cell_parser().renderInline(cell[2], env)

    return _CELL.sub(rendered, html)


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _reference(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """`[Fire]: Burns` has the shape of a link's definition, but leads to no address."""
    return bool(_DEFINES_ADDRESS.match(_line(state, first))) and reference(
        state, first, end, silent
    )


def _html_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """`<your name>` is no HTML, nor is a comment that is left, since that was never closed."""
    line = _line(state, first)
    is_html = line == LIST_BREAK or ((tag := _TAG.match(line)) and (tag[1] in _ELEMENTS or tag[2]))
    return bool(is_html) and html_block(state, first, end, silent)


def _comparison(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A lone line like `> 10 is a success` may be no quote, so it keeps its sign."""
    if IS_EXPORT in state.env or not _COMPARISON.match(_line(state, first)):
        return False
    below = _line(state, first + 1) if first + 1 < end else ""
    is_quote = below.startswith(">") and not _COMPARISON.match(below)
    return not is_quote and paragraph(state, first, first + 1 if below[:1] == ">" else end, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """The asterisks in `2*STR*level` multiply. One in a word may still close: `*orc*s`."""
    start, count = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    if IS_EXPORT not in state.env and _TIMES.match(state.src, start):
        for delimiter in state.delimiters[count:]:
            delimiter.open = False
            delimiter.close &= not _SURELY_TIMES.match(state.src, start)
    return True


def _raw_table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """An HTML table as one block, although a blank line would end any other HTML."""
    opening = _TABLE_TAG.match(state.src, state.bMarks[first] + state.tShift[first])
    if not opening or opening[1] or state.is_code_block(first) or "unclosed_table" in state.env:
        return False
    if silent:
        return True
    depth = 0
    for tag in _TABLE_TAG.finditer(state.src, opening.start(), state.eMarks[end - 1]):
        depth += -1 if tag[1] else 1
        if depth <= 0:
            line = first + state.src.count("\n", opening.start(), tag.start())
            token = state.push("html_block", "", 0)
            token.map = [first, line + 1]
            token.content = state.getLines(first, line + 1, state.blkIndent, True)
            state.line = line + 1
            return True
    # Searching the rest of the file again for each such table would take quadratic time.
    state.env["unclosed_table"] = True
    return False


def _wikilink(state: StateInline, silent: bool) -> bool:
    found = WIKILINK.match(state.src, state.pos, state.posMax)
    if not found:
        return False
    if not silent:
        target, _, label = found[2].replace("\\|", "|").partition("|")
        token = state.push("embed" if found[1] else "wikilink", "", 0)
        token.content, token.attrs = label.strip(), {"href": target.strip()}
    state.pos = found.end()
    return True
