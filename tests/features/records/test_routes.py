import asyncio

import pytest

from samedeal.infra.keys import new_id
from samedeal.protocol.limits import RECORD_BYTES
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from tests.records.logs import Log, crowd, eventful, stored


async def finished(api, **settings):
    race = await api.running(**settings)
    ann, bob = race.sockets
    await ann.play(["t1-t3", "draw", "undo", "stop"])
    await bob.play(["stop"])
    await ann.until("finished")
    return race


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


async def test_a_record_is_signed_by_the_published_key_and_gives_the_race_s_standings(api):
    race = await finished(api, undo="free")
    record = await api.get(f"/races/{race.id}/record")
    assert record.json()["players"] == {each["id"]: each["name"] for each in race.players}
    (key,) = [each for each in (await api.get("/keys")).json()["keys"] if not each["retired"]]
    assert (await api.post("/verify", content=record.content)).json() == {
        "valid": True,
        "signed_by": key["key"],
        "standings": (await api.race(race.id))["standings"],
        "error": None,
    }


async def test_positions_are_those_that_the_racer_was_sent(api):
    race = await finished(api, undo="free")
    seen = {message["type"]: message for message in race.sockets[0].received}

    async def position(**query):
        return (await api.get(f"/races/{race.id}/position", params=query)).json()

    assert await position(seat=0, move=0) == {
        "board": seen["started"]["board"],
        "home": 0,
        "score": 0,
    }
    undone = {"board": seen["undone"]["board"], "home": 0, "score": 3}
    assert await position(seat=0, move=3) == await position(at_ms=10**9) == undone
    assert await position(seat=1) == await position(seat=0, move=0)
    for query in ("move=5", "move=-1", "move=x", "move=1.5", "seat=2", "move=1&at_ms=1"):
        response = await api.get(f"/races/{race.id}/position?{query}")
        assert code_of(response) == (400, "bad_request"), query


@pytest.mark.parametrize("route", ["record", "position?seat=0&move=0"])
async def test_nothing_shows_a_deal_that_is_still_secret(api, server, route):
    race = await api.running()
    await race.sockets[0].play(["stop"])
    for viewer in (None, *race.players):
        assert code_of(await api.get(f"/races/{race.id}/{route}", viewer)) == (409, "not_finished")

    daily = Log(Settings("munger", seats=1), embargo_until=2**42)
    daily.start("ann")
    daily.play("ann", Stop)
    daily_id = await stored(server, daily)
    assert code_of(await api.get(f"/races/{daily_id}/{route}")) == (409, "embargoed")
    assert code_of(await api.get(f"/races/{new_id()}/{route}")) == (404, "not_found")


async def test_a_broken_rule_is_a_verdict_and_an_unreadable_body_an_error(api):
    moves = {"game": "munger", "seed": "example", "moves": ["t1-t3", "s-f1"]}
    response = await api.post("/verify", json=moves)
    assert response.status_code == 200
    assert response.json() == {
        "valid": False,
        "won": False,
        "home": 0,
        "score": 5,
        "error": {"code": "illegal_move", "message": response.json()["error"]["message"], "seq": 2},
    }
    record = eventful().export()
    tampered = await api.post("/verify", content=record.replace(b"Ann", b"Eve"))
    assert (tampered.status_code, tampered.json()["valid"]) == (200, False)
    assert (await api.post("/verify", content=record.decode().encode("utf-16"))).json()["valid"]
    for body, answer in [
        (record[:-1], (400, "unreadable")),
        (b"", (400, "unreadable")),
        (b"[" * 10**5, (400, "unreadable")),
        (record.replace(b"record/1", b"record/2"), (400, "unknown_version")),
        (b" " * (RECORD_BYTES + 1), (413, "too_large")),
    ]:
        assert code_of(await api.post("/verify", content=body)) == answer


async def test_a_long_record_is_signed_and_verified_in_the_workers(api, server):
    race_id = await stored(server, crowd(8, 1300))
    one, other = await asyncio.gather(*(api.get(f"/races/{race_id}/record") for _ in range(2)))
    assert one.content == other.content
    verdict = (await api.post("/verify", content=one.content)).json()
    assert (verdict["valid"], verdict["signed_by"]) == (True, one.json()["signature"]["key"])
