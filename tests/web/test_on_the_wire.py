"""Faults that have bitten other game servers."""

import asyncio
import json
import socket

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.clients import eventually


async def test_racers_who_move_at_once_lose_no_move(api):
    race = await api.running([f"Racer {number}" for number in range(8)])

    await asyncio.gather(*(each.play(["draw"] * 17) for each in race.sockets))

    assert [seat["moves"] for seat in (await api.race(race.id))["seats"]] == [17] * 8


async def test_of_ten_who_take_the_last_seat_one_gets_it_and_nine_are_told(api):
    players = [await api.player() for _ in range(11)]
    race_id = (await api.create(players[0]))["id"]
    await api.join(race_id, players[0])

    answers = await asyncio.gather(*(api.post(f"/races/{race_id}/join", p) for p in players[1:]))

    assert [each.json() for each in answers if each.status_code == 200] == [{"seat": 1}]
    assert [each.json()["error"]["code"] for each in answers if each.is_error] == ["race_full"] * 9


async def test_a_draw_that_is_sent_again_draws_one_card(api):
    (ann,) = (await api.running(["Ann"])).sockets

    await ann.send("move", n=1, move="draw")
    await ann.send("move", n=1, move="draw")
    again = await ann.until("rejected")

    assert (again["code"], again["next_n"], again["board"]["w"]) == ("duplicate", 2, ["KH"])


async def test_a_reload_whose_socket_arrives_before_the_old_one_closes(api):
    race = await api.running()
    await race.sockets[1].play(["draw"])

    reloaded = await api.socket(race.id, race.players[1])
    await race.sockets[1].websocket.close()

    assert (reloaded.snapshot["you"], reloaded.snapshot["next_n"]) == (1, 2)
    assert reloaded.snapshot["race"]["seats"][1]["board"]["w"] == ["KH"]
    assert (await reloaded.command("draw"))["type"] == "moved"


async def test_two_tabs_stay_in_step_and_a_conflict_holds_until_sync(api):
    race = await api.running()
    first, second = race.sockets[0], await api.socket(race.id, race.players[0])

    moved = await first.command("draw")
    assert await second.until("moved") == moved
    await second.send("move", n=1, move="t2-t1")
    await second.send("move", n=2, move="draw")

    assert [(await second.until("rejected"))["code"] for _ in range(2)] == ["conflict"] * 2
    await second.sync()
    assert (await second.command("t2-t1"))["n"] == (await first.until("moved"))["n"] == 2


async def test_a_racer_whose_connection_drops_forfeits_nothing(api):
    race = await api.running()
    race.sockets[0].websocket.transport.abort()
    await race.sockets[1].play(["stop"])

    back = await api.socket(race.id, race.players[0])

    assert (await back.command("draw"))["type"] == "moved"


async def test_the_server_pings_an_idle_lobby_so_that_proxies_keep_it(api):
    race_id = (await api.create(await api.player()))["id"]
    lobby = await api.socket(race_id, ping_interval=None)
    await lobby.send("ping", t=12.5)
    pong = await lobby.until("pong")
    pinged = asyncio.Event()
    process = lobby.websocket.process_event

    def note_pings(frame):
        if frame.opcode.name == "PING":
            pinged.set()
        process(frame)

    lobby.websocket.process_event = note_pings

    assert (pong["t"], type(pong["now"])) == (12.5, int)
    await asyncio.wait_for(pinged.wait(), timeout=59)


async def test_a_spectator_who_stops_reading_is_closed_and_delays_nobody(api, server):
    async def slow_readers():
        lines = (await api.http.get("/metrics")).text.splitlines()
        return next(float(x.split()[1]) for x in lines if x.startswith("samedeal_slow_readers_t"))

    race = await api.running(undo="free")
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    narrow.connect(("127.0.0.1", server.port))
    stalled = await api.socket(race.id, sock=narrow)
    stalled.websocket.transport.pause_reading()
    before = await slow_readers()

    async def play_on(racer):
        for n in range(racer.n + 1, racer.n + 100, 2):
            await racer.send("move", n=n, move="draw")
            await racer.send("undo", n=n + 1)
        racer.n = (await racer.until("undone", n=racer.n + 100))["n"]

    async def racing_goes_on_until_it_is_closed():
        await asyncio.gather(*map(play_on, race.sockets))
        return await slow_readers() > before

    await eventually(racing_goes_on_until_it_is_closed)
    stalled.websocket.transport.resume_reading()
    with pytest.raises(ConnectionClosed):
        await stalled.until("finished")


@pytest.mark.parametrize("name", ["<b>x</b>", "=1+1", "Zoë", "李雷", "مريم", "👩‍🚀", "Ann\u200b"])
async def test_a_name_comes_back_as_typed(api, name):
    race = await api.running([name])

    assert (await race.sockets[0].sync())["race"]["seats"][0]["name"] == name


async def test_the_others_can_start_without_an_entrant_who_is_never_ready(api):
    ann, idle, bob = [await api.player(name) for name in ("Ann", "Idle", "Bob")]
    race_id = (await api.create(ann, seats=3))["id"]
    for player in (ann, idle, bob):
        await api.join(race_id, player)
    first, dropped, third = [await api.socket(race_id, player) for player in (ann, idle, bob)]

    await third.send("ready")
    await first.until("readied")
    await first.send("ready")
    await first.send("start")
    await third.until("started")

    assert (await dropped.until("snapshot"))["you"] is None
    assert [seat["seat"] for seat in (await api.race(race_id))["seats"]] == [0, 2]


@pytest.mark.parametrize("watch", ["live", "sealed"])
async def test_no_path_shows_a_hidden_card_or_a_rivals(api, watch):
    race = await api.running(seed="example", watch=watch)
    (ann, bob), spectator = race.sockets, await api.socket(race.id)
    await ann.play(["draw"])
    await bob.until("progress")

    async def seen_by(connection, player):
        await connection.command("s-f1")
        await connection.sync()
        paths = ["", "/record", "/position?seat=0&move=1", "/review", "/pace"]
        answers = [await api.get(f"/races/{race.id}{path}", player) for path in paths]
        pages = [await api.http.get(f"/r/{race.id}{path}") for path in ("", "/overlay")]
        pages += [await api.http.get(f"{root}/{race.id}") for root in ("/s", "/api/v1/series")]
        return json.dumps(connection.received) + "".join(each.text for each in answers + pages)

    by_rival, by_spectator = await seen_by(bob, race.players[1]), await seen_by(spectator, None)

    for secret in ('"8D"', '"example"', '"salt"'):  # 8D lies face down at the bottom of t1.
        assert secret not in by_rival + by_spectator
    assert '"KH"' not in by_rival
    assert ('"KH"' in by_spectator) == ('"9D"' in by_spectator) == (watch == "live")


@pytest.mark.parametrize(("watch", "sees_rival"), [("live", True), ("sealed", False)])
async def test_a_racer_who_has_ended_is_a_spectator_of_the_others(api, watch, sees_rival):
    ann, bob = (await api.running(watch=watch)).sockets

    await ann.play(["stop"])
    rival = (await ann.until("snapshot"))["race"]["seats"][1]
    await bob.play(["draw"])

    assert (rival["board"] is not None) == sees_rival
    assert (await ann.until("moved", "progress"))["type"] == ("moved" if sees_rival else "progress")
