"""Finds the races whose bots no process is running, and runs them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from samedeal.features.bots.bot import Bot
from samedeal.features.bots.hub_racer import HubRacer
from samedeal.features.bots.levels import LEVELS, Level
from samedeal.features.bots.planning import plan
from samedeal.infra.event_log import Effect
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.leases import Lease
from samedeal.infra.sweeper import SetSweeper
from samedeal.infra.timers import wake_up
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.players.styles import Skill, planning_style
from samedeal.protocol.errors import Refusal
from samedeal.race.state import Race, Seat
from samedeal.race.versions import NeedsNewerVersion
from samedeal.rules.moves import Move
from samedeal.rules.table import Table

MOST_BOTS = 500

_RETRY_MS = 100
# After these a bot reads the race again and plays on: an outage, or a seat that has moved on.
_TEMPORARY_CODES = ("unavailable", "duplicate", "conflict", "out_of_order", "not_racing")


def index_bot_race(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    """A race is added when its countdown begins, by the same step that logs it."""
    if race.starts_at and any(seat.level for seat in race.seats.values()):
        yield "SREM" if race.over else "SADD", keys.shared("bots"), keys.id
        yield wake_up(keys.partition, "bots", race.at)


class BotRunner:
    """A race's bots are run by the process that holds its lease.

    If two ever overlap, as after a failover, the commands' numbers let only one play each move.
    """

    def __init__(self, hub: Hub, jobs: JobQueue, most_bots: int = MOST_BOTS) -> None:
        self._hub = hub
        self._jobs = jobs
        self._database = hub.store.database
        self._sweeper = SetSweeper(hub.store.timers, "bots", self._run_under_lease)
        self._capacity = asyncio.Semaphore(most_bots)

    def require_capacity(self) -> None:
        if self._capacity.locked():
            raise Refusal.of("bots_busy", retry_after_ms=10000)

    async def run(self) -> None:
        """When it is cancelled, its leases are free at once for another process."""
        await self._sweeper.run()

    async def _run_under_lease(self, race_id: str) -> None:
        lease = Lease(self._database, RaceKeys(race_id).own("bots-lease"))
        if not self._capacity.locked() and await lease.take():
            await lease.keep_during(self._run_race(race_id))

    async def _run_race(self, race_id: str) -> None:
        with suppress(NoSuchRace):
            race = await self._hub.race(race_id)
            async with asyncio.TaskGroup() as bots:
                for seat in race.seats.values():
                    if seat.level and seat.time_ms is None and not race.over:
                        bots.create_task(self._run_seat(race_id, seat))
            # The bots also stop at a newer release's event. Then this raises, and they stay listed.
            await self._hub.race(race_id)
        # Its bots have ended, though people may race on for an hour.
        await self._database.call("SREM", RaceKeys(race_id).shared("bots"), race_id)

    async def _run_seat(self, race_id: str, seat: Seat) -> None:
        racer = HubRacer(self._hub, race_id, seat.player)
        bot = Bot(racer, _level(seat.level), self._plan, sleep=racer.refresh)
        out_of_moves, wait_ms = False, 0
        async with self._capacity:
            while True:
                try:
                    await racer.refresh(wait_ms / 1000)
                    await racer.started()
                    return await (racer.stop() if out_of_moves and racer.racing else bot.run())
                except (NoSuchRace, NeedsNewerVersion):
                    return None
                except Refusal as refusal:
                    if refusal.reason == "too_many_moves":
                        out_of_moves = True
                    elif refusal.code not in _TEMPORARY_CODES:
                        raise
                    wait_ms = refusal.retry_after_ms or _RETRY_MS

    async def _plan(self, skill: Skill, known: Table, seed: int) -> list[Move]:
        # A player that does not search takes less time than a round trip to a worker.
        if planning_style(known.game, skill) is None:
            return plan(skill, known, seed)
        return await self._jobs.run(plan, skill, known, seed, priority=Priority.NORMAL)


def _level(name: str | None) -> Level:
    """A level that only a newer node knows is played as `expert`."""
    return next((level for each, level in LEVELS.items() if each == name), LEVELS["expert"])
