"""The runner and the reviewer in this process, as two nodes on one real Redis."""

import asyncio
from contextlib import AsyncExitStack, aclosing, closing

import pytest
from msgspec.structs import replace

from samedeal.features.bots import levels, seating
from samedeal.features.bots.hub_racer import HubRacer
from samedeal.features.bots.runner import BotRunner
from samedeal.features.reviews import reviewer as reviews
from samedeal.features.reviews.reviewer import Reviewer
from samedeal.hosting.installation import open_installation
from samedeal.infra.jobs import JobQueue
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis import leases
from samedeal.live.hub import Hub
from samedeal.live.maintenance import Maintenance
from samedeal.live.pings import Pings
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Play, Ready, Stop, Undo
from samedeal.race.commands import CallOff, Join
from samedeal.race.creation import Plan
from samedeal.race.events import Assignment
from samedeal.race.policies import MATCH, TOURNAMENT
from samedeal.records.fast_forward import was_hurried
from samedeal.records.judge import judge
from samedeal.rules.cards import UNKNOWN, is_face_down
from samedeal.rules.dealing import deck_text, parse_deck, shuffle
from samedeal.rules.moves import DRAW
from samedeal_client.state import RaceState
from tests.support.clients import eventually
from tests.support.deals import winnable


class Node:
    """It is its own workers too, and keeps each job that it is given."""

    def __init__(self, store, most_bots):
        self.hub = Hub(store, lobby_ms=600_000)
        queue = JobQueue(self)
        self.bots = BotRunner(self.hub, queue, most_bots)
        self.reviewer = Reviewer(self.hub, queue)
        self.jobs = []
        self._duties = (Maintenance(self.hub).run, self.bots.run, self.reviewer.run)
        self._tasks = [asyncio.create_task(duty()) for duty in self._duties]

    async def run(self, job, *arguments):
        self.jobs.append(arguments)
        return await asyncio.to_thread(job, *arguments)

    async def aclose(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.wait(self._tasks)
        await self.hub.aclose()

    async def race(self, *bots, runs=(), deal=None, game="munger", **plan):
        """The id of a race that has started, with bots of these levels after people's `runs`."""
        seats = {f"p{number}": Join() for number in range(len(runs))}
        for level in bots:
            seats[(await self.hub.store.players.add(level, bot=True)).id] = Join(True, level)
        commands = [(player, each) for player, join in seats.items() for each in (join, Ready())]
        commands += [(f"p{number}", each) for number, run in enumerate(runs) for each in run]
        settings = Settings(game, seats=len(seats), countdown_s=0, undo="free")
        deal = deal or winnable(game)[0]
        if plan.get("policy") is TOURNAMENT:
            plan["assignment"] = Assignment("cup", 1, 1, tuple(seats), fewest=1)
        return await self.hub.create(
            Plan(settings=settings, deal=deal, known_deal=True, **plan), commands
        )

    async def until(self, race_id, condition):
        async def check():
            race = await self.hub.race(race_id)
            return condition(race) and race

        return await eventually(check)


@pytest.fixture
async def node(redis, monkeypatch):
    monkeypatch.setattr("samedeal.infra.sweeper._AGAIN_MS", 50)
    async with AsyncExitStack() as stack:

        async def start(most_bots=100):
            store = await stack.enter_async_context(open_installation(redis.url))
            return await stack.enter_async_context(aclosing(Node(store, most_bots)))

        yield start


@pytest.fixture
def beat(monkeypatch):
    def set_for_every_level(seconds):
        for name, level in levels.LEVELS.items():
            monkeypatch.setitem(levels.LEVELS, name, replace(level, beat_s=seconds))

    set_for_every_level(0)
    return set_for_every_level


def over(race):
    return race.over


async def test_every_level_plays_to_an_end_on_what_a_racer_sees(node, beat):
    one = await node()
    race_id = await one.race(*levels.LEVELS)

    race = await one.until(race_id, over)

    assert all(seat.status in ("won", "stopped") for seat in race.seats.values())
    assert all(seat.commands > 1 for seat in race.seats.values())
    assert judge(await one.hub.store.logs.read(race_id)).standings == race.standings
    cards = {card for _, table, _ in one.jobs for pile in table.piles.values() for card in pile}
    assert set(filter(is_face_down, cards)) == {UNKNOWN}
    assert await one.hub.store.database.call("SMEMBERS", RaceKeys(race_id).shared("bots")) == []


class Socket:
    """What the Python client makes of the messages that a racer's socket gets."""

    state = None
    pings = Pings()

    def measure(self, wanted):
        pass

    def send(self, encoded):
        for message in encoded.messages:
            self.state = self.state or RaceState(message)
            self.state.apply(message)


async def test_a_bot_knows_exactly_what_its_seats_socket_is_told(node):
    hub, socket = (one := await node()).hub, Socket()
    race_id = await one.race(runs=[[], [Play(1, "draw")]], game="klondike")
    racer = HubRacer(hub, race_id, "p0")
    await racer.refresh()

    with closing(await hub.connect(race_id, "p0", socket)):
        # Once through the stock and into it again, so that it has cards to remember.
        for _ in range(27):
            assert racer.table.piles == socket.state.tables[0].piles
            assert [seat.board for seat in racer.race.seats] == [socket.state.seat(0).board, None]
            assert racer.race.reveal is None
            await racer.play(DRAW)
    assert racer.table.redeals


async def test_a_bot_stops_at_the_limit_of_moves(node, beat, monkeypatch):
    monkeypatch.setattr("samedeal.race.decisions.COMMANDS_A_SEAT", 3)
    one = await node()
    [seat] = (await one.until(await one.race("skilled"), over)).seats.values()
    assert (seat.status, seat.commands) == ("stopped", 4)


async def test_a_bot_stops_where_the_stock_could_go_round_for_ever(node, beat):
    # The last pile can never move: what its top card could go on lies under it, with every Ace.
    pile = ("AC", "AD", "AH", "AS", "6C", "6S", "5H")
    buried = dict(zip((6, 12, 17, 21, 24, 26, 27), pile, strict=True))
    rest = (card for card in deck_text(shuffle("example")) if card not in pile)
    deck = parse_deck([buried.get(place) or next(rest) for place in range(52)])
    one = await node()
    race_id = await one.race("skilled", "expert", game="klondike", deal=deck)

    for seat in (await one.until(race_id, over)).seats.values():
        assert seat.status == "stopped"
        assert seat.commands >= 24
        assert seat.table.redeals < 8


async def test_one_node_runs_a_bot_and_hands_it_over_without_waiting_for_the_lease(
    node, beat, monkeypatch
):
    monkeypatch.setattr(leases, "LEASE_S", 3600)
    beat(0.05)
    nodes = [await node(), await node()]
    race_id = await nodes[0].race("expert")
    await nodes[0].until(race_id, lambda race: race.seats[0].commands >= 4)
    idle, busy = sorted(nodes, key=lambda each: len(each.jobs))
    assert idle.jobs == []

    beat(0)
    await busy.aclose()

    assert (await idle.until(race_id, over)).seats[0].status in ("won", "stopped")
    assert idle.jobs


async def test_a_bot_carries_on_after_redis_was_away_for_longer_than_the_lease(
    node, beat, redis, monkeypatch
):
    monkeypatch.setattr(leases, "LEASE_S", 1)
    monkeypatch.setattr(leases, "_RENEW_EVERY_S", 0.1)
    beat(0.05)
    one = await node()
    race_id = await one.race("skilled")
    await one.until(race_id, lambda race: race.seats[0].commands >= 2)

    async def let_go():
        return not one.bots._sweeper.tasks.running

    redis.kill()
    await eventually(let_go)
    beat(0)
    await asyncio.to_thread(redis.start)

    assert (await one.until(race_id, over)).seats[0].commands > 5


async def test_a_lobby_with_bots_is_run_by_nobody(node):
    one = await node()
    race_id = await one.hub.create(Plan(settings=Settings("munger"), deal="x", creator="host"))
    await seating.add_bot(one.hub, race_id, "host", "expert")
    assert await one.hub.store.database.call("SMEMBERS", RaceKeys(race_id).shared("bots")) == []


async def test_a_full_node_refuses_more_bots_and_leaves_them_to_another(node, beat):
    beat(600)
    full = await node(most_bots=1)
    first = await full.race("expert")

    async def thinking():
        return full.jobs

    await eventually(thinking)
    with pytest.raises(Refusal, match="busy"):
        full.bots.require_capacity()

    beat(0)
    second = await full.race("expert")
    await (await node()).until(second, over)
    assert len(full.jobs) == 1
    assert not (await full.hub.race(first)).over


async def test_a_bot_hurries_only_once_it_can_pass_no_more_people(node, beat):
    beat(600)
    one = await node()
    level = await one.race("skilled", runs=[[Stop(1)]])
    # An undo costs points.
    behind = await one.race("skilled", runs=[[Play(1, "draw"), Undo(2), Stop(3)]])

    await one.until(behind, lambda race: race.seats[1].commands >= 3)
    assert (await one.hub.race(level)).seats[1].commands == 0


async def test_in_a_tournament_a_bot_neither_hurries_nor_concedes(node, beat):
    one, (_, line) = await node(), winnable("munger")
    won = [Play(n, move) for n, move in enumerate(line, 1)]
    race = await one.until(await one.race("skilled", runs=[won], policy=TOURNAMENT), over)
    assert race.seats[1].commands > 10
    assert not was_hurried(race, 1)

    beat(600)
    behind = [Play(1, "draw"), Undo(2), Stop(3)]
    paced = await one.race("skilled", runs=[behind], policy=TOURNAMENT)
    await one.until(await one.race("skilled", runs=[behind]), lambda r: r.seats[1].commands >= 3)
    assert (await one.hub.race(paced)).seats[1].commands == 0


async def test_a_heat_of_sixty_four_bots_plays_and_ends_when_it_is_called_off(node, beat):
    beat(0.05)
    one = await node()
    race_id = await one.race(*["skilled"] * 64, policy=TOURNAMENT)
    await one.until(race_id, lambda race: all(seat.commands for seat in race.seats.values()))

    await one.hub.command(race_id, None, CallOff())

    async def all_have_ended():
        return not await one.hub.store.database.call("EXISTS", RaceKeys(race_id).own("bots-lease"))

    await eventually(all_have_ended)


async def test_only_a_friendly_race_takes_bots(node):
    hub = (await node()).hub
    match = Plan(settings=Settings("munger"), deal="x", policy=MATCH)
    race_id = await hub.create(match, [("ann", Join())])
    with pytest.raises(Refusal, match="friendly"):
        await seating.add_bot(hub, race_id, "ann", "casual")


async def stopped_race(one, **plan):
    run = [Play(n, move) for n, move in enumerate(winnable("munger")[1][:-8], 1)]
    return await one.race(runs=[[*run, Stop(len(run) + 1)]] * 2, **plan)


async def test_a_review_is_worked_out_once_however_many_ask_wherever(node):
    nodes, charges = [await node(), await node()], []
    race_id = await stopped_race(nodes[0])

    async def complete(reviewer):
        async def check():
            review = await reviewer.review(race_id, lambda: charges.append(reviewer))
            return review.complete and review

        return await eventually(check)

    first, *others = await asyncio.gather(*(complete(each.reviewer) for each in nodes * 5))

    assert [each.outcome for each in first.seats] == ["still_winnable"] * 2
    assert [*others, await complete((await node()).reviewer)] == [first] * 10
    assert sum(len(each.jobs) for each in nodes) == 2
    assert len(charges) == len(set(charges))


async def test_a_deal_that_others_may_still_play_has_no_review(node):
    one = await node()
    race_id = await stopped_race(one, embargo_until=one.hub.store.clock.now() + 3_600_000)
    with pytest.raises(Refusal) as refused:
        await one.reviewer.review(race_id, lambda: None)
    assert (refused.value.code, one.jobs) == ("embargoed", [])


async def test_doubtful_runs_get_a_closer_look_while_the_budget_lasts(node, monkeypatch):
    monkeypatch.setattr(reviews, "FIRST_PASS_S", -1)
    monkeypatch.setattr(reviews, "SECOND_PASS_S", 60)
    monkeypatch.setattr(reviews, "RACE_BUDGET_S", 100)
    one = await node()
    race_id = await one.race(runs=[[Stop(1)]] * 2)

    async def complete():
        review = await one.reviewer.review(race_id, lambda: None)
        return review.complete and review.seats

    assert [each.outcome for each in await eventually(complete)] == ["still_winnable", "unknown"]


async def test_a_lease_that_another_has_taken_ends_the_work_and_stays_theirs(store, monkeypatch):
    monkeypatch.setattr(leases, "LEASE_S", 3600)
    monkeypatch.setattr(leases, "_RENEW_EVERY_S", 0.01)
    first, second = (leases.Lease(store.database, "job") for _ in range(2))
    assert (await first.take(), await second.take()) == (True, False)

    async def endless_work_during_a_failover():
        await asyncio.gather(store.database.call("DEL", "job"), second.take())
        await asyncio.Future()

    await first.keep_during(endless_work_during_a_failover())
    assert await second.is_taken()
