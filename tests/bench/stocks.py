"""How long people wait for deals: on a new server, and as a class on one that is a minute old.

These are times by the clock, and stocking takes only idle time, so run it on a quiet machine.
"""

import asyncio
import os
import time
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory

from samedeal.features.deals.stocker import stock_sizes
from samedeal.hosting.private_redis import private_url
from tests.support.clients import Api
from tests.support.seasons import open_node
from tests.support.servers import Server

GAMES = ("martha", "munger")
RACES = 20
UP_FOR_S = 60
COUNTDOWN_S = 3


@asynccontextmanager
async def new_server():
    with TemporaryDirectory() as folder, Server(folder, rate_limits=True, deal_pool=None) as server:
        async with Api(server.url) as api:
            yield server, api


async def race(api, game, pair):
    """The seconds until it is created, and until its two racers are playing."""
    asked = time.monotonic()
    created = await api.create(pair[0], game=game, deal="fair", countdown_s=COUNTDOWN_S)
    created_s = time.monotonic() - asked
    await api.start(created["id"], pair)
    return created_s, time.monotonic() - asked


async def pairs(api, count):
    return [[await api.player(), await api.player()] for _ in range(count)]


async def first_race(game):
    async with new_server() as (_, api):
        created_s, _ = await race(api, game, *await pairs(api, 1))
    print(f"{game}: a new server's first race is created in {created_s:.1f} s", flush=True)


async def classes():
    """A class for each game, one straight after the other."""
    async with new_server() as (server, api), open_node(private_url(server.data_dir)) as node:
        await asyncio.sleep(UP_FOR_S)
        stocks = {" ".join(kind): await node.seeds.count(*kind) for kind in stock_sizes({}, None)}
        cpu_s = sum(sum(child.cpu_times()[:2]) for child in server.children())
        print(f"After {UP_FOR_S} s, with {cpu_s:.0f} s of processor time, the stocks are {stocks}")
        pupils = await pairs(api, RACES)
        for game in GAMES:
            times = await asyncio.gather(*(race(api, game, pair) for pair in pupils))
            created_s, playing_s = map(max, zip(*times, strict=True))
            print(
                f"{game}: {RACES} races are created in {created_s:.1f} s, and playing in"
                f" {playing_s:.1f} s, of which the countdown is {COUNTDOWN_S} s"
            )


async def main():
    print(f"{os.cpu_count()} cores, with a load of {os.getloadavg()[0]:.1f}")
    for game in GAMES:
        await first_race(game)
    await classes()


if __name__ == "__main__":
    asyncio.run(main())
