import asyncio
import json
from itertools import count

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from samedeal.protocol.limits import BODY_BYTES, FRAME_BYTES, NESTING
from samedeal.web.throttle import SOCKETS
from tests.support.clients import Api
from tests.support.deals import winnable
from tests.support.servers import Server

_addresses = (f"203.0.113.{number}" for number in count(1))


@pytest.fixture(scope="module")
def limited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limited")
    with Server(folder, "--trusted-proxies", "127.0.0.1", rate_limits=True) as server:
        yield server


def forwarded():
    """As the proxy would name a visitor that no other test has used."""
    return {"X-Forwarded-For": next(_addresses)}


async def until_refused(request):
    for _ in range(1000):
        if (response := await request()).is_error:
            return response
    pytest.fail("never refused")


async def test_a_class_of_forty_behind_one_address_can_race(limited):
    async with Api(limited.url) as api:
        race = await api.running([f"Pupil {number}" for number in range(40)])

        await asyncio.gather(*(socket.play(["draw", "stop"]) for socket in race.sockets))

        assert len((await api.race(race.id))["standings"]) == 40


async def test_a_whole_game_sent_at_once_is_within_the_limit(limited):
    seed, line = winnable("munger")
    async with Api(limited.url) as api:
        (ann,) = (await api.running(["Ann"], seed=seed)).sockets

        for n, move in enumerate(line, 1):
            await ann.send("move", n=n, move=move)

        assert (await ann.until("seat_ended", "rejected"))["status"] == "won"


async def test_a_flood_is_refused_then_closed_and_harms_no_rival(limited):
    async with Api(limited.url) as api:
        flooder, rival = (await api.running()).sockets

        for _ in range(100):
            await flooder.send("sync")
        refused = await flooder.until("rejected")

        async def flood():
            for _ in range(100_000):
                await flooder.send("ping")
            await flooder.until("never")

        assert (refused["code"], refused["retry_after_ms"] > 0) == ("rate_limited", True)
        with pytest.raises(ConnectionClosed):
            await flood()
        assert (await rival.command("draw"))["type"] == "moved"


@pytest.mark.parametrize(
    ("path", "body"), [("/players", {}), ("/races", {"game": "martha", "seed": ""})]
)
async def test_one_address_is_refused_and_another_is_not(limited, path, body):
    async with Api(limited.url) as api:
        player, greedy = await api.player(), forwarded()

        refused = await until_refused(lambda: api.post(path, player, headers=greedy, json=body))
        other = await api.post(path, player, headers=forwarded(), json=body)

    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "rate_limited")
    assert int(refused.headers["retry-after"]) >= 1
    assert other.status_code == 201


async def test_the_addresses_of_one_ipv6_network_share_its_limits(limited):
    async with Api(limited.url) as api:
        neighbours = ({"X-Forwarded-For": f"2001:db8:0:1:{n:x}::{n:x}"} for n in count(1))

        refused = await until_refused(lambda: api.post("/players", headers=next(neighbours)))
        other = await api.post("/players", headers={"X-Forwarded-For": "2001:db8:0:2::1"})

    assert (refused.status_code, other.status_code) == (429, 201)


async def test_an_address_has_a_limited_number_of_sockets(limited):
    async with Api(limited.url) as api:
        race_id, greedy = (await api.create(await api.player()))["id"], forwarded()
        await asyncio.gather(*(api.socket(race_id, headers=greedy) for _ in range(SOCKETS)))

        with pytest.raises(InvalidStatus, match="429"):
            await api.socket(race_id, headers=greedy)
        assert (await api.socket(race_id, headers=forwarded())).snapshot["race"]["id"] == race_id


async def test_a_forwarded_address_counts_only_from_a_configured_proxy(tmp_path):
    with Server(tmp_path, rate_limits=True) as server:
        async with Api(server.url) as api:
            addresses = ({"X-Forwarded-For": f"198.51.{n // 250}.{n % 250}"} for n in count())

            refused = await until_refused(lambda: api.post("/players", headers=next(addresses)))

    assert refused.status_code == 429


async def test_an_oversized_body_is_refused_with_or_without_its_length(api):
    async def chunks():
        for _ in range(3):
            yield b" " * (BODY_BYTES // 2)

    for content in (b" " * (BODY_BYTES + 1), chunks()):
        response = await api.post("/players", content=content)
        assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")


async def test_an_oversized_frame_closes_only_its_socket(api):
    ann, bob = (await api.running()).sockets

    await ann.send("ping", t="x" * FRAME_BYTES)

    with pytest.raises(ConnectionClosed, match="1009"):
        await ann.until("pong")
    assert (await bob.command("draw"))["type"] == "moved"


@pytest.mark.parametrize(("depth", "accepted"), [(NESTING, True), (NESTING + 1, False)])
async def test_nesting_is_limited_and_brackets_in_text_do_not_count(api, depth, accepted):
    inner = json.loads("[" * (depth - 1) + '"[[[\\"{{{"' + "]" * (depth - 1))
    (ann,) = (await api.running(["Ann"])).sockets

    await ann.send("ping", unknown=inner)

    assert (await ann.until("pong", "rejected"))["type"] == ("pong" if accepted else "rejected")
    assert (await api.post("/players", json={"unknown": inner})).is_success == accepted
