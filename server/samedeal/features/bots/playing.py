"""A bot's run. It has a racer's seat and nothing else, in the server's process or outside it."""

import asyncio
from collections.abc import Awaitable, Callable
from random import Random
from time import monotonic
from typing import TypeAlias

from samedeal.features.bots.levels import Level
from samedeal.players.players import Skill
from samedeal.protocol.views import RaceView, SeatView
from samedeal.records.hurrying import only_keeps_waiting
from samedeal.rules.moves import Move
from samedeal.rules.playing import can_finish
from samedeal.rules.table import Table
from samedeal_client import Racer, Refused

# Runs `thinking.plan` away from the event loop.
Think: TypeAlias = Callable[[Skill, Table, int], Awaitable[list[Move]]]

_HURRIED_PAUSE_S = 0.2


class Bot:
    """It keeps nothing that it needs, so another can take over the seat at any move."""

    def __init__(self, racer: Racer, level: Level, think: Think) -> None:
        self._racer = racer
        self._level = level
        self._think = think
        self._rng = Random()
        self._moved_at = 0.0

    async def run(self) -> None:
        """Returns when its run has ended. Raises `ClientError`."""
        racer = self._racer
        await racer.ready()
        await racer.started()
        self._moved_at = monotonic()
        while racer.racing:
            try:
                await self._think_and_play()
            except Refused as refusal:
                if refusal.code == "rate_limited":  # The run has had all the moves that it may.
                    await racer.stop()
                elif refusal.code != "conflict":
                    raise

    async def _think_and_play(self) -> None:
        racer, level, rng = self._racer, self._level, self._rng
        table = racer.table
        plan = await self._think(level.skill, table, rng.getrandbits(64))
        for step, move in enumerate(level.as_played(rng, table, plan) or [None]):
            finishing = can_finish(table)
            await self._pause(move, fresh=step == 0)
            # Another connection has played this seat, or the server has lost moves.
            if racer.table.visible() != table.visible():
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
        """The time that thinking took is part of it."""
        race, seat, game = self._racer.race, self._racer.seat, self._racer.table.game
        pause = self._level.pause_s(self._rng, game, move, first=not seat.moves, fresh=fresh)
        # A result can say that a bot hurried only of the server's own.
        if seat.level and _only_keeps_people_waiting(race, seat):
            pause = min(pause, _HURRIED_PAUSE_S)
        await asyncio.sleep(self._moved_at + pause - monotonic())


def _only_keeps_people_waiting(race: RaceView, own: SeatView) -> bool:
    people = (seat for seat in race.seats if not seat.level and seat.seat != own.seat)
    return only_keeps_waiting(people, own.score)


def _concedes(race: RaceView, own: SeatView) -> bool:
    """To hurry after a winner would give it a time that it has not earned."""
    return _only_keeps_people_waiting(race, own) and any(
        seat.status == "won" for seat in race.seats
    )
