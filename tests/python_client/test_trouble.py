"""The client through lost messages, second connections, limits and outages."""

import asyncio
from contextlib import suppress
from random import Random

import pytest
from redis import Redis

from samedeal.hosting.private_redis import private_url
from samedeal.infra.keys import RaceKeys
from samedeal_client import Refused, Unreachable
from tests.python_client.cable import Cable
from tests.support.servers import Server


@pytest.fixture
def cable(monkeypatch):
    return Cable(monkeypatch)


async def logged_moves(client, racer):
    await racer.finished()
    events = (await client.record(racer.race.id))["events"]
    return tuple(event["move"] for event in events if event["type"] == "moved")


async def test_each_move_is_played_once_though_commands_and_answers_are_lost(clients, cable):
    rng = Random(3)
    cable.cuts = lambda: rng.random() < 0.08
    client = await clients.new()
    racer, moves = await clients.solo(client)
    for move in moves:
        assert await racer.play(move)
    assert await logged_moves(client, racer) == moves
    assert cable.rejections() == {"duplicate"}


async def test_a_move_on_a_table_that_another_connection_has_changed_is_a_conflict(
    clients, cable, api
):
    client = await clients.new()
    race = await client.create("munger", seed="example", seats=1, countdown_s=0)
    racer = await clients.enter(client.join(race.id))
    await racer.ready()
    await racer.started()
    other = await api.socket(race.id, {"token": client.token})

    cable.flowing.clear()
    await other.play(["draw"])
    playing = asyncio.create_task(racer.play("t1-t3"))
    await asyncio.sleep(0)
    cable.flowing.set()
    with pytest.raises(Refused, match="moved first") as refused:
        await playing

    assert (refused.value.code, refused.value.reason) == ("conflict", "number_used")
    assert refused.value.values == {"n": 1}
    assert racer.board["w"] == ["KH"]
    assert await racer.play("t1-t3")
    assert racer.seat.moves == 2


async def test_a_command_that_was_cancelled_does_not_jam_the_next(clients):
    racer, _ = await clients.solo(game="klondike")
    abandoned = asyncio.create_task(racer.play("draw"))
    await asyncio.sleep(0)
    abandoned.cancel()
    with suppress(Refused):
        await racer.stop()
    await racer.stop()
    assert (racer.seat.status, racer.seat.moves) == ("stopped", 2)


async def test_it_waits_out_rate_limits_and_outages_but_not_for_ever(
    clients, cable, redis, tmp_path
):
    with Server(tmp_path, redis_url=redis.url, rate_limits=True) as server:
        client = await clients.new(url=server.url)
        racer, moves = await clients.solo(client, undo="free")
        while "rate_limited" not in cable.rejections():
            cable.pings_first = 400
            assert await racer.play("draw")
            assert await racer.undo()
        detours = racer.seat.moves // 2

        redis.kill()
        playing = asyncio.create_task(racer.play(moves[0]))
        while "unavailable" not in cable.rejections():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await asyncio.to_thread(redis.start)
        assert await playing

        playing = asyncio.gather(*map(racer.play, moves[1:]))
        while racer.seat.moves < 2 * detours + 10:  # noqa: ASYNC110
            await asyncio.sleep(0)
        server.kill()
        asking = asyncio.create_task(client.race(racer.race.id))
        await asyncio.to_thread(server.start)
        assert all(await playing)
        assert (await asking).id == racer.race.id
        assert await logged_moves(client, racer) == ("draw",) * detours + moves

        hasty, moves = await clients.solo(await clients.new(url=server.url, patience_s=0.3))
    with pytest.raises(Unreachable, match=server.url):
        await hasty.play(moves[0])


async def test_moves_that_a_failover_has_lost_are_a_conflict(clients, cable, server):
    racer, moves = await clients.solo()
    opening, keys = racer.board, RaceKeys(racer.race.id)
    with Redis.from_url(private_url(server.data_dir), protocol=2) as redis:
        failover = redis.pipeline(transaction=True)
        for key in (keys.log, keys.head):
            failover.restore(key, 0, redis.dump(key), replace=True)
        for move in moves[:2]:
            await racer.play(move)
        cable.flowing.clear()
        failover.execute()

    playing = asyncio.create_task(racer.play(moves[2]))
    await asyncio.sleep(0)
    cable.flowing.set()
    with pytest.raises(Refused, match="lost the latest moves"):
        await playing

    assert racer.board == opening
    assert await racer.play(moves[0])
