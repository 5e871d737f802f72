"""The feed over HTTP, through the Python client, and in the manual's announcer."""

import asyncio
import re
import sys
from pathlib import Path

import pytest
from httpx import ASGITransport, AsyncClient

from samedeal.features.feed.reader import FeedReader
from samedeal.features.registry import FEATURES
from samedeal.web.app import create_app
from samedeal_client import Client
from tests.features.series.chains import store_chain
from tests.features.tournaments.support import cup, open_races
from tests.support.clients import PATIENCE_S, bearer
from tests.support.seasons import finished, open_node

MANUAL = Path(__file__).parents[3] / "docs" / "results.md"


async def now(api):
    return (await api.get("/results?after=now&wait=0")).json()["next"]


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("after=yesterday", "not_a_cursor"),
        ("after=7", "not_a_cursor"),
        ("after=999999999-abcd", "unknown_cursor"),
        ("limit=0", "invalid_field"),
        ("limit=1001", "invalid_field"),
        ("wait=21", "invalid_field"),
    ],
)
async def test_a_bad_query_is_refused(api, query, reason):
    answer = await api.get(f"/results?{query}")
    assert (answer.status_code, answer.json()["error"]["reason"]) == (400, reason)


async def test_an_empty_parameter_has_its_default(api):
    answer = await api.get("/results?after=now&limit=&wait=0")
    assert (answer.status_code, answer.json()["results"]) == (200, [])


async def test_an_organiser_gets_the_races_of_their_tournament(api):
    after, made = await now(api), await cup(api, names=("Ann", "Bob"))
    await made.start(1)
    [race] = open_races(await made.until(open_races))
    await made.play(race, winner=made.players[1])

    row = await first_unlisted(api, made.organiser, after)

    assert (row["race"], row["standings"][0]["name"]) == (race["id"], "Bob")
    assert row["tournament"] == {"id": made.id, "url": f"/t/{made.id}", "name": "Cup"}
    assert race["id"] not in (await api.get(f"/results?after={after}&wait=0")).text


async def test_a_request_that_waits_through_a_ban_gets_no_result(redis, monkeypatch):
    async def read_through_a_ban(*arguments, read=FeedReader.read):
        await node.store.players.set_banned(ann.id, True)
        return await read(*arguments)

    monkeypatch.setattr(FeedReader, "read", read_through_a_ban)
    async with open_node(redis.url) as node:
        ann = await node.store.players.add("Ann")
        await node.play(finished(ann.id))
        transport = ASGITransport(create_app(node.services, FEATURES))
        async with AsyncClient(transport=transport, base_url="http://127.0.0.1") as http:
            answer = await http.get("/api/v1/results", headers=bearer({"token": ann.token}))
    assert (answer.status_code, answer.json()["error"]["reason"]) == (403, "banned")


async def first_unlisted(api, player, after):
    """The shared server may finish other tests' listed races meanwhile."""
    while True:
        feed = (await api.get(f"/results?after={after}", player)).json()
        for row in feed["results"]:
            if not row["listed"]:
                return row
        after = feed["next"]


async def test_the_client_reads_its_players_series_to_the_end(server, api, backstage):
    after, ann, bob = await now(api), await api.player("Ann"), await api.player("Bob")
    players = [ann["id"], bob["id"]]
    races = await store_chain(backstage.store, players, players, first_to=2)
    for race in races:
        await backstage.recorder.record(race)
    await backstage.recorder.count()

    async with Client(server.url, token=bob["token"]) as client:
        own = [each async for each in client.results(after, wait=False) if not each.listed]

    assert {each.race: (each.series.id, each.series.number) for each in own} == {
        races[0]: (races[0], 1),
        races[1]: (races[0], 2),
    }
    assert (await api.http.get(own[0].series.url)).status_code == 200


async def test_the_manuals_announcer_takes_up_where_it_stopped(server, api, backstage, tmp_path):
    (tmp_path / "cursor").write_text(await now(api))
    players = await backstage.players("Ann Bob")
    [missed] = await backstage.play(finished(*players, listed=True))
    [program] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    announcer = await asyncio.create_subprocess_exec(
        *(sys.executable, "-u", "-c", program, server.url),
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
    )

    async def announced(race):
        async with asyncio.timeout(PATIENCE_S):
            return await anext(
                line.decode() async for line in announcer.stdout if race in str(line)
            )

    try:
        assert await announced(missed) == f"munger: 1. Ann, 2. Bob {server.url}/r/{missed}\n"
        [live] = await backstage.play(finished(*players[::-1], listed=True))
        assert (await announced(live)).startswith("munger: 1. Bob, 2. Ann")
    finally:
        announcer.kill()
        await announcer.wait()
