import asyncio
from itertools import chain

from samedeal.features.matchmaking.matchmaker import READY_WITHIN_MS, Matchmaker
from samedeal.features.matchmaking.queue import PLACE_KEPT_MS, Queue
from samedeal.protocol.to_server import Ready, Stop
from tests.features.matchmaking.support import arrive, matched, wait
from tests.support.clients import eventually
from tests.support.seasons import open_node

MUNGER = {"game": "munger"}


def ask(api, player):
    return asyncio.ensure_future(api.post("/queue", player, json=MUNGER))


async def until_waiting(api, count):
    async def check():
        return (await api.get("/queue")).json()["waiting"]["munger"] == count

    await eventually(check)


async def test_two_players_meet_in_a_rated_race_and_their_ratings_follow(api, backstage):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    first, second = [each.json() for each in await asyncio.gather(ask(api, ann), ask(api, bob))]
    race = await api.race(first["race"])
    assert second["race"] == race["id"]
    assert [race["seats"][each["seat"]]["name"] for each in (first, second)] == ["Ann", "Bob"]
    assert (race["status"], race["rated"], race["known_deal"]) == ("waiting", True, False)
    terms = {"watch": "sealed", "undo": "safe", "listed": True, "deal": "hard", "seats": 2}
    assert terms.items() <= race["settings"].items()
    assert not any(seat["ready"] for seat in race["seats"])
    assert (await ask(api, ann)).json() == first
    assert (await api.get("/queue", ann)).json()["race"] == race["id"]
    assert (await api.get(f"/races/{race['id']}/ratings")).json()["error"]["code"] == "not_finished"

    sockets = (await api.start(race["id"], [ann, bob])).sockets
    await sockets[0].play([*await backstage.scoring_moves(race["id"]), "stop"])
    await sockets[1].play(["stop"])
    changes = (await api.get(f"/races/{race['id']}/ratings")).json()["ratings"]
    rematch = (await api.post(f"/races/{race['id']}/rematch", ann)).json()
    assert (rematch["rated"], rematch["settings"]["listed"]) == (False, False)
    assert not (await api.race(race["id"]))["interrupted"]
    assert [(each["player"], each["after"], each["discount"]) for each in changes] == [
        (ann["id"], 1500, "rival_hardly_played"),
        (bob["id"], 1405, None),
    ]
    assert all(each["provisional"] and each["to_settle"] == 10 for each in changes)
    board = (await api.get("/leaderboard?game=munger")).json()["players"]
    rows = [row for row in board if row["id"] in (ann["id"], bob["id"])]
    assert [(row["name"], row["rating"], row["races"], row["race"]) for row in rows] == [
        ("Ann", 1500, 1, race["id"]),
        ("Bob", 1405, 1, race["id"]),
    ]


async def test_who_hangs_up_or_leaves_is_not_paired(api):
    gone, leaver, late = [await api.player(name) for name in ("Gone", "Leaver", "Late")]
    hanging_up = ask(api, gone)
    await until_waiting(api, 1)
    hanging_up.cancel()
    await until_waiting(api, 0)
    for player in (leaver, late):
        request = ask(api, player)
        await until_waiting(api, 1)
        assert (await api.request("DELETE", "/queue", player)).status_code == 204
        assert (await request).status_code == 204
        assert (await api.get("/queue", player)).json()["race"] is None


async def test_the_queue_refuses_visitors_bots_and_unknown_games(api):
    bot, ann = await api.player("Cog", bot=True), await api.player()
    assert (await ask(api, None)).status_code == 401
    assert (await ask(api, bot)).status_code == 403
    refused = await api.post("/queue", ann, json={"game": "chess"})
    assert (refused.status_code, refused.json()["error"]["message"][:5]) == (400, "game:")


async def test_across_processes_nobody_is_paired_twice_or_with_themselves(redis, node):
    players = [f"player{number}" for number in range(10)]
    await node.stock(*(f"seed{number}" for number in range(40)))
    async with open_node(redis.url) as other:
        requests = [wait(each, player) for player in players for each in (node, other)]
        pairings = await asyncio.gather(*requests)
    assert pairings[::2] == pairings[1::2]
    races = [await node.hub.race(race_id) for race_id in {each.race for each in pairings}]
    assert sorted(chain(*(race.seat_of for race in races))) == players
    assert len({race.dealt.seed for race in races}) == 5
    assert len({each async for each in node.store.logs.ids()}) == 5


async def test_a_wait_ends_when_the_server_stops(node):
    waiting = wait(node, "ann", wait_s=3600)
    await eventually(lambda: Queue(node.store.database, node.store.clock).waiting("munger"))
    node.stopping.set()
    assert await waiting is None


async def test_one_player_in_two_tabs_finds_no_opponent(node):
    await node.stock("seed")
    assert await asyncio.gather(wait(node, "ann", 0.3), wait(node, "ann", 0.3)) == [None, None]


async def test_waiting_at_two_games_leads_to_one_match(node):
    await node.stock("one", "two")
    await node.seeds.add("martha", "hard", "three")
    at_martha = wait(node, "ann", game="martha")
    race_id = await matched(node, "ann", "bob")
    assert await wait(node, "cy", 0.3, game="martha") is None
    assert (await at_martha).race == race_id


async def test_the_nearest_in_rating_comes_first(queue):
    assert await arrive(queue, "low", 1420) == "alone"
    assert await arrive(queue, "high", 1560) == "alone"
    assert await arrive(queue, "new", 1500) == ("high", "new")


async def test_the_search_widens_with_the_time_waited_over_several_requests(node, queue):
    await arrive(queue, "ann", 1500)
    node.skip(9000)
    assert await arrive(queue, "ann", 1500) == "alone"
    assert await arrive(queue, "bob", 2200) == "alone"
    node.skip(1000)
    assert await arrive(queue, "bob", 2200) == ("ann", "bob")


async def test_a_place_is_not_kept_for_ever(node, queue):
    await arrive(queue, "ann", 1500)
    node.skip(PLACE_KEPT_MS + 5000)
    await arrive(queue, "ann", 1500)
    assert await arrive(queue, "bob", 2200) == "alone"


async def test_whose_server_died_is_soon_out_of_the_queue(node, queue):
    await arrive(queue, "ann", 1500)
    node.skip(3000)
    assert await arrive(queue, "bob", 1500) == "alone"


async def test_a_match_made_between_two_requests_is_the_answer_to_the_second(node, queue):
    await node.stock("seed")
    assert await wait(node, "ann", 0) is None
    race_id = (await wait(node, "bob")).race
    assert (await wait(node, "ann")).race == race_id


async def test_a_match_whose_maker_died_is_created_by_the_other_player(node, queue):
    await arrive(queue, "ann", 1500)
    await arrive(queue, "bob", 1500)
    race = await node.hub.race((await wait(node, "ann")).race)
    assert (list(race.seat_of), race.dealt.seed) == (["ann", "bob"], "seed")


async def test_an_unreadied_match_is_cancelled_and_the_other_keeps_their_place(node, queue):
    race_id = await matched(node, "ann", "bob")
    await node.hub.command(race_id, "ann", Ready())
    node.skip(READY_WITHIN_MS)
    assert await arrive(queue, "far", 2400) == "alone"
    await node.stock("fresh")
    second = await node.hub.race((await wait(node, "ann")).race)
    assert list(second.seat_of) == ["ann", "far"]
    assert (await node.hub.race(race_id)).status == "cancelled"
    await node.score()
    assert await node.results.count() == 0


async def test_leaving_the_queue_cancels_a_match_that_was_just_made(node):
    race_id = await matched(node, "ann", "bob")
    await node.services[Matchmaker].leave("bob")
    assert (await node.hub.race(race_id)).status == "cancelled"
    assert await matched(node, "ann", "cy") != race_id


async def test_a_racer_is_not_paired_again_until_their_run_has_ended(node):
    race_id = await matched(node, "ann", "bob")
    for player in ("ann", "bob"):
        await node.hub.command(race_id, player, Ready())
    node.skip(3000)
    await node.services[Matchmaker].leave("ann")
    assert await asyncio.gather(wait(node, "ann", 0.3), wait(node, "cy", 0.3)) == [None, None]
    await node.hub.command(race_id, "ann", Stop(1))
    assert await matched(node, "ann", "cy") != race_id
