"""What one visitor does holds up neither their classmates nor other addresses."""

import asyncio
import json
from contextlib import ExitStack, closing
from itertools import count

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import BODY_BYTES, RECORD_BYTES
from samedeal.web.bodies import Budget
from samedeal.web.throttle import Limit
from tests.support.clients import Api, eventually
from tests.support.servers import Server

MOVES = {"game": "munger", "seed": "example", "moves": ["draw"]}

_addresses = (f"203.0.113.{number}" for number in count(1))


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classroom")
    with Server(folder, "--trusted-proxies", "127.0.0.1", rate_limits=True) as running:
        yield running.stocked()


@pytest.fixture
async def school(server):
    """A client at an address that no other test has used."""
    async with Api(server.url) as client:
        client.address = client.http.headers["X-Forwarded-For"] = next(_addresses)
        yield client


@pytest.fixture
async def announce(server):
    """Sends a POST's head and no body. Gives 100 if the server waits for one, or its refusal."""
    with ExitStack() as stack:

        async def send(address, path, length):
            reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
            stack.enter_context(closing(writer))
            writer.write(
                f"POST /api/v1{path} HTTP/1.1\r\nX-Forwarded-For: {address}\r\n"
                f"Expect: 100-continue\r\nContent-Length: {length}\r\n\r\n".encode()
            )
            return int((await reader.readline()).split()[1])

        send.hang_up = stack.close
        yield send


async def test_stalled_bodies_hold_up_no_classmate(school, announce):
    for path in ("/players", "/verify") * 3:
        assert await announce(school.address, path, 100) == 100

    pupils = await asyncio.gather(*(school.player() for _ in range(38)))

    assert len({each["id"] for each in pupils}) == 38
    assert (await school.post("/verify", json=MOVES)).status_code == 200


async def test_an_address_has_a_share_of_the_room_for_files(school, announce):
    statuses = [await announce(school.address, "/verify", RECORD_BYTES) for _ in range(2)]

    assert statuses == [100, 429]
    assert (await school.post("/verify", json=MOVES)).status_code == 200
    assert await announce(next(_addresses), "/verify", RECORD_BYTES) == 100


async def test_uploads_are_bounded_in_all_and_keep_nobody_from_playing(school, announce):
    async def admitted():
        return await announce(next(_addresses), "/verify", RECORD_BYTES) == 100

    for _ in range(4):
        await eventually(admitted)
    refused = await school.post("/verify", json=MOVES)

    assert (refused.status_code, refused.headers["retry-after"]) == (503, "2")
    assert "128 MB" in refused.json()["error"]["message"]
    await school.create(await school.player())
    announce.hang_up()
    await eventually(admitted)


async def test_a_file_of_the_largest_size_is_verified_whole(school):
    padded = json.dumps(MOVES).encode().rjust(RECORD_BYTES)

    async def verdict():
        answer = await school.post("/verify", content=padded)
        return answer.status_code != 503 and answer.json()

    assert await eventually(verdict) == (await school.post("/verify", json=MOVES)).json()


async def test_an_address_has_a_share_of_the_room_for_plain_bodies(school, announce):
    greedy = next(_addresses)

    statuses = [await announce(greedy, "/players", BODY_BYTES) for _ in range(129)]

    assert statuses == [100] * 128 + [429]
    await school.player()


async def test_a_route_that_takes_no_body_holds_no_large_one(school, announce):
    assert await announce(school.address, "/races/222222222222/join", BODY_BYTES + 1) == 413


def test_a_reservation_grows_with_a_body_and_is_given_back_whole():
    budget = Budget("files", total=10, share=6)
    with budget.reservation("a") as grow_to:
        for size in (2, 6, 4):
            grow_to(size)
        with pytest.raises(Refusal, match="Your address"):
            grow_to(7)
        with budget.reservation("b") as other, pytest.raises(Refusal, match="busy"):
            other(5)

    with budget.reservation("a") as first, budget.reservation("b") as second:
        first(6)
        second(4)


async def test_presses_of_rematch_are_charged_as_one_race(school):
    race = await school.running(["Ann"], deal="any")
    await race.sockets[0].play(["stop"])
    ann, presses = race.players[0], int(Limit.RACES.rate.burst) + 40

    answers = await asyncio.gather(
        *(school.post(f"/races/{race.id}/rematch", ann) for _ in range(presses))
    )

    assert {each.status_code for each in answers} == {200}
    assert len({each.json()["id"] for each in answers}) == 1
    await school.create(ann)


async def test_a_rematch_that_is_new_is_charged(school):
    races = [await school.running(["Ann"], deal="any") for _ in range(5)]
    for race in races:
        await race.sockets[0].play(["stop"])
    wanted = {"game": "munger", "deal": "any"}
    for _ in range(int(Limit.RACES.rate.burst)):
        await school.post("/races", races[0].players[0], json=wanted)

    answers = [await school.post(f"/races/{each.id}/rematch", each.players[0]) for each in races]

    assert 429 in [each.status_code for each in answers]


async def test_asking_again_for_a_daily_run_is_not_charged(school):
    ann, presses = await school.player(), int(Limit.RACES.rate.burst) + 40

    answers = [await school.post("/daily", ann, json={"game": "athena"}) for _ in range(presses)]

    assert {each.status_code for each in answers} == {200}
