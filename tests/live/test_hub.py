import asyncio
from contextlib import aclosing, asynccontextmanager

import pytest

from samedeal.hosting.installation import open_installation
from samedeal.infra.timers import wake_channel
from samedeal.live.hub import Hub
from samedeal.live.maintenance import Maintenance
from samedeal.live.pings import Pings
from samedeal.protocol import to_client
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import COMMANDS_A_SEAT
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Play, Ready, Stop, Undo
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.events import Cancelled, Finished
from samedeal.race.policies import MATCH
from tests.support.clients import eventually


@asynccontextmanager
async def node(redis, lobby_ms=60_000):
    async with open_installation(redis.url) as store, aclosing(Hub(store, lobby_ms)) as hub:
        maintenance = asyncio.create_task(Maintenance(hub).run())
        try:
            yield hub
        finally:
            maintenance.cancel()
            await asyncio.wait([maintenance])


async def racing(hub, players="ab", plan=(), **settings):
    settings = Settings("munger", len(players), countdown_s=0, undo="free", **settings)
    commands = [(player, command) for command in (Join(), Ready()) for player in players]
    return await hub.create(Plan(settings=settings, deal="example", **dict(plan)), commands)


def to_and_fro(count):
    return [Play(n, "draw") if n % 2 else Undo(n) for n in range(1, count + 1)]


async def logged(store, race_id, kind):
    async def check():
        events = await store.logs.read(race_id)
        return isinstance(events[-1], kind) and events

    return await eventually(check)


class Inbox:
    def __init__(self):
        self.messages = []
        self.pings = Pings()

    def measure(self, wanted):
        self.pings.measuring = wanted

    def send(self, parcel):
        self.messages += parcel.messages

    async def has(self, seq):
        return any(getattr(message, "seq", 0) == seq for message in self.messages)


async def test_racers_on_two_nodes_lose_no_move_and_viewers_see_each_in_order(redis):
    async with node(redis) as one, node(redis) as other:
        race_id, inbox = await racing(one), Inbox()
        await other.connect(race_id, None, inbox)
        await one.connect(race_id, None, Inbox())

        async def play(hub, player):
            for command in to_and_fro(40):
                await hub.command(race_id, player, command)

        await asyncio.gather(play(one, "a"), play(other, "b"))
        race = await one.race(race_id)
        await eventually(lambda: inbox.has(race.seq))

    plays = [
        each for each in inbox.messages if isinstance(each, to_client.Moved | to_client.Undone)
    ]
    assert [seat.commands for seat in race.seats.values()] == [40, 40]
    assert [each.seq for each in plays] == list(range(race.seq - 79, race.seq + 1))


async def test_a_node_that_is_behind_reads_the_log_before_it_refuses(redis):
    async with node(redis) as one, node(redis) as other:
        race_id = await racing(one)
        await other.race(race_id)
        await one.command(race_id, "a", Play(1, "draw"))

        race = await other.command(race_id, "a", Undo(2))

    assert race.seats[0].commands == 2


async def test_with_nobody_connected_a_race_ends_and_a_lobby_is_cancelled(redis, store):
    async with node(redis, lobby_ms=500) as first:
        race_id = await racing(first, time_limit_s=1)
        lobby_id = await first.create(Plan(settings=Settings("martha"), deal="example"))

    async with node(redis):
        assert (await logged(store, race_id, Finished))[-1].standings[0].time_ms == 1000
        assert (await logged(store, lobby_id, Cancelled))[-1].seat is None


@pytest.mark.parametrize("outage", [True, False])
async def test_a_second_node_tells_an_outage_from_its_own_start(redis, store, outage):
    async with node(redis) as first:
        if outage:
            # Ten seconds will have passed when the second node starts.
            first.store.clock.now = lambda: store.clock.now() - 10_000
        race_id = await racing(first, plan={"policy": MATCH})
        await first.command(race_id, "a", Stop(1))
    async with node(redis) as second:
        race = await second.command(race_id, "b", Stop(1))

    assert (race.status, race.interrupted, race.rated) == ("finished", outage, not outage)


async def test_a_race_ends_when_the_node_that_served_it_has_gone(redis, store, monkeypatch):
    monkeypatch.setattr("samedeal.infra.timers._SCAN_EVERY_S", 3600)
    async with node(redis):
        await eventually(lambda: store.database.call("SPUBLISH", wake_channel(63), "63 none 0"))
        async with aclosing(Hub(store, 60_000)) as gone:
            race_id = await racing(gone, time_limit_s=1)

        await logged(store, race_id, Finished)


async def test_a_run_at_its_limit_of_commands_can_still_stop(redis):
    async with node(redis) as hub:
        race_id = await racing(hub, "a")
        await asyncio.gather(*(hub.command(race_id, "a", c) for c in to_and_fro(COMMANDS_A_SEAT)))

        with pytest.raises(Refusal, match="at most"):
            await hub.command(race_id, "a", Play(COMMANDS_A_SEAT + 1, "draw"))
        assert (await hub.command(race_id, "a", Stop(COMMANDS_A_SEAT + 1))).status == "finished"


async def test_a_race_is_dropped_from_memory_when_nobody_is_connected(redis):
    async with node(redis) as hub:
        watched, left = await racing(hub), await racing(hub)
        await hub.connect(watched, None, Inbox())
        (await hub.connect(left, None, Inbox())).close()

        async def dropped():
            return left not in hub.rooms

        await eventually(dropped)
        assert watched in hub.rooms
