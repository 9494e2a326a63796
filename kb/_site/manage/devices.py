"""The pages that show a QR code: the players' address, or the owner's link for a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from kb._site.pages import Page


@dataclass(frozen=True, kw_only=True)
class PlayersPage(Page):
    """`addresses` are where other devices reach the site, the likeliest first."""

    template = "manage/players.html"
    addresses: Sequence[str]
    code: Markup | None


@dataclass(frozen=True, kw_only=True)
class PhonePage(PlayersPage):
    template = "manage/phone.html"
    minutes: int
    link: str


def qr_code(link: str) -> Markup:
    import segno

    # Dark on light in either theme, since some cameras read nothing else.
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, dark="#000", light="#fff"))
