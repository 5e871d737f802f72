import asyncio
from functools import reduce
from itertools import count
from random import Random

import pytest

from samedeal.records.verifier import verify
from samedeal.rules import GAMES, deal, legal_moves, play, shuffle
from samedeal.solver.solver import solve
from tests.support.clients import eventually
from tests.support.deals import winnable


def error(response):
    return response.status_code, response.json()["error"]["code"]


async def add_bot(api, race, player, level="expert"):
    return await api.post(f"/races/{race['id']}/bots", player, json={"level": level})


async def test_a_bot_is_seated_ready_and_labelled_and_can_be_removed(api):
    ann, bob = await api.player(), await api.player("Bob")
    race = await api.create(ann, seats=3)
    await api.join(race["id"], bob)

    added = await add_bot(api, race, bob, "casual")

    assert added.status_code == 201
    bot, (_, seat) = added.json(), (await api.race(race["id"]))["seats"]
    assert (
        seat.items() >= (bot | {"seat": 1, "bot": True, "level": "casual", "ready": True}).items()
    )
    assert bot["name"].startswith("Casual ")
    for _ in range(2):
        removed = await api.request("DELETE", f"/races/{race['id']}/bots/{bot['player']}", ann)
        assert removed.status_code == 204
    assert [each["name"] for each in (await api.race(race["id"]))["seats"]] == ["Bob"]


async def test_bots_added_at_once_are_told_apart_and_are_no_stored_players(api, backstage):
    ann = await api.player()
    race = await api.create(ann, seats=17)

    answers = await asyncio.gather(*(add_bot(api, race, ann, "casual") for _ in range(16)))

    bots = {each.json()["player"]: each.json()["name"] for each in answers}
    assert len(set(bots.values())) == 16
    assert {each["player"]: each["name"] for each in (await api.race(race["id"]))["seats"]} == bots
    players = backstage.store.players
    assert not [player async for player, _ in players.everyone() if player in bots]
    assert await players.barred(bots) == set()


async def test_who_may_choose_the_bots_and_when(api):
    ann, stranger, guest = await api.player(), await api.player("Eve"), await api.player(bot=True)
    race = await api.create(ann)
    await api.join(race["id"], guest)

    async def remove(player_id, asker):
        return await api.request("DELETE", f"/races/{race['id']}/bots/{player_id}", asker)

    assert error(await add_bot(api, race, None)) == (401, "unauthorized")
    assert error(await add_bot(api, race, stranger)) == (403, "forbidden")
    assert error(await add_bot(api, race, ann, "grandmaster")) == (400, "bad_request")
    answers = await asyncio.gather(*(add_bot(api, race, ann) for _ in range(4)))
    [bot] = [each.json() for each in answers if each.is_success]
    assert [error(each) for each in answers if each.is_error] == [(409, "race_full")] * 3
    assert error(await remove(bot["player"], stranger)) == (403, "forbidden")
    assert error(await remove(guest["id"], ann)) == (403, "forbidden")

    socket = await api.socket(race["id"], guest)
    await socket.send("ready")
    await socket.until("started")
    assert error(await remove(bot["player"], ann)) == (409, "race_started")
    assert error(await add_bot(api, race, ann)) == (409, "race_started")
    await socket.play(["stop"])


async def test_a_bot_concedes_to_a_winner_and_is_ready_for_the_rematch(api):
    ann, (seed, moves) = await api.player(), winnable("munger")
    race = await api.create(ann, seed=seed, after_win_s=600)
    bot = (await add_bot(api, race, ann)).json()
    [socket] = (await api.start(race["id"], [ann])).sockets
    await socket.play(moves)

    standings = (await socket.until("finished"))["standings"]

    assert [each["status"] for each in standings] == ["won", "stopped"]
    record = await api.get(f"/races/{race['id']}/record")
    assert verify(record.content).valid
    assert standings[1]["name"] == record.json()["players"][bot["player"]] == bot["name"]
    rematch = (await api.post(f"/races/{race['id']}/rematch", ann)).json()
    assert [(each["player"], each["name"], each["ready"]) for each in rematch["seats"]] == [
        (bot["player"], bot["name"], True)
    ]
    runs = (await api.get(f"/races/{race['id']}/report")).json()["runs"]
    assert [run["has_profile"] for run in runs] == [False, True]

    async def in_history():
        return bot["name"] in (await api.get(f"/players/{ann['id']}/races", ann)).text

    await eventually(in_history)


async def test_hints_are_legal_steady_and_noted_in_the_log_once(api):
    race = await api.running(["Ann"], game="klondike")
    [ann], [socket] = race.players, race.sockets

    async def hint():
        return (await api.post(f"/races/{race.id}/hint", ann)).json()["move"]

    assert await hint() == await hint()
    for _ in range(12):
        await socket.play([await hint()])
    await socket.play(["stop"])

    assert error(await api.post(f"/races/{race.id}/hint", ann)) == (409, "not_racing")
    events = (await api.get(f"/races/{race.id}/record")).json()["events"]
    assert [event["type"] for event in events].count("hinted") == 1


async def test_no_hint_for_a_racer_with_a_rival_or_for_a_spectator(api):
    duel, solo = await api.running(), await api.running(["Cy"])
    ann = duel.players[0]
    assert error(await api.post(f"/races/{duel.id}/hint", ann)) == (409, "hint_not_allowed")
    assert error(await api.post(f"/races/{solo.id}/hint", ann)) == (409, "not_seated")


@pytest.fixture(scope="module")
def blunder():
    """A seed, moves that win it, and random moves that plainly lose it."""
    seed, line = winnable("martha")
    start = deal(GAMES["martha"], shuffle(seed))
    for number in count():
        table, moves, rng = start, [], Random(number)
        while len(moves) < 60 and (legal := legal_moves(table)):
            moves.append(rng.choice(legal))
            table = play(table, moves[-1])
        if solve(table, lambda: False, max_states=200).verdict == "lost":
            break
    return seed, line, [str(move) for move in moves]


async def test_a_review_finds_the_fatal_move_and_a_line_that_wins_from_before_it(api, blunder):
    seed, line, mistaken = blunder
    race = await api.running(["Ann", "Bob", "Cy"], game="martha", seed=seed, undo="free")
    path, (ann, bob, cy) = f"/races/{race.id}/review", race.sockets
    await bob.play([line[0], "undo", *mistaken, "stop"])
    await cy.play([*line[:-5], "stop"])
    assert error(await api.get(path)) == (409, "not_finished")
    await ann.play(line)

    async def complete():
        review = (await api.get(path)).json()
        return review["complete"] and review["seats"]

    won, lost, unfinished = await eventually(complete)

    assert [each["outcome"] for each in (won, lost, unfinished)] == [
        "won",
        "thrown_away",
        "still_winnable",
    ]
    assert lost["lost_after"] == lost["winnable_after"] + 1
    start = deal(GAMES["martha"], shuffle(seed))
    assert reduce(play, mistaken[: lost["winnable_after"] - 2] + lost["line"], start).won
    assert reduce(play, [*line[:-5], *unfinished["line"]], start).won
