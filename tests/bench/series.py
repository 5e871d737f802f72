"""What the longest series costs its server, cold and warm: `python -m tests.bench.series`."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from samedeal.protocol.limits import RACES_A_SERIES
from tests.features.series.chains import store_chain
from tests.support.clients import Api
from tests.support.seasons import open_node
from tests.support.servers import RedisServer, Server

ROUNDS, CROWD = 30, 100


async def store_series(redis_url, seats):
    """Its results are counted here, so that the server has nothing else to do."""
    async with open_node(redis_url) as node:
        players = await node.players(" ".join(f"Racer{seat}" for seat in range(seats)))
        winners = [players[number % seats] for number in range(RACES_A_SERIES)]
        ids = await store_chain(node.store, players, winners)
        await node.score()
    return ids[0]


async def measure(server, series_id):
    process = psutil.Process(server.process.pid)

    async def cost(path, rounds=1, at_once=1):
        cpu, began = sum(process.cpu_times()[:2]), perf_counter()
        for _ in range(rounds):
            for answer in await asyncio.gather(*(api.http.get(path) for _ in range(at_once))):
                answer.raise_for_status()
        cpu, seconds = sum(process.cpu_times()[:2]) - cpu, perf_counter() - began
        return (
            f"{cpu * 1000 / rounds:.0f} ms of CPU, {seconds * 1000 / rounds:.0f} ms in all, "
            f"{len(answer.content) // 1000} KB"
        )

    route, page = f"/api/v1/series/{series_id}", f"/s/{series_id}"
    async with Api(server.url) as api:
        await api.http.get("/")
        print("  route, cold:", await cost(route))
        print("  route, warm:", await cost(route, ROUNDS))
        print("  page, warm:", await cost(page, ROUNDS))
        print(f"  route, {CROWD} at once:", await cost(route, at_once=CROWD))


def main():
    for seats in (2, 64):
        with TemporaryDirectory() as folder, RedisServer(Path(folder) / "redis") as redis:
            series_id = asyncio.run(store_series(redis.url, seats))
            with Server(Path(folder), redis_url=redis.url) as server:
                print(f"{RACES_A_SERIES} races of {seats}")
                asyncio.run(measure(server, series_id))


if __name__ == "__main__":
    main()
