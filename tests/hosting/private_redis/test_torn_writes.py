"""A write that a power cut tore does no harm, at this start or at any later one."""

import os
import signal
from itertools import count

import pytest

from samedeal.hosting import aof
from samedeal.hosting.private_redis import RedisProblem
from samedeal.infra.keys import RaceKeys, new_id
from tests.hosting.crashes import (
    append,
    cut,
    cut_inside,
    fork,
    last_file,
    play,
    private_store,
    size,
    unguarded_store,
)
from tests.race.playing import Driven


@pytest.fixture
def keys():
    return RaceKeys(new_id())


@pytest.fixture
def race():
    return Driven(undo="free").started("a", "b")


def next_move(race):
    return "undo" if race.seat("a").commands % 2 else "draw"


def copies(folder):
    return sorted((each.read_bytes() for each in folder.glob("torn-write-*")), key=len)


async def test_cuts_all_through_the_last_write(tmp_path, keys, race):
    """Each start follows one cut, and is the second start after the cut before that."""
    async with private_store(tmp_path) as store:
        await append(store, keys, race.events, 0)
    torn_writes = []

    # Every byte at both ends, where the transaction opens and closes, and a sample in between.
    for end in (*range(1, 16), *range(16, 120, 9), *range(-15, 0)):
        async with private_store(tmp_path) as store:
            assert await store.logs.read(keys.id) == race.events
            await play(store, keys, race, next_move(race))
            acknowledged = size(tmp_path)
            await play(store, keys, fork(race), "draw", player="b")
            os.kill(int((tmp_path / "redis.pid").read_text()), signal.SIGKILL)
        torn_writes.append(last_file(tmp_path).read_bytes()[acknowledged:][:end])
        os.truncate(last_file(tmp_path), acknowledged + len(torn_writes[-1]))

    async with private_store(tmp_path) as store:
        assert await store.logs.read(keys.id) == race.events
    assert torn_writes[-1].endswith(b"EXEC\r")
    assert sorted(copies(tmp_path)) == sorted(torn_writes)


@pytest.mark.parametrize("missing", [1, 2, 30, 100])
async def test_a_last_write_that_ends_in_zeros(tmp_path, keys, race, missing):
    """Some file systems store a file's new length before its new bytes."""
    async with private_store(tmp_path) as store:
        await append(store, keys, race.events, 0)
        await play(store, keys, fork(race), "draw")
    whole = size(tmp_path)
    cut(tmp_path, missing)
    os.truncate(last_file(tmp_path), whole)

    async with private_store(tmp_path) as store:
        assert await store.logs.read(keys.id) == race.events


async def leave_an_open_transaction(folder, keys, race, torn_in):
    """Redis itself has started once on a torn write, and has acknowledged more since."""
    async with unguarded_store(folder) as store:
        await append(store, keys, race.events, 0)
        await play(store, keys, fork(race), "draw", "undo", player="b")
    cut_inside(folder, torn_in)
    async with unguarded_store(folder) as store:
        await store.database.call("SET", "sd:{x}:single", 1)
        for _ in range(3):
            await play(store, keys, race, next_move(race))


@pytest.mark.parametrize("torn_in", [b"XADD", b"head", b"EXEC"])
async def test_an_open_transaction_with_acknowledged_moves_after_it(tmp_path, keys, race, torn_in):
    await leave_an_open_transaction(tmp_path, keys, race, torn_in)

    for _ in range(2):
        async with private_store(tmp_path) as store:
            assert await store.logs.read(keys.id) == race.events
            assert await store.database.call("GET", "sd:{x}:single") == b"1"
            await play(store, keys, race, next_move(race))


async def test_a_torn_write_that_later_moves_rest_on_stays(tmp_path, keys, race):
    async with unguarded_store(tmp_path) as store:
        await append(store, keys, race.events, 0)
        await play(store, keys, race, "draw")
    cut(tmp_path, 3)
    async with unguarded_store(tmp_path) as store:
        await store.players.add("Cy")
    async with unguarded_store(tmp_path) as store:
        if await store.logs.read(keys.id) != race.events:
            pytest.skip("This Redis does not apply a torn write.")
        await play(store, keys, race, "undo")

    async with private_store(tmp_path) as store:
        assert await store.logs.read(keys.id) == race.events


class PowerCut(BaseException):
    pass


async def test_a_crash_at_each_step_of_the_removal(tmp_path, keys, race, monkeypatch):
    await leave_an_open_transaction(tmp_path, keys, race, b"EXEC")
    path, fsync = last_file(tmp_path), os.fsync
    before = path.read_bytes() + b"*1\r\n$5\r\nMULTI\r\n*5"
    states = []

    def crash_at(step):
        steps = count()

        def fsync_or_crash(descriptor):
            if next(steps) == step:
                raise PowerCut
            fsync(descriptor)

        return fsync_or_crash

    for step in count():
        path.write_bytes(before)
        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", crash_at(step))
            try:
                aof.remove_torn_writes(path.parent, tmp_path)
                break
            except PowerCut:
                states.append(path.read_bytes())
        async with private_store(tmp_path) as store:
            assert await store.logs.read(keys.id) == race.events

    assert set(states) == {before, path.read_bytes()}
    assert len(copies(tmp_path)) == 1


async def test_a_value_that_looks_like_a_torn_write_is_kept(tmp_path):
    value = b"\r\n*1\r\n$5\r\nMULTI\r\n*2\r\n$6\r\nSELECT\r\n$1\r\n0\r\n"
    async with private_store(tmp_path) as store:
        await store.database.call("SET", "sd:{x}:key", value)

    async with private_store(tmp_path) as store:
        assert await store.database.call("GET", "sd:{x}:key") == value
    assert copies(tmp_path) == []


@pytest.mark.parametrize("damage", [b"\0" * 40, b"*3\r\n$99999999\r\n", b":1\r\n", b"*1\r\n*0\r\n"])
async def test_damage_in_the_middle_is_named_and_nothing_is_cut(tmp_path, keys, race, damage):
    async with private_store(tmp_path) as store:
        await append(store, keys, race.events, 0)
        sound = size(tmp_path)
        await play(store, keys, fork(race), "draw")
    path = last_file(tmp_path)
    damaged = path.read_bytes()[:sound] + damage + path.read_bytes()[sound + len(damage) :]
    path.write_bytes(damaged)

    with pytest.raises(RedisProblem, match=f"truncate -s {sound} ") as refused:
        async with private_store(tmp_path):
            pass

    assert "--fix" not in str(refused.value)
    assert path.read_bytes() == damaged
    os.truncate(path, sound)
    async with private_store(tmp_path) as store:
        assert await store.logs.read(keys.id) == race.events
