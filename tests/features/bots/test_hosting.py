"""Bots on a server of their own, which has its rate limits and may be killed."""

import pytest

from tests.support.clients import Api, eventually
from tests.support.deals import winnable
from tests.support.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("bots"), rate_limits=True) as running:
        yield running


async def add_bots(api, race, player, count=1):
    for _ in range(count):
        added = await api.post(f"/races/{race['id']}/bots", player, json={"level": "skilled"})
        assert added.status_code == 201


async def test_a_bot_carries_on_after_its_server_is_killed(server, api):
    ann = await api.player()
    race = await api.create(ann, seed=winnable("munger")[0], undo="free")
    await add_bots(api, race, ann)
    [socket] = (await api.start(race["id"], [ann])).sockets
    # With its rival behind it for good, the bot hurries.
    await socket.play(["draw", "undo", "stop"])
    await socket.until("moved", seat=0)

    server.kill()
    server.start()

    async with Api(server.url) as restarted:
        await (await restarted.socket(race["id"])).until("moved", seat=0)


async def test_an_address_gets_only_so_many_bots_and_a_rematch_counts(api):
    ann = await api.player()
    race = await api.create(ann, seats=64, time_limit_s=1, deal="any")
    await add_bots(api, race, ann, 64)
    await add_bots(api, await api.create(ann, seats=64), ann, 30)

    async def finished():
        return (await api.race(race["id"]))["standings"]

    await eventually(finished)
    refused = await api.post(f"/races/{race['id']}/rematch", ann)
    assert refused.status_code == 429
    assert "bots" in refused.json()["error"]["message"]
