"""Which races an outage ran into. Time passes here only when a test moves the clock."""

from contextlib import AsyncExitStack, aclosing

import pytest

from samedeal.infra.clock import Clock
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Database, Unavailable
from samedeal.infra.redis.url import read_url
from samedeal.live.hub import Hub
from samedeal.live.store import Store, open_store
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Play, Ready, Stop
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.policies import FRIENDLY, MATCH
from samedeal.records.judge import judge

KEYS = RaceKeys("222222222222")
CREATED_AT = 1_800_000_000_000
COUNTDOWN_S, LIMIT_S = 5, 20


class World:
    """One match, and the nodes that serve it."""

    def __init__(self, url, stack):
        self.now = CREATED_AT
        self._url, self._stack = url, stack

    async def node(self):
        store = await self._stack.enter_async_context(open_store(self._url))
        return await self._stack.enter_async_context(aclosing(Hub(store, 60_000)))

    async def count_down(self, hub, policy=MATCH):
        settings = Settings("munger", countdown_s=COUNTDOWN_S, time_limit_s=LIMIT_S)
        commands = [(player, command) for command in (Join(), Ready()) for player in "ab"]
        await hub.create(Plan(settings=settings, deal="example", policy=policy), commands, KEYS.id)

    async def run(self, *spans):
        """Each span is a number of seconds, and the node that is up during them or None."""
        for seconds, hub in spans:
            for _ in range(seconds):
                self.now += 1000
                if hub:
                    await hub.store.outages.heartbeat(KEYS.partition)

    async def finish(self, hub):
        if not (await hub.race(KEYS.id)).over:
            for player in "ab":
                await hub.command(KEYS.id, player, Stop(1))
        race = judge(await hub.store.logs.read(KEYS.id))
        assert race.status == "finished"
        return race


@pytest.fixture
async def world(redis, monkeypatch):
    async with AsyncExitStack() as stack:
        world = World(redis.url, stack)
        monkeypatch.setattr(Clock, "now", lambda _: world.now)
        yield world


async def test_a_race_is_unrated_by_just_the_long_outages_that_reach_its_playing_time(world, redis):
    cases = {
        "none": (10, 0, 0, False),
        "a short one": (7, 2, 3, False),
        "in the race": (7, 4, 3, True),
        "that has only just ended": (7, 4, 0, True),
        "within the countdown": (0, 3, 5, False),
        "from the countdown into the race": (2, 4, 3, True),
        "from the countdown past the end": (2, 30, 0, True),
        "from the race past the end": (10, 30, 0, True),
    }
    for case, (before_s, outage_s, after_s, interrupted) in cases.items():
        redis.command("FLUSHALL")
        hub = await world.node()
        await world.count_down(hub)
        await world.run((before_s, hub), (outage_s, None), (after_s, hub))

        race = await world.finish(hub)

        assert (race.interrupted, race.rated) == (interrupted, not interrupted), case


@pytest.mark.parametrize("serves_for_s", [0, 8])
async def test_a_node_that_takes_over_from_another_sees_no_outage(world, serves_for_s):
    first = await world.node()
    await world.count_down(first)
    await world.run((10, first), (1, None))
    second = await world.node()
    await world.run((serves_for_s, second))

    assert (await world.finish(second)).rated


@pytest.mark.parametrize("policy", [MATCH, FRIENDLY])
async def test_each_outage_is_logged_with_its_length(world, policy):
    hub = await world.node()
    await world.count_down(hub, policy)
    await world.run((6, hub), (4, None), (2, hub), (6, None))

    assert (await world.finish(hub)).outages == (
        (CREATED_AT + 6_000, CREATED_AT + 11_000),
        (CREATED_AT + 12_000, CREATED_AT + 18_000),
    )
    assert (await hub.view(KEYS.id, None)).outage_ms == 11_000


@pytest.mark.parametrize("policy", [MATCH, FRIENDLY])
async def test_a_race_of_format_1_is_marked_as_its_verifier_expects(world, monkeypatch, policy):
    monkeypatch.setattr("samedeal.race.creation.FORMAT_VERSION", 1)
    hub = await world.node()
    await world.count_down(hub, policy)
    await world.run((6, hub), (4, None))

    race = await world.finish(hub)

    assert (race.interrupted, race.outages) == (policy.rated, ())


async def test_a_restored_races_outage_begins_at_its_last_move(world, redis):
    hub = await world.node()
    await world.count_down(hub)
    await world.run((10, hub))
    race = await hub.command(KEYS.id, "a", Play(1, "draw"))
    redis.command("DEL", KEYS.shared("uptime"), KEYS.shared("outages"))
    await world.run((7, None))
    for effect in hub.store.logs.effects.index(KEYS, None, race):
        redis.command(*effect)
    await world.run((9, hub))

    assert (await world.finish(hub)).outages == ((race.at, race.at + 8000),)


async def test_an_outage_that_an_older_release_recorded_counts(world, redis):
    hub = await world.node()
    await world.count_down(hub)
    await world.run((10, hub))
    redis.command("HSET", KEYS.shared("uptime"), "outage", world.now - 1000)

    assert (await world.finish(hub)).interrupted


async def test_a_primary_whose_replicas_are_behind_gets_no_heartbeat(world, redis, monkeypatch):
    monkeypatch.setattr("samedeal.infra.redis.barrier._REPLICA_WAIT_MS", 1)
    hub = await world.node()
    await world.count_down(hub)
    await world.run((6, hub))

    async with aclosing(Database(read_url(redis.url), replicas=1)) as database:
        for _ in range(4):
            await world.run((1, None))
            with pytest.raises(Unavailable):
                await Store(database).outages.heartbeat(KEYS.partition)

    assert (await world.finish(hub)).interrupted
