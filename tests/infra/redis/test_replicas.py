"""What `--redis-replicas` waits for, and what the operator is told about the replicas."""

import pytest
from structlog.testing import capture_logs

from samedeal.infra.keys import PARTITIONS, RaceKeys, new_id, partition_key
from samedeal.infra.redis import connection
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.redis.health import weaknesses, why_not_ready
from samedeal.live.store import open_store
from samedeal.protocol.errors import Refusal
from tests.faults.topologies import TOPOLOGIES, Cluster, Single
from tests.support.clients import eventually


def calls(member, command):
    counts = member.info("INFO", "commandstats").get(f"cmdstat_{command}", "calls=0")
    return int(counts.split(",")[0].removeprefix("calls="))


async def waits_for_fsync(store, primary):
    """Whether WAITAOF follows every batch, and is not merely tried."""
    primary.command("CONFIG", "RESETSTAT")
    for _ in range(5):
        await store.players.add("Ann")
    return calls(primary, "waitaof") >= calls(primary, "wait") >= 5


@pytest.mark.parametrize("topology", TOPOLOGIES)
async def test_a_replica_is_held_to_the_settings_of_a_primary(tmp_path, topology):
    weak = {
        "appendonly": ("no", "yes"),
        "appendfsync": ("everysec", "always"),
        "no-appendfsync-on-rewrite": ("yes", "no"),
        "aof-load-truncated": ("yes", "no"),
        "maxmemory-policy": ("allkeys-lru", "noeviction"),
    }
    with TOPOLOGIES[topology](tmp_path, replicas=1) as redis:
        replica = redis.members[-1]
        who = f"The replica at 127.0.0.1:{replica.port}"
        async with open_store(redis.url, 1) as store:
            assert await weaknesses(store.database) == []

        for name, (value, _) in weak.items():
            replica.command("CONFIG", "SET", name, value)
        async with open_store(redis.url, 1) as store:
            assert await weaknesses(store.database) == [
                f"{who} has {name} {value}, not {needed}." for name, (value, needed) in weak.items()
            ]


async def test_a_replica_that_cannot_be_asked_is_named_with_the_cause(tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        primary, replica = redis.members
        async with open_store(f"redis://127.0.0.1:{primary.port}") as store:
            for rule, cause in [("-config", "permissions"), ("off", "password")]:
                replica.command("ACL", "SETUSER", "default", rule)
                weakness, _not_awaited = await weaknesses(store.database)
                assert f"{replica.port} cannot be asked for its settings." in weakness
                assert cause in weakness


async def test_the_replicas_of_a_primary_on_a_unix_socket_are_asked_too(tmp_path_factory):
    class OnSockets(Single):
        def _add(self, *settings):
            return super()._add(*settings, "unixsocket socket")

    folder = tmp_path_factory.mktemp("unix")  # A socket's path must be short.
    with OnSockets(folder, replicas=1):
        async with open_store(f"unix://{folder}/redis-0/socket", 1) as store:
            assert await weaknesses(store.database) == []


async def test_a_full_redis_is_read_but_shows_nothing_that_its_replica_lacks(
    either_redis, tmp_path, impatient
):
    with Single(tmp_path, replicas=1) as redis:
        primary, replica = redis.members
        keys = RaceKeys(new_id())
        primary.command("SET", keys.own("note"), "old")
        primary.command("CONFIG", "SET", "maxmemory", 1)
        async with open_store(redis.url, 1) as store:
            assert await store.database.call("GET", keys.own("note")) == b"old"
            with pytest.raises(Refusal) as missing:
                await store.logs.read(keys.id)
            assert missing.value.code == "not_found"
            assert "full" in await why_not_ready(store.database)
            assert (
                primary.command("KEYS", "*") == replica.command("KEYS", "*") == [keys.own("note")]
            )

            impatient()
            primary.command("CLIENT", "KILL", "TYPE", "normal")
            replica.stall()
            primary.command("DEL", keys.own("note"))
            await why_not_ready(store.database)
            with pytest.raises(Unavailable) as behind:
                await store.database.call("GET", keys.own("note"))
            assert "Fewer than 1 replicas" in behind.value.cause


async def test_each_primary_of_a_full_cluster_is_read(newer_redis, tmp_path):
    keys = [partition_key(partition, "note") for partition in PARTITIONS]
    with Cluster(tmp_path, replicas=1) as redis:
        async with open_store(redis.url, 1) as store:
            for key in keys:
                await store.database.call("SET", key, key)
            for primary in redis.primaries():
                primary.command("CONFIG", "SET", "maxmemory", 1)

            assert [(await store.database.call("GET", key)).decode() for key in keys] == keys
            assert all(calls(primary, "waitaof") > 1 for primary in redis.primaries())


@pytest.mark.parametrize(
    ("member", "command"),
    [
        (1, "CONFIG SET appendonly no"),
        (1, "CONFIG SET appendfsync everysec"),
        (1, "ACL SETUSER default -config"),
        (0, "ACL SETUSER default -waitaof"),
    ],
)
async def test_a_site_that_cannot_wait_for_an_fsync_goes_on(newer_redis, tmp_path, member, command):
    with Single(tmp_path, replicas=1) as redis:
        redis.members[member].command(*command.split())
        async with open_store(redis.url, 1) as store:
            assert not await waits_for_fsync(store, redis.members[0])


async def test_a_write_that_the_replica_has_not_fsynced_is_not_acknowledged(newer_redis, tmp_path):
    with Single(tmp_path, replicas=1) as redis, capture_logs() as logs:
        primary, replica = redis.members
        async with open_store(redis.url, 1) as store:
            assert await waits_for_fsync(store, primary)

            replica.command("CONFIG", "SET", "appendonly", "no")
            with pytest.raises(Unavailable) as behind:
                await store.players.add("Cy")
            assert behind.value.cause == "Fewer than 1 replicas fsynced in time."

            assert not await waits_for_fsync(store, primary)
    assert [each["event"] for each in logs] == ["replica_fsync_unconfirmed"]


async def test_a_replica_that_is_mended_is_noticed(newer_redis, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "_CHOOSE_BARRIER_EVERY_S", 0.05)
    with Single(tmp_path, replicas=1) as redis:
        primary, replica = redis.members
        replica.command("CONFIG", "SET", "appendfsync", "everysec")
        async with open_store(redis.url, 1) as store:
            replica.command("CONFIG", "SET", "appendfsync", "always")

            await eventually(lambda: waits_for_fsync(store, primary))
