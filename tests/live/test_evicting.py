"""A banned or erased player holds up no race."""

import asyncio

import pytest

from samedeal.infra.keys import RaceKeys
from samedeal.infra.players import BANS
from samedeal.live.eviction import check_rooms
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Play, Ready, Stop
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.events import Cancelled, Finished, Left, Stopped
from samedeal.race.policies import MATCH
from samedeal.records.record import export
from samedeal.records.verifier import verify
from tests.live.test_hub import Inbox, logged, node, racing
from tests.records.logs import SECRET
from tests.support.clients import eventually
from tests.support.servers import samedeal


async def players(store):
    return [(await store.players.add(name)).id for name in ("Ann", "Bob")]


async def test_every_unfinished_race_lets_the_player_go_with_nobody_connected(redis, store):
    ann, bob = await players(store)
    joins = [(ann, Join()), (bob, Join())]
    async with node(redis) as hub:
        running = await racing(hub, [ann, bob])
        await hub.command(running, bob, Play(1, "draw"))
        await hub.command(running, ann, Stop(1))
        plan = {"settings": Settings("munger", countdown_s=2), "deal": "example"}
        lobby = await hub.create(Plan(**plan), joins)
        match = await hub.create(Plan(**plan, policy=MATCH), joins)
        starting = await hub.create(Plan(**plan), [*joins, (ann, Ready()), (bob, Ready())])

        await store.players.erase(bob)

        log = await logged(store, running, Finished)
        for race_id, event in {lobby: Left, match: Cancelled, starting: Stopped}.items():
            assert (await logged(store, race_id, event))[-1].seat == 1
        assert (await hub.race(starting)).seats[0].status == "racing"

        async def no_check_is_left():
            return not [
                due
                for race_id in (running, lobby, match, starting)
                for due in redis.command("ZRANGE", RaceKeys(race_id).shared("deadlines"), 0, -1)
                if b":" in due
            ]

        await eventually(no_check_is_left)

    assert verify(export(running, log, {ann: "Ann", bob: "Former player"}, SECRET)).valid


async def test_a_watched_race_notices_a_ban_that_nothing_announced(redis, store):
    ann, bob = await players(store)
    async with node(redis) as hub:
        race_id = await racing(hub, [ann, bob])
        await hub.connect(race_id, bob, Inbox())
        redis.command("SADD", BANS, bob)

        await check_rooms(hub, [race_id])

        assert (await logged(store, race_id, Stopped))[-1].seat == 1


@pytest.mark.parametrize("how", ["ban", "erase"])
async def test_a_rated_match_ends_when_the_host_bars_the_last_racer(redis, store, how):
    ann, bob = await players(store)
    async with node(redis) as hub:
        race_id = await racing(hub, [ann, bob], plan={"policy": MATCH})
        await hub.command(race_id, ann, Stop(1))

        flags = ["--redis-url", redis.url, *["--yes"] * (how == "erase")]
        done = await asyncio.to_thread(samedeal, "players", how, bob, *flags)

        assert done.returncode == 0, done.stderr
        assert (await logged(store, race_id, Finished))[-1].standings[1].status == "stopped"


async def test_erasing_oneself_ends_the_run(api):
    race = await api.running()
    await race.sockets[1].websocket.close()
    await api.request("DELETE", "/me", race.players[1])
    assert (await race.sockets[0].until("seat_ended"))["seat"] == 1
