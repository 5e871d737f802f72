"""Routes for becoming a player."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.protocol.api import Credentials, NewPlayer, OfferedName, Player
from samedeal.protocol.names import checked_name, made_up_name
from samedeal.web.answers import json_answer
from samedeal.web.api.routing import Router
from samedeal.web.identity import set_cookie
from samedeal.web.services import Services
from samedeal.web.throttle import Limit

router = Router()


@router.post("/players", status=201, limit=Limit.PLAYERS, gives=Credentials)
async def create_player(services: Services, request: Request, body: NewPlayer) -> Response:
    """Become a guest. A browser also gets the token as a cookie."""
    name = made_up_name() if body.name is None else checked_name(body.name)
    credentials = await services.store.players.add(name, body.bot)
    response = json_answer(credentials, 201)
    set_cookie(request, response, credentials.token)
    return response


@router.get("/me")
async def who_am_i(player: Player) -> Player:
    """The player who holds the token."""
    return player


@router.get("/names")
async def offer_name() -> OfferedName:
    """A made-up name, to offer to a visitor."""
    return OfferedName(made_up_name())
