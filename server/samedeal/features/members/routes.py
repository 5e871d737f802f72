"""An invitation's page and QR code. `POST /players` is what uses one."""

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from samedeal.features.members.invitations import Invitations, code_in, path_of
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import made_up_name
from samedeal.web.answers import status_of
from samedeal.web.feature import Feature
from samedeal.web.qr import qr_image
from samedeal.web.rendering import render
from samedeal.web.routing import Context
from samedeal.web.throttle import Spend


async def _revoke_invitations_by(store: Store, player_id: str) -> None:
    """Or a moderator who is banned could come back by one of their own."""
    await Invitations(store.database, store.clock).revoke_all_by(player_id)


feature = Feature(__package__, barred_handlers=[_revoke_invitations_by])


@feature.page("/invite/{code}", "invitation.html", open_to_strangers=True)
async def invitation_page(
    invitations: Invitations, request: Request, viewer: str | None, code: str
) -> Context | Response:
    """It names nobody, since a link preview shows it to all who are in a chat."""
    try:
        if viewer is None:
            await invitations.check(code)
    except Refusal as refusal:
        if refusal.code != "forbidden":
            raise
        page = await render(request, "members-only.html", {"problem": refusal.message})
        return HTMLResponse(page, status_of(refusal))
    return {"code": code, "name": made_up_name()}


@feature.page("/invite/{code}/qr.svg", open_to_strangers=True)
async def invitation_qr(invitations: Invitations, origin: str, spend: Spend, code: str) -> Response:
    await invitations.check(code)
    return qr_image(origin + path_of(code_in(code)), spend)
