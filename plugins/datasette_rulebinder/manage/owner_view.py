"""What the pages show of the owner: the bar at the top, a notice, and the forms' tokens."""

from typing import Any

from datasette_rulebinder.manage.saving import notice_of
from datasette_rulebinder.permissions import owner_of
from kb._model.urls import ROOT
from kb._server.owner import PLAYER_COOKIE
from kb._site.owner import OwnerView


def owner_view(datasette: Any, request: Any) -> OwnerView:
    as_player = bool(request.cookies.get(PLAYER_COOKIE))
    _, root, rest = request.full_path.partition(ROOT)
    return OwnerView(
        csrftoken=request.scope["csrftoken"](),
        here=root + rest or ROOT,
        as_player=as_player,
        can_sign_out=owner_of(datasette) is not None,
        notice="" if as_player else notice_of(request.args.get("done", "")),
    )
