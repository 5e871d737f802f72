"""The list of games, and each game's rules page."""

from starlette.requests import Request
from starlette.responses import Response

from samedeal.features.games.rulebook import describe_deal, rules_of_play
from samedeal.features.games.views import CUSTOM_RACE_FORM, EXAMPLE_BOARDS, game_view
from samedeal.protocol.api import (
    Games,
)
from samedeal.protocol.errors import Refusal
from samedeal.race.rulesets import latest_ruleset
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, find_game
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
    ruleset = latest_ruleset()
    return await render(
        request,
        "rules.html",
        game=game,
        dealing=describe_deal(game),
        board=EXAMPLE_BOARDS[game.id],
        rules=rules_of_play(game),
        points={
            "home": ruleset.points_for_home,
            "turning": ruleset.points_for_turning,
            "undo": ruleset.undo_penalty,
        },
        **CUSTOM_RACE_FORM,
    )
