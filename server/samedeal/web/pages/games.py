"""The home page, and each game's rules."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.protocol.api import GameView
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import SEED_CHARACTERS
from samedeal.protocol.settings import Settings
from samedeal.race.standings import UNDO_PENALTY
from samedeal.rules.dealing import deal, shuffle
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, Game, find_game
from samedeal.rules.table import POINTS_FOR_HOME, POINTS_FOR_TURNING
from samedeal.web.pages.rendering import render
from samedeal.web.pages.rulebook import describe_deal, rules_of_play
from samedeal.web.services import services_of

_FEATURED = 2
_EXAMPLE_BOARDS = {game.id: deal(game, shuffle("example")).board() for game in GAMES.values()}
_CUSTOM_RACE_FORM = {"defaults": Settings(game=""), "seed_characters": SEED_CHARACTERS}


async def home(request: Request) -> Response:
    games = list(GAMES.values())
    return await render(
        request,
        "home.html",
        featured=games[:_FEATURED],
        relatives=games[_FEATURED:],
        boards=_EXAMPLE_BOARDS,
        listing=await services_of(request).listing.read(),
        **_CUSTOM_RACE_FORM,
    )


async def rules(request: Request) -> Response:
    try:
        game = find_game(request.path_params["game"])
    except NotationError as error:
        raise Refusal("not_found", str(error)) from None
    return await render(
        request,
        "rules.html",
        game=game,
        dealing=describe_deal(game.rules),
        board=_EXAMPLE_BOARDS[game.id],
        rules=rules_of_play(game.rules),
        points={"home": POINTS_FOR_HOME, "turning": POINTS_FOR_TURNING, "undo": UNDO_PENALTY},
        **_CUSTOM_RACE_FORM,
    )


def game_view(game: Game) -> GameView:
    """A game as the page's scripts take it."""
    return GameView(game.id, game.name, game.summary, game.rules)


routes = [Route("/", home), Route("/rules/{game}", rules)]
