import asyncio

import pytest

from samedeal.features.chat.lines import LINE_LIFE_MS, MOST_KEPT
from samedeal.features.chat.storage import StoredChat
from samedeal.protocol.chat import PHRASES
from tests.features.chat.support import Lobby, heard, readable, say


async def test_a_line_reaches_everybody_and_later_snapshots_and_the_rematch(lobby):
    ann, cy, nobody = await lobby.sockets(lobby.ann, lobby.cy, None)
    assert nobody.snapshot["chat"] == []
    assert nobody.snapshot["chat_rules"] == {
        "mode": "open",
        "why": None,
        "phrases": list(PHRASES),
        "characters": 300,
        "silenced": [],
        "hosts": [lobby.ann["id"]],
    }
    line = await say(cy, " <b>Hi</b> {0} 👩‍👩‍👧 שלום")
    assert set(line) == {"type", "id", "player", "name", "text", "at"}
    assert (line["player"], line["name"]) == (lobby.cy["id"], "Cy")
    assert await ann.until("chat") == await nobody.until("chat") == line

    await lobby.api.request("PATCH", "/me", lobby.cy, json={"name": "Cyril"})
    await lobby.finish()
    [bob] = await (await lobby.rematch()).sockets(lobby.bob)
    assert bob.snapshot["chat"] == [line]
    await say(bob, "Over here")
    await cy.until("chat", text="Over here")
    assert "Hi" not in (await lobby.api.get(f"/races/{lobby.id}/record")).raise_for_status().text


async def test_text_past_a_limit_is_refused_in_its_turn_and_moves_go_on(lobby):
    ann, _ = await lobby.start()
    answers = {
        "🂡" * 300: None,
        "x" * 301: "chat_too_long",
        "": "chat_empty",
        " \u200b\n": "chat_empty",
        "one\ntwo": "chat_has_controls",
        "\u202eevil": "chat_has_controls",
        "Fine": None,
    }
    for text in answers:
        await ann.send("chat", text=text)
    got = [await ann.until("chat", "rejected") for _ in answers]

    assert [each.get("reason") for each in got] == list(answers.values())
    assert (got[1]["code"], got[1]["n"], got[1]["values"]) == ("bad_message", None, {"limit": 300})
    assert (await ann.command("stop"))["type"] == "seat_ended"


async def test_writing_needs_a_token(lobby):
    [nobody] = await lobby.sockets(None)
    assert (await say(nobody, "Hi"))["reason"] == "chat_needs_token"


async def test_a_line_is_kept_when_its_socket_closes_at_once(lobby):
    [cy] = await lobby.sockets(lobby.cy)
    await cy.send("chat", text="Bye")
    await cy.websocket.close()
    [ann] = await lobby.sockets(lobby.ann)
    assert ann.snapshot["chat"] or await ann.until("chat", text="Bye")


async def test_a_snapshot_has_the_latest_hundred_and_redis_not_many_more(lobby, backstage):
    [ann] = await lobby.sockets(lobby.ann)
    texts = [str(number) for number in range(MOST_KEPT + 5)]
    for text in texts:
        await say(ann, text)

    assert await readable(ann) == texts[-100:]
    assert heard(ann) == texts
    lines, _ = await StoredChat(backstage.store, lobby.id).read([])
    assert 100 < len(lines) < MOST_KEPT
    [key] = [each async for each in backstage.store.database.scan(f"sd:*:chat:{lobby.id}")]
    assert 0 < await backstage.store.database.call("PTTL", key) <= LINE_LIFE_MS


async def test_a_quick_match_and_its_rematch_have_only_set_phrases_for_the_racers(api):
    ann, bob, cy = [await api.player(name) for name in ("Ann", "Bob", "Cy")]
    waiting = (api.post("/queue", each, json={"game": "martha"}) for each in (ann, bob))
    match = Lobby(api, (await asyncio.gather(*waiting))[0].json()["race"], ann, bob, cy)

    async def check(lobby):
        racer, spectator = await lobby.sockets(bob, cy)
        assert racer.snapshot["chat_rules"]["mode"] == "phrases"
        assert (await say(racer, "Good luck, idiot"))["reason"] == "chat_phrases_only"
        assert (await say(racer, "Good luck"))["type"] == "chat"
        assert (await say(spectator, "Hello"))["reason"] == "chat_racers_only"

    await check(match)
    await match.finish()
    await check(await match.rematch())


async def test_nothing_can_be_written_about_a_daily_deal(api):
    ann = await api.player()
    race_id = (
        (await api.post("/daily", ann, json={"game": "munger"})).raise_for_status().json()["id"]
    )
    socket = await api.socket(race_id, ann)
    rules = socket.snapshot["chat_rules"]
    assert (rules["mode"], rules["why"]) == ("off", "embargo")
    assert (await say(socket, "Good luck"))["reason"] == "chat_embargo"


@pytest.mark.parametrize("how", ["erased", "banned"])
async def test_a_barred_players_lines_leave_open_pages_in_every_chat(lobby, backstage, how):
    lobbies, seen = (lobby, await Lobby.opened(lobby.api)), []
    for each in lobbies:
        ann, cy = await each.sockets(each.ann, lobby.cy)
        await say(ann, "Welcome")
        seen.append((ann, await say(cy, "Spam")))

    if how == "erased":
        await lobby.api.request("DELETE", "/me", lobby.cy)
    else:
        await backstage.store.players.set_banned(lobby.cy["id"], True)

    for ann, line in seen:
        assert (await ann.until("chat_deleted"))["ids"] == [line["id"]]
        assert await readable(ann) == ["Welcome"]
