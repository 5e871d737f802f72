"""Playing on after being cut off: POST /races/{id}/play-on."""

import asyncio

from samedeal.protocol.limits import COMMANDS_A_SEAT
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Undo
from samedeal.race.policies import DAILY, GHOST
from samedeal.records.practice import plan_playing_on
from samedeal_client import Client
from tests.records.logs import NOON, Log, stored
from tests.support.clients import eventually
from tests.support.deals import winnable
from tests.support.runs import against


async def cut_off(api, moves=5):
    """Ann's win ends the race when Bob has made so many moves of the same line."""
    seed, line = winnable("munger")
    race = await api.running(seed=seed, after_win_s=0)
    if moves:
        await race.sockets[1].play(line[:moves])
    await race.sockets[0].play(line)
    await race.sockets[1].until("finished")
    return race, line[moves:]


def out_of_time(player, *moves, game="munger", **plan):
    log = Log(Settings(game, seats=1, undo="free"), **plan)
    log.start(player)
    log.play(player, *moves, pause=1)
    log.wait(600_000)
    return log


async def play_on(api, race_id, player):
    return await api.post(f"/races/{race_id}/play-on", player)


def reason(response):
    return response.json()["error"]["reason"]


async def test_the_slower_racer_finishes_the_deal_and_it_counts_for_nothing(api, server):
    race, rest = await cut_off(api)
    bob = race.players[1]

    async def profile():
        return (await api.get(f"/players/{bob['id']}", bob)).json()

    async def races_counted():
        return sum(game["races"] for game in (await profile())["games"])

    await eventually(races_counted)
    before = await profile(), await api.race(race.id)

    async with Client(server.url, token=bob["token"]) as client:
        practice = await client.play_on(race.id)
        async with client.join(practice.id) as racer:
            for move in rest:
                assert await racer.play(move)
            assert [each.status for each in await racer.finished()] == ["won"]

    record = await api.get(f"/races/{practice.id}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]
    # This waits until the result has been counted.
    assert (await api.get(f"/races/{practice.id}/ratings")).json()["ratings"] == []
    assert (await profile(), await api.race(race.id)) == before


async def test_every_request_leads_to_one_table_and_the_report_names_it_once_it_is_over(api):
    race, _ = await cut_off(api, moves=0)
    ann, bob = race.players

    async def played_on(player):
        return (await api.get(f"/races/{race.id}/report", player)).json()["played_on"]

    assert await played_on(bob) is None
    answers = await asyncio.gather(*(play_on(api, race.id, bob) for _ in range(3)))
    [practice] = {answer.json()["id"] for answer in answers}
    left = (await api.race(race.id))["seats"][1]["board"]
    assert [answer.json()["seats"][0]["board"] for answer in answers] == [left] * 3
    assert await played_on(bob) is None

    await (await api.socket(practice, bob)).play(["draw", "stop"])
    assert (await play_on(api, race.id, bob)).json()["id"] == practice
    assert [await played_on(player) for player in (bob, ann, None)] == [practice, None, None]


async def test_only_the_racer_who_was_cut_off_plays_on_and_learns_the_way_back(api):
    race, _ = await cut_off(api)
    (ann, bob), stranger = race.players, await api.player()
    assert reason(await play_on(api, race.id, ann)) == "not_cut_off"
    assert reason(await play_on(api, race.id, stranger)) == "not_seated"
    assert (await play_on(api, race.id, None)).status_code == 401

    source = f"/races/{(await play_on(api, race.id, bob)).json()['id']}/source"
    assert (await api.get(source, bob)).json() == {"race": race.id, "seat": 1}
    assert reason(await api.get(source, stranger)) == "not_your_practice"


async def test_a_deal_that_is_still_secret_stays_so(api, server):
    race = await api.running()
    ann = race.players[0]
    assert reason(await play_on(api, race.id, ann)) == "deal_secret"
    daily = await stored(server, out_of_time(ann["id"], policy=DAILY, embargo_until=2**42))
    assert reason(await play_on(api, daily, ann)) == "embargoed"
    ghost_race = await stored(server, against("its-source", ann["id"], 1))
    assert reason(await api.get(f"/races/{ghost_race}/source", ann)) == "not_your_practice"


async def test_a_past_daily_run_and_a_ghost_race_from_a_position_are_played_on(api, server):
    ann = await api.player()
    for plan in (
        {"policy": DAILY, "embargo_until": NOON + 1000},
        {"policy": GHOST, "known_deal": True, "opening": ("t1-t3", "draw")},
    ):
        log = out_of_time(ann["id"], "draw", "draw", Undo, **plan)
        practice = (await play_on(api, await stored(server, log), ann)).json()
        assert practice["seats"][0]["board"] == log.seat(ann["id"]).table.board()
        assert (practice["status"], practice["policy"]["leaderboard"]) == ("racing", "none")


def test_a_run_with_the_most_commands_is_played_on_from_the_same_table():
    for cycle in (["draw"], ["draw", "draw", "draw", Undo]):
        commands = cycle * (COMMANDS_A_SEAT // len(cycle))
        log = out_of_time("ann", *commands, game="klondike")
        plan = plan_playing_on("a-race", log.race, "ann")
        practice = Log(plan.settings, plan.deal, opening=plan.opening)
        assert practice.race.opening == log.seat("ann").table
