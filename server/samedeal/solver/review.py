"""Where a run went wrong: the command after which its deal could no longer be won."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import count
from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal.solver.solver import MAX_STATES, Verdict, solve

Outcome: TypeAlias = Literal["won", "still_winnable", "thrown_away", "lost_from_deal", "unknown"]

# Steps of search for each table in the first round, and their growth from round to round.
_FIRST_STEPS = 500
_GROWTH = 4


class Review(Struct, frozen=True):
    """What was proven. The numbers count commands, so 0 is the deal.

    `line` wins from the table after `winnable_after` commands. After `lost_after` commands, and
    from then on, nothing wins. For `thrown_away` the two are neighbours, so `lost_after` is the
    number of the fatal command. For `unknown` it lies between them, and either may be None.
    """

    outcome: Outcome
    winnable_after: int | None = None
    lost_after: int | None = None
    line: tuple[Move, ...] = ()


def review(tables: Sequence[Table], should_stop: Callable[[], bool]) -> Review:
    """`tables` is the deal and the table after each command, undos included, every card known."""
    if tables[-1].won:
        return Review("won", winnable_after=len(tables) - 1)
    commands = _without_detours(tables)
    bounds = _Bounds([tables[command] for command in commands], should_stop)
    max_steps = _FIRST_STEPS
    while not bounds.meet and not should_stop() and max_steps < _GROWTH * MAX_STATES:
        bounds.narrow(max_steps)
        max_steps *= _GROWTH

    winnable_after = commands[bounds.winnable] if bounds.winnable >= 0 else None
    if bounds.lost == 0:
        return Review("lost_from_deal", lost_after=0)
    if bounds.lost == len(commands):
        outcome: Outcome = "still_winnable" if bounds.meet else "unknown"
        return Review(outcome, winnable_after, None, bounds.line)
    outcome = "thrown_away" if bounds.meet else "unknown"
    return Review(outcome, winnable_after, commands[bounds.lost - 1] + 1, bounds.line)


def _without_detours(tables: Sequence[Table]) -> list[int]:
    """For each table on the way to the last, the number of the latest command that led to it.

    Each can be reached from the one before, so once one is lost, so are all that follow.
    """
    path: dict[tuple[int, tuple[bytes, ...]], int] = {}
    for command, table in enumerate(tables):
        key = table.redeals, tuple(table.piles.values())
        while key in path:
            path.popitem()
        path[key] = command
    return list(path.values())


class _Bounds:
    """The last table of a path that is proven winnable, and the first that is proven lost."""

    def __init__(self, path: Sequence[Table], should_stop: Callable[[], bool]) -> None:
        self._path = path
        self._should_stop = should_stop
        self.winnable, self.lost = -1, len(path)
        self.line: tuple[Move, ...] = ()

    @property
    def meet(self) -> bool:
        return self.winnable + 1 == self.lost

    def narrow(self, max_steps: int) -> None:
        """Close in from both sides, past tables that are too hard for now."""
        tried: set[int] = set()

        def verdict(index: int) -> Verdict:
            if self.winnable < index < self.lost and index not in tried:
                tried.add(index)
                self._examine(index, max_steps)
            if index <= self.winnable:
                return "winnable"
            return "lost" if index >= self.lost else "unknown"

        indexes = range(len(self._path))
        verdict(indexes[-1])
        bisect_left(indexes, True, key=lambda index: verdict(index) == "lost")
        bisect_left(indexes, True, key=lambda index: verdict(index) != "winnable")

    def _examine(self, index: int, max_steps: int) -> None:
        steps = count()
        solution = solve(self._path[index], lambda: next(steps) >= max_steps or self._should_stop())
        if solution.verdict == "winnable":
            self.winnable, self.line = index, solution.moves
        elif solution.verdict == "lost":
            self.lost = index
