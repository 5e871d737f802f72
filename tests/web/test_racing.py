"""A race from its creation to its result, through HTTP and real sockets."""

import asyncio
from hashlib import sha256

import pytest

from tests.support.clients import eventually
from tests.support.deals import winnable


@pytest.mark.parametrize("game", ["martha", "munger"])
async def test_a_race_is_won_and_its_commitment_holds(api, game):
    seed, line = winnable(game)
    race = await api.running(game=game, seed=seed)
    ann, bob = race.sockets

    await bob.play([line[0], "stop"])
    won = await ann.play(line)
    ended = await ann.until("seat_ended", seat=0)
    finished = await bob.until("finished")

    assert (ended["status"], ended["home"], ended["score"]) == ("won", 52, won["score"])
    assert [(s["place"], s["name"], s["status"]) for s in finished["standings"]] == [
        (1, "Ann", "won"),
        (2, "Bob", "stopped"),
    ]
    reveal, view = finished["reveal"], await api.race(race.id)
    text = f"{reveal['salt']}:{game}:{' '.join(reveal['deck'])}"
    assert (reveal["seed"], sha256(text.encode()).hexdigest()) == (seed, view["commitment"])
    assert view["standings"] == finished["standings"]


async def test_the_mover_is_acknowledged_and_the_rival_gets_progress(api):
    ann, bob = (await api.running()).sockets

    moved = await ann.command("DRAW")

    assert moved | {"seq": 0} == {
        "type": "moved",
        "seq": 0,
        "seat": 0,
        "n": 1,
        "move": "draw",
        "revealed": ["KH"],
        "home": 0,
        "score": 0,
    }
    assert await bob.until("progress", "moved") == {
        "type": "progress",
        "seq": moved["seq"],
        "seat": 0,
        "home": 0,
        "score": 0,
        "moves": 1,
    }


async def test_no_card_is_sent_before_the_countdown_ends(api):
    ann = await api.player()
    race = await api.create(ann, seats=1, countdown_s=60)
    await api.join(race["id"], ann)
    socket = await api.socket(race["id"], ann)

    await socket.send("ready")
    countdown = await socket.until("countdown")
    early = await socket.command("draw")
    view = (await socket.sync())["race"]

    assert (early["code"], early["board"], view["seats"][0]["board"]) == ("not_racing", None, None)
    assert (view["status"], view["starts_at"]) == ("countdown", countdown["starts_at"])


async def test_the_countdown_and_the_time_limit_run_out_by_themselves(api):
    (ann,) = (await api.running(["Ann"], countdown_s=1, time_limit_s=1)).sockets

    ended = await ann.until("seat_ended")
    finished = await ann.until("finished")

    assert (ended["status"], ended["time_ms"]) == ("timed_out", 1000)
    assert finished["standings"][0]["status"] == "timed_out"


async def test_commands_sent_without_waiting_are_decided_in_order(api):
    (ann,) = (await api.running(["Ann"])).sockets

    for n, move in [(1, "draw"), (2, "t1-t2"), (3, "draw"), (2, "nonsense"), (2, "t2-t1")]:
        await ann.send("move", n=n, move=move)
    answers = [await ann.until("moved", "rejected") for _ in range(5)]

    assert [(each["n"], each.get("code"), each.get("next_n")) for each in answers] == [
        (1, None, None),
        (2, "illegal_move", 2),
        (3, "out_of_order", 2),
        (2, "bad_message", 2),
        (2, None, None),
    ]


async def test_a_socket_becomes_the_seats_on_joining_and_a_spectators_on_leaving(api):
    ann = await api.player()
    race_id = (await api.create(ann))["id"]
    socket = await api.socket(race_id, ann)
    assert (socket.snapshot["you"], socket.snapshot["next_n"]) == (None, None)

    await api.join(race_id, ann)
    joined = await socket.until("snapshot")
    await socket.send("leave")
    left = await socket.until("snapshot")

    assert (joined["you"], joined["next_n"], left["you"], left["race"]["seats"]) == (0, 1, None, [])


async def test_the_lobby_is_reported(api):
    ann, bob = await api.player("Ann"), await api.player("Bob")
    race_id = (await api.create(ann))["id"]
    spectator = await api.socket(race_id)

    await api.join(race_id, bob)
    await api.post(f"/races/{race_id}/leave", bob)
    await api.start(race_id, [ann, bob])
    await spectator.until("started")

    reported = [each for each in spectator.received if "seq" in each]
    assert [each["type"] for each in reported] == (
        "snapshot joined left joined joined readied readied countdown started".split()  # noqa: SIM905
    )
    assert [each["seq"] for each in reported] == list(range(2, 11))


async def test_a_spectator_cannot_play(api):
    spectator = await api.socket((await api.running()).id)

    assert (await spectator.command("draw"))["code"] == "not_seated"


async def test_spectators_are_counted(api):
    race = await api.running()
    first, _ = await api.socket(race.id), await api.socket(race.id)

    await race.sockets[0].until("watching", count=2)
    await first.websocket.close()
    await race.sockets[0].until("watching", count=1)

    assert (await api.race(race.id))["watching"] == 1


async def test_a_rematch_is_one_race_for_all_and_keeps_the_tally(api):
    race = await api.running()
    (ann, bob), (first, second) = race.players, race.sockets
    assert (await api.post(f"/races/{race.id}/rematch", ann)).status_code == 409
    await first.play(["t2-t1", "stop"])
    await second.play(["stop"])

    answers = await asyncio.gather(*(api.post(f"/races/{race.id}/rematch", p) for p in (ann, bob)))
    rematch = answers[0].json()

    assert answers[1].json()["id"] == rematch["id"] == (await second.until("rematch"))["race"]
    assert (rematch["tally"], rematch["known_deal"]) == ({ann["id"]: 1}, False)
    assert (await api.post(f"/races/{race.id}/rematch", await api.player())).status_code == 403


async def test_only_listed_races_are_listed(api):
    hidden, race = await api.running(), await api.running(["Zoë"], listed=True)

    async def listed(status):
        return {each["id"]: each for each in (await api.get("/races")).json()[status]}

    assert hidden.id not in await listed("racing")
    assert (await listed("racing"))[race.id]["seats"][0]["name"] == "Zoë"
    await race.sockets[0].play(["stop"])
    assert (await eventually(lambda: listed("finished")))[race.id]["seats"][0]["place"] == 1
    assert race.id not in await listed("racing")
