"""Requests that wait for a deal, as programs see them."""

import asyncio
import json

import httpx
import pytest

from tests.support import unlucky
from tests.support.clients import Api, bearer, eventually
from tests.support.servers import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("unlucky"), command=unlucky.COMMAND) as running:
        yield running


@pytest.fixture(params=["race", "rematch", "daily"])
async def asking(request, api):
    """Opens a request for a fair deal of Munger. Its context has the answer once that begins."""
    race = await api.running(["Ann"])
    await race.sockets[0].play(["stop"])
    path = {"race": "/races", "rematch": f"/races/{race.id}/rematch", "daily": "/daily"}
    options = {"json": {"game": "munger"}, "headers": bearer(race.players[0])}
    return lambda: api.http.stream("POST", f"/api/v1{path[request.param]}", **options)


async def test_hanging_up_ends_the_search_and_staying_gets_the_race(server, backstage, asking):
    async def searches_have_ended():
        before = unlucky.searches(server)
        await asyncio.sleep(0.3)
        return unlucky.searches(server) == before > 0

    async with asking() as abandoned:
        assert abandoned.is_success
    await eventually(searches_have_ended)

    async with asking() as answer:
        chunks = answer.aiter_bytes()
        assert [(await anext(chunks)).strip() for _ in range(2)] == [b"", b""]
        await backstage.seeds.add("munger", "fair", "found at last")
        race = json.loads(b"".join([chunk async for chunk in chunks]))

    assert (await backstage.hub.race(race["id"])).dealt.seed == "found at last"


async def test_a_wait_that_the_server_stops_is_no_whole_answer(tmp_path):
    with Server(tmp_path, command=unlucky.COMMAND) as server:
        async with Api(server.url) as api:
            wanted = {"json": {"game": "munger"}, "headers": bearer(await api.player())}
            async with api.http.stream("POST", "/api/v1/races", **wanted) as answer:
                assert server.stop() == 0
                with pytest.raises(httpx.RemoteProtocolError):
                    await answer.aread()
