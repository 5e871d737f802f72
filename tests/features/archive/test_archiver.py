"""When logs move, with the archiver running."""

import asyncio
from contextlib import asynccontextmanager

from structlog.testing import capture_logs

from samedeal.features.archive import archiver
from samedeal.features.archive.archiver import ArchiveHealth, Archiver
from tests.support.clients import eventually
from tests.support.seasons import finished, open_node

LOG = finished("ann", "bob")
DAY_S = 24 * 60 * 60


@asynccontextmanager
async def running(node):
    task = asyncio.create_task(node.services[Archiver].run())
    try:
        yield node.services[Archiver]
    finally:
        task.cancel()
        await asyncio.wait([task])


async def in_redis(node):
    return {each async for each in node.store.logs.ids_in_redis()}


async def until_left(node, *staying):
    async def only_those():
        return await in_redis(node) == set(staying)

    await eventually(only_those)


def ended_ago(node, seconds):
    return finished("ann", "bob", at=node.store.clock.now() - seconds * 1000)


async def test_a_new_setting_applies_to_races_that_have_ended(node, redis, folder):
    _old, recent, new = await node.play(*(ended_ago(node, d * DAY_S) for d in (8, 6, 1)))

    for options, staying in (({}, [recent, new]), ({"archive_after_s": 2 * DAY_S}, [new])):
        async with open_node(redis.url, archive=str(folder), **options) as set_so, running(set_so):
            await until_left(node, *staying)
            assert (await set_so.services[Archiver].health()).backlog == 0


async def test_without_an_archive_nothing_is_queued_and_a_later_one_finds_it_all(node, redis):
    async with open_node(redis.url) as without:
        await without.play(*[LOG] * 30)
        assert await without.services[Archiver].health() == ArchiveHealth(None, None, 0, 0)
        assert redis.command("KEYS", "*archive*") == []

        async with running(node):
            await until_left(node)

        assert "--archive" in (await without.services[Archiver].health()).problem
    assert redis.command("KEYS", "*to-archive") == []


async def test_a_full_redis_can_begin_an_archive(node, redis, folder):
    async with open_node(redis.url) as without:
        await without.play(LOG, LOG)
    redis.command("CONFIG", "SET", "maxmemory", 1)

    async with running(node) as service:
        await until_left(node)
        assert await service.health() == ArchiveHealth(str(folder), None, races=2, backlog=0)


async def test_a_failing_archive_is_logged_once_and_catches_up(node, folder, monkeypatch):
    monkeypatch.setattr(archiver, "_CLAIM_MS", 20)
    monkeypatch.setattr(archiver, "_LONGEST_PAUSE_S", 0.01)
    race_ids = await node.play(*[LOG] * 10)
    folder.mkdir()
    (folder / "races").touch()

    async def problem():
        return (await node.services[Archiver].health()).problem

    with capture_logs() as logged:
        async with running(node):
            assert str(folder) in await eventually(problem)
            assert (await in_redis(node), archiver.FAILING._value.get()) == (set(race_ids), 1)
            (folder / "races").unlink()
            await until_left(node)

    assert [each["event"] for each in logged] == ["archive_failing", "archive_back"]
    assert await problem() is None
