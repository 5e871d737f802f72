"""A deal's grade is the share of its tries that the plain careful player wins."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Literal, TypeAlias

from samedeal.players.players import make_player, play_out
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import find_game
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal.solver import relaxation
from samedeal.solver.state import state_of

Grade: TypeAlias = Literal["fair", "easy", "hard"]

VERSION = 2
"""Raised whenever a grade changes its meaning, so that seeds graded earlier are dropped."""

TRIES = 20
WINS: dict[Grade, range] = {
    "fair": range(6, TRIES + 1),
    "easy": range(16, TRIES + 1),
    "hard": range(1, 6),
}


def find_seed(game_id: str, grade: Grade, seeds: Iterable[str]) -> str | None:
    """The first of the seeds whose deal has the grade."""
    game = find_game(game_id)
    return next((seed for seed in seeds if has_grade(deal_seed(game, seed), grade)), None)


def winning_line(game_id: str, seed: str) -> list[Move] | None:
    """The first won try. Every deal that has a grade has one."""
    return next(filter(None, tries(deal_seed(find_game(game_id), seed))), None)


def has_grade(table: Table, grade: Grade) -> bool:
    """Plays only until the remaining tries could not change the answer."""
    wanted = WINS[grade]
    fewest, most = 0, TRIES
    for line in tries(table):
        if line:
            fewest += 1
        else:
            most -= 1
        if most < wanted.start or fewest >= wanted.stop:
            return False
        if fewest in wanted and most in wanted:
            return True
    return False


def tries(table: Table) -> Iterator[list[Move] | None]:
    """The moves of each try, or None where it was lost. A deal that is proven lost is not tried."""
    if relaxation.proves_lost(table.game, state_of(table)):
        return
    for number in range(TRIES):
        end, moves = play_out(make_player("plain", Random(number)), table)
        yield moves if end.won else None
