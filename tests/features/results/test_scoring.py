import asyncio
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from samedeal.features.ratings.model import rate
from samedeal.features.ratings.rankings import by_rating, read_ratings
from samedeal.features.results.log import SERIALS
from samedeal.features.results.result import Rating
from samedeal.features.results.verifier import result_of
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race import policies
from samedeal.race.commands import Interrupt
from tests.records.logs import Log, crowd
from tests.support.clients import eventually
from tests.support.ladders import match_result
from tests.support.seasons import MATCH, derived, finished, open_node, put, season

skills = st.builds(Rating, st.floats(900, 2100), st.floats(60, 300), st.integers(0, 500))
DUEL = result_of("race", finished("ann", "bob", **MATCH).race)


async def ratings(node, *players):
    found = await read_ratings(node.derived, [("munger", each) for each in players])
    return [(skill.value, skill.races) for skill in found.values()]


@given(skills, skills)
def test_a_win_never_lowers_a_rating_nor_a_loss_raises_one(ann, bob):
    winner, loser = rate(DUEL, {("munger", "ann"): ann, ("munger", "bob"): bob}).runs
    assert (winner.before, loser.before) == (ann, bob)
    assert winner.after.mu >= ann.mu
    assert loser.after.mu <= bob.mu
    assert (winner.after.races, loser.after.races) == (ann.races + 1, bob.races + 1)


def test_a_tie_draws_two_ratings_together():
    tie = match_result("ann", "bob", tied=True)
    ann, bob = rate(tie, {("munger", "ann"): Rating(1800, 100, 30)}).runs
    assert 1500 < bob.after.value < ann.after.value < 1800


async def test_only_quick_matches_without_an_outage_are_rated(node):
    cut_off = Log(Settings("munger", listed=True), policy=policies.MATCH)
    cut_off.start("ann", "bob")
    cut_off.wait(8000)
    cut_off.do(None, Interrupt(((cut_off.now - 8000, cut_off.now),)))
    cut_off.wait(600_000)
    await node.play(finished("ann", "bob", listed=True), cut_off)
    assert await ratings(node, "ann", "bob") == []
    assert [result.outage_ms for result in await node.results.after(0, 2)] == [0, 8000]
    await node.play(finished("ann", "bob", **MATCH))
    assert await ratings(node, "ann", "bob") == [(1595, 1), (1405, 1)]


async def test_walking_away_does_not_escape_a_loss(node):
    log = Log(Settings("munger", listed=True), policy=policies.MATCH)
    log.start("walker", "stayer")
    log.play("stayer", "t2-t1", Stop)
    log.wait(600_000)
    await node.play(log)
    assert await ratings(node, "walker", "stayer") == [(1405, 1), (1500, 1)]


@pytest.mark.parametrize("commands", [5, 250], ids=["short", "long enough for a worker"])
async def test_only_a_log_that_can_have_happened_counts(node, commands):
    true, forged_end, forged_move = (crowd(seats=2, commands=commands) for _ in range(3))
    first, second = true.events[-1].standings
    standings = (replace(first, score=first.score + 5), second)
    forged_end.events[-1] = replace(true.events[-1], standings=standings)
    forged_move.events[-4] = replace(true.events[-4], move="s-f1")

    *_, race_id = await node.play(forged_end, forged_move, true)

    assert [result.race for result in await node.results.after(0, 10)] == [race_id]
    assert len((await node.counted.of_race(race_id)).runs) == 2
    assert await node.outboxes() == []


async def test_a_race_that_returns_to_its_outbox_is_not_counted_again(node):
    [race_id] = await node.play(finished("ann", "bob", **MATCH))
    once = await derived(node.store)
    await node.store.database.call("ZADD", RaceKeys(race_id).shared("outbox"), 1, race_id)
    await node.score()
    assert await derived(node.store) == once


async def test_an_index_that_is_ahead_of_the_results_hides_no_race(node):
    await node.play(finished("ann", "bob", **MATCH))
    race_id = await put(node.store, finished("ann", "bob", **MATCH))
    await node.store.database.call("HSET", SERIALS, race_id, 1)
    await node.score()
    assert [races for _, races in await ratings(node, "ann", "bob")] == [2, 2]


class Crash(BaseException):
    pass


def crash_at(database, step, lands):
    """The process dies at one of its commands, which Redis has or has not run by then."""
    execute, steps = database._execute, count()

    async def dying(where, command, *rest):
        if command[0] == "ZRANGE":  # Looking into the 64 outboxes changes nothing.
            return await execute(where, command, *rest)
        now = next(steps)
        if now < step:
            return await execute(where, command, *rest)
        if now == step and lands:
            await execute(where, command, *rest)
        raise Crash

    database._execute = dying


@pytest.mark.parametrize("lands", [False, True])
async def test_a_crash_at_any_step_neither_loses_nor_doubles_a_result(redis, node, lands):
    logs = {
        "222222222222": finished("ann", "bob", won_in_ms=90_000, **MATCH),
        "333333333333": finished("bob", "ann", later_ms=100_000, **MATCH),
    }

    async def afresh():
        await node.store.database.ask_all("FLUSHALL")
        for race_id, log in logs.items():
            await put(node.store, log, race_id)

    await afresh()
    await node.score()
    expected = await derived(node.store)
    assert [races for _, races in await ratings(node, "ann", "bob")] == [2, 2]

    for step in count():
        await afresh()
        async with open_node(redis.url) as doomed:
            crash_at(doomed.store.database, step, lands)
            try:
                await doomed.score()
            except Crash:
                pass
            else:
                break
        await node.score()
        assert await derived(node.store) == expected, f"after a crash at step {step}"
    assert step >= 10


async def test_processes_that_score_at_once_count_each_race_once(redis, node):
    logs = list(season(["ann", "bob", "cy"], 30))
    for log in logs:
        await put(node.store, log)
    async with open_node(redis.url) as second, open_node(redis.url) as third:
        await asyncio.gather(node.score(), second.score(), third.score())
    assert await node.results.count() == len(logs)
    counted = sum(races for _, races in await ratings(node, "ann", "bob", "cy"))
    assert counted == 2 * sum(log.race.rated for log in logs)


async def test_a_result_that_a_failover_replaced_is_not_counted(node):
    await node.results.append([replace(DUEL, race="other")])
    await node.derived.advance(0, [DUEL], [("ZADD", by_rating("munger"), 1, "ghost")])
    await node.counter.catch_up(node.derived)
    assert await node.derived.read(("ZRANGE", by_rating("munger"), 0, -1)) == [[b"ann", b"bob"]]


async def test_a_server_sweeps_up_what_another_left_in_an_outbox(api, backstage):
    ann, bob = await backstage.players("Ann Bob")
    await put(backstage.store, finished(ann, bob, **MATCH))

    async def rated():
        return (await api.get(f"/players/{ann}")).json()["games"]

    assert (await eventually(rated))[0]["rating"]["rating"] == 1595
