"""Plays one seat at a level's skill and pace, in the server or from the command line."""

from collections.abc import Awaitable, Callable
from random import Random
from time import monotonic
from typing import Protocol, TypeAlias

from samedeal.features.bots.levels import Level
from samedeal.players.players import Skill
from samedeal.protocol.views import RaceView, SeatView
from samedeal.records.fast_forward import people_are_settled
from samedeal.rules.moves import Move
from samedeal.rules.playing import can_finish
from samedeal.rules.table import Table

# Runs `planning.plan` away from the event loop.
Planner: TypeAlias = Callable[[Skill, Table, int], Awaitable[list[Move]]]
Sleep: TypeAlias = Callable[[float], Awaitable[None]]

_HURRIED_PAUSE_S = 0.2


class Racer(Protocol):
    """A seat as its racer sees it: the Python client's `Racer`, or the server's `HubRacer`."""

    @property
    def race(self) -> RaceView: ...

    @property
    def seat(self) -> SeatView: ...

    @property
    def table(self) -> Table: ...

    @property
    def racing(self) -> bool: ...

    async def play(self, move: Move) -> object: ...

    async def finish(self) -> object: ...

    async def stop(self) -> object: ...


class Bot:
    """It needs no memory of earlier moves, so another process can take over its seat at any time.

    The racer must be up to date after each `sleep`.
    """

    def __init__(self, racer: Racer, level: Level, planner: Planner, sleep: Sleep) -> None:
        self._racer = racer
        self._level = level
        self._planner = planner
        self._sleep = sleep
        self._rng = Random()
        self._moved_at = 0.0

    async def run(self) -> None:
        """Play until the run has ended. After the racer has raised, it may be called again."""
        self._moved_at = monotonic()
        while self._racer.racing:
            await self._play_one_plan()

    async def _play_one_plan(self) -> None:
        racer, level, rng = self._racer, self._level, self._rng
        table = racer.table
        plan = await self._planner(level.skill, table, rng.getrandbits(64))
        for step, move in enumerate(level.as_played(rng, table, plan) or [None]):
            finishing = can_finish(table)
            await self._pause(move, fresh=step == 0)
            # Time has run out, something else has played this seat, or a failover has lost moves.
            if not racer.racing or racer.table.visible() != table.visible():
                return
            if finishing:
                await racer.finish()
            elif move is None or _concedes(racer.race, racer.seat):
                await racer.stop()
            else:
                await racer.play(move)
            if not racer.racing:
                return
            table, self._moved_at = racer.table, monotonic()

    async def _pause(self, move: Move | None, fresh: bool) -> None:
        """The time spent on planning counts towards the pause."""
        race, seat, game = self._racer.race, self._racer.seat, self._racer.table.game
        pause = self._level.pause_s(self._rng, game, move, first=not seat.moves, fresh=fresh)
        # Only the server's bots hurry, because a result can label only their times as hurried.
        if seat.level and _only_keeps_people_waiting(race, seat):
            pause = min(pause, _HURRIED_PAUSE_S)
        await self._sleep(self._moved_at + pause - monotonic())


def _only_keeps_people_waiting(race: RaceView, own: SeatView) -> bool:
    """Never in a tournament, where the bots' own places and scores count towards the table."""
    people = (seat for seat in race.seats if not seat.level and seat.seat != own.seat)
    return not race.tournament and people_are_settled(people, own.score)


def _concedes(race: RaceView, own: SeatView) -> bool:
    """It stops once somebody has won, because hurrying would give it an unearned time."""
    return _only_keeps_people_waiting(race, own) and any(
        seat.status == "won" for seat in race.seats
    )
