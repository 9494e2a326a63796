"""Takes a site's menus, banners and footers out of a page, and leaves a note for each."""

import re
from typing import NamedTuple

from glossary.notes import Note, make_note
from glossary.text.names import name_key
from glossary.text.sentences import has_sentence_end
from ingest.readers.html.dom import BLOCKS, HEADINGS, LISTS, UNREAD, Element, clean
from ingest.readers.html.styles import Styles

_NOTE_KEYS = {
    "navigation": "navigation.html",
    "hidden": "navigation.hidden",
    "cover": "navigation.cover",
    "contents": "contents.html",
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
# Class names and ids: those that say what an element is, and those that only suggest it.
_CONTROLS = re.compile(
    r" (?:breadcrumbs?|editsection|edit (?:link|this page|section)|headerlink|hash link|skip link"
    r"|skip to|jump link|sr only|screen reader text|visually hidden|catlinks|printfooter|site sub"
    r"|cookies? (?:banner|notice|consent|bar|law|popup)|gdpr|onetrust|sharedaddy|navbox"
    r"|comments area|comment respond|(?:entry|post) meta|site (?:footer|header)|pagebreak) "
)
_SUSPECTS = re.compile(
    r" (?:nav|navbar|navigation|menu|menubar|sidebar|footer|header|masthead|topbar|toolbar|pager"
    r"|pagination|share|social|related|widget|tags|search|logo|crumbs|permalink|anchor) "
)
_PERIPHERAL = re.compile(r" (?:footer|comments|cookies?|newsletter|ads?|advert\w*|widget area) ")
_BOX_PART = re.compile(r" (?:card|panel|table|box|\w*block|blockquote) footer ")
_CONTENTS = re.compile(r" (?:toc|table of contents|landmarks|page list) ")
_ROLES = frozenset({"navigation", "banner", "contentinfo", "search", "menu", "menubar", "toolbar"})
_WIDGETS = frozenset({"button", "select", "textarea", "iframe", "noscript", "dialog", "label"})
_MARKERS = frozenset({"class", "id", "role", "epub:type", "style", "hidden", "href"})
_FOLDED = re.compile(r" (?:tab|tabs|tabpanel|tabbed|collaps\w+|accordion|spoiler|panel) ")
_LINK_SIGN = re.compile(r"[#¶§🔗⚓↩↑\ufe0e\ufe0f\ue000-\uf8ff]+|\[ ?edit[^\]]{0,20}\]", re.I)
_SITE_TALK = re.compile(
    r"\b(?:(?:we|site|website) uses? cookies|privacy policy|powered by|all rights reserved"
    r"|report abuse|skip to (?:main |the )?(?:content|navigation)|back to top|edit this page"
    r"|last (?:edited|modified|updated) on|terms of (?:use|service))\b",
    re.IGNORECASE,
)
_LICENCE = re.compile(r"licen[cs]|creative commons|\bCC[ -]BY", re.IGNORECASE)

_SHORTEST_MENU = 3  # links; one or two may be a rule's "see also"
_SMALL_PRINT = 300  # letters of prose; a footer or a banner seldom has more than a few sentences
_MENU_LINK_SHARE = 0.6  # of its letters, which leaves room for a menu's unlinked labels
_CHILDREN_SEARCHED = 9  # a heading's own words come early, and a hostile page has thousands


class _Counts(NamedTuple):
    """Counts of what an element holds. `prose` is the unlinked text that ends sentences."""

    letters: int = 0
    linked: int = 0
    links: int = 0
    prose: int = 0
    headings: int = 0
    tables: int = 0


def left_out(element: Element, reason: str, file: str) -> list[Note]:
    text = "\n".join(filter(None, (" ".join(x.split()) for x in element.raw_text.split("\n"))))
    if not text and element.tag == "iframe":
        text = clean(element.get("title") or element.get("src"))
    return [make_note(_NOTE_KEYS[reason], file, element.line, text=text)] if text else []


def prune_boilerplate(body: Element, styles: Styles, file: str, *, site: bool) -> list[Note]:
    """Prunes `body`. Unless it is a page of a `site`, only what is plainly marked goes."""
    if not site and not any(map(_may_be_marked, body.descendants())):
        return []
    pruner = _Pruner(body, styles, file, site)
    pruner.prune(body, inside=not site, in_text=False)
    return pruner.notes


def _may_be_marked(element: Element) -> bool:
    return (
        element.tag in _WIDGETS
        or element.tag == "nav"
        or not _MARKERS.isdisjoint(element.attributes)
    )


def _names(element: Element) -> str:
    # A section's id is made from its title, which may be any word at all.
    titled = element.tag in HEADINGS or element.tag in ("section", "span", "a", "dt")
    titled = titled or _is_named_for_heading(element)
    names = [element.get(name) for name in ("class", "role", "epub:type")]
    words = _WORD_BREAK.split(" ".join([*names, "" if titled else element.get("id")]))
    return f" {' '.join(filter(None, words)).lower()} "


def _is_named_for_heading(element: Element) -> bool:
    if not element.get("id"):
        return False
    titles = (name_key(each.text) for each in element.elements[:2] if each.tag in HEADINGS)
    return name_key(" ".join(_WORD_BREAK.split(element.get("id")))) in titles


class _Pruner:
    def __init__(self, body: Element, styles: Styles, file: str, site: bool) -> None:
        self.notes: list[Note] = []
        self._styles, self._file, self._site = styles, file, site
        self._counts: dict[Element, _Counts] = {}
        self._whole = self._count(body, linked=False)
        self._prose_seen = 0
        self._heading_seen = False
        self._under_heading = False  # with no text since
        mains = [e for e in body.descendants() if e.tag == "main" or e.get("role") == "main"]
        self._has_main = any(self._is_most(main) for main in mains)

    def _count(self, element: Element, linked: bool) -> _Counts:
        is_link = element.tag == "a" and "href" in element.attributes
        linked = linked or is_link
        own = "".join(child for child in element.children if isinstance(child, str))
        letters = sum(map(str.isalnum, own))
        prose = letters if not linked and has_sentence_end(own) else 0
        kinds = element.tag in HEADINGS, element.tag == "th"
        parts = [_Counts(letters, letters * linked, is_link, prose, *kinds)]
        parts += [self._count(e, linked) for e in element.elements if e.tag not in UNREAD]
        self._counts[element] = counts = _Counts(*map(sum, zip(*parts, strict=True)))
        return counts

    def _is_most(self, element: Element) -> bool:
        counts, whole = self._counts.get(element, _Counts()), self._whole
        return counts.letters - counts.linked > (whole.letters - whole.linked) / 2

    def prune(self, parent: Element, inside: bool, in_text: bool) -> None:
        """`inside` the page's article, or `in_text`, more proof is needed."""
        in_text = in_text or parent.tag in HEADINGS or parent.tag in ("p", "li", "dt", "dd", "th")
        kept: list[Element | str] = []
        for child in parent.children:
            if isinstance(child, Element) and child.tag not in UNREAD:
                if reason := self._marked(child, parent) or self._judged(child, inside, in_text):
                    self.notes += left_out(child, reason, self._file)
                    # Links may lead to its id.
                    kept.append(Element("span", {"id": child.get("id")}, child.line))
                    continue
                self._heading_seen |= child.tag in HEADINGS
                is_article = child.tag in ("main", "article") or child.get("role") == "main"
                before = self._prose_seen
                data = child.tag == "table" and self._counts[child].tables > 0
                self.prune(child, inside or is_article, in_text or data)
                self._prose_seen = before + self._counts[child].prose
                self._under_heading |= child.tag in HEADINGS
            elif isinstance(child, str) and child.strip():
                self._under_heading = False
            kept.append(child)
        parent.children = kept

    def _marked(self, element: Element, parent: Element) -> str | None:
        """The reason to drop an element that says what it is."""
        counts = self._counts[element]
        if element.tag in ("a", "span") and _LINK_SIGN.fullmatch(element.text):
            is_link = element.tag == "a" or counts.links
            return "navigation" if is_link else None
        if not _may_be_marked(element):
            return None
        names = _names(element)
        if _CONTENTS.search(names) and counts.linked > counts.letters / 2:
            return "contents"
        if self._site and self._is_most(element):
            return None
        if element.tag == "nav" or element.get("role") in _ROLES or _CONTROLS.search(names):
            return "navigation"
        if element.tag in _WIDGETS and not _opens_section(element, parent, names):
            return "navigation"
        hidden = element.attributes.get("hidden") in ("", "hidden", "true")
        if (hidden or self._styles.hides(element)) and not _FOLDED.search(names + _names(parent)):
            return "hidden"
        return None

    def _judged(self, element: Element, inside: bool, in_text: bool) -> str | None:
        """The reason to drop an element for what it holds, and where it stands."""
        if not self._site or in_text or self._is_most(element):
            return None
        counts = self._counts[element]
        before = not self._prose_seen and not self._heading_seen
        after = self._prose_seen + counts.prose >= self._whole.prose > 0
        if element.tag not in BLOCKS:
            return "navigation" if before and not inside and _is_logo(element, counts) else None
        names = _names(element) + f"{element.tag} "
        mostly_links = counts.linked >= counts.letters * _MENU_LINK_SHARE
        mostly_links = mostly_links and counts.links > 0 and not counts.tables
        suspect = _SUSPECTS.search(names) or element.tag == "aside"
        # An article's header holds its title, which is often a link.
        is_title = counts.headings and counts.links <= 1 and (inside or not suspect)
        if mostly_links and not is_title and counts.prose < _SMALL_PRINT:
            if suspect or (self._has_main and not inside):
                return "navigation"
            is_menu = counts.links >= _SHORTEST_MENU or (before and element.tag != "p")
            # A list of links under a heading may be a list of spells, even at the page's end.
            is_trailer = after and not inside and not counts.headings and not _holds_list(element)
            if is_menu and (before or is_trailer) and not (counts.prose or self._under_heading):
                return "navigation"
        if inside:
            is_byline = element.tag == "footer" and counts.links and not counts.prose
            return "navigation" if is_byline else None
        return "navigation" if self._is_peripheral(element, names, before or after) else None

    def _is_peripheral(self, element: Element, names: str, at_edge: bool) -> bool:
        counts = self._counts[element]
        if self._has_main and element.tag == "header" and (counts.links or not counts.headings):
            return True
        is_named = _PERIPHERAL.search(names) and not _BOX_PART.search(names)
        if is_named and (at_edge or self._has_main or not counts.headings):
            return element.tag not in HEADINGS and element.tag != "section"
        if at_edge and counts.links and not counts.prose and _SUSPECTS.search(names):
            return element.tag not in HEADINGS and not counts.headings and not self._heading_seen
        if counts.letters > _SMALL_PRINT or counts.headings:
            return False
        text = element.text
        if not (talk := _SITE_TALK.search(text)) or _LICENCE.search(text):
            return False
        if self._under_heading or (talk[0].lower() == "powered by" and not counts.links):
            return False
        near_end = self._whole.prose - self._prose_seen <= _SMALL_PRINT
        # A box that also holds rules is not dropped whole: its parts are judged in their turn.
        is_leaf = sum(self._counts.get(e, _Counts()).prose > 0 for e in element.elements) < 2
        return is_leaf and (at_edge or near_end or "cookies" in talk[0])


def _opens_section(widget: Element, parent: Element, names: str) -> bool:
    """Whether a button or label is the title of a folded section, or a word in a sentence."""
    if widget.tag not in ("button", "label"):
        return False
    opening = parent.children[:_CHILDREN_SEARCHED]
    amid_text = any(isinstance(child, str) and child.strip() for child in opening)
    titles = parent.tag in HEADINGS and not amid_text
    return titles or parent.tag in ("p", "li", "td") or bool(_FOLDED.search(names + _names(parent)))


def _is_logo(element: Element, counts: _Counts) -> bool:
    return element.tag == "a" and not counts.letters and element.find("img", "svg") is not None


def _holds_list(element: Element) -> bool:
    return element.tag in (*LISTS, "table", "tbody", "tr", "td") or bool(element.find(*LISTS))
