"""Players that see what a racer sees, and no more."""

from random import Random
from typing import Literal, Protocol, TypeAlias

from samedeal.rules.moves import Move
from samedeal.rules.playing import apply
from samedeal.rules.table import Table
from samedeal.strategy.greedy import GreedyPlayer

Skill: TypeAlias = Literal["beginner", "plain", "strong"]

_BEGINNERS_OVERSIGHT = 0.2


class Player(Protocol):
    def choose(self, visible: Table) -> Move | None:
        """A legal move, or None to give up. One player plays one game, from any point in it."""


def make_player(skill: Skill, rng: Random) -> Player:
    return GreedyPlayer(rng, _BEGINNERS_OVERSIGHT if skill == "beginner" else 0)


def play_out(player: Player, table: Table) -> tuple[Table, list[Move]]:
    """The last table and the moves that led there. The player is shown no face-down card."""
    moves = []
    while not table.won and (move := player.choose(table.visible())):
        table = apply(table, move)
        moves.append(move)
    return table, moves
