"""The games that the operator offers. The others start no new races, but their old ones open."""

from samedeal.protocol.errors import Refusal
from samedeal.rules.errors import quoted
from samedeal.rules.games import GAMES, Game
from samedeal.web.config import Config


class Offer:
    """`games` are in the usual order, however the operator listed them."""

    def __init__(self, config: Config) -> None:
        self.games = {game.id: game for game in GAMES.values() if game.id in config.games}
        self.first = next(iter(self.games.values()))
        # Where anybody can be any number of guests, a chosen rival could be one's own puppet.
        self.rated_races = config.members_only

    def require_rated_races(self) -> None:
        if not self.rated_races:
            raise Refusal.of("rated_needs_members")

    def require(self, text: str) -> Game:
        """The game that a request names for a new race."""
        wanted = text.strip().lower()
        if wanted in self.games:
            return self.games[wanted]
        if wanted in GAMES:
            names = ", ".join(game.name for game in self.games.values())
            raise Refusal.of("game_not_offered", game=GAMES[wanted].name, offered=names)
        problem = f"There is no game {quoted(text)}. Choose from {', '.join(self.games)}."
        raise Refusal.of("invalid_field", field="game", problem=problem)
