"""Whether an outage ran into a quick match, so that nobody is blamed for being absent."""

import asyncio
from collections.abc import Iterator

from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Database
from samedeal.infra.timers import wake_up
from samedeal.live.outages import LONGEST_GAP_MS
from samedeal.race.state import Race

# The set for whose races `live.outages` sends heartbeats. A race leaves it when it is over.
_MONITORED = "rated"


def monitor_lobby(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.policy.rated and race.status == "waiting":
        yield "SADD", keys.shared(_MONITORED), keys.id
        yield wake_up(keys.partition, _MONITORED, race.at)


async def had_outage(database: Database, keys: RaceKeys, race: Race) -> bool:
    """A race that has started says so itself. For a lobby, the gaps between heartbeats do."""
    if race.status != "cancelled":
        return race.interrupted
    covered, listed = await asyncio.gather(
        database.call("HGET", keys.shared("uptime"), "covered"),
        database.call("LRANGE", keys.shared("outages"), 0, -1),
    )
    # The lobby may have been cancelled before any heartbeat could record the end of an outage.
    gaps = [(int(covered or 0), race.at), *(map(int, each.split()) for each in listed)]
    opened, closed = race.created.at, race.at
    return any(min(end, closed) - max(start, opened) > LONGEST_GAP_MS for start, end in gaps)
