"""Routes for becoming a player."""

from starlette.requests import Request

from samedeal.protocol.api import Credentials, NewPlayer, OfferedName, Player
from samedeal.protocol.names import checked_name, made_up_name
from samedeal.web.api.routing import Router
from samedeal.web.identity import check_sign_in, sign_in
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

router = Router()


@router.post("/players", status=201, limit=Limit.PLAYERS)
async def create_player(services: Services, request: Request, body: NewPlayer) -> Credentials:
    """Become a guest. A browser also gets the token as a cookie."""
    name = made_up_name() if body.name is None else checked_name(body.name)
    await check_sign_in(request)
    credentials = await services.store.players.add(name, body.bot)
    await sign_in(request, credentials.token)
    return credentials


@router.get("/me")
async def who_am_i(player: Player) -> Player:
    """The player who holds the token."""
    return player


@router.get("/names")
async def offer_name() -> OfferedName:
    """A made-up name, to offer to a visitor."""
    return OfferedName(made_up_name())
