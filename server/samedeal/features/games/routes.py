"""The list of games, and each game's rules page."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.games.rulebook import describe_deal, rules_of_play
from samedeal.features.games.views import CUSTOM_RACE_FORM, EXAMPLE_BOARDS, game_view
from samedeal.protocol.api import (
    Games,
)
from samedeal.protocol.errors import Refusal
from samedeal.race.standings import UNDO_PENALTY
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, find_game
from samedeal.rules.table import POINTS_FOR_HOME, POINTS_FOR_TURNING
from samedeal.web.feature import Feature
from samedeal.web.rendering import render

feature = Feature(__package__)


@feature.get("/games")
async def list_games() -> Games:
    """Every game, with its rules as data."""
    return Games([game_view(game) for game in GAMES.values()])


@feature.page("/rules/{name}")
async def rules_page(request: Request, name: str) -> Response:
    try:
        game = find_game(name)
    except NotationError as error:
        raise Refusal.of("no_such_game", problem=str(error)) from None
    return await render(
        request,
        "rules.html",
        game=game,
        dealing=describe_deal(game.rules),
        board=EXAMPLE_BOARDS[game.id],
        rules=rules_of_play(game.rules),
        points={"home": POINTS_FOR_HOME, "turning": POINTS_FOR_TURNING, "undo": UNDO_PENALTY},
        **CUSTOM_RACE_FORM,
    )
