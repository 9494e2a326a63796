"""The two Markdown parsers: one for blocks, and one for the text of those that need it."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ingest.limits import MAX_NESTING

WIKILINK = re.compile(r"(!?)\[\[([^\[\]\n]{1,300})\]\](?!\()")
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
# The cost of each opening bracket grows with this.
_INLINE_NESTING = 12


@cache
def block_parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": MAX_NESTING})
    parser.use(admon_plugin).use(deflist_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.block.ruler.before("table", "raw_table", _raw_table, {"alt": ["paragraph"]})
    return parser.disable(["inline", "text_join"])


@cache
def inline_parser() -> MarkdownIt:
    # HTML is recognised only to take its tags out: none of it is passed on. Struck-out text
    # keeps its tildes, since without them it would read as a rule in force.
    parser = MarkdownIt("js-default", {"html": True, "maxNesting": _INLINE_NESTING})
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    return parser.disable("strikethrough")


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
