"""How well and how fast each level plays."""

from random import Random

from msgspec import Struct

from samedeal.players.players import Skill
from samedeal.protocol.bots import LevelName
from samedeal.rules.games import Game
from samedeal.rules.legality import legal_moves
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.table import Table

# Pauses, as multiples of a level's `beat_s`. They imitate how people spend their time.
_STUDYING_THE_DEAL = 2.5
_SEEING_A_NEW_CARD = 0.5
_BUILDING, _DRAWING, _GOING_HOME = 1.0, 0.4, 0.6
_SPREAD = 0.35


class Level(Struct, frozen=True):
    """`slips` is the chance that it plays a random move in place of a plan."""

    skill: Skill
    beat_s: float
    slips: float = 0

    def as_played(self, rng: Random, table: Table, plan: list[Move]) -> list[Move]:
        """The plan or, on a slip, one random move."""
        if not plan or rng.random() >= self.slips:
            return plan
        home = table.game.foundations
        choices = [move for move in legal_moves(table) if move.source not in home]
        return [rng.choice(choices)] if choices else plan

    def pause_s(
        self, rng: Random, game: Game, move: Move | None, *, first: bool, fresh: bool
    ) -> float:
        """The pause before a move, or before stopping. A `fresh` move is the first of its plan."""
        going_home = move is not None and move.target in game.foundations
        beats = _DRAWING if move == DRAW else _GOING_HOME if going_home else _BUILDING
        beats += first * _STUDYING_THE_DEAL + fresh * _SEEING_A_NEW_CARD
        return self.beat_s * beats * rng.lognormvariate(0, _SPREAD)


LEVELS: dict[LevelName, Level] = {
    "beginner": Level("beginner", beat_s=4.0, slips=0.15),
    "casual": Level("plain", beat_s=2.9, slips=0.05),
    "skilled": Level("plain", beat_s=1.9),
    "expert": Level("strong", beat_s=1.1),
}
