"""Routes and the page by which a player sees their devices, and signs them out."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from samedeal.features.accounts.devices import Devices
from samedeal.features.accounts.recovery import RecoveryCodes
from samedeal.features.accounts.wire import Device, DeviceList, OverlayKey, SignOutQuery
from samedeal.infra.tokens import device_id
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web.feature import Feature
from samedeal.web.identity import hashed_token_of, sign_out
from samedeal.web.routing import Context
from samedeal.web.signed_in import SignedInSockets
from samedeal.web.throttle import Limit

feature = Feature(__package__)


@feature.get("/me/devices")
async def list_devices(
    devices: Devices, codes: RecoveryCodes, request: Request, player: Player
) -> DeviceList:
    """Where this player is signed in: this device, and then the others by their last use."""
    return await _listing(devices, codes, request, player.id)


@feature.route("DELETE", "/me/devices", status=204)
async def sign_out_others(
    devices: Devices, sockets: SignedInSockets, request: Request, player: Player
) -> None:
    """Sign out every device but this one, and cancel a device link that is still unused."""
    hashes = (each.hashed_token for each in await devices.of(player.id))
    others = [each for each in hashes if each != hashed_token_of(request)]
    await devices.sign_out(player.id, others)
    sockets.close(others)


@feature.route("DELETE", "/me/devices/{device}", status=204)
async def sign_out_device(
    devices: Devices,
    codes: RecoveryCodes,
    sockets: SignedInSockets,
    request: Request,
    player: Player,
    device: str,
    query: SignOutQuery,
) -> None:
    """Sign out a device, even this one. Its token stops working, and its sockets close."""
    known = await devices.of(player.id)
    chosen = [each.hashed_token for each in known if device_id(each.hashed_token) == device]
    if not chosen:
        raise Refusal.of("no_such_device")
    is_last = all(each.is_overlay or each.hashed_token in chosen for each in known)
    if is_last and not query.force and not await codes.made_at(player.id):
        raise Refusal.of("last_device")
    await devices.sign_out(player.id, chosen)
    sockets.close(chosen)
    if hashed_token_of(request) in chosen:
        await sign_out(request)


@feature.post("/me/overlay-key", limit=Limit.PLAYERS)
async def overlay_key(devices: Devices, player: Player, body: OverlayKey) -> OverlayKey:
    """A key that lets a stream overlay into a site for members. It is listed among the devices.

    The key that is sent comes back while it is still good. Otherwise a new one does.
    """
    return OverlayKey(await devices.overlay_key(player.id, body.key))


@feature.page("/account", "account.html")
async def account_page(
    devices: Devices, codes: RecoveryCodes, request: Request, viewer: str | None
) -> Context | Response:
    if viewer is None:
        return RedirectResponse("/sign-in")
    return {"account": await _listing(devices, codes, request, viewer)}


@feature.section("after-featured", "recovery-prompt.html")
async def prompt_at_home(codes: RecoveryCodes, viewer: str | None) -> Context | None:
    return {} if viewer and not await codes.made_at(viewer) else None


@feature.section("profile", "recovery-prompt.html")
async def prompt_on_profile(
    codes: RecoveryCodes, player_id: str, viewer: str | None
) -> Context | None:
    return await prompt_at_home(codes, viewer) if viewer == player_id else None


async def _listing(
    devices: Devices, codes: RecoveryCodes, request: Request, player_id: str
) -> DeviceList:
    views = (
        Device(
            device_id(hashed),
            label,
            added or None,
            used or None,
            hashed == hashed_token_of(request),
        )
        for hashed, label, added, used in await devices.of(player_id)
    )
    current_first = sorted(views, key=lambda each: not each.current)
    return DeviceList(current_first, await codes.made_at(player_id))
