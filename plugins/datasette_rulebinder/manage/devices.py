"""Inviting players, and signing the owner in on a phone."""

from collections.abc import Sequence
from urllib.parse import urlsplit

from datasette_rulebinder.manage.session import served_owner
from datasette_rulebinder.manage.visit import Answer, Done, Route, Visit
from kb._model.urls import MANAGE
from kb._server.network import is_own_name
from kb._server.owner import PHONE_MINUTES
from kb._site.manage.devices import PhonePage, PlayersPage, qr_code


async def players(visit: Visit) -> Answer:
    addresses = _addresses(visit)
    return PlayersPage(addresses=addresses, code=qr_code(addresses[0]) if addresses else None)


async def phone(visit: Visit) -> Answer:
    """The code waits for a button, so that it never appears while players are looking."""
    addresses = _addresses(visit)
    is_shown = addresses and visit.request.method == "POST"
    link = served_owner(visit).phone_link(addresses[0]) if is_shown else ""
    code = qr_code(link) if link else None
    return PhonePage(addresses=addresses, code=code, link=link, minutes=PHONE_MINUTES)


async def sign_out_others(visit: Visit) -> Answer:
    served_owner(visit).sign_out(visit.request.actor, of_the_others=True)
    return Done(MANAGE, "Every other device is signed out.")


def _addresses(visit: Visit) -> Sequence[str]:
    """One that has reached the site through a network or a proxy is known to work."""
    own = visit.datasette.absolute_url(visit.request, "/")
    used = [] if is_own_name(urlsplit(own).hostname or "") else [own]
    return list(dict.fromkeys([*used, *served_owner(visit).addresses]))


ROUTES = (
    Route("/players", players),
    Route("/phone", phone, phone),
    Route("/sign-out-others", save=sign_out_others),
)
