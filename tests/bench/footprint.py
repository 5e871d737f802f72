"""What an archived race leaves in Redis: `python -m tests.bench.footprint`.

Each race is played by the real rules, recorded, counted and moved to an archive. The figure is the
growth of Redis's `used_memory`. The players exist beforehand, and are measured apart.
"""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from samedeal.features.archive.moves import Mover, Outcome
from samedeal.features.ghosts.ghosts import store_ghost
from samedeal.features.ghosts.runs import RecordedRun
from samedeal.infra.clock import DAY_MS
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.race.events import Assignment, Series
from samedeal.race.policies import DAILY, FRIENDLY, TOURNAMENT
from tests.bench.history import add_players
from tests.records.logs import NOON
from tests.support.runs import against, alone
from tests.support.seasons import MATCH, finished, open_node, put
from tests.support.servers import RedisServer

RACES, CLUB = 1000, 40
PRIVATE, DEFAULTS = ("--stream-node-max-bytes", "1024"), ()

_AT_ONCE = 25
_RATED = replace(FRIENDLY, title="Rated race", rated=True, bots=False)


class Site:
    def __init__(self, redis, node):
        self.redis, self.node = redis, node

    def used(self):
        """Without the buffers of connections, which come and go."""
        buffers = sum(int(each["tot-mem"]) for each in self.redis.command("CLIENT LIST"))
        return self.redis.command("INFO", "memory")["used_memory"] - buffers

    async def archive(self, kind, pairs):
        """Plays one race of this kind for each pair, and archives it."""
        node, mover = self.node, Mover(self.node.store)
        for first in range(0, len(pairs), _AT_ONCE):
            some = pairs[first : first + _AT_ONCE]
            races = await asyncio.gather(*(kind(node, *pair) for pair in some))
            await asyncio.gather(*map(node.recorder.record, races))
            await node.recorder.count()
            moves = await asyncio.gather(*(mover.move(RaceKeys(each)) for each in races))
            assert set(moves) == {Outcome.MOVED}


async def _duel(node, winner, loser, **terms):
    return await put(node.store, finished(winner, loser, **terms))


async def unlisted(node, winner, loser):
    return await _duel(node, winner, loser, creator=winner)


async def listed(node, winner, loser):
    return await _duel(node, winner, loser, creator=winner, listed=True)


async def rematch(node, winner, loser):
    previous = new_id()
    series = Series(first=previous, number=2, previous=previous, origin=previous)
    race = await _duel(node, winner, loser, creator=winner, series=series)
    await node.store.logs.link_rematch(RaceKeys(previous), race)
    return race


async def tournament(node, winner, loser):
    assignment = Assignment("tournament22", 1, 1, (winner, loser), 2)
    return await _duel(node, winner, loser, policy=TOURNAMENT, assignment=assignment)


async def quick_match(node, winner, loser):
    return await _duel(node, winner, loser, **MATCH)


async def rated(node, winner, loser):
    return await _duel(node, winner, loser, creator=winner, listed=True, policy=_RATED)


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


KINDS = (unlisted, listed, rematch, tournament, quick_match, rated, daily, ghost)


@asynccontextmanager
async def open_site(folder, settings):
    with RedisServer(folder / "redis", "--appendonly", "no", *settings) as redis:
        async with open_node(redis.url, archive=str(folder / "archive")) as node:
            yield Site(redis, node)


async def bytes_a_race(site, kind, races, club=None):
    """Among a club of so many regulars or, without one, between two new guests each time."""
    random, players = Random(1), await add_players(site.node, club or 2 * races)
    pairs = [random.sample(players, 2) if club else players[2 * n :][:2] for n in range(races)]
    before = site.used()
    await site.archive(kind, pairs)
    return (site.used() - before) / races


async def warm_up(site, races):
    """Loads the scripts, and fills the home page's lists, which then grow no more."""
    await site.archive(quick_match, [await add_players(site.node, 2)] * races)


async def main():
    for name, settings in {"The private Redis": PRIVATE, "Redis's defaults": DEFAULTS}.items():
        with TemporaryDirectory() as folder:
            async with open_site(Path(folder), settings) as site:
                await warm_up(site, 2 * RACES)
                before = site.used()
                await add_players(site.node, RACES)
                print(f"{name}. A player: {(site.used() - before) / RACES:.0f} bytes")
                print(f"{'':12}{f'club of {CLUB}':>12}{'new guests':>12}")
                for kind in KINDS:
                    sizes = [await bytes_a_race(site, kind, RACES, club) for club in (CLUB, None)]
                    print(f"{kind.__name__:12}{sizes[0]:12.0f}{sizes[1]:12.0f}", flush=True)


if __name__ == "__main__":
    asyncio.run(main())
