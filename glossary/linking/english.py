"""Just enough English to tell "within reach" from "to reach a target"."""

from glossary.linking.mentions import Mention


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BEFORE_VERB = _words(
    "to can cannot can't can’t could may might must will won't won’t would should shall don't don’t"
    " doesn't doesn’t didn't not never otherwise i you we they he she it who then"
)
_BEFORE_NOUN = _words(
    "a an the this each every any no another your their its his her my our one per of within in on"
    " at for from with without during than"
)
_STARTS_OBJECT = _words(
    "a an the your their its his her them him anything something everything nothing neither both"
    " into onto down off below yourself itself themselves"
)
_DEFINES = _words(
    "is are means represents represent measures measure refers describes determines lets es son"
    " ist sind est sont è é"
)
_BEFORE_STATE = _words(
    "is are was were be been being become becomes became remain remains you're you’re they're"
    " they’re it's it’s isn't isn’t aren't aren’t while"
)
_ARTICLES = _words("a an the your el la los las un una der die das ein eine le les une il o os as")


def is_subject(mention: Mention) -> bool:
    """Whether it opens a definition: "A graze is…", or "A graze, also called…"."""
    opens = (
        mention.initial
        or mention.before.lower() in _ARTICLES
        or mention.before[-2:] in ("'s", "’s")
    )
    glossed = mention.passage.body.text.startswith(("—", " (", ", also", ", or"), mention.end)
    return opens and (glossed or mention.after.lower() in _DEFINES)


def is_state(mention: Mention) -> bool:
    """As in "who is dazed"."""
    return mention.before in _BEFORE_STATE


def is_verb(mention: Mention) -> bool:
    before, after = mention.before.lower(), mention.after.lower()
    takes_object = after in _STARTS_OBJECT or after.isdigit()
    if before in _BEFORE_NOUN or before.isdigit() or before.endswith(("'s", "’s")):
        return takes_object and mention.words[-1].endswith("ing")
    if before in ("not", "never") and mention.words[-1].endswith("ed"):
        return takes_object
    if before == "to":
        # "Added to health" has a noun after it, so "to" alone does not tell.
        return takes_object
    return before in _BEFORE_VERB or takes_object
