import asyncio

import pytest

from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.tokens import token_hash
from samedeal.live.logs import Logs, NoSuchRace
from samedeal.race.transitions import fold
from tests.race.playing import LOBBY_MS, START, Driven


@pytest.fixture
def keys():
    return RaceKeys(new_id())


async def append(logs, keys, head, events, insist=False):
    """Those of a log's events that come after `head`."""
    before = fold(events[: head.length]) if head.length else None
    return await logs.append(keys, head, events[head.length :], before, fold(events), insist)


def log_of(*moves):
    return Driven(undo="free").started("a", "b").play("a", *moves).events


async def test_a_long_log_reads_back_as_it_was_written(store, keys):
    events = log_of(*["draw", "undo"] * 400, "stop")

    await append(store.logs, keys, Head(), events)

    assert await store.logs.read(keys.id) == events
    assert [each async for each in store.logs.ids()] == [keys.id]


async def test_of_two_writers_at_one_head_only_one_lands(store, keys):
    head = await append(store.logs, keys, Head(), log_of())

    heads = await asyncio.gather(
        *(append(store.logs, keys, head, log_of(m)) for m in ("draw", "stop"))
    )

    assert [each is not None for each in heads] == [True, False]
    assert await store.logs.read(keys.id) == log_of("draw")


async def test_a_log_of_the_same_length_with_other_events_is_noticed(store, redis, keys):
    lost = await append(store.logs, keys, Head(), log_of("draw"))
    redis.command("FLUSHALL")
    await append(store.logs, keys, Head(), log_of("t2-t1"))

    tail = await store.logs.catch_up(keys, lost)

    assert await append(store.logs, keys, lost, log_of("draw", "draw")) is None
    assert (tail.from_start, len(tail.entries)) == (True, lost.length)


async def test_a_node_that_keeps_losing_gets_the_next_append(store, redis, keys):
    busy, starved = store.logs, Logs(store.database, store.clock, "starved")
    old = await append(busy, keys, Head(), log_of())
    for logs in (busy, starved):
        await logs.catch_up(keys, old, presence=0)
    head = await append(busy, keys, old, log_of("draw"))

    # In one batch, so that the reservation cannot run out between them.
    lost, held_back, won = await asyncio.gather(
        append(starved, keys, old, log_of("stop"), insist=True),
        append(busy, keys, head, log_of("draw", "draw")),
        append(starved, keys, head, log_of("draw", "stop")),
    )

    assert (lost, held_back, won.length) == (None, None, head.length + 1)


async def test_a_deadline_is_stored_with_the_log_and_the_result_goes_to_the_outbox(store, keys):
    race = Driven().started("a", "b")
    head = await append(store.logs, keys, Head(), race.events)
    deadline = ("ZSCORE", keys.shared("deadlines"), keys.id)
    assert int(await store.database.call(*deadline)) == race.race.ends_at

    await append(store.logs, keys, head, race.wait(600_000).events)

    assert await store.database.call(*deadline) is None
    outbox = await store.database.call("ZRANGE", keys.shared("outbox"), 0, -1, "WITHSCORES")
    assert outbox == [keys.id.encode(), b"%d" % (START + 600_000)]


async def test_a_cancelled_lobby_expires_and_no_other_log_does(store, redis, keys):
    lobby = Driven()
    head = await append(store.logs, keys, Head(), lobby.events)
    assert redis.command("TTL", keys.log) == -1

    await append(store.logs, keys, head, lobby.wait(LOBBY_MS).events)

    assert redis.command("TTL", keys.log) > 0
    assert redis.command("TTL", keys.head) > 0


async def test_a_full_redis_stores_none_of_an_append_and_can_still_be_read(store, redis, keys):
    head = await append(store.logs, keys, Head(), log_of())
    redis.command("CONFIG", "SET", "maxmemory", 1)

    with pytest.raises(Unavailable):
        await append(store.logs, keys, head, log_of("draw", "stop"))

    assert (await store.logs.catch_up(keys, head, presence=3)).head == head


@pytest.mark.parametrize("race_id", ["", "x" * 12, "{players}:names", "*", "é" * 12])
async def test_an_id_that_names_no_race(store, race_id):
    with pytest.raises(NoSuchRace):
        await store.logs.read(race_id)


async def test_a_token_is_stored_only_as_a_hash(store, redis):
    player = await store.players.add("Ann")

    stored = b"".join(path.read_bytes() for path in redis.folder.glob("appendonlydir/*"))

    assert player.id.encode() in stored
    assert player.token.encode() not in stored
    assert (await store.players.holder(token_hash(player.token), "", True)).id == player.id
