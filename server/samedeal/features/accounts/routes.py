"""Routes that create, rename, link and erase players."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.accounts.wire import DeviceLink, NewName, Redemption
from samedeal.infra.clock import Clock
from samedeal.infra.players import LINK_LIFE_MS, Players
from samedeal.protocol.api import Credentials, NewPlayer, OfferedName, Player
from samedeal.protocol.names import checked_name, made_up_name
from samedeal.web.feature import Feature
from samedeal.web.identity import check_sign_in, sign_in, sign_out
from samedeal.web.qr import qr_image
from samedeal.web.routing import Context
from samedeal.web.throttle import Limit, Spend

feature = Feature(__package__, template_globals={"link_minutes": LINK_LIFE_MS // 60_000})


@feature.post("/players", status=201, limit=Limit.PLAYERS)
async def create_player(players: Players, request: Request, body: NewPlayer) -> Credentials:
    """Become a guest. A browser also gets the token as a cookie."""
    name = made_up_name() if body.name is None else checked_name(body.name)
    await check_sign_in(request)
    credentials = await players.add(name, body.bot)
    await sign_in(request, credentials.token)
    return credentials


@feature.get("/me")
async def who_am_i(player: Player) -> Player:
    """The player who holds the token."""
    return player


@feature.get("/names")
async def offer_name() -> OfferedName:
    """A made-up name, to offer to a visitor."""
    return OfferedName(made_up_name())


@feature.route("PATCH", "/me")
async def rename(players: Players, player: Player, body: NewName) -> Player:
    """Change name. The new one shows in earlier races too."""
    name = checked_name(body.name)
    await players.rename(player.id, name)
    return Player(player.id, name, player.bot)


@feature.route("DELETE", "/me", status=204)
async def erase(players: Players, request: Request, player: Player) -> None:
    """Erase this player's name and tokens for good. Their races stay, and still verify."""
    await players.erase(player.id)
    await sign_out(request)


@feature.post("/links", status=201, limit=Limit.PLAYERS)
async def create_link(players: Players, clock: Clock, origin: str, player: Player) -> DeviceLink:
    """A one-time link that makes another device this player. It replaces any earlier one."""
    code = await players.new_link(player.id)
    expires_at = clock.now() + LINK_LIFE_MS
    return DeviceLink(code, f"{origin}/link/{code}", expires_at)


@feature.post("/links/redeem", limit=Limit.PLAYERS)
async def redeem_link(players: Players, request: Request, body: Redemption) -> Credentials:
    """Trade a link's code for a token. A browser also gets the token as a cookie."""
    await check_sign_in(request)
    credentials = await players.redeem_link(body.code)
    await sign_in(request, credentials.token)
    return credentials


@feature.page("/link/{code}", "link.html")
async def device_link(players: Players, code: str) -> Context:
    """Opening the page does not use up the code, so a chat's link preview does no harm."""
    return {"player": await players.linked(code), "code": code}


@feature.page("/link/{code}/qr.svg")
async def device_link_qr(players: Players, origin: str, spend: Spend, code: str) -> Response:
    await players.linked(code)
    return qr_image(f"{origin}/link/{code}", spend)
