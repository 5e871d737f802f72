"""Finds the races that a player made or was handed, by an index that each append keeps."""

import asyncio
from collections.abc import Iterator

from samedeal.infra.archive.problems import ArchiveAway
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import PARTITIONS, RaceKeys, partition_key
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.hosted import HostedRace
from samedeal.race.state import Race
from samedeal.race.views import race_url

MOST_RACES = 20
KEPT_MS = 30 * 24 * 60 * 60 * 1000

_ORDER = {"waiting": 0, "countdown": 1, "racing": 1, "finished": 2}


def index_hosted(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    """A host has a set in each partition, since an append can touch no other."""
    if race.host is None or race.settings.seats == 1:
        return
    for player in filter(None, {race.created.creator, race.host.owner}):
        key = keys.shared(_index_of(player))
        if _is_shown(race, player):
            # A race that is not over outranks every finished one.
            yield "ZADD", key, race.at + (0 if race.over else KEPT_MS), keys.id
            yield "ZREMRANGEBYRANK", key, 0, -MOST_RACES - 1
            yield "PEXPIRE", key, KEPT_MS
        else:
            yield "ZREM", key, keys.id


async def hosted_races(hub: Hub, player: str) -> tuple[list[HostedRace], ArchiveAway | None]:
    """Those that can be read, and the archive's outage if that hides others."""
    ids = await _latest_ids(hub, player)
    found = await asyncio.gather(*(_summary(hub, race_id, player) for race_id in ids))
    races = [each for each in found if isinstance(each, HostedRace)]
    races.sort(key=lambda race: (_ORDER[race.status], -race.at))
    return races, next((each for each in found if isinstance(each, ArchiveAway)), None)


async def _latest_ids(hub: Hub, player: str) -> list[str]:
    bounds = (hub.store.clock.now() - KEPT_MS, "+inf", "BYSCORE", "WITHSCORES")
    keys = (partition_key(each, _index_of(player)) for each in PARTITIONS)
    pages = await asyncio.gather(*(hub.store.database.call("ZRANGE", key, *bounds) for key in keys))
    scores = {
        race_id.decode(): float(score)
        for page in pages
        for race_id, score in zip(page[::2], page[1::2], strict=True)
    }
    return sorted(scores, key=scores.__getitem__, reverse=True)[:MOST_RACES]


async def _summary(hub: Hub, race_id: str, player: str) -> HostedRace | ArchiveAway | None:
    """The log has the last word: the entry of a host who handed the role on is not kept current."""
    try:
        race = await hub.race(race_id)
    except ArchiveAway as outage:
        return outage
    except Refusal:
        # One race that has expired or cannot be read must not hide the others.
        return None
    if not _is_shown(race, player):
        return None
    racers = [each.player for each in race.standings or race.seats.values()]
    names = await hub.store.players.names(racers)
    return HostedRace(
        id=race_id,
        url=race_url(race_id),
        game=race.created.game,
        status=race.status,
        at=race.at if race.over else race.starts_at or race.created.at,
        capacity=race.settings.seats,
        racers=[names[each] for each in racers],
    )


def _is_shown(race: Race, player: str) -> bool:
    """A finished race that the host ran in is in their history."""
    return not race.over or (race.status == "finished" and player not in race.seat_of)


def _index_of(player: str) -> str:
    return f"hosted:{player}"
