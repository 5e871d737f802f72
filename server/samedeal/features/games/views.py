"""A game as the API and the pages give it."""

from samedeal.protocol.api import GameView
from samedeal.protocol.limits import SEED_CHARACTERS
from samedeal.protocol.settings import Settings
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import GAMES, Game

EXAMPLE_BOARDS = {game.id: deal_seed(game, "example").board() for game in GAMES.values()}
CUSTOM_RACE_FORM = {"defaults": Settings(game=""), "seed_characters": SEED_CHARACTERS}


def game_view(game: Game) -> GameView:
    return GameView(game.id, game.name, game.summary, game.rules, game.spec)
