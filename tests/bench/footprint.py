"""What an archived race leaves in Redis: `python -m tests.bench.footprint`.

Each race is played by the real rules, recorded, counted and moved to an archive. The figure is the
growth of Redis's `used_memory`. The players exist beforehand, and are measured apart.
"""

import asyncio
import pickle
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from samedeal.features.archive.moves import Mover, Outcome
from samedeal.features.ghosts.ghosts import store_ghost
from samedeal.features.ghosts.runs import RecordedRun
from samedeal.features.tournaments.races import REPORTS
from samedeal.infra.clock import DAY_MS
from samedeal.infra.event_log import Head
from samedeal.infra.keys import PARTITIONS, RaceKeys, new_id, partition_key
from samedeal.race.events import Assignment, Series
from samedeal.race.policies import DAILY, RATED, TOURNAMENT
from tests.bench.history import LOSER, WINNER, add_players
from tests.records.logs import NOON
from tests.support.ladders import match_result
from tests.support.runs import against, alone
from tests.support.seasons import MATCH, finished, open_node, put
from tests.support.servers import RedisServer

RACES, CLUB = 600, 20
LARGE_CLUB, ITS_EARLIER_RACES = 300, 20_000
PRIVATE, DEFAULTS = ("--stream-node-max-bytes", "1024"), ()

_AT_ONCE = 25


@cache
def _played(**terms):
    """With a win, which leaves more than any other end does."""
    log = finished(WINNER, LOSER, won_in_ms=200_000, **terms)
    return pickle.dumps((log.events, log.race))


async def _duel(node, winner, loser, **terms):
    renamed = _played(**terms).replace(WINNER.encode(), winner.encode())
    events, race = pickle.loads(renamed.replace(LOSER.encode(), loser.encode()))
    keys = RaceKeys(new_id())
    await node.store.logs.append(keys, Head(), events, None, race)
    return keys.id


async def unlisted(node, winner, loser):
    return await _duel(node, winner, loser, creator=WINNER)


async def listed(node, winner, loser):
    return await _duel(node, winner, loser, creator=WINNER, listed=True)


async def _rematch(node, winner, loser, **terms):
    series = Series(first="thefirstrace", number=2, previous="thefirstrace", origin="thefirstrace")
    race = await _duel(node, winner, loser, creator=WINNER, series=series, **terms)
    await node.store.logs.link_rematch(RaceKeys(new_id()), race)
    return race


async def rematch(node, winner, loser):
    return await _rematch(node, winner, loser)


async def tournament(node, winner, loser):
    assignment = Assignment("tournament22", 1, 1, (WINNER, LOSER), 2)
    race = await _duel(node, winner, loser, policy=TOURNAMENT, assignment=assignment)
    # A tournament does this once it has logged the outcome.
    await node.store.database.call("ZREM", RaceKeys(race).shared(REPORTS), race)
    return race


async def quick_match(node, winner, loser):
    return await _duel(node, winner, loser, **MATCH)


async def rated_rematch(node, winner, loser):
    return await _rematch(node, winner, loser, listed=True, policy=RATED)


async def daily(node, player, _):
    """Each on a day of its own, which is the dearest case: the day's board is new too."""
    days = await node.store.database.call("INCR", "days")
    return await put(node.store, finished(player, policy=DAILY, embargo_until=NOON + days * DAY_MS))


async def ghost(node, player, owner):
    """Each against a ghost of its own, whose source is not measured."""
    log = alone(owner, moves=5)
    source = await put(node.store, log)
    await store_ghost(node.hub, RecordedRun(source, log.race, 0))
    await node.results.remove_from_outbox(source)
    assert await Mover(node.store).move(RaceKeys(source)) == Outcome.MOVED
    return await put(node.store, against(source, player, 10))


DUELS = (unlisted, listed, rematch, tournament, quick_match, rated_rematch)
KINDS = (*DUELS, daily, ghost)


def open_redis(folder, settings):
    # Redis would take 24 KB for each kind of command when it first sees one.
    return RedisServer(folder, "--appendonly", "no", "--latency-tracking", "no", *settings)


def used_memory(redis):
    """Without connections' buffers and the home page's lists, which do not grow."""
    redis.command("DEL", *(partition_key(each, "lately") for each in PARTITIONS))
    buffers = sum(int(each["tot-mem"]) for each in redis.command("CLIENT LIST"))
    return redis.command("INFO", "memory")["used_memory"] - buffers


async def bytes_a_race(redis, kind, races, club=None, earlier=0):
    """On a new site, among so many regulars or else between two new guests each time."""
    redis.command("FLUSHALL")
    with TemporaryDirectory() as archive:
        async with open_node(redis.url, archive=archive) as node:
            # The first race loads the scripts.
            await _archive(node, kind, [await add_players(node, 2)])
            random, players = Random(1), await add_players(node, club or 2 * races)
            pairs = zip(players[::2], players[1::2], strict=True)
            if club:
                pairs = (random.sample(players, 2) for _ in range(races))
            await _add_results(node, players, earlier)
            before = used_memory(redis)
            await _archive(node, kind, list(pairs))
            return (used_memory(redis) - before) / races


async def bytes_a_player(redis, players):
    redis.command("FLUSHALL")
    async with open_node(redis.url) as node:
        await add_players(node, 1)
        before = used_memory(redis)
        for _ in range(players // _AT_ONCE):
            await add_players(node, _AT_ONCE)
        return (used_memory(redis) - before) / players


async def _add_results(node, players, count):
    """Quick matches without logs, after which the players' rows are no longer small."""
    random = Random(2)
    for _ in range(count // _AT_ONCE):
        pairs = (random.sample(players, 2) for _ in range(_AT_ONCE))
        results = (match_result(*pair, race=new_id()) for pair in pairs)
        await node.results.append([replace(each, creator="") for each in results])
    await node.recorder.count()


async def _archive(node, kind, pairs):
    mover = Mover(node.store)
    for first in range(0, len(pairs), _AT_ONCE):
        races = await asyncio.gather(*(kind(node, *pair) for pair in pairs[first:][:_AT_ONCE]))
        await asyncio.gather(*map(node.recorder.record, races))
        await node.recorder.count()
        moves = await asyncio.gather(*(mover.move(RaceKeys(each)) for each in races))
        assert set(moves) == {Outcome.MOVED}


async def main():
    for name, settings in {"The private Redis": PRIVATE, "Redis's defaults": DEFAULTS}.items():
        with TemporaryDirectory() as folder, open_redis(Path(folder), settings) as redis:
            print(f"{name}. A player: {await bytes_a_player(redis, 2 * RACES):.0f} bytes")
            print(f"{'':14}{f'club of {CLUB}':>12}{'new guests':>12}")
            for kind in KINDS:
                sizes = [await bytes_a_race(redis, kind, RACES, club) for club in (CLUB, None)]
                print(f"{kind.__name__:14}{sizes[0]:12.0f}{sizes[1]:12.0f}", flush=True)
            size = await bytes_a_race(redis, quick_match, RACES, LARGE_CLUB, ITS_EARLIER_RACES)
            print(f"A quick match among {LARGE_CLUB}, after {ITS_EARLIER_RACES:,}: {size:.0f}")


if __name__ == "__main__":
    asyncio.run(main())
