"""One log at a time, in a real Redis and a real folder."""

import asyncio
import errno
import os

import pytest
from msgspec.structs import replace

from samedeal.features.archive.moves import Mover, Outcome
from samedeal.features.tournaments.logs import SCHEDULE, TournamentKeys, TournamentLogs
from samedeal.features.tournaments.races import TournamentRaces
from samedeal.infra import event_log
from samedeal.infra.archive import archive
from samedeal.infra.archive.copies import pack
from samedeal.infra.archive.folder import Folder
from samedeal.infra.archive.problems import ArchiveAway, BadCopy
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.effects import OnArchive
from samedeal.live.entries import CODEC
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from tests.records.logs import Log
from tests.records.tournaments.cups import ID, Cup
from tests.support.seasons import finished, open_node, put

LOG = finished("ann", "bob", won_in_ms=60_000)
OTHER_ENDING = finished("ann", "bob")
ENTRIES = [*map(CODEC.encode, LOG.events)]


@pytest.fixture
async def keys(node):
    """Of a finished race whose result the league has."""
    [race_id] = await node.play(LOG)
    return RaceKeys(race_id)


async def move(node, keys):
    return await Mover(node.store).move(keys)


async def in_redis(node, keys):
    return bool(await node.store.database.call("EXISTS", keys.log, keys.head))


def copies(folder):
    return sorted(folder.glob("races/*/*"))


async def test_a_log_leaves_redis_and_reads_the_same(node, keys):
    logs = node.store.logs
    head = await logs.stored_head(keys)
    await logs.link_rematch(keys, "the-rematch")

    assert await move(node, keys) is Outcome.MOVED

    assert not await in_redis(node, keys)
    assert await logs.read(keys.id) == LOG.events
    assert (await logs.stored_head(keys), await logs.last_event(keys)) == (head, LOG.events[-1])
    assert await logs.both_ends(keys, first=2) == [*ENTRIES[:2], ENTRIES[-1]]
    assert (await logs.catch_up(keys, Head())).successor == "the-rematch"
    assert [each async for each in logs.ids()] == [keys.id]
    assert await node.hub.race(keys.id) == LOG.race


async def test_an_archived_race_is_not_created_again(node, keys):
    await move(node, keys)

    await put(node.store, OTHER_ENDING, keys.id)

    assert not await in_redis(node, keys)
    assert await node.store.logs.read(keys.id) == LOG.events


async def test_a_log_that_leaves_between_two_pages_is_read_whole(node, keys, monkeypatch):
    logs = node.store.logs
    read_page = logs._read_page

    async def read_page_and_move(*arguments):
        page = await read_page(*arguments)
        monkeypatch.setattr(logs, "_read_page", read_page)
        assert await move(node, keys) is Outcome.MOVED
        return page

    monkeypatch.setattr(event_log, "_PAGE", 10)
    monkeypatch.setattr(logs, "_read_page", read_page_and_move)

    assert await logs.read(keys.id) == LOG.events


async def test_a_reader_gets_what_it_missed_or_starts_again(node, keys):
    await move(node, keys)

    behind = await node.store.logs.catch_up(keys, Head().after(ENTRIES[:5]))
    astray = await node.store.logs.catch_up(keys, Head().after(ENTRIES[1:6]))

    assert (behind.entries, behind.from_start) == (ENTRIES[5:], False)
    assert (astray.entries, astray.from_start) == (ENTRIES, True)
    assert behind.head == astray.head == Head().after(ENTRIES)


async def test_a_race_stays_until_the_league_has_its_result(node):
    keys = RaceKeys(await put(node.store, LOG))

    assert await move(node, keys) is Outcome.NOT_YET
    await node.score()
    assert await move(node, keys) is Outcome.MOVED


async def test_a_tournament_and_its_forfeit_move_once_nothing_waits_for_them(node):
    cup, logs = (
        Cup(["ann", "bob"], "knockout").play_round(absent=["bob"]),
        TournamentLogs(node.store),
    )
    await cup.put(node.store)
    [(race_id, forfeit)] = cup.races.items()
    both = RaceKeys(race_id), TournamentKeys(ID)
    assert (forfeit.race.status, cup.state.status) == ("cancelled", "finished")
    assert [await move(node, each) for each in both] == [Outcome.NOT_YET] * 2

    await node.services[TournamentRaces].take_report(race_id)
    await node.store.database.call("ZREM", both[1].shared(SCHEDULE), ID)

    assert [await move(node, each) for each in both] == [Outcome.MOVED] * 2
    assert (await node.hub.race(race_id), await logs.read(ID)) == (forfeit.race, cup.events)
    assert await logs.reschedule(
        both[1], Head().after(map(logs.aggregate.codec.encode, cup.events)), None
    )
    with pytest.raises(NoSuchRace):
        await node.hub.race(ID)


async def test_logs_that_must_stay_do(node, keys, folder):
    lobby, expired, newer = (Log(Settings("munger", 2)) for _ in range(3))
    expired.wait(10**8)
    newer.events = [replace(LOG.events[0], format_version=99), *LOG.events[1:]]
    await node.store.database.call("XDEL", keys.log, ENTRIES[4][0])
    others = [RaceKeys(await put(node.store, each)) for each in (lobby, expired, newer)]

    for each in (keys, *others):
        assert await move(node, each) is Outcome.NOT_TO_MOVE
        assert await in_redis(node, each)
    assert not folder.exists()


@pytest.mark.parametrize(
    "stored", [b"", pack("another", ENTRIES), None], ids=["empty", "another's", "nothing"]
)
async def test_a_copy_that_does_not_read_back_keeps_the_log(node, keys, monkeypatch, stored):
    put_file = Folder.put

    async def put_wrongly(self, name, data):
        if (data := stored if name.startswith("races") else data) is not None:
            await put_file(self, name, data)

    monkeypatch.setattr(Folder, "put", put_wrongly)

    with pytest.raises(BadCopy):
        await move(node, keys)
    assert await in_redis(node, keys)


async def test_a_full_disk_keeps_the_log_and_leaves_no_file(node, keys, folder, monkeypatch):
    await Mover(node.store).put(RaceKeys(new_id()), ENTRIES)
    before = copies(folder)

    def no_space(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", no_space)

    with pytest.raises(ArchiveAway) as refused:
        await move(node, keys)
    assert "No space left" in refused.value.cause
    assert (await in_redis(node, keys), copies(folder)) == (True, before)


async def test_a_copy_and_its_folders_are_synced(node, keys, folder, monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))

    await move(node, keys)

    [copy] = copies(folder)
    assert {each.stat().st_ino for each in (copy, *copy.parents[:4])} <= synced


async def test_a_log_that_changes_while_it_is_copied_stays(node, keys, folder, monkeypatch):
    """As after a failover that lost its end. Each ending gets a copy of its own."""
    write = node.store.archive.write

    async def write_and_fail_over(*arguments):
        await write(*arguments)
        monkeypatch.undo()
        await node.store.database.call("DEL", keys.log, keys.head)
        await put(node.store, OTHER_ENDING, keys.id)

    monkeypatch.setattr(node.store.archive, "write", write_and_fail_over)

    assert await move(node, keys) is Outcome.NOT_YET
    await node.score()
    assert await move(node, keys) is Outcome.MOVED
    assert not await Mover(node.store).put(keys, ENTRIES)
    assert await node.store.logs.read(keys.id) == OTHER_ENDING.events
    assert len(copies(folder)) == 2


async def test_two_nodes_move_the_same_logs_at_once(node, redis, folder):
    race_ids = await node.play(*[OTHER_ENDING] * 10)

    async with open_node(redis.url, archive=str(folder)) as other:
        await asyncio.gather(*(move(n, RaceKeys(each)) for each in race_ids for n in (node, other)))

    for race_id in race_ids:
        assert not await in_redis(node, RaceKeys(race_id))
        assert await node.store.logs.read(race_id) == OTHER_ENDING.events
    assert len(copies(folder)) == len(race_ids)


async def test_a_features_commands_run_as_the_log_leaves(node, keys):
    await node.store.database.call("SET", keys.own("note"), 1)
    node.store.logs.effects.on_archive.append(OnArchive(lambda keys: [("DEL", keys.own("note"))]))

    await move(node, keys)

    assert not await node.store.database.call("EXISTS", keys.own("note"))


@pytest.mark.parametrize("emptied", [False, True])
async def test_a_folder_that_has_gone_is_away_and_is_not_begun_again(node, keys, folder, emptied):
    await move(node, keys)
    [later] = map(RaceKeys, await node.play(LOG))
    folder.rename(folder.with_name("unmounted"))
    if emptied:
        folder.mkdir()

    for attempt in (node.hub.race(keys.id), move(node, later)):
        with pytest.raises(ArchiveAway):
            await attempt
    with pytest.raises(NoSuchRace):
        await node.hub.race(new_id())
    assert await in_redis(node, later)
    assert (folder.exists(), copies(folder)) == (emptied, [])


async def test_a_folder_that_goes_while_a_copy_is_written_keeps_the_log(
    node, keys, folder, monkeypatch
):
    put_file = Folder.put

    async def unmount_and_put(self, name, data):
        if name.startswith("races"):
            folder.rename(folder.with_name("unmounted"))
            folder.mkdir()
        await put_file(self, name, data)

    monkeypatch.setattr(Folder, "put", unmount_and_put)

    with pytest.raises(ArchiveAway):
        await move(node, keys)
    assert await in_redis(node, keys)


async def test_an_archive_that_hangs_is_away(node, keys, monkeypatch):
    await move(node, keys)
    monkeypatch.setattr(archive, "READ_TIMEOUT_S", 0.01)
    monkeypatch.setattr(Folder, "get", lambda self, name: asyncio.Future())

    with pytest.raises(ArchiveAway) as refused:
        await node.hub.race(keys.id)
    assert "did not answer" in refused.value.cause


async def test_a_lost_or_damaged_copy_says_so_and_can_be_put_again(node, keys, folder):
    await move(node, keys)
    [copy] = copies(folder)

    async def reason():
        with pytest.raises(BadCopy) as refused:
            await node.hub.race(keys.id)
        return refused.value.reason

    for wrong in (copy.read_bytes()[:-9], pack(keys.id, ENTRIES[:-1])):
        copy.write_bytes(wrong)
        assert await reason() == "archive_copy_damaged"
    copy.unlink()
    assert await reason() == "archive_copy_missing"
    assert await Mover(node.store).put(keys, ENTRIES)
    assert await node.hub.race(keys.id) == LOG.race


async def test_a_node_without_the_archive_says_so(node, keys, redis):
    await move(node, keys)

    async with open_node(redis.url) as without:
        with pytest.raises(Refusal, match="--archive") as refused:
            await without.hub.race(keys.id)

    assert refused.value.code == "unavailable"
