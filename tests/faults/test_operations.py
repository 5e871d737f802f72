"""What a host watches: warnings, probes, metrics, logs and workers."""

import asyncio
import json
from contextlib import suppress

import httpx
import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import InvalidHandshake

from samedeal.infra.keys import new_id
from samedeal.infra.redis.health import check_writable, weaknesses
from samedeal.live.store import open_store
from tests.faults.processes import Node
from tests.faults.topologies import Single
from tests.support.clients import Api, eventually
from tests.support.servers import is_alive, wait_for

# As in docs/redis.md.
ACL = "~sd:* &sd:* +@all -@dangerous +info +config|get"


async def metric(api, name):
    families = text_string_to_metric_families((await api.http.get("/metrics")).text)
    return sum(each.value for family in families for each in family.samples if each.name == name)


async def becomes(api, name, value):
    async def has_it():
        with suppress(httpx.TransportError):
            return await metric(api, name) == value

    await eventually(has_it)


async def readiness_becomes(api, status):
    async def has_it():
        return (await api.http.get("/readyz")).status_code == status

    await eventually(has_it)
    assert (await api.http.get("/healthz")).status_code == 200


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("appendonly", "no"),
        ("appendfsync", "everysec"),
        ("no-appendfsync-on-rewrite", "yes"),
        ("aof-load-truncated", "yes"),
        ("maxmemory-policy", "allkeys-lru"),
    ],
)
async def test_each_weak_setting_is_named(redis, store, setting, value):
    assert await weaknesses(store.database) == []

    redis.command("CONFIG", "SET", setting, value)

    (weakness,) = await weaknesses(store.database)
    assert weakness.startswith(f"Redis has {setting} {value}, not ")


async def test_hidden_settings_are_not_taken_for_good_ones(redis, store):
    redis.command("ACL", "SETUSER", "default", "-config")

    (weakness,) = await weaknesses(store.database)

    assert "does not show its settings" in weakness


async def test_a_replica_that_is_not_waited_for_is_a_weakness(tmp_path):
    with Single(tmp_path, replicas=2) as redis:
        for awaited, warnings in [(0, 1), (1, 1), (2, 0)]:
            async with open_store(redis.url, awaited) as store:
                found = await weaknesses(store.database)
            assert ["--redis-replicas is 2" in each for each in found] == [True] * warnings


async def test_nothing_is_ready_or_read_while_the_replica_is_silent(tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        async with open_store(redis.url, 1) as prober, open_store(redis.url, 1) as reader:
            await check_writable(prober.database)
            redis.members[1].stall()

            answers = await asyncio.gather(
                check_writable(prober.database), reader.logs.read(new_id()), return_exceptions=True
            )

    assert ["Fewer than 1 replicas" in answer.cause for answer in answers] == [True, True]


async def test_probes_and_logs_tell_the_truth_and_no_secret(tmp_path, redis):
    password, seed = "redis-password", "a-secret-seed"
    redis.command("ACL", "SETUSER", "samedeal", "on", f">{password}", *ACL.split())
    redis.command("CONFIG", "SET", "appendfsync", "everysec")
    url = redis.url.replace("//", f"//samedeal:{password}@")

    with Node(tmp_path / "server", url, "--log-format", "json") as server:
        async with Api(server.url) as api:
            race = await api.running(seed=seed)
            ann = race.sockets[0]
            await readiness_becomes(api, 200)
            assert await metric(api, "samedeal_redis_errors_total") == 0

            redis.command("CONFIG", "SET", "maxmemory", 1)
            await readiness_becomes(api, 503)
            assert (await ann.command("draw"))["code"] == "unavailable"
            assert (await api.race(race.id))["status"] == "racing"
            redis.command("CONFIG", "SET", "maxmemory", 0)
            await readiness_becomes(api, 200)

            redis.stall()
            await readiness_becomes(api, 503)
            await becomes(api, "samedeal_redis_up", 0)
            redis.stall(False)
            await readiness_becomes(api, 200)
            await becomes(api, "samedeal_redis_up", 1)
            assert (await ann.command("draw"))["n"] == 1

    lines = server.output.splitlines()
    logged = [json.loads(line) for line in lines if line.startswith("{")]
    assert "could be lost. Redis has appendfsync everysec" in lines[0]
    assert {"redis_refused", "redis_lost", "redis_back"} <= {each["event"] for each in logged}
    assert any("maxmemory" in each.get("cause", "") for each in logged)
    secrets = [password, seed, *(player["token"] for player in race.players)]
    assert [secret for secret in secrets if secret in server.output] == []


async def test_what_is_under_way_at_sigterm_gets_no_500_and_leaves_no_traceback(tmp_path, redis):
    with Node(tmp_path / "server", redis.url) as server:
        async with Api(server.url) as api:
            race = await api.running()
            redis.stall()
            handshake = asyncio.create_task(api.socket(race.id))
            request = asyncio.create_task(api.get(f"/races/{race.id}"))
            # These are answered after the server has read the two above.
            for _ in range(5):
                await api.http.get("/healthz")

            server.process.terminate()

            assert (await request).json()["error"]["code"] == "unavailable"
            with pytest.raises((OSError, InvalidHandshake)) as refused:
                await handshake
            assert "HTTP 500" not in str(refused.value)
            await race.sockets[0].websocket.wait_closed()
            assert race.sockets[0].websocket.close_code == 1012
            redis.stall(False)
            assert await asyncio.to_thread(server.process.wait) == 0


async def test_the_spectators_of_a_node_that_was_stopped_no_longer_count(tmp_path, redis):
    with Node(tmp_path / "server", redis.url) as server:
        async with Api(server.url) as api:
            race = await api.running()
            await api.socket(race.id)
            await race.sockets[0].until("watching", count=1)

            await asyncio.to_thread(server.stop)
            await asyncio.to_thread(server.start)

            assert (await api.race(race.id))["watching"] == 0


async def test_workers_share_races_and_metrics_and_are_replaced(tmp_path, redis):
    def workers():
        return [each for each in psutil.Process(server.process.pid).children() if serves(each)]

    def serves(process):
        with suppress(psutil.NoSuchProcess):
            return any(each.laddr.port == server.port for each in process.net_connections("tcp"))

    async def socket_on_other_than(worker, player):
        """A worker that is suspended accepts nobody."""
        worker.suspend()
        try:
            return await api.socket(race_id, player)
        finally:
            worker.resume()

    with Node(tmp_path / "server", redis.url, "--workers", 2) as server:
        first, second = workers()
        async with Api(server.url) as api:
            players = [await api.player(name) for name in ("Ann", "Bob")]
            race_id = (await api.create(players[0], undo="free"))["id"]
            for player in players:
                await api.join(race_id, player)
            ann = await socket_on_other_than(second, players[0])
            bob = await socket_on_other_than(first, players[1])
            await asyncio.gather(ann.send("ready"), bob.send("ready"))
            await asyncio.gather(ann.until("started"), bob.until("started"))
            await asyncio.gather(ann.play(["draw"] * 5), bob.play(["draw"] * 5))

            await becomes(api, "samedeal_sockets", 2)
            await becomes(api, "samedeal_events_total", (await ann.sync())["seq"] - 2)

            first.kill()
            await becomes(api, "samedeal_sockets", 1)
            await asyncio.to_thread(
                wait_for, lambda: len(set(workers()) - {first}) == 2, "a worker"
            )
            ann = await socket_on_other_than(second, players[0])
            assert (await ann.command("draw"))["n"] == 6

            # A helper process signs a long record, and must not count as a worker without Redis.
            await asyncio.gather(
                *(each.play([*["draw", "undo"] * 130, "stop"]) for each in (ann, bob))
            )
            assert (await api.get(f"/races/{race_id}/record")).is_success
            await becomes(api, "samedeal_redis_up", 1)

            processes = server.children()
            assert await asyncio.to_thread(server.stop) == 0
            for socket in (ann, bob):
                await socket.websocket.wait_closed()
                assert socket.websocket.close_code == 1012
    wait_for(lambda: not any(map(is_alive, processes)), "every process to end")
    assert "worker_died" in server.output
