"""The overlay for streaming software, and the page that checks a file."""

from typing import Annotated

from msgspec import Meta, Struct, ValidationError, convert
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import RECORD_BYTES, SEED_CHARACTERS
from samedeal.protocol.settings import Seats
from samedeal.rules.games import GAMES
from samedeal.web.pages.games import game_view
from samedeal.web.pages.rendering import render
from samedeal.web.services import services_of


class _OverlayOptions(Struct):
    """`player` stays in view, in the last of the `rows` if need be."""

    rows: Seats = 5
    player: Annotated[str, Meta(max_length=64)] | None = None


async def overlay(request: Request) -> Response:
    try:
        options = convert(dict(request.query_params), _OverlayOptions, strict=False)
    except ValidationError:
        message = "An overlay takes rows, a number from 1 to 64, and player, a player's id."
        raise Refusal("bad_request", message) from None
    race = await services_of(request).hub.view(request.path_params["race_id"], None)
    page_data = {
        "race": race.id,
        "game": game_view(GAMES[race.game]),
        "rows": options.rows,
        "player": options.player,
    }
    return await render(request, "overlay.html", page_data=page_data)


async def verify(request: Request) -> Response:
    page_data = {"games": [game_view(game) for game in GAMES.values()], "most_bytes": RECORD_BYTES}
    return await render(
        request, "verify.html", page_data=page_data, seed_characters=SEED_CHARACTERS
    )


routes = [Route("/r/{race_id}/overlay", overlay), Route("/verify", verify)]
