"""What comes out of a backup is what went in."""

import asyncio
import io
import json
import stat
from pathlib import Path

from samedeal.cli.audit import audit
from samedeal.cli.export import export
from samedeal.cli.import_ import import_
from samedeal.cli.rebuild import rebuild
from samedeal.features.deals.stock import Seeds
from samedeal.hosting.backup.export import write_backup
from samedeal.hosting.backup.file import read_parts
from samedeal.hosting.backup.restore import restore
from samedeal.infra.keys import RaceKeys
from samedeal.live.store import open_store
from samedeal.records.judge import judge
from tests.faults.crowd import Crowd
from tests.hosting.backup.installation import observe, populate
from tests.support.clients import Api, eventually
from tests.support.commands import succeed
from tests.support.servers import RedisServer, Server, wait_for

FORMAT_1 = Path(__file__).parent / "format-1.samedeal"


async def backup_of(store):
    file = io.BytesIO()
    await write_backup(store, file)
    return file


def includes(found, expected):
    """Equal, but for fields that have been added to an answer since."""
    if isinstance(expected, dict):
        return all(key in found and includes(found[key], expected[key]) for key in expected)
    if isinstance(expected, list):
        return len(found) == len(expected) and all(map(includes, found, expected))
    return found == expected


async def test_every_feature_works_on_a_cluster_and_moves_to_a_private_redis(tmp_path, cluster):
    backup = tmp_path / "backup.samedeal"
    with Server(tmp_path / "old", redis_url=cluster.url) as old:
        async with Api(old.stocked().url) as api:
            contents = await populate(api, old.storage)
            succeed(rebuild, *old.storage)
            before = await observe(api, contents)
            succeed(export, backup, *old.storage)
    new = Server(tmp_path / "new")

    imported = succeed(import_, backup, *new.storage)

    assert "redis_refused" not in old.output
    assert all(member.command("DBSIZE") for member in cluster.members)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert imported == f"Imported. Races: {len(contents['races'])}.\n"
    with new:
        async with Api(new.url) as api:
            assert await observe(api, contents) == before
            listing = (await api.get("/races")).json()
            running, won = contents["races"]["running"], contents["races"]["won"]
            assert running in [race["id"] for race in listing["racing"]]
            assert won in [race["id"] for race in listing["finished"]]
            hosted = (await api.get("/me/races", contents["players"]["ann"])).json()
            assert running in [race["id"] for race in hosted["races"]]
            socket = await api.socket(running, contents["players"]["ann"])
            assert (await socket.command("draw"))["n"] == 3


async def test_a_backup_of_format_1_from_a_single_redis_opens_whole_on_a_cluster(tmp_path, cluster):
    """The file stands for all those that hosts keep. Never export it again."""
    expected = json.loads(FORMAT_1.with_suffix(".json").read_bytes())

    succeed(import_, FORMAT_1, "--redis-url", cluster.url)

    found = json.loads(succeed(audit, "--json", "--redis-url", cluster.url))
    assert (found["races"], found["faults"]) == (len(expected["contents"]["races"]), {})
    with Server(tmp_path / "server", redis_url=cluster.url) as server:
        async with Api(server.url) as api:
            seen = await observe(api, expected["contents"])
    assert [
        name for name, value in expected["seen"].items() if not includes(seen[name], value)
    ] == []


async def test_a_backup_taken_amid_races_has_whole_logs_that_will_end(tmp_path, redis, store):
    daily = tmp_path / "daily"
    with Server(tmp_path / "server", "--backup-dir", daily, redis_url=redis.url) as server:
        crowd = Crowd([server.port], "backup", think_s=0.01)
        playing = asyncio.create_task(crowd.run(at_once=4))

        async def under_way():
            return crowd.tally["moves"] > 100

        await eventually(under_way)
        backups = [await backup_of(store) for _ in range(3)]
        crowd.leaving = True
        await playing
        wait_for(lambda: "backup_made" in server.output, "the daily backup")
        backups.append(io.BytesIO(min(daily.glob("*.samedeal")).read_bytes()))

    assert crowd.mishaps == []
    unfinished = 0
    with RedisServer(tmp_path / "target") as target:
        async with open_store(target.url) as restored:
            for backup in backups:
                target.command("FLUSHALL")
                await restore(restored, read_parts(backup))
                async for race_id in restored.logs.ids():
                    race = judge(await restored.logs.read(race_id))
                    deadlines = RaceKeys(race_id).shared("deadlines")
                    assert target.command("ZSCORE", deadlines, race_id) == race.deadline
                    assert await restored.players.barred([race.created.creator]) == set()
                    unfinished += not race.over
    assert unfinished > 0


async def test_keys_of_every_type_and_size_come_back_with_their_expiry(redis, store):
    numbers = range(1, 1301)
    members = [b"\xff\x00\n%d" % number for number in numbers]
    pairs = [word for number in numbers for word in (number / 7, members[number - 1])]
    redis.command("SET", "sd:{x}:string", b"\xff\x00", "PXAT", 2**42)
    redis.command("SET", "sd:{x}:empty", "")
    redis.command("RPUSH", "sd:{x}:list", *members, *members)
    redis.command("SADD", "sd:{x}:set", *members)
    redis.command("HSET", "sd:{x}:hash", *pairs)
    redis.command("ZADD", "sd:{x}:zset", "-inf", "least", *pairs)
    fill = "for n = 1, 1000 do redis.call('XADD', KEYS[1], n .. '-7', 'a', n, 'b', '') end"
    redis.command("EVAL", fill, 1, "sd:{x}:stream")

    def contents():
        return [
            redis.command("MGET", "sd:{x}:string", "sd:{x}:empty"),
            redis.command("LRANGE", "sd:{x}:list", 0, -1),
            set(redis.command("SMEMBERS", "sd:{x}:set")),
            redis.command("HGETALL", "sd:{x}:hash"),
            redis.command("ZRANGE", "sd:{x}:zset", 0, -1, "WITHSCORES"),
            redis.command("XRANGE", "sd:{x}:stream", "-", "+"),
            {key: redis.command("PEXPIRETIME", key) for key in redis.command("KEYS", "*")},
        ]

    before, backup = contents(), await backup_of(store)
    redis.command("FLUSHALL")
    await restore(store, read_parts(backup))

    assert contents() == before


async def test_secret_seeds_and_other_programs_keys_stay_out(redis, store):
    await Seeds(store.database).add("munger", "fair", "to be dealt and revealed tomorrow")
    redis.command("SET", "another:program", 1)

    assert list(read_parts(await backup_of(store))) == []
