"""Routes that create, rename and erase players."""

from starlette.requests import Request

from samedeal.features.accounts.pruning import GuestPruner
from samedeal.features.accounts.wire import NewName
from samedeal.features.members.invitations import Invitations
from samedeal.infra.players import Players
from samedeal.protocol.api import Credentials, NewPlayer, OfferedName, Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.names import checked_name, made_up_name
from samedeal.web.config import Config
from samedeal.web.device_labels import device_label
from samedeal.web.feature import Feature
from samedeal.web.identity import check_sign_in, is_signed_in, sign_in, sign_out
from samedeal.web.signed_in import SignedInSockets
from samedeal.web.throttle import Limit

feature = Feature(
    __package__,
    background=[GuestPruner, SignedInSockets],
    # A backup is not of one instant, so it could list a guest and also hold their first race.
    keys_not_backed_up=[r"\{players\}:guests"],
)


@feature.post("/players", status=201, limit=Limit.PLAYERS, open_to_strangers=True)
async def create_player(
    config: Config, players: Players, invitations: Invitations, request: Request, body: NewPlayer
) -> Credentials:
    """Become a guest, or by an invitation a member. A browser also gets the token as a cookie."""
    if config.members_only and body.invitation is None:
        raise Refusal.of("invitation_needed")
    name = made_up_name() if body.name is None else checked_name(body.name)
    await check_sign_in(request)
    device = device_label(request)
    if body.invitation is None:
        credentials = await players.add(name, body.bot, device=device, prunable=True)
    elif await is_signed_in(request):
        raise Refusal.of("already_member")
    else:
        await invitations.check(body.invitation)
        credentials = await players.add(name, body.bot, device=device)
        try:
            # This comes last, so that a failure before it costs no use.
            await invitations.use(body.invitation, credentials.id)
        except Refusal:
            await players.erase(credentials.id)
            raise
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
