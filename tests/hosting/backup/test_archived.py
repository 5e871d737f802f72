"""The commands give the same answers whether a log is in Redis or archived."""

import asyncio
import io
import json
from collections import Counter
from unittest.mock import AsyncMock

import pytest

from samedeal.cli.audit import audit
from samedeal.cli.export import export
from samedeal.cli.import_ import import_
from samedeal.cli.rebuild import rebuild
from samedeal.cli.repair import repair
from samedeal.features.archive.moves import Mover
from samedeal.features.tournaments.index import BRIEFS
from samedeal.features.tournaments.logs import TournamentKeys
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import FORMAT, Header, read_parts, write_parts
from samedeal.hosting.backup.logs import BackedUpLog, assemble_logs
from samedeal.hosting.log_kinds import LOG_KINDS
from samedeal.infra.archive.archive import Archive
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.settings import Settings
from tests.records.logs import Log
from tests.records.tournaments.cups import ID, knockout
from tests.support.commands import invoke, succeed
from tests.support.runs import against
from tests.support.seasons import MATCH, derived, finished, open_node, put


class Club:
    """A rated match, a race against its ghost, a tournament and a lobby, all from long ago."""

    def __init__(self, node, redis, folder):
        self.node, self.store, self.folder = node, node.store, folder
        self.archive = folder / "archive"
        self.redis = ("--redis-url", redis.url)
        self.storage = (*self.redis, "--archive", self.archive)

    async def fill(self):
        ann, bob = await self.node.players("Ann Bob")
        await knockout().put(self.store)
        await self.node.score()
        [self.match] = await self.node.play(finished(ann, bob, **MATCH))
        await self.node.play(against(self.match, bob, 3))
        self.lobby = await put(self.store, Log(Settings("munger", 2)))

    async def move_all(self):
        for kind in LOG_KINDS:
            for keys in map(kind.keys, set(await kind.ids(self.store)) - {self.lobby}):
                tail = await kind.logs(self.store).catch_up(keys, Head())
                assert await Mover(self.store).put(keys, tail.entries)

    async def in_redis(self):
        return [each for kind in LOG_KINDS async for each in kind.logs(self.store).ids_in_redis()]

    async def logs_exported(self):
        await write_backup(self.store, file := io.BytesIO())
        return logs_in(file)

    async def answers(self, storage=None):
        said = [succeed(each, *(storage or self.storage)) for each in (audit, rebuild, repair)]
        brief = await self.store.database.call("HGET", TournamentKeys(ID).shared(BRIEFS), ID)
        return said, brief, await derived(self.store), await self.logs_exported()

    def export(self, name="backup"):
        succeed(export, self.folder / name, *self.storage)
        return self.folder / name

    def copy_of(self, log_id):
        [copy] = self.archive.glob(f"*/*/{log_id}-*")
        return copy


def logs_in(file):
    logs = [each for each in assemble_logs(read_parts(file)) if isinstance(each, BackedUpLog)]
    assert set(Counter(each.keys.id for each in logs).values()) == {1}
    return {each.keys.id: (each.head, each.entries) for each in logs}


@pytest.fixture
async def club(redis, tmp_path):
    async with open_node(redis.url, archive=str(tmp_path / "archive")) as node:
        await (made := Club(node, redis, tmp_path)).fill()
        yield made


async def test_archiving_and_importing_with_or_without_an_archive_change_no_answer(club, redis):
    expected, everything = await club.answers(), sorted(await club.in_redis())
    await club.move_all()
    redis.command("DEL", TournamentKeys(ID).shared(BRIEFS))

    assert await club.in_redis() == [club.lobby]
    assert await club.answers() == expected

    backup = club.export()
    club.archive.rename(club.folder / "burnt")
    redis.command("FLUSHALL")
    imported = succeed(import_, backup, *club.redis)
    assert sorted(await club.in_redis()) == everything
    assert await club.answers(club.redis) == expected

    redis.command("FLUSHALL")
    redis.command("CONFIG", "RESETSTAT")
    assert succeed(import_, backup, *club.storage) == imported
    assert await club.in_redis() == [club.lobby]
    entries_added = redis.command("INFO", "commandstats")["cmdstat_xadd"]["calls"]
    assert entries_added == await club.node.results.count() + len(expected[-1][club.lobby][1])
    assert await club.answers() == expected


async def test_an_import_leaves_in_redis_what_is_recent_or_damaged(club, redis):
    redis.command("XDEL", RaceKeys(club.match).log, _entry_id(redis, club.match, 3))
    backup, everything = club.export(), sorted(await club.in_redis())

    redis.command("FLUSHALL")
    done = invoke(import_, backup, *club.storage)
    assert (done.exit_code, f"Race {club.match} does not count" in done.stderr) == (1, True)
    assert sorted(await club.in_redis()) == sorted([club.match, club.lobby])

    redis.command("FLUSHALL")
    invoke(import_, backup, *club.storage, "--archive-after", 10**10)
    assert sorted(await club.in_redis()) == everything


def _entry_id(redis, race_id, place):
    return redis.command("XRANGE", RaceKeys(race_id).log, "-", "+")[place][0]


async def test_logs_whose_parts_alternate_are_put_together(club):
    with club.export().open("rb") as file:
        expected, parts = logs_in(file), list(read_parts(file))

    with write_parts(shuffled := io.BytesIO(), Header(FORMAT)) as add_part:
        for part in parts:
            if part.type != "stream":
                add_part(part)
        for half in (slice(1), slice(1, None)):
            for part in (each for each in parts if each.type == "stream" and each.items[half]):
                add_part(type(part)(part.key, part.type, part.items[half]))

    assert logs_in(shuffled) == expected


@pytest.mark.parametrize("moment", ["ids_in_redis", "archived_heads", "_read_page"])
async def test_logs_that_move_during_an_export_are_there_once(club, monkeypatch, moment):
    expected, logs = await club.logs_exported(), club.store.logs
    original, moving = getattr(logs, moment), asyncio.Lock()

    async def move_once():
        async with moving:
            if getattr(logs, moment) is not original:
                setattr(logs, moment, original)
                await club.move_all()

    async def read(*arguments):
        await move_once()
        return await original(*arguments)

    async def listing():
        await move_once()
        async for each in original():
            yield each

    # It lists the archive too, and would set off the move before the export has begun.
    monkeypatch.setattr("samedeal.hosting.backup.export.require_archive", AsyncMock())
    setattr(logs, moment, read if moment == "_read_page" else listing)

    assert await club.logs_exported() == expected
    assert await club.in_redis() == [club.lobby]


@pytest.mark.parametrize("trouble", ["not given", "away", "goes away"])
async def test_without_its_archive_each_command_stops_and_says_why(club, monkeypatch, trouble):
    await club.move_all()
    backup, tables = club.export(), await derived(club.store)
    whole, away = backup.read_bytes(), club.folder / "unmounted"
    storage = club.redis if trouble == "not given" else club.storage
    cause = "--archive" if trouble == "not given" else f"{club.archive} has no file labels/"
    check = Archive.check

    async def check_then_vanish(archive):
        await check(archive)
        club.archive.rename(away)

    if trouble == "goes away":
        monkeypatch.setattr(Archive, "check", check_then_vanish)
    for command, *arguments in ([export, backup, "--force"], [audit], [rebuild], [repair]):
        if trouble == "away":
            club.archive.rename(away)
        done = invoke(command, *arguments, *storage)
        assert (done.exit_code, done.stdout) == (2, "")
        assert cause in done.stderr.splitlines()[-1]
        if away.exists():
            away.rename(club.archive)

    assert backup.read_bytes() == whole
    assert sorted(each.name for each in club.folder.iterdir()) == ["archive", "backup", "redis"]
    assert await derived(club.store) == tables


async def test_lost_copies_are_named_and_come_back_from_a_backup(club):
    expected = await club.answers()
    await club.move_all()
    backup, copies = club.export(), [club.copy_of(club.match), club.copy_of(ID)]
    whole = backup.read_bytes()
    copies[0].unlink()
    copies[1].write_bytes(copies[1].read_bytes()[:-9])

    audited = invoke(audit, "--json", *club.storage)
    exported = invoke(export, backup, "--force", *club.storage)
    others = [invoke(command, *club.storage) for command in (rebuild, repair)]

    found = json.loads(audited.stdout)
    faults = found["faults"] | found["tournament_faults"]
    assert {log_id: each["code"] for log_id, each in faults.items()} == {
        club.match: "bad_copy",
        ID: "bad_copy",
    }
    assert f"no file races/{club.match[:2]}/{copies[0].name}" in faults[club.match]["message"]
    assert f"{copies[1].name} is damaged" in faults[ID]["message"]
    for done in (audited, exported, *others):
        assert (done.exit_code, club.match in done.output, ID in done.output) == (1, True, True)
    assert backup.read_bytes() == whole
    with (club.folder / "backup.incomplete").open("rb") as file:
        assert logs_in(file).keys() == expected[-1].keys() - {club.match, ID}

    mended = succeed(repair, *club.storage, "--backup", backup)

    assert "Races repaired: 1. Tournaments repaired: 1. Beyond repair: 0." in mended
    assert await club.answers() == expected


async def test_only_a_log_that_is_lost_can_be_forgotten(club):
    await club.move_all()

    refused = invoke(repair, *club.storage, "--forget", ID)
    club.copy_of(ID).unlink()
    forgotten = succeed(repair, *club.storage, "--forget", ID)

    assert (refused.exit_code, "has not lost" in refused.stderr) == (2, True)
    assert f"Tournament {ID} is forgotten." in forgotten
    with club.export().open("rb") as file:
        assert ID not in logs_in(file)


async def test_a_log_in_redis_gets_a_lost_event_back_from_a_backup(club, redis):
    backup, expected = club.export(), await club.store.logs.read(club.match)
    redis.command("XDEL", RaceKeys(club.match).log, _entry_id(redis, club.match, 3))
    (cut := club.folder / "cut").write_bytes(backup.read_bytes()[:-9])

    refused = invoke(repair, *club.storage, "--backup", cut)
    mended = succeed(repair, *club.storage, "--backup", backup)

    assert (refused.exit_code, "cut short" in refused.stderr) == (2, True)
    assert "Restored: 1." in mended
    assert await club.store.logs.read(club.match) == expected
