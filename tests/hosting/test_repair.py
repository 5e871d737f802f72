"""What Redis damaged by applying a torn write is named, and can be repaired."""

import asyncio

import pytest

from samedeal.cli.audit import audit
from samedeal.cli.export import export
from samedeal.cli.repair import repair
from samedeal.features.records.signing_keys import PUBLIC_KEYS, SigningKeys
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.counting import ResultCounter
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.log import ResultLog
from samedeal.features.results.verifier import result_of
from samedeal.hosting.repair import damaged_logs, repair_log
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.entries import decode, encode
from tests.hosting.crashes import append, cut_inside, fork, play, private_store, unguarded_store
from tests.race.playing import Driven
from tests.support.commands import invoke, succeed
from tests.support.seasons import MATCH, derived, finished, put


async def apply_torn_write(folder):
    """A second start, and a write that may rest on what it loaded."""
    async with unguarded_store(folder) as store:
        await store.players.add("Cy")


async def damaged_race(folder, torn_commands, torn_in):
    """A race that was played to its end after a torn write. Returns its keys and true events."""
    keys, race = RaceKeys(new_id()), Driven(undo="free").started("a", "b")
    async with unguarded_store(folder) as store:
        await append(store, keys, race.events, 0)
        await play(store, keys, fork(race), *torn_commands, player="b")
    cut_inside(folder, torn_in)
    async with unguarded_store(folder) as store:
        race.wait(1000)
        for command in ("draw", "undo", "draw", "stop"):
            await play(store, keys, race, command)
        await play(store, keys, race, "stop", player="b")
    await apply_torn_write(folder)
    async with unguarded_store(folder) as store:
        if not await damaged_logs(store):
            pytest.skip("This Redis does not apply a torn write.")
    return keys, race.events


@pytest.mark.parametrize(
    ("torn_commands", "torn_in", "restored"),
    [(["draw"], b"EXEC", 0), (["draw"], b"head", 0), (["draw", "undo", "draw"], b"EXEC", 2)],
)
async def test_a_damaged_race_is_named_repaired_and_counted(
    tmp_path, torn_commands, torn_in, restored
):
    keys, events = await damaged_race(tmp_path, torn_commands, torn_in)
    storage = ("--data-dir", tmp_path)

    exported, audited = invoke(export, tmp_path / "backup", *storage), invoke(audit, *storage)
    repaired = succeed(repair, *storage)

    assert (exported.exit_code, audited.exit_code) == (0, 1)
    for text in (exported.stderr, audited.stdout):
        assert keys.id in text
        assert "samedeal repair" in text
    assert (
        f"Restored: {restored}. Removed, as never acknowledged: {len(torn_commands)}." in repaired
    )
    async with private_store(tmp_path) as store:
        assert await store.logs.read(keys.id) == events
        assert await ResultLog(store.database).serial(keys.id) == 1
        assert await DerivedStore(store.database).cursor() == 1
        [copy] = [key async for key in store.database.scan("sd:*:damaged:*")]
        old = await store.database.call("XRANGE", copy, "-", "+")
    assert copy in repaired
    removed = [event for each, (_, value) in old if (event := decode((each, value))) not in events]
    assert [event.seat for event in removed] == [1] * len(torn_commands)
    assert "Races repaired: 0. Beyond repair: 0." in succeed(repair, *storage)
    succeed(audit, *storage)


async def test_a_log_that_lacks_a_move_is_left_alone_until_the_move_is_found(tmp_path):
    keys, events = await damaged_race(tmp_path, ["draw", "undo"], b"EXEC")

    async with unguarded_store(tmp_path) as store:
        storage = ("--redis-url", f"redis://{store.database.topology.url}")
        before = await store.database.call("XRANGE", keys.log, "-", "+")

        refused = invoke(repair, *storage)
        mistaken = invoke(repair, *storage, "--aof-dir", tmp_path)
        assert await store.database.call("XRANGE", keys.log, "-", "+") == before
        succeed(repair, *storage, "--aof-dir", tmp_path / "appendonlydir")

        assert await store.logs.read(keys.id) == events
    assert (refused.exit_code, mistaken.exit_code) == (1, 2)
    assert f"Race {keys.id} cannot be repaired" in refused.stderr
    assert "--aof-dir" in refused.stderr


async def test_moves_made_during_a_repair_are_kept(store):
    """A server that holds the race in memory plays on, unaware of the damage."""
    keys, race = RaceKeys(new_id()), Driven(undo="free").started("a", "b")
    await append(store, keys, race.events, 0)
    torn_id, torn = encode(fork(race).play("b", "draw").events[-1])
    await store.database.call("XADD", keys.log, torn_id, "e", torn)

    async def play_on():
        for command in ["draw", "undo"] * 10:
            await play(store, keys, race, command)

    done, _ = await asyncio.gather(repair_log(store, keys.id, ()), play_on())

    assert done.removed == 1
    assert await store.logs.read(keys.id) == race.events


@pytest.mark.parametrize("entries", [1, 2])
async def test_a_torn_first_write_becomes_a_lobby_or_nothing(store, redis, entries):
    keys, events = RaceKeys(new_id()), Driven().events
    for entry_id, value in map(encode, events[:entries]):
        await store.database.call("XADD", keys.log, entry_id, "e", value)

    assert "Races repaired: 1." in succeed(repair, "--redis-url", redis.url)

    whole = entries == len(events)
    assert redis.command("EXISTS", keys.log, keys.head, keys.shared("deadlines")) == 3 * whole


async def test_an_end_that_was_torn_after_its_head_is_unlisted_and_counted(store, redis):
    keys, log = RaceKeys(new_id()), finished("a", "b", listed=True)
    await append(store, keys, log.events[:-1], 0)
    entry_id, value = encode(log.events[-1])
    redis.command("XADD", keys.log, entry_id, "e", value)
    redis.command("SET", keys.head, bytes(Head().after(map(encode, log.events))))
    indexes = (keys.shared("listed"), keys.shared("deadlines"))
    assert redis.command("EXISTS", *indexes) == 2

    succeed(repair, "--redis-url", redis.url)

    assert redis.command("EXISTS", *indexes) == 0
    assert await ResultLog(store.database).serial(keys.id) == 1


async def test_a_result_that_took_the_place_of_another_is_counted_once(tmp_path):
    async with unguarded_store(tmp_path) as store:
        logs = [finished("a", "b", **MATCH), finished("c", "d", **MATCH)]
        first, second = [result_of(await put(store, log), log.race) for log in logs]
        await ResultLog(store.database).append([first])
    cut_inside(tmp_path, b"EXEC")
    async with unguarded_store(tmp_path) as store:
        await ResultLog(store.database).append([second, first])
        counter = ResultCounter(ResultLog(store.database), EXTENSIONS)
        await counter.catch_up(DerivedStore(store.database))
        before = await derived(store)
    await apply_torn_write(tmp_path)

    succeed(repair, "--data-dir", tmp_path)

    async with private_store(tmp_path) as store:
        after = await derived(store)
    for table in ("skills:munger", *(f"s:listed:{player}" for player in "abcd")):
        assert after[table] == before[table]


async def test_a_key_that_a_torn_rotation_listed_is_forgotten(store, redis):
    signing = SigningKeys(store.database)
    await signing.secret()
    await signing.rotate()
    keys = await signing.keys()
    redis.command("LPUSH", PUBLIC_KEYS, "never used")

    succeed(repair, "--redis-url", redis.url)

    assert await signing.keys() == keys
