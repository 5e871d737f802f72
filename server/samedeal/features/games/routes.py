"""The list of games, and each game's rules page."""

from samedeal.features.games.catalogue import REMARKS, highest_number, menu
from samedeal.features.games.deal_text import describe_deal
from samedeal.features.games.rulebook import rules_of_play
from samedeal.features.games.sketch import sketch_of
from samedeal.features.games.views import game_view
from samedeal.protocol.api import Games
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.race.rulesets import latest_ruleset
from samedeal.rules.dealing import deal_seed
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, find_game
from samedeal.web.feature import Feature
from samedeal.web.offer import Offer
from samedeal.web.routing import Context

feature = Feature(
    __package__,
    template_globals={
        "default_settings": Settings(game=""),
        "example_boards": {game.id: deal_seed(game, "example").board() for game in GAMES.values()},
        "game_names": {game.id: game.name for game in GAMES.values()},
        "menu": menu,
        "sketches": {game.id: sketch_of(game) for game in GAMES.values()},
    },
)


@feature.get("/games")
async def list_games(offer: Offer) -> Games:
    """The games that this site offers, with their rules as data."""
    return Games([game_view(game) for game in offer.games.values()])


@feature.page("/rules/{name}", "rules.html")
async def rules_page(name: str) -> Context:
    try:
        game = find_game(name)
    except NotationError as error:
        raise Refusal.of("no_such_game", problem=str(error)) from None
    return {
        "game": game,
        "dealing": describe_deal(game),
        "remark": REMARKS.get(game.id),
        "highest_number": highest_number(game),
        "rules": rules_of_play(game),
        "ruleset": latest_ruleset(),
    }
