"""A game as the API and the pages give it."""

from samedeal.protocol.api import GameView
from samedeal.rules.games import Game


def game_view(game: Game) -> GameView:
    return GameView(game.id, game.name, game.summary, game.rules, game.spec)
