"""A bug in Lua is told from an outage, by a real Redis's own replies."""

import pytest

from samedeal.infra.keys import RaceKeys
from samedeal.infra.players import TOKENS
from samedeal.infra.redis.database import Script, ScriptError, Unavailable
from samedeal.live.store import open_store
from tests.faults.topologies import Single
from tests.support.clients import Api
from tests.support.servers import Server, wait_for


def script(source):
    """Redis knows no script by this checksum, so it is sent the source."""
    made = Script("samedeal.infra", "rename")
    made.source, made.sha = source, "0" * 40
    return made


WRITE = script('return redis.call("SET", KEYS[1], 1)')


async def test_a_bug_is_raised_with_the_name_of_its_script(store):
    for source, cause in [
        ("return (", "compiling"),
        ("return missing", "nonexistent global"),
        ("return ARGV[1] + 1", "arithmetic"),
        ('return redis.call("GET")', "Wrong number of args"),
        ('redis.call("SET", KEYS[1], 1) return redis.call("HGET", KEYS[1], 1)', "WRONGTYPE"),
    ]:
        with pytest.raises(ScriptError, match=f"rename.lua of samedeal.infra failed: .*{cause}"):
            await store.database.run(script(source), ["key"])


async def test_a_redis_that_takes_no_write_from_a_script_is_unavailable(store, redis):
    for setting, cause in [("maxmemory", "maxmemory"), ("min-replicas-to-write", "NOREPLICAS")]:
        redis.command("CONFIG", "SET", setting, 1)
        with pytest.raises(Unavailable) as raised:
            await store.database.run(WRITE, ["key"])
        assert cause in raised.value.cause
        redis.command("CONFIG", "SET", setting, 0)

    redis.command("ACL", "SETUSER", "default", "-set")
    with pytest.raises(Unavailable):
        await store.database.run(WRITE, ["key"])


async def test_a_primary_that_has_become_a_replica_is_unavailable(tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        old, new = redis.members
        async with open_store(f"redis://127.0.0.1:{old.port}") as store:
            new.command("REPLICAOF", "NO", "ONE")
            old.command("REPLICAOF", "127.0.0.1", new.port)
            with pytest.raises(Unavailable) as raised:
                await store.database.run(WRITE, ["key"])
    assert "read only replica" in raised.value.cause


async def test_a_request_that_meets_a_bug_gets_a_500_and_the_log_a_traceback(redis, tmp_path):
    server = Server(tmp_path / "server", redis_url=redis.url).start()
    try:
        async with Api(server.url) as api:
            ann = await api.player()
            race_id = (await api.create(ann, seed="example"))["id"]
            redis.command("DEL", TOKENS, RaceKeys(race_id).log)
            redis.command("SET", TOKENS, "no hash")
            redis.command("SET", RaceKeys(race_id).log, "no stream")

            in_a_room = await api.get(f"/races/{race_id}")
            # Last, since the server closes the connection after an exception.
            in_a_route = await api.post("/players")

        wait_for(lambda: "add_player.lua" in server.output, "the log to name the script")
    finally:
        server.kill()
    assert (in_a_route.status_code, in_a_room.status_code) == (500, 500)
    assert in_a_room.json()["error"]["reason"] == "server_bug"
    assert "read.lua" in server.output
    assert server.output.count("Traceback") >= 2
