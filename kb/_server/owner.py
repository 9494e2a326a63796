"""The secret that signs the owner in, and the browsers that have used it."""

import secrets
import time
from collections.abc import Mapping, Sequence

from kb._model.urls import MANAGE

SIGN_IN = "/sign-in"
PHONE_MINUTES = 10
ACTOR_COOKIE = "ds_actor"
PLAYER_COOKIE = "rulebinder_as_player"


class Owner:
    """It lasts for one run of the server. `addresses` are where other devices reach that."""

    def __init__(self, addresses: Sequence[str] = ()) -> None:
        self.addresses = addresses
        self._secret = secrets.token_urlsafe(24)
        self._for_phones: dict[str, float] = {}
        self._sessions: set[str] = set()

    def link(self, address: str) -> str:
        return _link(address, self._secret)

    def phone_link(self, address: str) -> str:
        """It soon expires, since anyone at the table could photograph it."""
        token = secrets.token_urlsafe(24)
        self._for_phones[token] = time.time() + PHONE_MINUTES * 60
        return _link(address, token)

    def sign_in(self, token: str) -> dict[str, str] | None:
        """A new actor, if the token is right."""
        valid = [self._secret, *(t for t, end in self._for_phones.items() if time.time() < end)]
        if not any(secrets.compare_digest(token.encode(), each.encode()) for each in valid):
            return None
        session = secrets.token_urlsafe(16)
        self._sessions.add(session)
        return {"id": "owner", "session": session}

    def is_signed_in(self, actor: Mapping[str, object] | None) -> bool:
        return actor is not None and str(actor.get("session")) in self._sessions

    def sign_out(self, actor: Mapping[str, object], *, of_the_others: bool = False) -> None:
        """A copy of the browser's cookie is then worthless too."""
        own = {str(actor.get("session"))}
        if of_the_others:
            self._sessions &= own
            self._for_phones.clear()
        else:
            self._sessions -= own


def _link(address: str, token: str) -> str:
    return f"{address.rstrip('/')}{MANAGE}{SIGN_IN}?token={token}"
