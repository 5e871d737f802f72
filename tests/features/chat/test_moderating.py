import pytest

from samedeal.features.chat.storage import StoredChat
from samedeal.infra.keys import new_id
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import REMEMBERED_PLAYERS
from tests.features.chat.support import readable, say


async def test_the_host_deletes_a_line(lobby):
    bob, cy = await lobby.sockets(lobby.bob, lobby.cy)
    await say(cy, "Hello")
    path = f"/chat/{(line_id := (await say(cy, 'Rude'))['id'])}"

    assert await lobby.ask("DELETE", path, lobby.cy) == 403
    assert [await lobby.ask("DELETE", path, lobby.ann) for _ in range(2)] == [204, 204]
    assert await lobby.ask("DELETE", "/chat/-", lobby.ann) == 404
    assert (await bob.until("chat_deleted"))["ids"] == [line_id]
    assert await readable(bob) == ["Hello"]


async def test_the_host_silences_somebody_for_the_rematches_too(lobby):
    path = f"/silenced/{lobby.cy['id']}"
    [cy] = await lobby.sockets(lobby.cy)
    assert await lobby.ask("PUT", path, lobby.bob) == 403
    assert await lobby.ask("PUT", f"/silenced/{lobby.ann['id']}", lobby.ann) == 400
    assert await lobby.ask("PUT", f"/silenced/{new_id()}", lobby.ann) == 404
    assert await lobby.ask("PUT", path, lobby.ann) == 204
    silenced = (await cy.until("chat_rules"))["rules"]["silenced"]
    assert silenced == [{"player": lobby.cy["id"], "name": "Cy"}]

    await lobby.finish()
    [cy] = await (await lobby.rematch()).sockets(lobby.cy)
    assert (await say(cy, "Hi"))["reason"] == "chat_silenced"
    assert await lobby.ask("DELETE", path, lobby.bob) == 403
    assert await lobby.ask("DELETE", path, lobby.ann) == 204
    assert (await say(cy, "Hi"))["type"] == "chat"


async def test_the_host_turns_chat_off_and_on(lobby):
    [bob] = await lobby.sockets(lobby.bob)
    assert await lobby.ask("PATCH", "/chat", lobby.bob, json={"on": False}) == 403
    assert await lobby.ask("PATCH", "/chat", lobby.ann, json={"on": "no"}) == 400
    assert await lobby.ask("PATCH", "/chat", lobby.ann, json={"on": False}) == 204
    rules = (await bob.until("chat_rules"))["rules"]
    assert (rules["mode"], rules["why"]) == ("off", "host")
    assert (await say(bob, "Hi"))["reason"] == "chat_off_by_host"

    assert await lobby.ask("DELETE", "/silenced/off", lobby.ann) == 404
    assert await lobby.ask("PATCH", "/chat", lobby.ann, json={"on": True}) == 204
    assert (await say(bob, "Hi"))["type"] == "chat"


async def test_the_latest_races_host_moderates_from_any_race(lobby):
    await lobby.finish()
    rematch = await lobby.rematch()
    await lobby.api.join(rematch.id, lobby.bob)
    [cy] = await rematch.sockets(lobby.cy)
    await rematch.ask("PATCH", "", lobby.ann, json={"host": lobby.bob["id"]})

    assert (await cy.until("chat_rules"))["rules"]["hosts"] == [lobby.bob["id"]]
    assert await lobby.ask("PATCH", "/chat", lobby.ann, json={"on": False}) == 403
    assert await lobby.ask("PATCH", "/chat", lobby.bob, json={"on": False}) == 204


async def test_somebody_who_was_removed_cannot_write(lobby):
    [bob] = await lobby.sockets(lobby.bob)
    await lobby.ask("DELETE", "/seats/1", lobby.ann)
    assert (await say(bob, "Hey!"))["reason"] == "chat_removed"


async def test_only_so_many_can_be_silenced_and_chat_can_still_be_turned_off(backstage):
    chat = StoredChat(backstage.store, new_id())
    for _ in range(REMEMBERED_PLAYERS):
        await chat.set_silenced(new_id(), True)
    with pytest.raises(Refusal, match="At most 100"):
        await chat.set_silenced(new_id(), True)
    await chat.set_off(True)
    assert (await chat.read([]))[1].off


async def test_the_owner_can_silence_a_stand_in_who_cannot_undo_that(api):
    owner, bob = await api.player(), await api.player("Bob")
    path = f"/races/{(await api.create(owner, seats=3))['id']}"
    for player, step in ((owner, "join"), (bob, "join"), (owner, "leave")):
        await api.post(f"{path}/{step}", player)
    assert (await api.request("PUT", f"{path}/silenced/{owner['id']}", bob)).status_code == 400
    assert (await api.request("PUT", f"{path}/silenced/{bob['id']}", owner)).status_code == 204
    answer = await api.request("DELETE", f"{path}/silenced/{bob['id']}", bob)
    assert answer.json()["error"]["reason"] == "chat_silenced"
