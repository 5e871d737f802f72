"""Tournaments on real servers: with many entrants, and with only bots and nobody connected."""

import asyncio
import time

from samedeal.features.tournaments.logs import TournamentLogs
from samedeal.tournament.events import Finished, RaceEnded, RaceOpened
from tests.features.tournaments.support import ROUND, cup, open_races
from tests.support.clients import Api, eventually
from tests.support.servers import Server


async def test_sixty_five_entrants_race_in_two_heats_on_deals_of_their_own(api, backstage):
    event = await cup(api, map(str, range(65)), rounds=[{"game": "munger", "countdown_s": 0}])
    heats = open_races(await event.start(1))
    assert [len(each["players"]) for each in heats] == [33, 32]
    assert len({(await backstage.hub.race(each["id"])).dealt.seed for each in heats}) == 2

    await asyncio.gather(*map(event.play, heats))

    view = await event.until(lambda view: view["status"] == "finished")
    assert sorted(each["points"] for each in view["standings"]) == [16.5] * 32 + [17] * 33


async def test_it_goes_on_through_a_kill_with_nobody_connected(redis, node, tmp_path):
    rules = {"rounds": [ROUND | {"time_limit_s": 1}] * 2, "break_s": 0}
    with Server(tmp_path, redis_url=redis.url) as server:
        async with Api(server.url) as api:
            event = await cup(api, (), starts_at=round(time.time() * 1000) + 3_600_000, **rules)
            await event.ask("POST", "/bots", count=2)
            await event.start(1)
        server.kill()
        server.start()

        async def whole_log():
            log = await node.services[TournamentLogs].read(event.id)
            return isinstance(log[-1], Finished) and log

        log = await eventually(whole_log)

    opened, ended = ([e for e in log if isinstance(e, kind)] for kind in (RaceOpened, RaceEnded))
    assert [len(each.outcome.runs) for each in ended] == [2, 2]
    assert len(opened) == len(redis.command("KEYS", "sd:{*}:race:*")) == 2
