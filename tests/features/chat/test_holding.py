"""Lines that could tell a card, through a real server."""

import pytest

from tests.features.chat.support import Lobby, heard, readable, say


async def test_a_spectators_line_reaches_each_racer_when_their_run_ends(lobby):
    ann, bob = await lobby.start()
    cy, nobody = await lobby.sockets(lobby.cy, None)
    line = await say(cy, "7H is next")
    assert "held" not in line
    assert await nobody.until("chat") == line

    await say(ann, "Hard one")
    [second_tab] = await lobby.sockets(lobby.bob)
    assert await readable(bob) == await readable(second_tab) == heard(bob) == ["Hard one"]

    await ann.command("stop")
    assert await ann.until("chat") == line
    await say(ann, "Try the 7H")
    assert await readable(ann) == ["7H is next", "Hard one", "Try the 7H"]
    assert await readable(bob) == heard(bob) == ["Hard one"]

    await bob.command("stop")
    await bob.until("finished")
    assert heard(bob) == ["Hard one", "7H is next", "Try the 7H"]
    assert await readable(cy) == await readable(bob)
    assert heard(cy) == ["7H is next", "Hard one", "Try the 7H"]


async def test_a_line_sent_right_behind_a_stop_is_held(lobby):
    ann, bob = await lobby.start()
    await ann.send("stop", n=1)
    await say(ann, "7H")
    assert await readable(bob) == heard(bob) == []


async def test_in_a_sealed_race_an_ended_racers_line_is_held_from_everybody(api):
    lobby = await Lobby.opened(api, watch="sealed")
    ann, bob = await lobby.start()
    cy, nobody = await lobby.sockets(lobby.cy, None)
    await ann.command("stop")
    held = await say(ann, "7H")
    assert held.pop("held")
    assert (await ann.sync())["chat"] == [held | {"held": True}]
    await say(cy, "Go on, Bob")
    assert await readable(nobody) == heard(nobody) == ["Go on, Bob"]
    assert await readable(bob) == heard(bob) == []

    await bob.command("stop")
    for socket in (ann, bob, cy, nobody):
        assert await socket.until("chat", text="7H") == held
        assert (await socket.until("snapshot"))["chat"][0] == held


@pytest.mark.parametrize("earlier", ["finished", "replaced"])
async def test_the_socket_of_an_earlier_race_is_guarded_by_the_running_rematch(lobby, earlier):
    await lobby.finish()
    replaced = await lobby.rematch()
    old = {"finished": lobby, "replaced": replaced}[earlier]
    cy, bob_there = await old.sockets(lobby.cy, lobby.bob)
    await say(cy, "Again?")
    rematch = await lobby.rematch(game="martha")
    ann, bob = await rematch.start()

    await say(cy, "7H")
    [bob_anew] = await old.sockets(lobby.bob)
    for socket in (ann, bob, bob_there, bob_anew):
        assert await readable(socket) == ["Again?"]
        assert "7H" not in heard(socket)
    await bob.command("stop")
    for socket in (bob, bob_there, bob_anew):
        await socket.until("chat", text="7H")


async def test_cancelling_a_race_releases_its_lines(lobby):
    _, bob = await lobby.start()
    [cy] = await lobby.sockets(lobby.cy)
    await say(cy, "7H")
    assert await lobby.ask("POST", "/cancel", lobby.ann) == 204
    await bob.until("chat", text="7H")


async def test_a_name_tells_no_card(api):
    hal, ann, bob, cy = [await api.player(name) for name in ("Hal", "Ann", "Bob", "Cy")]
    race_id = (await api.create(hal, seats=2))["id"]
    watching = await api.socket(race_id, cy)
    await say(watching, "Good luck")
    ended, racing = (await api.start(race_id, [ann, bob])).sockets
    await ended.command("stop")
    for player in (hal, ann, cy):
        assert (await api.request("PATCH", "/me", player, json={"name": "Play 7H"})).is_success
    await api.request("PUT", f"/races/{race_id}/silenced/{cy['id']}", hal)

    snapshot = await racing.sync()
    assert snapshot["chat_rules"]["silenced"] == [{"player": cy["id"], "name": "Cy"}]
    assert "Play 7H" not in str([racing.received, await api.race(race_id, bob)])

    await racing.command("stop")
    await racing.until("renamed", player=ann["id"], name="Play 7H")
    assert (await racing.sync())["race"]["host"]["name"] == "Play 7H"
