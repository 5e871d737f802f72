"""The runner on a real Redis, one step at a time, through crashes, outages and bans."""

import asyncio
from collections import Counter

import pytest
from msgspec import msgpack

from samedeal.features.deals.dealer import Dealer
from samedeal.features.deals.reserves import Reserves
from samedeal.features.deals.search import Kind
from samedeal.features.tournaments.deals import AHEAD_MS
from samedeal.features.tournaments.logs import SCHEDULE, TournamentKeys, TournamentLogs
from samedeal.features.tournaments.races import REPORTS, TournamentRaces, race_id_for
from samedeal.features.tournaments.runner import CHECK_RACES_AFTER_MS, Runner
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.infra.keys import PARTITIONS, RaceKeys, partition_key
from samedeal.infra.redis.database import Unavailable
from samedeal.live.eviction import check_seats
from samedeal.protocol.to_server import Play, Ready, Stop
from samedeal.protocol.tournaments import RoundSettings
from samedeal.race.versions import NeedsNewerVersion
from samedeal.tournament import commands, events
from samedeal.tournament.decisions import MOST_REPLAYS
from samedeal.tournament.events import RoundPlan, Rules
from tests.support.clients import eventually
from tests.support.seasons import open_node

NAMED = RoundPlan(RoundSettings("munger", countdown_s=0, deal="any"), "example")
GRADED, KIND = RoundPlan(RoundSettings("stewart", countdown_s=0), None), Kind("stewart", "fair")
READY_MS = 60_000


class Crash(Exception):
    pass


class Cup:
    """A tournament as one node sees it."""

    def __init__(self, node, tournament_id, players):
        self.node, self.id, self.players = node, tournament_id, players
        self.keys, self.call = TournamentKeys(tournament_id), node.store.database.call
        self.tournaments, self.runner = node.services[Tournaments], node.services[Runner]
        self.races, self.reserves = node.services[TournamentRaces], node.services[Reserves]

    async def state(self):
        return await self.tournaments.state(self.id)

    async def do(self, command, player="boss"):
        return await self.tournaments.command(self.id, player, command)

    async def start(self):
        await self.runner.start_round(self.id, "boss", len((await self.state()).rounds) + 1)

    async def settle(self):
        """What the sweepers do. Returns the ids of the races that are open."""
        while reports := await self._reports():
            for item in reports:
                await self.races.take_report(item.decode())
        await self.runner.work(self.id)
        return [fixture.race for _, fixture in (await self.state()).open_fixtures()]

    async def ready(self, race_id, *players):
        for player in players:
            await self.node.hub.command(race_id, player, Ready())

    async def play(self, race_id, *players):
        """The first scores, and the others only move."""
        await self.ready(race_id, *players)
        for player in players:
            move = "t1-t3" if player == players[0] else "draw"
            for command in (Play(1, move), Stop(2)):
                await self.node.hub.command(race_id, player, command)

    async def run_out_lobby(self, race_id, outage):
        """Without an outage, a node sends its heartbeats throughout."""
        for _ in range(READY_MS // 2000):
            self.node.skip(2000)
            if not outage:
                await self.node.store.outages.heartbeat(RaceKeys(race_id).partition)
        return await self.node.hub.race(race_id)

    async def logged(self, kind):
        log = await self.node.services[TournamentLogs].read(self.id)
        return [each for each in log if isinstance(each, kind)]

    async def stored_races(self):
        keys = self.node.store.database.scan("sd:{*}:race:*")
        return {key.rpartition(":")[2] async for key in keys}

    async def table(self):
        view = await self.tournaments.view(self.id, None)
        return [(each.name, each.points, each.status) for each in view.standings]

    async def due_at(self):
        return int(await self.call("ZSCORE", self.keys.shared(SCHEDULE), self.id))

    async def _reports(self):
        reads = (self.call("ZRANGE", partition_key(each, REPORTS), 0, -1) for each in PARTITIONS)
        return [item for page in await asyncio.gather(*reads) for item in page]


async def cup(node, names="Ann Bob Cy", kind="points", plan=NAMED, **rules):
    rules = Rules(name="Cup", format=kind, rounds=(plan, plan), **rules)
    made = Cup(node, await node.services[Tournaments].create("boss", rules), [])
    for player in await node.players(names):
        made.players.append(player)
        await made.do(commands.Enter(), player)
    return made


@pytest.fixture
async def other(redis):
    async with open_node(redis.url) as opened:
        yield opened


async def test_two_nodes_start_a_round_and_open_its_races_once(node, other):
    event = await cup(node, "A B C D E F G H", "knockout", starts_at=node.store.clock.now())
    twin = Cup(other, event.id, event.players)

    await asyncio.gather(
        *(
            each.runner.start_round(event.id, by, 1)
            for each in (event, twin)
            for by in ("boss", None)
        )
    )
    # As if a lease had lapsed under a node that is still at work.
    state = await event.state()
    groups = state.rounds[0].groups
    await asyncio.gather(*(e.races.open(event.id, state, g) for e in (event, twin) for g in groups))

    assert len(await event.logged(events.RoundStarted)) == 1
    opened = [each.race for each in await event.logged(events.RaceOpened)]
    assert len(opened) == 4
    assert set(opened) == await event.stored_races()


@pytest.mark.parametrize("made", [False, True])
async def test_a_crash_while_opening_a_race_neither_loses_nor_doubles_it(node, other, made):
    event = await cup(node)
    create = node.hub.create

    async def crash(*arguments):
        if made:
            await create(*arguments)
        raise Crash

    node.hub.create = crash
    await event.start()
    with pytest.raises(Crash):
        await event.settle()
    before = await event.stored_races()

    [race] = await Cup(other, event.id, event.players).settle()

    assert (before, await event.stored_races()) == ({race} if made else set(), {race})


async def test_a_lobby_that_nobody_was_told_of_is_opened_again(node):
    event = await cup(node, "Ann Bob", "knockout")
    await event.start()

    async def crash(*_):
        raise Crash

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(event.tournaments, "command", crash)
        with pytest.raises(Crash):
            await event.settle()
    [untold] = await event.stored_races()
    assert (await event.run_out_lobby(untold, outage=False)).status == "cancelled"

    assert await event.settle() not in ([], [untold])
    assert (await event.state()).active == event.players


async def test_a_result_counts_once_whoever_reports_it_and_even_if_nobody_does(node, other):
    event = await cup(node, "Ann Bob")
    for reporters in ([event, event, Cup(other, event.id, [])], []):
        await event.start()
        [race] = await event.settle()
        await event.play(race, *event.players)
        await asyncio.gather(*(each.races.take_report(race) for each in reporters))
        await event.call("DEL", RaceKeys(race).shared(REPORTS))
        node.skip(CHECK_RACES_AFTER_MS)
        assert await event.settle() == []
        await event.races.take_report(race)

    assert len(await event.logged(events.RaceEnded)) == 2
    assert await event.table() == [("Ann", 4, "in"), ("Bob", 2, "in")]


@pytest.mark.parametrize("kind", ["points", "knockout"])
async def test_nobody_is_left_out_or_forfeits_for_an_outage(node, kind):
    event = await cup(node, "Ann Bob", kind)
    ann, bob = event.players
    await event.start()
    [first] = await event.settle()
    await event.ready(first, ann)
    await event.run_out_lobby(first, outage=True)

    [second] = await event.settle()

    assert second != first
    assert (await node.hub.race(first)).status == "cancelled"
    assert await event.call("PTTL", RaceKeys(first).log) == -1
    await event.play(second, bob, ann)
    await event.settle()
    assert [name for name, _, _ in await event.table()] == ["Bob", "Ann"]


@pytest.mark.parametrize(("outage", "lobbies"), [(False, 1), (True, MOST_REPLAYS + 1)])
async def test_a_heat_goes_on_in_the_end_without_who_is_not_ready(node, outage, lobbies):
    event = await cup(node, "Ann Bob")
    await event.start()
    for _ in range(lobbies):
        [race] = await event.settle()
        await event.ready(race, event.players[0])
        await event.run_out_lobby(race, outage)

    assert await event.settle() == [race]
    assert (await node.hub.race(race)).status == "racing"
    assert len(await event.stored_races()) == lobbies


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize("when", ["in a lobby", "in a race", "between rounds"])
async def test_an_entrant_who_is_barred_holds_nothing_up_and_comes_last(node, erased, when):
    event, players = await cup(node), node.store.players
    ann, bob, cy = event.players

    async def bar_cy_if(moment):
        if moment == when:
            await (players.erase(cy) if erased else players.set_banned(cy, True))
            await check_seats(node.hub, RaceKeys(race), await node.hub.race(race))

    await event.start()
    [race] = await event.settle()
    await bar_cy_if("in a lobby")
    if when != "in a lobby":
        await event.ready(race, ann, bob, cy)
        await node.hub.command(race, cy, Play(1, "t1-t3"))
    await bar_cy_if("in a race")
    await event.play(race, ann, bob)
    if when == "between rounds":
        await node.hub.command(race, cy, Stop(2))
    assert await event.settle() == []
    await bar_cy_if("between rounds")

    await event.start()
    [race] = await event.settle()
    assert set((await node.hub.race(race)).seat_of) == {ann, bob}
    name, _, status = (await event.table())[-1]
    assert (name, status) == ("Former player" if erased else "Banned player", "removed")


async def test_a_race_hears_who_left_while_its_deal_was_sought(node):
    event = await cup(node, "Ann Bob Cy Di", plan=GRADED)
    ann, bob, cy, di = event.players
    await event.start()
    await event.do(commands.Withdraw(), bob)
    await event.do(commands.Remove(cy))
    await node.store.players.set_banned(di, True)
    await event.reserves.add(event.id, KIND, "found ahead")

    [race] = await event.settle()

    assert list((await node.hub.race(race)).seat_of) == [ann]
    assert await event.reserves.count(event.id, KIND) == 0


async def test_a_race_that_is_made_after_its_round_was_voided_is_called_off(node):
    event = await cup(node)
    await event.start()
    state = await event.state()
    await event.do(commands.VoidRound(1))
    await event.settle()

    await event.races.open(event.id, state, group := state.rounds[0].groups[0])

    assert (await node.hub.race(race_id_for(state, group))).status == "cancelled"


async def test_a_void_round_is_called_off_while_another_waits_for_its_deals(node):
    event = await cup(node, "A B C D", "knockout", GRADED)
    seeds = asyncio.Queue()
    node.services[Dealer].reserved_seed = lambda *_: seeds.get()
    seeds.put_nowait("the only one")
    await event.start()
    working = asyncio.create_task(event.runner.work(event.id))
    [opened] = await eventually(lambda: event.logged(events.RaceOpened))

    await asyncio.gather(event.do(commands.VoidRound(1)), event.do(commands.StartRound(1)))

    async def called_off():
        return (await node.hub.race(opened.race)).cancelled

    await eventually(called_off)
    for seed in "abc":
        seeds.put_nowait(seed)
    await working
    assert (len(await event.stored_races()), seeds.qsize()) == (3, 1)


async def test_an_outage_uses_up_no_deals_and_unused_ones_go_back(node, monkeypatch):
    monkeypatch.setattr("samedeal.features.tournaments.races._RETRY_S", 0)
    event = await cup(node, plan=GRADED)
    for seed in "abc":
        await event.reserves.add(event.id, KIND, seed)
    create, tries = node.hub.create, Counter()

    async def fail_twice(plan, *rest):
        tries[plan.deal] += 1
        if tries.total() <= 2:
            raise Unavailable(TimeoutError())
        await create(plan, *rest)

    node.hub.create = fail_twice
    await event.start()
    await event.settle()
    await event.do(commands.End())
    await event.settle()

    assert tries == {"a": 3}
    assert [await node.seeds.take(*KIND) for _ in "abc"] == ["b", "c", None]


async def test_deals_are_sought_only_within_an_hour_of_their_use(redis):
    async with open_node(redis.url, deal_pool=1) as node:
        starts_at = node.store.clock.now() + 3 * AHEAD_MS
        timed = await cup(node, plan=GRADED, starts_at=starts_at)
        by_hand = await cup(node, plan=GRADED)

        async def is_searching(event):
            await event.settle()
            return await event.due_at() < node.store.clock.now() + 60_000

        assert (await is_searching(timed), await is_searching(by_hand)) == (False, True)
        assert await timed.due_at() == starts_at - AHEAD_MS
        node.skip(2 * AHEAD_MS)
        assert (await is_searching(timed), await is_searching(by_hand)) == (True, False)
        await timed.reserves.add(timed.id, KIND, "found")
        assert not await is_searching(timed)
        assert await timed.due_at() == starts_at


async def test_a_tournament_that_a_newer_release_wrote_is_left_as_it_is(node, other):
    event = await cup(node)
    await event.start()
    [race] = await event.settle()
    await event.play(race, *event.players)
    head = event.tournaments.room(event.id).head
    entry = b"%d-%d" % (head.length + 1, node.store.clock.now()), msgpack.encode([99])
    await event.call("XADD", event.keys.log, entry[0], "e", entry[1])
    await event.call("SET", event.keys.head, bytes(head.after([entry])))

    async def stored():
        pending = await event.call("ZSCORE", RaceKeys(race).shared(REPORTS), race)
        return await event.call("DUMP", event.keys.log), await event.due_at(), pending

    before = await stored()
    for each in (event, Cup(other, event.id, [])):
        for step in (each.runner.work(event.id), each.races.take_report(race), each.start()):
            with pytest.raises(NeedsNewerVersion, match="event type 99"):
                await step
    assert await stored() == before
    assert all(before)
