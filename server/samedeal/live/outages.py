"""Finds the outages that ran into a race.

While a partition has a monitored race, every node sends it a heartbeat each second. An
outage is a long gap between heartbeats, so it takes all nodes to be away, not only one of them.
"""

import asyncio
from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys, partition_key
from samedeal.infra.redis.database import Script
from samedeal.infra.timers import Timers, wake_up
from samedeal.race.commands import Command, Interrupt
from samedeal.race.state import Race

LONGEST_GAP_MS = 3000

_HEARTBEAT_MS = 1000
_OUTAGES_KEPT = 64
# The set of the monitored races. Older releases, which kept only rated ones in it, read it too.
_MONITORED = "rated"

_HEARTBEAT = Script(__package__, "heartbeat")


class Outage(NamedTuple):
    start: int
    end: int


def index_monitored(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.over:
        yield "SREM", keys.shared(_MONITORED), keys.id
    elif _is_monitored(race):
        yield "SADD", keys.shared(_MONITORED), keys.id
        # A backup holds no heartbeats, so a restored race's outage begins at its last event.
        yield "HSETNX", keys.shared("uptime"), "covered", race.at
        yield wake_up(keys.partition, _MONITORED, race.at)


class Outages:
    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._database = timers.database

    async def run(self) -> None:
        await self._timers.watch(_MONITORED, self.heartbeat)

    def keep_monitoring(self, keys: RaceKeys, race: Race) -> None:
        """For a race that this node serves. One that an older release began had no wake-up."""
        if _is_monitored(race) and not race.over:
            self._timers.wake(keys.partition, _MONITORED, self._timers.clock.now() + _HEARTBEAT_MS)

    async def before_finish(self, keys: RaceKeys, race: Race) -> Command | None:
        """What to log just before the end of a race that is about to finish."""
        outages = await self.during(keys, race)
        return Interrupt(tuple(outages)) if outages else None

    async def ran_into(self, keys: RaceKeys, race: Race) -> bool:
        """A race that has started says so itself. For a cancelled lobby, the heartbeats do."""
        if race.status != "cancelled":
            return race.interrupted
        return await self.ran_into_lobby(keys, race)

    async def ran_into_lobby(self, keys: RaceKeys, race: Race) -> bool:
        """For a race that has been cancelled, or whose countdown has begun."""
        opened = race.created.at
        closed = race.starts_at - race.settings.countdown_s * 1000 if race.starts_at else race.at
        covered = await self._database.call("HGET", keys.shared("uptime"), "covered")
        # The lobby may have closed before any heartbeat could record the outage's end.
        gaps = [Outage(int(covered or 0), closed), *await self._gaps(keys)]
        return any(min(end, closed) - max(start, opened) > LONGEST_GAP_MS for start, end in gaps)

    async def during(self, keys: RaceKeys, race: Race) -> list[Outage]:
        """The outages that overlap a race's playing time, the latest first."""
        # Nobody sends heartbeats to an idle partition, but a node reached it to log the countdown.
        countdown_at = race.starts_at - race.settings.countdown_s * 1000
        return [
            outage
            for start, end in await self._gaps(keys)
            if (outage := Outage(max(start, countdown_at), end)).start < race.last_moment
            and end > race.starts_at
            and end - outage.start > LONGEST_GAP_MS
        ]

    async def _gaps(self, keys: RaceKeys) -> list[Outage]:
        # An outage that has only just ended is not recorded until the next heartbeat.
        await self.heartbeat(keys.partition)
        last_end, listed = await asyncio.gather(
            self._database.call("HGET", keys.shared("uptime"), "outage"),
            self._database.call("LRANGE", keys.shared("outages"), 0, -1),
        )
        gaps = [Outage(*map(int, each.split())) for each in listed]
        if last_end and int(last_end) not in (gap.end for gap in gaps):
            # An older release recorded it, with its end only.
            gaps.insert(0, Outage(int(last_end) - LONGEST_GAP_MS - 1, int(last_end)))
        return gaps

    async def heartbeat(self, partition: int) -> float:
        # Read first. While replicas are behind, a write still lands although moves are refused.
        if not await self._database.call("EXISTS", partition_key(partition, _MONITORED)):
            return inf
        keys = [partition_key(partition, name) for name in ("uptime", "outages")]
        now = self._timers.clock.now()
        await self._database.run(_HEARTBEAT, keys, now, LONGEST_GAP_MS, _OUTAGES_KEPT)
        # On the full second, so that all partitions share one round trip and one fsync.
        return now - now % _HEARTBEAT_MS + _HEARTBEAT_MS


def _is_monitored(race: Race) -> bool:
    """A lobby that costs something to miss is monitored too, so that nobody is blamed wrongly."""
    return bool(race.starts_at or race.policy.rated or race.created.assignment)
