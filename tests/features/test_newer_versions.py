"""In a rolling upgrade, a node leaves alone whatever a newer node has stored."""

import asyncio
from dataclasses import replace

import pytest
from msgspec import msgpack, structs

from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.log import RESULTS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.hosting.repair import damaged_logs, repair_indexes
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.entries import encode
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.race.rulesets import RULESETS, latest_ruleset
from samedeal.race.versions import NeedsNewerVersion
from samedeal.rules import GAMES, Game
from tests.records.logs import Log
from tests.support.clients import Api, eventually
from tests.support.seasons import MATCH, derived, finished, put
from tests.support.servers import Server, samedeal

NEXT_RULESET = latest_ruleset().version + 1


def upgrade(patch):
    """Make this process a newer release, with another ruleset and another game."""
    game = Game("spider", "Spider", "", GAMES["munger"].spec)
    games = {**latest_ruleset().games, game.id: game}
    patch.setitem(RULESETS, NEXT_RULESET, replace(RULESETS[1], version=NEXT_RULESET, games=games))
    patch.setitem(GAMES, game.id, game)


def spider(*players, over=True):
    log = Log(Settings("spider", len(players), listed=True), policy=MATCH["policy"])
    log.start(*players)
    log.wait(600_000 if over else 0)
    return log


def neighbour(race_id):
    """A new id in the same partition, so that the two share an outbox and a set of deadlines."""
    ids = iter(new_id, None)
    outbox = RaceKeys(race_id).shared("outbox")
    return next(each for each in ids if RaceKeys(each).shared("outbox") == outbox)


async def put_changed(store, log, index, change):
    """Store a log with one entry's values changed, under a checksum that matches."""
    keys, entries = RaceKeys(await put(store, log)), list(map(encode, log.events))
    entry_id, value = entries[index]
    entries[index] = entry_id, msgpack.encode(change(msgpack.decode(value)))
    await store.database.call("DEL", keys.log)
    for entry_id, value in entries:
        await store.database.call("XADD", keys.log, entry_id, "e", value)
    await store.database.call("SET", keys.head, bytes(Head().after(entries)))
    return keys


def setting(place, change):
    return lambda values: [*values[:place], change(values[place]), *values[place + 1 :]]


async def stored_for(store, keys):
    call = store.database.call
    scores = [await call("ZSCORE", keys.shared(name), keys.id) for name in ("outbox", "deadlines")]
    return await call("DUMP", keys.log), await call("GET", keys.head), *scores


async def test_each_kind_of_newer_log_is_named_and_kept(node):
    changes = {
        "format_version 9": (0, setting(1, lambda _: 9)),
        f"rules_version {NEXT_RULESET}": (0, setting(2, lambda _: NEXT_RULESET)),
        "the game 'spider'": (0, setting(3, lambda _: "spider")),
        "a value in its log": (0, setting(4, lambda settings: settings | {"undo": "paid"})),
        "its policy": (0, setting(14, lambda policy: policy | {"seating": "invited"})),
        "event type 99": (-2, lambda _: [99, 0]),
    }
    newer = {
        unknown: await put_changed(node.store, finished("ann", "bob", **MATCH), *change)
        for unknown, change in changes.items()
    }
    before = [await stored_for(node.store, keys) for keys in newer.values()]
    await put(node.store, finished("ann", "bob", **MATCH))

    for unknown, keys in newer.items():
        for step in (node.hub.race, node.recorder.record):
            with pytest.raises(NeedsNewerVersion, match=unknown):
                await step(keys.id)
    assert await damaged_logs(node.store) == {}
    await repair_indexes(node.store)
    report = await rebuild_results(node.store, EXTENSIONS)

    assert (report.counted, report.invalid) == (1, {})
    assert report.newer == {keys.id: unknown for unknown, keys in newer.items()}
    assert [await stored_for(node.store, keys) for keys in newer.values()] == before
    assert all(outbox for _, _, outbox, _ in before)


async def test_a_backup_with_a_newer_race_is_not_imported(store, redis, tmp_path, monkeypatch):
    upgrade(monkeypatch)
    await put(store, spider("ann", "bob"))
    backup = tmp_path / "backup.samedeal"
    assert samedeal("export", backup, "--redis-url", redis.url).returncode == 0
    redis.command("FLUSHALL")

    refused = samedeal("import", backup, "--redis-url", redis.url)

    assert refused.returncode == 2
    assert (
        f"needs a newer Samedeal: this one does not know rules_version {NEXT_RULESET}"
        in refused.stderr
    )


async def test_a_newer_result_waits_for_a_node_that_can_count_it(node, monkeypatch):
    ann, bob = await node.players("Ann Bob")
    [first] = await node.play(finished(ann, bob, **MATCH))
    known = await node.counted.of_race(first)
    second, newer = structs.replace(known, race="second"), structs.replace(known, race="newer")
    await node.results.append([second, structs.replace(newer, rules_version=NEXT_RULESET)])

    with pytest.raises(NeedsNewerVersion):
        await node.counter.catch_up(node.derived)
    assert await node.derived.cursor() == 2
    before = await derived(node.store)
    with pytest.raises(Refusal, match=f"Nothing was rebuilt.*rules_version {NEXT_RULESET}"):
        await rebuild_results(node.store, EXTENSIONS)
    assert await derived(node.store) == before

    upgrade(monkeypatch)
    await node.counter.catch_up(node.derived)
    assert await node.derived.cursor() == await node.store.database.call("XLEN", RESULTS) == 3


async def test_an_older_server_works_around_newer_races(node, redis, tmp_path, monkeypatch):
    store, (ann, bob) = node.store, await node.players("Ann Bob")
    with monkeypatch.context() as patch:
        upgrade(patch)
        [counted] = await node.play(spider(ann, bob))
        waiting = [await put(store, spider(ann, bob), neighbour(counted)) for _ in range(6)]
        overdue = await put(store, spider(ann, bob, over=False), neighbour(counted))
    newer = [RaceKeys(each) for each in (counted, *waiting, overdue)]
    before = [await stored_for(store, keys) for keys in newer]
    log = Log(Settings("munger", listed=True))
    log.wait(1000)
    log.start(ann, bob)
    behind_a_deadline = await put(store, log, neighbour(counted))
    log = finished(ann, bob, listed=True, later_ms=3_000_000)
    behind_a_result = await put(store, log, neighbour(counted))
    known = {behind_a_deadline, behind_a_result}

    with Server(tmp_path, redis_url=redis.url) as server:
        async with Api(server.url) as api:

            async def settled():
                history = (await api.get(f"/players/{ann}/races")).json()["races"]
                named = all(each in server.output for each in (*waiting, overdue))
                return named and {race["id"] for race in history} == known

            audit = asyncio.create_task(asyncio.to_thread(samedeal, "audit", *server.storage))
            await eventually(settled)
            listing = (await api.get("/races")).json()
            assert {race["id"] for races in listing.values() for race in races} == known
            for path in (f"/races/{overdue}", f"/races/{counted}/record"):
                answer = await api.get(path)
                assert answer.status_code == 503
                assert answer.json()["error"]["reason"] == "needs_newer_version"
            pages = [
                await api.http.get(api.url + path) for path in ("/", f"/p/{ann}", f"/r/{overdue}")
            ]
            assert [page.status_code for page in pages] == [200, 200, 503]
            assert "needs a newer Samedeal" in pages[-1].text
            audit = await audit

    assert (audit.returncode, audit.stdout.count("needs a newer Samedeal")) == (2, len(newer))
    assert audit.stdout.endswith("Races checked: 2. Not valid: 0.\n")
    assert [server.output.count(each) for each in (*waiting, overdue)] == [1] * 7
    assert [await stored_for(store, keys) for keys in newer] == before

    upgrade(monkeypatch)
    await node.hub.race(overdue)
    await node.score()
    assert await node.results.count() == len(newer) + len(known)
