"""Routes and pages that make a device an existing player: by a link, or by a recovery code."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.accounts.links import LINK_LIFE_MS, DeviceLinks
from samedeal.features.accounts.recovery import RecoveryCodes
from samedeal.features.accounts.wire import DeviceLink, RecoveryCode, Redemption
from samedeal.protocol.api import Credentials, Player
from samedeal.web.device_labels import device_label
from samedeal.web.feature import Feature
from samedeal.web.identity import check_sign_in, sign_in
from samedeal.web.qr import qr_image
from samedeal.web.routing import Context
from samedeal.web.throttle import Limit, Spend

feature = Feature(__package__, template_globals={"link_minutes": LINK_LIFE_MS // 60_000})


@feature.post("/links", status=201, limit=Limit.PLAYERS)
async def create_link(links: DeviceLinks, origin: str, player: Player) -> DeviceLink:
    """A one-time link that makes another device this player. It replaces any earlier one."""
    return await links.make(player.id, origin)


@feature.post("/links/redeem", limit=Limit.PLAYERS, open_to_strangers=True)
async def redeem_link(links: DeviceLinks, request: Request, body: Redemption) -> Credentials:
    """Trade a link's code for a token. A browser also gets the token as a cookie."""
    await check_sign_in(request)
    credentials = await links.redeem(body.code, device_label(request))
    await sign_in(request, credentials.token)
    return credentials


@feature.page("/link/{code}", "link.html", open_to_strangers=True)
async def device_link(links: DeviceLinks, code: str) -> Context:
    """Opening the page does not use up the code, so a chat's link preview does no harm."""
    return {"player": await links.owner(code), "code": code}


@feature.page("/link/{code}/qr.svg")
async def device_link_qr(links: DeviceLinks, origin: str, spend: Spend, code: str) -> Response:
    await links.owner(code)
    return qr_image(f"{origin}/link/{code}", spend)


@feature.post("/me/recovery-code", status=201, limit=Limit.PLAYERS)
async def create_recovery_code(codes: RecoveryCodes, player: Player) -> RecoveryCode:
    """A code that signs this player in anywhere. It replaces any earlier one, and is shown once."""
    return RecoveryCode(await codes.make(player.id))


@feature.post("/recover", limit=Limit.RECOVERIES, open_to_strangers=True)
async def recover(codes: RecoveryCodes, request: Request, body: RecoveryCode) -> Credentials:
    """Get a token by a recovery code, which stays good. A browser also gets it as a cookie."""
    await check_sign_in(request)
    credentials = await codes.redeem(body.code, device_label(request))
    await sign_in(request, credentials.token)
    return credentials


@feature.page("/sign-in", "sign-in.html", open_to_strangers=True)
async def sign_in_page() -> Context:
    return {}
