"""The queue when deals come more slowly than players, and what is left of those who have gone."""

import asyncio
from itertools import count
from random import Random

import pytest

from samedeal.features.matchmaking.matchmaker import Matchmaker
from samedeal.features.matchmaking.queue import FIRST_GAP, Queue
from samedeal.infra.keys import new_id
from samedeal.protocol.errors import Refusal
from tests.support.clients import eventually
from tests.support.servers import samedeal


class SlowDealer:
    """Finds a deal only when the test gives it one."""

    def __init__(self):
        self.found = asyncio.Queue()
        self.searches = 0

    async def seed(self, game, grade, asker):
        self.searches += 1
        return await self.found.get()

    async def put_back(self, game, grade, seed):
        self.found.put_nowait(seed)


@pytest.fixture
def dealer():
    return SlowDealer()


@pytest.fixture
async def wait(node, dealer):
    matchmaker, requests = Matchmaker(node.hub, dealer, node.derived, node.stopping), []

    def ask(player, before_dealing=lambda: None):
        never = asyncio.get_running_loop().create_future()
        waiting = matchmaker.wait("munger", player, never, before_dealing, 3600)
        requests.append(asyncio.create_task(waiting))
        return requests[-1]

    yield ask
    node.stopping.set()
    await asyncio.gather(*requests, return_exceptions=True)


async def until_waiting(queue, size):
    async def check():
        return (await queue.waiting("munger"))["munger"] == size

    await eventually(check)


def commands_run(redis):
    """Those within scripts too."""
    return redis.command("INFO", "stats")["total_commands_processed"]


async def test_a_match_costs_the_same_few_commands_in_a_queue_of_3000(redis, node, queue):
    ticks = count(node.store.clock.now() * 10)
    node.store.clock.now = lambda: next(ticks) // 10
    players = [f"player{number}" for number in range(3000)]
    await asyncio.gather(*(queue.enter("munger", each, 1500) for each in players))
    await asyncio.gather(*(queue.pair("munger", each) for each in players))
    before = commands_run(redis)

    match = await queue.pair("munger", players[-1], new_id(), "seed")

    assert commands_run(redis) - before < 40
    assert match.players[0] in players[:100]
    assert await queue.waiting("munger", "martha", besides=players[500]) == {"munger": 2997}


async def test_a_crowd_sleeps_keeps_its_places_and_shares_two_searches(
    redis, node, queue, dealer, wait
):
    for number in range(500):
        wait(f"player{number}")
    await until_waiting(queue, 500)
    leases = "sd:{queue}:leases:munger"
    before = commands_run(redis)
    node.skip(1500)
    soon = node.store.clock.now() + 1500

    async def all_renewed():
        return not await node.store.database.call("ZCOUNT", leases, "-inf", soon)

    await eventually(all_renewed)

    assert commands_run(redis) - before < 500
    assert dealer.searches == 2


async def test_deals_go_to_those_who_have_waited_longest(node, queue, dealer, wait):
    requests = []
    for number in range(8):
        requests.append(wait(f"player{number}"))
        await until_waiting(queue, number + 1)
        node.skip(10)

    for first in range(0, 8, 2):
        dealer.found.put_nowait(f"seed{first}")
        one, other = await asyncio.gather(*requests[first : first + 2])
        assert one.race == other.race
        assert not any(each.done() for each in requests[first + 2 :])


async def test_two_who_wait_for_a_deal_are_told_so_and_keep_their_places(node, queue, dealer):
    matchmaker = Matchmaker(node.hub, dealer, node.derived, node.stopping)
    never = asyncio.get_running_loop().create_future()

    async def ask(player, wait_s):
        return await matchmaker.wait("munger", player, never, list, wait_s)

    assert await ask("ann", 0) is None
    assert (await matchmaker.state("ann")).dealing == []
    node.skip(10)
    assert await ask("bob", 0.05) is None
    node.skip(10)
    states = [await matchmaker.state(each) for each in ("ann", "bob", "passer-by")]
    assert [state.dealing for state in states] == [["munger"], ["munger"], []]

    dealer.found.put_nowait("seed")
    pairings = [await ask(each, 45) for each in ("bob", "ann")]
    assert [each.seat for each in pairings] == [1, 0]
    assert pairings[0].race == pairings[1].race


async def test_a_waiter_who_may_not_have_a_deal_is_refused_alone(queue, dealer, wait):
    def refuse():
        raise Refusal("rate_limited", "Too many new races.")

    ann = wait("ann")
    await until_waiting(queue, 1)
    with pytest.raises(Refusal, match="Too many"):
        await wait("greedy", refuse)
    dealer.found.put_nowait("seed")

    assert (await wait("bob")).race == (await ann).race


async def test_the_nearest_is_found_among_those_who_have_gone(queue):
    random, waiting = Random(1), {}
    for number in range(300):
        player, rating = f"player{number}", random.randrange(-500, 2500)
        await queue.enter("munger", player, rating)
        found = await queue.pair("munger", player, *((new_id(), "seed") if number % 3 == 0 else ()))
        gap = min((abs(rating - each) for each in waiting.values()), default=FIRST_GAP + 1)
        if gap > FIRST_GAP or number % 3:
            assert found == ("alone" if gap > FIRST_GAP else "pairable")
            waiting[player] = rating
        else:
            assert abs(rating - waiting.pop(found.players[0])) == gap
        if number % 4 == 0 and waiting:
            del waiting[gone := random.choice(list(waiting))]
            await queue.end_lease("munger", gone, 0)


async def test_tickets_from_before_the_index_keep_their_places(redis, node, queue):
    now = node.store.clock.now()
    for player, rating in (("ann", 1500), ("gone", 2100)):
        redis.command("HSET", "sd:{queue}:tickets:munger", player, f"{now - 20_000} {rating}")
        redis.command("ZADD", "sd:{queue}:leases:munger", now - 1000, player)

    await queue.enter("munger", "bob", 2200)
    assert await queue.pair("munger", "bob") == "alone"
    await queue.enter("munger", "ann", 1500)

    assert (await queue.pair("munger", "ann", new_id(), "seed")).players == ("ann", "bob")


@pytest.mark.parametrize("command", [["ban"], ["erase", "--yes"]], ids=lambda each: each[0])
async def test_nothing_is_left_of_a_player_who_is_barred(redis, node, queue, dealer, wait, command):
    ann, bob = await node.players("Ann Bob")
    await queue.enter("martha", ann, 1500)
    await queue.pair("martha", ann)
    dealer.found.put_nowait("seed")
    await asyncio.gather(wait(ann), wait(bob))

    assert samedeal("players", *command, ann, "--redis-url", redis.url).returncode == 0

    for key in redis.command("KEYS", "sd:{queue}:*"):
        is_hash = redis.command("TYPE", key) == b"hash"
        assert not redis.command("HGET" if is_hash else "ZSCORE", key, ann), key


async def test_a_player_who_erases_themselves_leaves_no_match_behind(api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    asks = (api.post("/queue", each, json={"game": "athena"}) for each in (ann, bob))
    answer, _ = await asyncio.gather(*asks)
    await api.start(answer.json()["race"], [ann, bob])
    queue = Queue(backstage.store.database, backstage.store.clock)

    await api.request("DELETE", "/me", ann)

    assert [bool(await queue.match_of(each["id"])) for each in (ann, bob)] == [False, True]
