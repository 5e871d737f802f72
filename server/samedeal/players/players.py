"""Players that see what a racer sees, and no more."""

from random import Random
from typing import Protocol

from samedeal.players.greedy import GreedyPlayer
from samedeal.players.planner import Planner
from samedeal.players.stock import as_handed
from samedeal.players.styles import Skill, planning_style
from samedeal.rules.games import Game
from samedeal.rules.moves import Move
from samedeal.rules.playing import apply
from samedeal.rules.table import Table

__all__ = ["Player", "Skill", "make_player", "play_out"]

_BEGINNERS_OVERSIGHT = 0.2


class Player(Protocol):
    def choose(self, known: Table) -> Move | None:
        """A legal move, or None to give up. One player plays one game, from any point in it."""


def make_player(skill: Skill, rng: Random) -> Player:
    return _AnyGamePlayer(skill, rng)


def play_out(player: Player, table: Table) -> tuple[Table, list[Move]]:
    """The last table and the moves that led there. The player is handed no unseen card."""
    moves = []
    while not table.won and (move := player.choose(as_handed(table))):
        table = apply(table, move)
        moves.append(move)
    return table, moves


class _AnyGamePlayer:
    """Chooses the kind of player when it sees the first table, since that depends on the game."""

    def __init__(self, skill: Skill, rng: Random) -> None:
        self._skill: Skill = skill
        self._rng = rng
        self._player: Player | None = None

    def choose(self, known: Table) -> Move | None:
        self._player = self._player or self._player_of(known.game)
        return self._player.choose(known)

    def _player_of(self, game: Game) -> Player:
        if style := planning_style(game, self._skill):
            return Planner(game, style, self._rng)
        return GreedyPlayer(self._rng, _BEGINNERS_OVERSIGHT if self._skill == "beginner" else 0)
