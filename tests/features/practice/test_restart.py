"""Restarting a practice: POST /races/{id}/restart."""

import asyncio

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.race.policies import DAILY, GHOST, MATCH
from tests.records.logs import NOON, Log, stored
from tests.support.deals import winnable


async def restart(api, race_id, player):
    return (await api.post(f"/races/{race_id}/restart", player)).json()


def board(race):
    return race["seats"][0]["board"]


async def test_a_restart_ends_the_run_and_deals_the_same_cards_on_the_same_terms(api):
    race = await api.running(["Ann"], deal="any", undo="off", time_limit_s=77)
    [ann], [socket] = race.players, race.sockets
    first = await api.race(race.id, ann)
    await socket.play(["draw"])

    again, twice = await asyncio.gather(*(restart(api, race.id, ann) for _ in range(2)))
    assert again["id"] == twice["id"] != race.id
    assert (again["status"], board(again)) == ("racing", board(first))
    assert (first["known_deal"], again["known_deal"]) == (False, True)
    assert again["settings"] == first["settings"]
    assert (await socket.until("finished"))["standings"][0]["status"] == "stopped"

    await (await api.socket(again["id"], ann)).play(["draw"])
    fresh = await restart(api, race.id, ann)
    assert (fresh["seats"][0]["moves"], board(fresh)) == (0, board(first))


async def test_practice_from_a_position_restarts_there_and_its_record_is_valid(api):
    seed, line = winnable("munger")
    race = await api.running(["Ann"], seed=seed)
    [ann] = race.players
    await race.sockets[0].play([*line[:6], "stop"])
    made = (await api.post(f"/races/{race.id}/practice", ann, json={"move": 4})).json()
    await api.start(made["id"], [ann])
    position = board(await api.race(made["id"], ann))

    again = await restart(api, made["id"], ann)
    assert board(again) == position
    assert (await api.get(f"/races/{again['id']}/source", ann)).json()["race"] == race.id
    await (await api.socket(again["id"], ann)).play([line[4], "stop"])
    record = await api.get(f"/races/{again['id']}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]


async def test_nothing_but_ones_own_started_practice_restarts(api, server):
    ann, bob = await api.player(), await api.player("Bob")

    async def run(*players, **plan):
        log = Log(Settings("munger", seats=len(players)), **plan)
        log.start(*(each["id"] for each in players))
        for each in players:
            log.play(each["id"], Stop)
        return await stored(server, log)

    others = [
        await run(ann, policy=DAILY, embargo_until=NOON + 60_000),
        await run(ann, policy=GHOST),
        await run(ann, bob, policy=MATCH),
        await run(ann, bob),
        await run(bob),
    ]
    for race_id in others:
        assert (await restart(api, race_id, ann))["error"]["reason"] == "restart_not_allowed"

    lobby = await api.create(ann, seats=1)
    await api.join(lobby["id"], ann)
    assert (await restart(api, lobby["id"], ann))["error"]["reason"] == "race_not_started"
    assert (await api.race(lobby["id"]))["seats"] != []
