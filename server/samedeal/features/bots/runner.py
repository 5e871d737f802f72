"""Finds the races whose bots no process is running, and runs them."""

import asyncio
from contextlib import aclosing, suppress
from functools import partial
from math import inf
from typing import NoReturn

from samedeal.features.bots.levels import LEVELS, Level
from samedeal.features.bots.line import dial_hub
from samedeal.features.bots.playing import Bot
from samedeal.features.bots.storage import BotRaces
from samedeal.features.bots.thinking import plan
from samedeal.infra.background_tasks import BackgroundTasks
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.keys import PARTITIONS
from samedeal.infra.redis.database import Unavailable
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.players.styles import Skill, planning_style
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Seat
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from samedeal_client import Racer, Refused
from samedeal_client.channel import Channel

MOST_BOTS = 500

_LOOK_EVERY_S = 1


class BotRunner:
    """A race's bots are run by the process that holds its lease.

    Should two ever overlap, as after a failover, the numbers on their commands keep the run whole.
    """

    def __init__(self, hub: Hub, jobs: JobQueue, most_bots: int = MOST_BOTS) -> None:
        self._hub = hub
        self._jobs = jobs
        self._races = BotRaces(hub.store.database)
        self._errands = BackgroundTasks(self._run_alone)
        self._room = asyncio.Semaphore(most_bots)

    def require_room(self) -> None:
        if self._room.locked():
            raise Refusal("unavailable", "All of this server's bots are busy. Try again.", 10_000)

    async def run(self) -> NoReturn:
        """When it is cancelled, its leases are free at once for another process."""
        async with aclosing(self._errands):
            while True:
                await asyncio.gather(*map(self._look, PARTITIONS))
                await asyncio.sleep(_LOOK_EVERY_S)

    async def _look(self, partition: int) -> None:
        with suppress(Unavailable):
            for race_id in await self._races.ids(partition):
                if not self._room.locked():
                    self._errands.start(race_id)

    async def _run_alone(self, race_id: str) -> None:
        lease = self._races.lease(race_id)
        if await lease.take():
            await lease.keep_during(self._run_race(race_id))

    async def _run_race(self, race_id: str) -> None:
        with suppress(NoSuchRace):
            race = await self._hub.race(race_id)
            async with asyncio.TaskGroup() as bots:
                for seat in race.seats.values():
                    if seat.level and seat.time_ms is None and not race.over:
                        bots.create_task(self._run_seat(race_id, seat))
        await self._races.retire(race_id)

    async def _run_seat(self, race_id: str, seat: Seat) -> None:
        channel = Channel(partial(dial_hub, self._hub, race_id, seat.player), patience_s=inf)
        try:
            async with self._room, channel.opened():
                await Bot(Racer(channel), _level(seat.level), self._think).run()
        except Refused as refusal:
            # The host may ban a bot like any player. Anything else is a fault, to be tried again.
            if refusal.code not in ("unauthorized", "not_found"):
                raise

    async def _think(self, skill: Skill, known: Table, seed: int) -> list[Move]:
        # A player that does not search is quicker than the way to a worker and back.
        if planning_style(known.game, skill) is None:
            return plan(skill, known, seed)
        while True:
            try:
                return await self._jobs.run(plan, skill, known, seed, priority=Priority.NORMAL)
            except Refusal:  # A worker died, and the next job starts another.
                await asyncio.sleep(1)


def _level(name: str | None) -> Level:
    """A level from a newer server beside this one plays as the best that this one has."""
    return next((level for each, level in LEVELS.items() if each == name), LEVELS["expert"])
