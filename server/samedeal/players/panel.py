"""The players that try a deal for its grade. None of them sees a face-down card."""

from collections.abc import Iterator
from random import Random
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.players.greedy import GreedyPlayer
from samedeal.players.planner import Planner
from samedeal.players.players import Player, Skill, make_player, play_out
from samedeal.players.styles import random_style
from samedeal.rules.games import Game
from samedeal.rules.moves import Move
from samedeal.rules.table import Table

# `unordered` plays the plain player's moves in any order. `varied` plans in a new style each try.
Member: TypeAlias = Literal[Skill, "unordered", "varied"]


class Trial(Struct, frozen=True):
    """A member plays a deal `tries` times, and must win from `fewest` to `most` of them."""

    member: Member
    tries: int
    fewest: int
    most: int

    def passes(self, table: Table) -> bool:
        """Plays only until the remaining tries could not change the answer."""
        results, won, left = lines(self.member, table, self.tries), 0, self.tries
        while won <= self.most and won + left >= self.fewest:
            if won >= self.fewest and won + left <= self.most:
                return True
            won += next(results) is not None
            left -= 1
        return False


def at_least(wins: int, tries: int, member: Member) -> Trial:
    return Trial(member, tries, fewest=wins, most=tries)


def at_most(wins: int, tries: int, member: Member) -> Trial:
    return Trial(member, tries, fewest=0, most=wins)


def lines(member: Member, table: Table, tries: int) -> Iterator[list[Move] | None]:
    """The moves of each try, or None where it was lost. They are the same every time."""
    for number in range(tries):
        end, moves = play_out(_player(member, table.game, Random(number)), table)
        yield moves if end.won else None


def _player(member: Member, game: Game, rng: Random) -> Player:
    if member == "unordered":
        return GreedyPlayer(rng, noise=1000)
    if member == "varied":
        return Planner(game, random_style(game, rng), rng)
    return make_player(member, rng)
