"""Tournaments in backups, audits, rebuilds and repairs."""

import io
import json

from msgspec.structs import replace

from samedeal.cli.audit import audit
from samedeal.cli.export import export
from samedeal.cli.import_ import import_
from samedeal.cli.rebuild import rebuild
from samedeal.cli.repair import repair
from samedeal.features.tournaments.logs import CODEC, SCHEDULE, TournamentKeys, TournamentLogs
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import read_parts
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.records.tournaments.verifier import examine_tournament
from samedeal.tournament.events import Paused
from tests.records.tournaments.cups import ID, Cup, knockout, play_out, points
from tests.support.clients import Api, eventually
from tests.support.commands import invoke, succeed
from tests.support.servers import Server

KEYS = TournamentKeys(ID)


async def test_one_goes_on_after_an_import_though_it_had_not_heard_of_a_races_end(
    tmp_path, redis, store, monkeypatch
):
    monkeypatch.setattr("tests.tournament.playing.START", store.clock.now() - 4000)
    event = Cup([(await store.players.add(name)).id for name in ("Ann", "Bob")]).start()
    race_id, log = event.open(event.state.open_fixtures()[0][0])
    play_out(log, moves=2)
    await event.put(store)
    succeed(export, tmp_path / "backup", "--redis-url", redis.url)
    new = Server(tmp_path / "new")

    succeed(import_, tmp_path / "backup", *new.storage)

    with new:
        async with Api(new.url) as api:

            async def record():
                answer = await api.get(f"/tournaments/{ID}/record")
                return answer.is_success and answer.content

            found = examine_tournament([await eventually(record)]).verdict
    event.end(race_id)
    assert [(each.place, each.player, each.points) for each in found.standings] == event.table


async def test_a_log_is_copied_up_to_its_head_and_before_its_races(store):
    event = knockout()
    await event.put(store)
    late_id, value = CODEC.encode(Paused(event.state.seq + 1, event.now, True))
    await store.database.call("XADD", KEYS.log, late_id, "e", value)

    await write_backup(store, file := io.BytesIO())

    logs = [part for part in read_parts(file) if part.type == "stream"]
    assert (logs[0].key, len(logs[0].items)) == (KEYS.log, len(event.events))
    assert len(logs) == 1 + len(event.races)


async def test_an_audit_judges_a_tournament_against_its_races(redis, store):
    event, storage = points(), ("--redis-url", redis.url)
    await event.put(store)
    assert "Tournaments checked: 1. Not valid: 0." in succeed(audit, *storage)
    lost = RaceKeys([*event.races][-1])
    await store.database.call("DEL", lost.log, lost.head)

    done = invoke(audit, "--json", *storage)

    fault = json.loads(done.stdout)["tournament_faults"][ID]
    assert (done.exit_code, fault["code"], fault["race"]) == (1, "missing_race", lost.id)


async def test_a_rebuild_puts_a_running_one_back_on_the_schedule(redis, store):
    event = Cup(["ann", "bob"]).start()
    event.open(event.state.open_fixtures()[0][0])
    await event.put(store)
    await store.database.call("DEL", KEYS.shared(SCHEDULE))

    succeed(rebuild, "--redis-url", redis.url)

    assert await store.database.call("ZRANGE", KEYS.shared(SCHEDULE), 0, -1) == [ID.encode()]
    succeed(audit, "--redis-url", redis.url)


async def test_a_damaged_one_is_named_and_repaired_if_it_can_be(tmp_path, redis, store):
    event, storage = Cup(["ann", "bob"]), ("--redis-url", redis.url)
    await event.put(store)
    torn_id, value = CODEC.encode(Paused(event.state.seq + 1, event.now, True))
    await store.database.call("XADD", KEYS.log, torn_id, "e", value)

    named = [invoke(audit, *storage), invoke(rebuild, *storage)]
    named.append(invoke(export, tmp_path / "backup", *storage))

    assert [each.exit_code for each in named] == [1, 1, 0]
    assert all(ID in each.output and "damaged" in each.output for each in named)
    assert f"Tournament {ID} is repaired." in succeed(repair, *storage)
    assert await TournamentLogs(store).read(ID) == event.events
    await store.database.call("XDEL", KEYS.log, CODEC.encode(event.events[1])[0])
    done = invoke(repair, *storage)
    assert (done.exit_code, f"Tournament {ID} cannot be repaired" in done.stderr) == (1, True)


async def test_one_of_a_newer_release_is_not_called_damaged(tmp_path, redis, store):
    event, storage = Cup([]), ("--redis-url", redis.url)
    newer = replace(event.events[0], format_version=2)
    await TournamentLogs(store).append(KEYS, Head(), [newer], None, event.state)
    succeed(export, tmp_path / "backup", *storage)

    done = [invoke(audit, *storage), invoke(rebuild, *storage)]
    done.append(invoke(import_, tmp_path / "backup", "--data-dir", tmp_path / "new"))

    assert [each.exit_code for each in done] == [2, 0, 2]
    assert all("needs a newer Samedeal" in each.output for each in done)
