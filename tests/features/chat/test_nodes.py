"""Two nodes on one Redis, a restart, and a Redis that cannot store."""

from dataclasses import replace

import pytest

from samedeal.features.chat.lines import LINE_LIFE_MS
from samedeal.features.chat.races import RaceVenue
from samedeal.features.chat.room import ChatRoom
from samedeal.features.chat.storage import LINES_AT_ONCE, StoredChat
from samedeal.hosting.backup.contents import is_left_out
from samedeal.infra.redis.database import Unavailable
from samedeal.live.store import open_store
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Snapshot
from tests.faults.topologies import Single
from tests.features.chat.support import Lobby, heard, readable, say
from tests.support.clients import Api
from tests.support.seasons import open_node
from tests.support.servers import RedisServer, Server


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat")
    with (
        RedisServer(folder / "redis") as redis,
        Server(folder / "one", redis_url=redis.url, rate_limits=True) as one,
        Server(folder / "two", redis_url=redis.url, rate_limits=True) as two,
    ):
        yield redis, one.stocked(), two


@pytest.fixture
async def lobbies(site):
    """One race, as each of the nodes serves it."""
    async with Api(site[1].url) as one, Api(site[2].url) as two:
        lobby = await Lobby.opened(one)
        yield lobby, replace(lobby, api=two)


async def test_lines_and_their_holding_cross_nodes_and_outlive_a_restart(site, lobbies):
    here, there = lobbies
    await here.finish()
    rematch = await here.rematch()
    cy, bob_there = await there.sockets(there.cy, there.bob)
    ann, bob = await rematch.start()
    await say(cy, "7H")
    await say(ann, "Hard one")
    await bob_there.until("chat", text="Hard one")
    assert await readable(bob) == heard(bob) == heard(bob_there) == ["Hard one"]

    site[2].kill()
    site[2].start()
    cy, bob_there = await there.sockets(there.cy, there.bob)
    assert await readable(cy) == ["7H", "Hard one"]
    assert await readable(bob_there) == ["Hard one"]

    await bob.command("stop")
    await bob.until("chat", text="7H")
    await bob_there.until("chat", text="7H")


async def test_a_node_that_has_not_heard_of_the_start_still_holds_a_line(site, lobbies):
    here, _ = lobbies
    async with open_node(site[0].url) as deaf:
        hub = deaf.services.hub
        chat = ChatRoom(hub.store, RaceVenue(hub, here.id, await hub.race(here.id)))
        await chat.catch_up()
        _, bob = await here.start()
        [nobody] = await here.sockets(None)
        assert hub.rooms[here.id].state.status == "waiting"
        await chat.write(here.cy["id"], "7H", limited=False)

    await nobody.until("chat", text="7H")
    assert await readable(bob) == heard(bob) == []


async def test_the_rate_is_the_players_on_all_sockets_and_nodes(lobbies):
    sockets = [(await each.sockets(each.cy))[0] for each in lobbies]
    answers = [await say(sockets[n % 2], str(n)) for n in range(2 * LINES_AT_ONCE)]

    assert {each["type"] for each in answers[:LINES_AT_ONCE]} == {"chat"}
    refused = next(each for each in answers if each["type"] == "rejected")
    assert (refused["code"], refused["reason"]) == ("rate_limited", "chat_too_fast")
    assert 0 < refused["retry_after_ms"] <= 2000
    [ann] = await lobbies[0].sockets(lobbies[0].ann)
    assert (await say(ann, "Calm down"))["type"] == "chat"


async def test_a_line_that_cannot_be_stored_is_refused_and_moves_go_on(site, lobbies):
    ann, _ = await lobbies[0].start()
    site[0].command("ACL", "SETUSER", "default", "-zremrangebyscore")
    try:
        refused = await say(ann, "Hi")
        assert (await ann.command("draw"))["type"] == "moved"
    finally:
        site[0].command("ACL", "SETUSER", "default", "+@all")
    assert (refused["code"], refused["reason"]) == ("unavailable", "chat_unavailable")
    assert (await say(ann, "Hi"))["type"] == "chat"


async def test_a_backup_leaves_out_every_key_of_a_chat(site, lobbies):
    here, _ = lobbies
    [ann] = await here.sockets(here.ann)
    before = {*site[0].command("KEYS", "*")}
    await say(ann, "Off the record")
    await here.ask("PUT", f"/silenced/{here.bob['id']}", here.ann)

    added = [key.decode() for key in {*site[0].command("KEYS", "*chat*")} - before]
    # The key of the rate may have expired already.
    assert len(added) >= 3
    assert all(is_left_out(key) and site[0].command("PTTL", key) != -1 for key in added)


async def test_a_line_that_lands_after_its_authors_ban_goes_too(site, lobbies):
    here, _ = lobbies
    async with open_node(site[0].url) as node:
        chat = StoredChat(node.services.store, here.id)
        name = await chat.admit(here.cy["id"], limited=False)
        await node.store.players.set_banned(here.cy["id"], True)
        await chat.write(here.cy["id"], name, "Spam", "", [])

        assert (await chat.read([]))[0] == []
        with pytest.raises(Refusal, match="banned"):
            await chat.admit(here.cy["id"], limited=False)


async def test_a_line_expires_on_a_page_that_stays_open(site, lobbies):
    here, _ = lobbies
    [ann] = await here.sockets(here.ann)
    line = await say(ann, "Hi")
    async with open_node(site[0].url) as node:
        hub = node.services.hub
        chat = ChatRoom(hub.store, RaceVenue(hub, here.id, await hub.race(here.id)))
        await chat.catch_up()
        for age_ms, shown in ((LINE_LIFE_MS - 1, 1), (LINE_LIFE_MS, 0)):
            node.store.clock.now = lambda age_ms=age_ms: line["at"] + age_ms
            chat.check_time()
            assert (
                len(chat.audience.complete(Snapshot(0, 0, None, None, None), [None]).chat) == shown
            )


async def test_a_site_can_turn_chat_off(site, lobbies, tmp_path):
    here, _ = lobbies
    await say((await here.sockets(here.ann))[0], "From before")
    with Server(tmp_path, redis_url=site[0].url, env={"SAMEDEAL_NO_CHAT": "1"}) as quiet:
        async with Api(quiet.url) as api:
            lobby = replace(here, api=api)
            [ann] = await lobby.sockets(lobby.ann)
            rules = ann.snapshot["chat_rules"]
            assert (ann.snapshot["chat"], rules["mode"], rules["why"]) == ([], "off", "site")
            assert (await say(ann, "Hi"))["reason"] == "chat_off"
            assert await lobby.ask("PATCH", "/chat", lobby.ann, json={"on": True}) == 403


async def test_no_node_shows_a_line_that_a_failover_could_lose(tmp_path):
    with Single(tmp_path, replicas=1) as redis:
        primary, replica = redis.members
        url = f"redis://127.0.0.1:{primary.port}"
        async with open_store(url) as hasty, open_store(url, replicas=1) as careful:
            writer, reader = (StoredChat(each, "abc") for each in (hasty, careful))
            ann = await hasty.players.add("Ann")
            await writer.write(ann.id, "Ann", "One", "", ())
            lines, _ = await reader.read([])
            assert [line.text for line in lines] == ["One"]

            replica.stall()
            await writer.write(ann.id, "Ann", "Two", "", ())
            with pytest.raises(Unavailable):
                await reader.read(lines)
            replica.stall(False)
