"""Routes by which players look after their own identity."""

from starlette.requests import Request

from samedeal.protocol.api import Credentials, Player
from samedeal.protocol.league import DeviceLink, NewName, Redemption
from samedeal.protocol.names import checked_name
from samedeal.store.players import LINK_LIFE_MS
from samedeal.web.api.routing import Router
from samedeal.web.identity import check_sign_in, sign_in, sign_out
from samedeal.web.origins import public_origin
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

router = Router()


@router.route("PATCH", "/me")
async def rename(services: Services, player: Player, body: NewName) -> Player:
    """Change name. The new one shows in earlier races too."""
    name = checked_name(body.name)
    await services.store.players.rename(player.id, name)
    return Player(player.id, name, player.bot)


@router.route("DELETE", "/me", status=204)
async def erase(services: Services, request: Request, player: Player) -> None:
    """Erase this player's name and tokens for good. Their races stay, and still verify."""
    await services.store.players.erase(player.id)
    await services.league.matchmaker.forget(player.id)
    await sign_out(request)


@router.post("/links", status=201, limit=Limit.PLAYERS)
async def create_link(services: Services, request: Request, player: Player) -> DeviceLink:
    """A one-time link that makes another device this player. It replaces any earlier one."""
    code = await services.store.players.new_link(player.id)
    expires_at = services.store.clock.now() + LINK_LIFE_MS
    return DeviceLink(code, f"{public_origin(request)}/link/{code}", expires_at)


@router.post("/links/redeem", limit=Limit.PLAYERS)
async def redeem_link(services: Services, request: Request, body: Redemption) -> Credentials:
    """Trade a link's code for a token. A browser also gets the token as a cookie."""
    await check_sign_in(request)
    credentials = await services.store.players.redeem_link(body.code)
    await sign_in(request, credentials.token)
    return credentials
