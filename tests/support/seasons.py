"""Finished races made without waiting for them, and a league without a server round it."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

from samedeal.features.deals.stock import Seeds
from samedeal.features.profiles.profiles import Profiles
from samedeal.features.ratings.leaderboards import Leaderboards
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.counting import ResultCounter
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.effort import different_moves, effort
from samedeal.features.results.log import ResultLog
from samedeal.features.results.recorder import ResultRecorder
from samedeal.hosting.lifespan import open_services
from samedeal.infra.event_log import Head
from samedeal.infra.keys import PARTITIONS, RaceKeys, new_id, partition_key
from samedeal.players.grading import most_telling
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race import policies
from samedeal.web.config import Config
from tests.records.logs import Log
from tests.support.deals import winnable
from tests.support.stocks import scoring_move

MATCH = {"policy": policies.MATCH, "listed": True}


def finished(*players, won_in_ms=None, listed=False, tied=False, idle=(), later_ms=0, **plan):
    """A race at Munger that the players end in the order given. The first may clear the deal.

    In a rated race all really play, but for those who are `idle`.
    """
    seed, line = winnable("munger")
    log = Log(Settings("munger", len(players), listed=listed), seed, **plan)
    log.wait(later_ms)
    log.start(*players)
    if won_in_ms:
        log.play(players[0], *line[:-1], pause=0)
        log.play(players[0], line[-1], pause=won_in_ms)
    for player in players[bool(won_in_ms) :]:
        moves = iter(line)
        while not (tied or player in idle or _has_played(log, player)):
            log.play(player, next(moves), pause=1)
        log.play(player, Stop, pause=1)
    return log


def _has_played(log, player):
    seat = log.seat(player)
    return seat.score and (not log.race.rated or effort(different_moves(seat)) == 1)


async def put(store, log, race_id=None):
    """Store a log, which leaves it in its outbox. Returns the race's id."""
    keys = RaceKeys(race_id or new_id())
    await store.logs.append(keys, Head(), log.events, None, log.race)
    return keys.id


def season(players, races, seed=1):
    """Quick matches and friendly races, listed and not."""
    random = Random(seed)
    for number in range(races):
        terms = MATCH if number % 3 else {"listed": number % 2 == 0}
        racers = random.sample(players, 2 if number % 3 else random.randint(1, 3))
        won_in_ms = random.choice([None, None, random.randrange(60_000, 300_000)])
        yield finished(*racers, won_in_ms=won_in_ms, later_ms=number * 1000, **terms)


class Node:
    """It does nothing unasked, and its clock can be put forward."""

    def __init__(self, services):
        self.services, self.store, self.hub = services, services.store, services.hub
        self.stopping = services.stopping
        self.results, self.derived, self.seeds = (
            services[ResultLog],
            services[DerivedStore],
            services[Seeds],
        )
        self.recorder = services[ResultRecorder]
        self.leaderboards, self.profiles = services[Leaderboards], services[Profiles]
        self.counter, self.counted = services[ResultCounter], services[CountedResults]

    def skip(self, ms):
        earlier = self.store.clock.now
        self.store.clock.now = lambda: earlier() + ms

    async def stock(self, *seeds):
        """Munger deals, for a daily run or a quick match."""
        for grade in {"fair", most_telling("munger")}:
            await self.seeds.add("munger", grade, *seeds)

    async def scoring_moves(self, race_id):
        """Moves that give points on a race's secret deal, which is from `fill_stocks`."""
        return [scoring_move((await self.hub.race(race_id)).opening)]

    async def players(self, names):
        return [(await self.store.players.add(name)).id for name in names.split()]

    async def outboxes(self):
        """The races in them, in the order that they ended."""
        outboxes = (partition_key(partition, "outbox") for partition in PARTITIONS)
        reads = (self.store.database.call("ZRANGE", each, 0, -1, "WITHSCORES") for each in outboxes)
        words = [word for reply in await asyncio.gather(*reads) for word in reply]
        ended = sorted(zip(map(float, words[1::2]), words[::2], strict=True))
        return [race_id.decode() for _, race_id in ended]

    async def score(self):
        """What a server's recorder does, one step after another."""
        for race_id in await self.outboxes():
            await self.recorder.record(race_id)
        await self.counter.catch_up(self.derived)

    async def play(self, *logs):
        race_ids = []
        for log in logs:
            race_ids.append(await put(self.store, log))
            await self.recorder.record(race_ids[-1])
        await self.counter.catch_up(self.derived)
        return race_ids


@asynccontextmanager
async def open_node(url, deal_pool=0, **config):
    async with open_services(Config(redis_url=url, deal_pool=deal_pool, **config)) as services:
        yield Node(services)


async def derived(store):
    """Every derived key and its content, whatever the generation. There must be only one."""
    call, found, generations = store.database.call, {}, set()
    readers = {
        b"string": ("GET",),
        b"hash": ("HGETALL",),
        b"list": ("LRANGE", 0, -1),
        b"zset": ("ZRANGE", 0, -1, "WITHSCORES"),
    }
    async for key in store.database.scan("sd:{league}:t*:[0-9]*"):
        generation, name = key.split(":", 4)[3:]
        command, *arguments = readers[await call("TYPE", key)]
        value = await call(command, key, *arguments)
        if command == "HGETALL":
            value = dict(zip(value[::2], value[1::2], strict=True))
        found[name] = value
        generations.add(generation)
    assert len(generations) <= 1
    return found
