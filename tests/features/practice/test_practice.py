"""Practice on a finished race's deal: POST /races/{id}/practice."""

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop
from samedeal.protocol.views import Source
from samedeal.race.policies import DAILY
from samedeal.records.practice import LONGEST_OPENING, plan_practice
from samedeal.rules.dealing import deck_text, shuffle
from tests.records.logs import Log, eventful, stored
from tests.support.deals import winnable

WITH_UNDOS = ["t1-t3", "draw", "draw", "undo", "undo", "draw", "draw", "draw", "undo", "stop"]


async def finished(api, commands, **settings):
    race = await api.running(["Ann"], undo="free", **settings)
    await race.sockets[0].play(commands)
    return race.id


async def practise(api, race_id, **body):
    """The new race as it was answered, its player's socket, and the message that starts it."""
    player = await api.player("Cy")
    response = await api.post(f"/races/{race_id}/practice", player, json=body)
    assert response.status_code == 201, response.text
    socket = await api.socket(response.json()["id"], player)
    await socket.send("ready")
    return response.json(), socket, await socket.until("started")


async def board_at(api, race_id, **query):
    return (await api.get(f"/races/{race_id}/position", params=query)).json()["board"]


async def refusal(api, race_id, **body):
    response = await api.post(f"/races/{race_id}/practice", await api.player(), json=body)
    return response.status_code, response.json()["error"]["code"]


async def test_a_stranger_tries_the_deal_alone_unrated_and_unlisted(api):
    source = await finished(api, WITH_UNDOS, listed=True)
    race, socket, started = await practise(api, source)

    assert (race["kind"], race["rated"], race["known_deal"]) == ("practice", False, True)
    assert (race["settings"]["seats"], race["settings"]["listed"]) == (1, False)
    assert [seat["name"] for seat in race["seats"]] == ["Cy"]
    assert started["board"] == await board_at(api, source, move=0)
    await socket.play(["stop"])
    assert (await api.race(race["id"]))["source"] == {"race": source, "seat": None}


async def test_practice_starts_at_every_position_of_a_run_with_undos(api):
    source = await finished(api, WITH_UNDOS)
    for move in range(len(WITH_UNDOS) + 1):
        _, socket, started = await practise(api, source, seat=0, move=move)
        assert started["board"] == await board_at(api, source, seat=0, move=move), move
    assert (await socket.command("undo"))["code"] == "undo_not_allowed"


async def test_a_missing_seat_is_the_lowest_and_a_missing_move_the_last(api, server):
    source = await stored(server, eventful())
    for body in ({"move": 3}, {"seat": 2}):
        _, _, started = await practise(api, source, **body)
        assert started["board"] == await board_at(api, source, **body)


@pytest.mark.parametrize("deal", [{}, {"deck": deck_text(shuffle("example"))}])
async def test_practice_made_from_practice_keeps_its_place_and_verifies(api, deal):
    first, socket, _ = await practise(api, await finished(api, WITH_UNDOS, **deal), seat=0, move=7)
    await socket.play(["draw", "draw", "undo", "stop"])
    second, socket, started = await practise(api, first["id"], seat=0, move=3)
    assert started["board"] == await board_at(api, first["id"], move=3)
    assert len(started["board"]["w"]) == 3

    await socket.play(["draw", "stop"])
    record = await api.get(f"/races/{second['id']}/record")
    assert (await api.post("/verify", content=record.content)).json()["valid"]
    _, _, afresh = await practise(api, second["id"])
    assert afresh["board"]["w"] == []


async def test_the_last_position_before_a_win_can_be_played_but_not_the_win(api):
    seed, moves = winnable("munger")
    source = await finished(api, moves, seed=seed)
    assert await refusal(api, source, seat=0, move=len(moves)) == (409, "already_won")
    _, socket, _ = await practise(api, source, seat=0, move=len(moves) - 1)
    assert (await socket.play(moves[-1:]))["home"] == 52


async def test_no_practice_shows_a_deal_that_is_still_secret(api, server):
    daily = Log(Settings("munger", seats=1), policy=DAILY, embargo_until=2**42)
    daily.start("ann")
    daily.play("ann", Stop)
    assert await refusal(api, await stored(server, daily)) == (409, "embargoed")
    assert await refusal(api, (await api.running()).id) == (409, "not_finished")


async def test_a_position_that_never_was_is_refused(api):
    source = await finished(api, ["draw", "stop"])
    for body in ({"seat": 1}, {"move": 3}, {"move": -1}, {"seat": "0"}, {"moves": 1}):
        assert await refusal(api, source, **body) == (400, "bad_request")
    assert (await api.post(f"/races/{source}/practice")).status_code == 401


def test_a_chain_of_practice_cannot_grow_an_opening_without_end():
    opening = ("draw",) * LONGEST_OPENING
    log = Log(Settings("klondike", seats=1), known_deal=True, opening=opening)
    log.start("ann")
    log.play("ann", "draw", Stop)
    assert plan_practice(log.race, Source("a-race", 0), 0, "ann").opening == opening
    with pytest.raises(Refusal, match="at most 2,000 moves"):
        plan_practice(log.race, Source("a-race", 0), 1, "ann")
