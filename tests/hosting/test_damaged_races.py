"""A running server names a damaged race, and serves it again once it is repaired."""

from samedeal.cli.repair import repair
from samedeal.infra.keys import RaceKeys
from tests.hosting.private_redis.test_outages import logged
from tests.support.clients import Api
from tests.support.commands import succeed
from tests.support.seasons import finished, put
from tests.support.servers import Server


async def test_the_log_names_the_race_and_the_cure_once(tmp_path, redis, store):
    keys = RaceKeys(await put(store, finished("a", "b")))
    redis.command("XADD", keys.log, "*", "e", "torn")

    with Server(tmp_path / "server", "--log-format", "json", redis_url=redis.url) as server:
        async with Api(server.url) as api:
            before = [(await api.get(f"/races/{keys.id}")).status_code for _ in range(3)]
            succeed(repair, "--redis-url", redis.url)

            assert (await api.race(keys.id))["status"] == "finished"

    [line] = logged(server, "race_damaged")
    assert (before, line["race"], line["cure"]) == ([503] * 3, keys.id, "Run samedeal repair.")
