"""What leaving a quick match costs, and whom it never costs anything."""

import asyncio

import pytest

from samedeal.features.matchmaking.conduct import APART_MS, STRIKE_LASTS_MS, Conduct, walked_out
from samedeal.features.matchmaking.matchmaker import READY_WITHIN_MS
from samedeal.features.matchmaking.queue import MATCH_KEPT_MS
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Leave, Ready, Stop
from samedeal.race.commands import Close, Join
from samedeal.race.policies import MATCH
from samedeal.rules import GAMES
from tests.features.matchmaking.support import arrive, matched, wait
from tests.records.logs import Log
from tests.support.seasons import finished, open_node


def waits_s(times):
    conduct = Conduct()
    for at in times:
        conduct = conduct.with_strike(at)
        yield max(conduct.wait_until - at, 0) // 1000


def test_the_wait_starts_at_the_third_strike_and_doubles_up_to_a_limit():
    assert list(waits_s(range(10))) == [0, 0, 30, 60, 120, 240, 480, 960, 960, 960]


def test_an_hour_forgives_a_strike():
    hour = STRIKE_LASTS_MS
    assert list(waits_s([0, 0, 0, hour, 4 * hour])) == [0, 0, 30, 30, 0]
    assert list(waits_s([0] * 100 + [8 * hour]))[-1] == 0


def test_a_match_that_is_played_forgives_a_strike():
    race = finished("ann", "bob", idle=["bob"], policy=MATCH).race
    before = Conduct(race.at + 3 * STRIKE_LASTS_MS)
    assert before.after(race, "ann") == Conduct(race.at + 2 * STRIKE_LASTS_MS)
    assert before.after(race, "bob") == before


@pytest.mark.parametrize(
    ("steps", "struck"),
    [
        ([("ann", Leave())], {"ann"}),
        ([("ann", Ready()), 9000, ("ann", Leave())], {"ann"}),
        ([("ann", Ready()), 10_000, ("ann", Leave())], set()),
        ([("ann", Ready())], {"bob"}),
        ([], {"ann", "bob"}),
        ([("ann", Ready()), ("bob", Ready()), 3000, ("ann", Stop(1))], {"bob"}),
    ],
    ids=["leaves", "ready, then leaves", "gives up on a rival", "unready", "both", "never moves"],
)
def test_who_gets_a_strike(steps, struck):
    log = Log(Settings("munger"), policy=MATCH)
    for step in [("ann", Join()), ("bob", Join()), *steps, 3_600_000]:
        log.wait(step) if isinstance(step, int) else log.do(*step)
    assert {each for each in ("ann", "bob") if Conduct().after(log.race, each).clean_at} == struck


async def leave_a_match(node, player, rival=None):
    await node.hub.command(await matched(node, player, rival or new_id()), player, Leave())


async def test_a_leaver_waits_on_every_node_and_each_match_counts_once(redis, node, queue):
    for _ in range(3):
        await leave_a_match(node, "ann")
    async with open_node(redis.url) as other:
        other.store.clock.now = node.store.clock.now
        asks = (wait(each, "ann", 0, game) for each in (node, other) for game in GAMES)
        answers = await asyncio.gather(*asks, return_exceptions=True)
    assert {each.retry_after_ms for each in answers if each} == {30_000}
    assert not await queue.waiting(*GAMES)

    node.skip(29_000)
    with pytest.raises(Refusal, match="must wait 1 s"):
        await wait(node, "ann")
    node.skip(1000)
    await leave_a_match(node, "ann")
    with pytest.raises(Refusal, match="must wait 60 s"):
        await wait(node, "ann")


async def test_the_rival_meets_somebody_else_first(node, queue):
    await leave_a_match(node, "ann", "bob")
    for player in ("bob", "ann"):
        assert await wait(node, player, 0) is None
    assert [await arrive(queue, each) for each in ("ann", "bob")] == ["alone", "alone"]
    assert await queue.conduct("bob") == Conduct()
    assert set(await arrive(queue, "cy")) & {"ann", "bob"}


async def test_the_two_can_meet_again_later(node, queue):
    await leave_a_match(node, "ann", "bob")
    await wait(node, "ann", 0)
    node.skip(APART_MS)
    assert await matched(node, "ann", "bob")


@pytest.mark.parametrize(
    ("silent_s", "struck"),
    [((), True), (range(5, 10), False), (range(20, 31), False)],
    ids=["no outage", "in the lobby", "until its end"],
)
async def test_not_getting_ready_counts_unless_there_was_an_outage(node, queue, silent_s, struck):
    race_id = await matched(node, "ann", "bob")
    await node.hub.command(race_id, "bob", Ready())
    for second in range(READY_WITHIN_MS // 1000):
        if second not in silent_s:
            await node.store.outages.heartbeat(RaceKeys(race_id).partition)
        node.skip(1000)

    for player in ("ann", "bob"):
        await wait(node, player, 0)

    assert [(await queue.conduct(each)).clean_at > 0 for each in ("ann", "bob")] == [struck, False]
    assert await queue.pair("munger", "bob") == ("alone" if struck else "pairable")


async def test_all_that_is_stored_of_a_leaver_expires_or_goes_with_them(redis, node, queue):
    for _ in range(3):
        await leave_a_match(node, "ann")
    with pytest.raises(Refusal):
        await wait(node, "ann")
    keys = [f"sd:{{queue}}:{name}" for name in ("strikes", "waits", "apart")]
    assert all(0 < redis.command("PTTL", key) <= 3 * STRIKE_LASTS_MS for key in keys)

    await queue.forget("ann")

    assert redis.command("EXISTS", *keys) == 0


async def test_the_refusal_says_why_and_for_how_long(api):
    ann = await api.player("Ann")
    for _ in range(3):
        players = (ann, await api.player("Bob"))
        asks = (api.post("/queue", each, json={"game": "athena"}) for each in players)
        await asyncio.gather(*asks)
        await api.request("DELETE", "/queue", ann)

    refused = await api.post("/queue", ann, json={"game": "martha"})

    error = refused.json()["error"]
    assert (refused.status_code, error["code"]) == (429, "rate_limited")
    assert error["reason"] == "left_matches"
    assert 0 < error["values"]["seconds"] == int(refused.headers["Retry-After"]) <= 30


async def test_a_match_whose_players_never_come_back_is_forgotten(node, queue):
    await arrive(queue, "ann")
    await arrive(queue, "bob")
    node.skip(MATCH_KEPT_MS)
    await queue.enter("munger", "cy", 1500)
    assert await queue.match_of("ann")

    node.skip(1)
    await queue.enter("munger", "cy", 1500)

    assert [await queue.match_of(player) for player in ("ann", "bob")] == [None, None]


def test_nobody_has_left_a_match_that_a_moderator_cancels():
    log = Log(Settings("munger"), policy=MATCH)
    log.do("ann", Join())
    log.do("bob", Join())
    log.do("moderator", Close())
    assert log.race.status == "cancelled"
    assert not walked_out(log.race, "ann")
