import json

import pytest

from samedeal.records.verifier import examine
from samedeal.rules import shuffle
from samedeal.rules.dealing import deck_text
from tests.features.tournaments.support import cup, open_races

FIRST_ROW = ["JD", "2D", "9H", "JC", "5D", "7H", "7C", "5H"]


async def create(api, player, **settings):
    return await api.post("/races", player, json={"game": "freecell", "countdown_s": 0} | settings)


async def test_only_its_creator_is_told_a_deals_number_until_the_end(api):
    host, ann = await api.player("Hal"), await api.player()
    race = (await create(api, host, number=1, seats=1)).json()
    assert (race["number"], race["known_deal"], race["settings"]["deal"]) == (1, True, "any")

    (socket,) = (await api.start(race["id"], [ann])).sockets
    board = socket.received[-1]["board"]
    assert [board[f"t{pile}"][0] for pile in range(1, 9)] == FIRST_ROW
    for view in (socket.snapshot["race"], await api.race(race["id"])):
        assert view["number"] is view["reveal"] is None

    await socket.play(["t1-c1", "stop"])
    assert (await socket.until("finished"))["reveal"]["number"] == 1
    record = (await api.get(f"/races/{race['id']}/record")).json()
    assert (record["events"][1]["number"], examine(record).verdict.valid) == (1, True)
    assert (await api.post(f"/races/{race['id']}/practice", ann)).json()["number"] == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"number": 1, "game": "munger"}, "number: Only FreeCell has numbered deals, not Munger."),
        ({"number": 0}, "number: Deals are numbered from 1 to 2,147,483,647."),
        ({"number": 2**31}, "number: Deals are numbered from 1 to 2,147,483,647."),
        ({"number": 10**30}, "number"),
        ({"number": "#617"}, "number"),
        ({"number": True}, "number"),
        ({"number": 1, "seed": ""}, "give no seed or deck"),
        ({"number": 1, "deck": deck_text(shuffle(""))}, "give no seed or deck"),
        ({"number": 1, "deal": "fair"}, "takes the place of deal"),
        ({"game": "double-minerva", "deck": deck_text(shuffle(""))}, "104 cards"),
    ],
)
async def test_a_deal_that_cannot_be_is_refused(api, settings, words):
    answer = await create(api, await api.player(), **settings)

    assert answer.status_code == 400
    assert words in answer.json()["error"]["message"]


async def test_two_packs_take_a_deck_of_104_and_get_twice_the_time(api):
    ann, deck, game = await api.player(), deck_text(shuffle("", 2)), {"game": "double-minerva"}
    race = (await create(api, ann, **game, deck=deck)).json()
    brief = (await create(api, ann, **game, time_limit_s=600)).json()
    daily = (await api.post("/daily", ann, json=game)).json()
    (planned,) = (await (await cup(api, (), rounds=[game])).view())["rounds"]

    limits = [each["settings"]["time_limit_s"] for each in (race, daily, planned, brief)]
    assert limits == [1200, 1200, 1200, 600]


async def test_a_tournaments_round_takes_a_number_that_only_its_organiser_sees(api):
    rounds = [{"game": "freecell", "number": 1, "countdown_s": 0}]
    made = await cup(api, ("Ann", "Bob"), rounds=rounds)
    views = [(await made.view(each))["rounds"][0] for each in (made.organiser, made.players[0])]
    assert [(each["known_deal"], each["number"]) for each in views] == [(True, 1), (True, None)]

    await made.start(1)
    (race,) = open_races(await made.until(open_races))
    for socket in (await api.start(race["id"], made.players)).sockets:
        assert socket.received[-1]["board"]["t1"][0] == FIRST_ROW[0]
        await socket.play(["t1-c1", "stop"])
    over = await made.until(lambda view: view["status"] == "finished")
    record = (await api.get(f"/tournaments/{made.id}/record")).json()
    verdict = (await api.post("/verify", content=json.dumps(record))).json()

    assert over["rounds"][0]["number"] == 1
    assert verdict["valid"], verdict
