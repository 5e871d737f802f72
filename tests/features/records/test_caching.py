"""Two nodes have read a finished race. What changes afterwards shows on both at once."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from unittest.mock import Mock

import httpx
import pytest
from msgspec import to_builtins

from samedeal.cli.keys import keys
from samedeal.cli.players import players
from samedeal.cli.repair import repair
from samedeal.features.records import exporter
from samedeal.features.registry import FEATURES
from samedeal.hosting.lifespan import open_services
from samedeal.infra.jobs import JobQueue
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live import finished as reader
from samedeal.protocol.bots import SeatReview
from samedeal.protocol.names import ERASED_NAME
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.records.positions import position_of, rewind
from samedeal.records.verifier import verify
from samedeal.web.app import create_app
from samedeal.web.config import Config
from samedeal.web.services import Services
from tests.records.logs import NOON, Log, crowd
from tests.support.clients import bearer
from tests.support.commands import succeed
from tests.support.seasons import finished, put

RACE = new_id()
SECRET_ROUTES = ("/record", "/position", "/review")


@dataclass
class Node:
    services: Services
    http: httpx.AsyncClient

    async def get(self, race_id, route="", **options):
        return await self.http.get(f"/api/v1/races/{race_id}{route}", **options)

    async def json(self, race_id, route="", **options):
        return (await self.get(race_id, route, **options)).raise_for_status().json()

    async def refusals(self, race_id, routes=SECRET_ROUTES):
        return {(await self.get(race_id, route)).json()["error"]["code"] for route in routes}

    async def names(self, race_id):
        """The winner's name in the view, the record and the page's title."""
        [best, *_] = (await self.json(race_id))["standings"]
        page = (await self.http.get(f"/r/{race_id}")).text
        title = page.partition("<title>")[2].partition(" won")[0].strip("\u2068\u2069")
        return {
            best["name"],
            (await self.json(race_id, "/record"))["players"][best["player"]],
            title,
        }


@pytest.fixture
async def nodes(redis):
    async with AsyncExitStack() as stack:

        async def open_node():
            config = Config(redis_url=redis.url, deal_pool=0)
            services = await stack.enter_async_context(open_services(config))
            transport = httpx.ASGITransport(create_app(services, FEATURES))
            http = httpx.AsyncClient(transport=transport, base_url="http://localhost")
            return Node(services, await stack.enter_async_context(http))

        yield [await open_node(), await open_node()]


async def race_of_two(store):
    ann, bob = await store.players.add("Ann"), await store.players.add("Bob")
    return await put(store, finished(ann.id, bob.id, won_in_ms=60_000)), ann


async def test_no_route_that_reads_a_finished_race_makes_a_room(nodes, store):
    race_id, ann = await race_of_two(store)
    node, as_ann = nodes[0], bearer({"token": ann.token})
    for route in ("", "/record", "/position?move=3", "/report", "/ratings"):
        await node.json(race_id, route)
    for page in ("", "/qr.svg", "/overlay"):
        (await node.http.get(f"/r/{race_id}{page}")).raise_for_status()
    ghost = await node.http.post(f"/api/v1/races/{race_id}/ghost", headers=as_ann)
    against = await node.http.post(f"/api/v1/ghosts/{ghost.json()['id']}/races", headers=as_ann)
    await node.json(against.json()["id"], "/pace")
    practice = await node.http.post(f"/api/v1/races/{race_id}/practice", headers=as_ann)

    assert node.services.hub.rooms.keys() == {against.json()["id"], practice.json()["id"]}


async def test_names_bans_and_keys_follow_the_command_line(nodes, store, redis):
    race_id, ann = await race_of_two(store)
    storage = ("--redis-url", redis.url)

    async def check(name, has_profile):
        key = succeed(keys, *storage).split()[0]
        for node in nodes:
            assert await node.names(race_id) == {name}
            assert (await node.json(race_id, "/report"))["runs"][0]["has_profile"] == has_profile
            verdict = verify((await node.get(race_id, "/record")).content)
            assert (verdict.valid, verdict.signed_by) == (True, key)
        return key

    first_key = await check("Ann", has_profile=True)
    succeed(players, "rename", ann.id, "Anne", *storage)
    await check("Anne", has_profile=True)
    succeed(keys, "--rotate", *storage)
    assert await check("Anne", has_profile=True) != first_key
    succeed(players, "ban", ann.id, *storage)
    await check("Banned player", has_profile=False)
    succeed(players, "erase", ann.id, "--yes", *storage)
    await check(ERASED_NAME, has_profile=False)


async def test_a_position_from_a_checkpoint_is_the_one_from_the_start(nodes, store):
    log = crowd(2, 120)
    race_id = await put(store, log)
    for query in ({"move": 49}, {"move": 50}, {"move": 51}, {"at_ms": 2100}, {}):
        expected = to_builtins(position_of(rewind(log.race, 1, **query)))
        assert await nodes[0].json(race_id, "/position", params={"seat": 1, **query}) == expected


async def test_a_rematch_shows_on_the_other_node(nodes, store):
    race_id, _ = await race_of_two(store)
    assert [(await node.json(race_id))["rematch"] for node in nodes] == [None, None]

    await store.logs.link_rematch(RaceKeys(race_id), "the-next")

    assert [(await node.json(race_id))["rematch"] for node in nodes] == ["the-next"] * 2


async def test_an_embargo_holds_for_each_viewer_until_it_ends(nodes, store, monkeypatch):
    ann, until = await store.players.add("Ann"), 2**42
    race_id = await put(store, finished(ann.id, embargo_until=until))

    for node in nodes:
        own = await node.json(race_id, headers=bearer({"token": ann.token}))
        public = await node.json(race_id)
        assert own["seats"][0]["board"]
        assert (own["reveal"], public["reveal"], public["seats"][0]["board"]) == (None, None, None)
        assert await node.refusals(race_id) == {"embargoed"}

        monkeypatch.setattr(node.services.store.clock, "now", lambda: until + 86_400_000)
        assert (await node.json(race_id))["seats"][0]["board"] == own["seats"][0]["board"]
        assert (await node.json(race_id, "/position"))["board"] == own["seats"][0]["board"]


@pytest.fixture
def replace_log(nodes, store, redis, monkeypatch):
    """Stores the sealed race `RACE` anew, as a failover leaves it. Its time is not up."""
    for node in nodes:
        monkeypatch.setattr(node.services.store.clock, "now", lambda: NOON + 10_000)

    async def replace(*commands):
        log = Log(Settings("munger", seats=1, watch="sealed"))
        log.start("ann")
        log.play("ann", *commands)
        redis.command("DEL", RaceKeys(RACE).log, RaceKeys(RACE).head)
        await put(store, log, RACE)

    return replace


async def test_the_end_of_a_log_is_forgotten_when_a_failover_loses_it(nodes, replace_log):
    # The two endings have the same length, so only the checksum tells them apart.
    for move in ("draw", "t1-t3"):
        await replace_log(move, Stop)
        for node in nodes:
            assert (await node.json(RACE))["seats"][0]["board"]
            assert (await node.json(RACE, "/record"))["events"][-3]["move"] == move

    await replace_log("t1-t3")
    for node in nodes:
        view = await node.json(RACE)
        assert (view["status"], view["reveal"], view["seats"][0]["board"]) == ("racing", None, None)
        assert await node.refusals(RACE, (*SECRET_ROUTES, "/report")) == {"not_finished"}


async def test_a_review_of_an_ending_that_was_lost_is_not_stored(nodes, replace_log, monkeypatch):
    async def solve_during_a_failover(*_, **__):
        await replace_log("t1-t3", Stop)
        return SeatReview(0, "unknown", 0, None, [])

    monkeypatch.setattr(nodes[0].services[JobQueue], "run", solve_during_a_failover)
    await replace_log("draw", Stop)

    assert await nodes[0].json(RACE, "/review") == {"complete": False, "seats": []}
    assert (await nodes[0].json(RACE, "/review"))["complete"]


async def test_a_damaged_race_is_served_again_once_it_is_repaired(nodes, store, redis):
    race_id, _ = await race_of_two(store)
    record = await nodes[0].json(race_id, "/record")
    redis.command("XADD", RaceKeys(race_id).log, "*", "e", "torn")
    assert await nodes[1].refusals(race_id) == {"unavailable"}

    succeed(repair, "--redis-url", redis.url)

    for node in nodes:
        assert await node.json(race_id, "/record") == record
        assert (await node.json(race_id))["status"] == "finished"


async def test_a_crowd_shares_one_read_of_the_log_and_one_signature(nodes, store, monkeypatch):
    race_id, _ = await race_of_two(store)
    spies = {"decode": reader, "export": exporter}
    for name, module in spies.items():
        monkeypatch.setattr(module, name, Mock(wraps=getattr(module, name)))

    async def read(encoding):
        return await nodes[0].get(race_id, "/record", headers={"Accept-Encoding": encoding})

    answers = await asyncio.gather(*map(read, ["gzip", "identity"] * 10))

    assert [each.headers.get("Content-Encoding") for each in answers] == ["gzip", None] * 10
    assert {each.headers["Vary"] for each in answers} == {"Accept-Encoding"}
    assert len({each.content for each in answers}) == exporter.export.call_count == 1
    assert reader.decode.call_count < 2 * len(answers[0].json()["events"])
