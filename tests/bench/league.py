"""The league's pages with 10,000 and with 100,000 finished races: `python -m tests.bench.league`.

Two servers run side by side and are asked in turns, so that both meet the same machine. The results
are made up and have no logs, which no page reads. Everything grows with the races: the players, the
day's board, and the history of the regular whose profile is shown, who is in every tenth race.
"""

import asyncio
from contextlib import AsyncExitStack, ExitStack
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import psutil
from msgspec.structs import replace

from samedeal.features.daily.days import day_at, end_of
from samedeal.features.registry import EXTENSIONS
from samedeal.features.results.rebuild import rebuild_results
from samedeal.features.results.result import Result, Run
from tests.browser.contests import contest
from tests.support.clients import Api, bearer
from tests.support.seasons import open_node, put
from tests.support.servers import RedisServer, Server

SIZES = (10_000, 100_000)
RACES_A_PLAYER = 5
ROUNDS = 200
REBUILT_RACES = 500
IN_MEMORY = ("--appendonly", "no")


def made_up_results(count, players, now):
    """Six in ten are quick matches, three unlisted duels and one a run of today's deal."""
    random, (regular, rival, *others) = Random(1), players
    for number in range(count):
        kind = random.choices(("match", "friendly", "daily"), (6, 3, 1))[0]
        racers = random.sample(others, 1 if kind == "daily" else 2)
        if number % 10 == 0 and kind != "daily":
            racers = random.sample([regular, random.choice([rival, racers[0]])], 2)
        runs = tuple(
            Run(seat, player, False, None, seat + 1, *_ending(random, seat), False)
            for seat, player in enumerate(racers)
        )
        rated, embargo = kind == "match", end_of(day_at(now)) if kind == "daily" else None
        runs = tuple(replace(run, different_moves=40 * rated) for run in runs)
        terms = ("munger", kind, rated, rated, False, embargo)
        yield Result(f"{number:012}", now, *terms, runs, rules_version=2)


def _ending(random, seat):
    time_ms = random.randrange(60_000, 600_000)
    return ("stopped", 20, 300, time_ms) if seat else ("won", 52, 1000, time_ms)


async def fill(redis, count):
    """Returns the regular, their rival, and the bytes of Redis that a race has added."""
    async with open_node(redis.url) as node:
        add = node.store.players.add
        players = await asyncio.gather(*(add(f"P{n}") for n in range(count // RACES_A_PLAYER)))
        before = redis.command("INFO", "memory")["used_memory"]
        results = list(made_up_results(count, [p.id for p in players], node.store.clock.now()))
        for first in range(0, count, 500):
            await node.results.append(results[first : first + 500])
        await node.counter.catch_up(node.derived)
    regular, rival = ({"id": each.id, "token": each.token} for each in players[:2])
    return regular, rival, (redis.command("INFO", "memory")["used_memory"] - before) / count


def pages(regular, rival, count):
    profile = f"/p/{regular['id']}"
    return {
        "leaderboards": ("/leaderboards?game=munger", regular),
        "daily": ("/daily?game=munger", regular),
        "profile, by its player": (profile, regular),
        "profile, by a rival": (profile, rival),
        "profile, by a visitor": (profile, None),
        "history, halfway back": (f"{profile}?before={count // 2}", rival),
        "API leaderboard, 1,000 rows": ("/api/v1/leaderboard?game=munger", None),
    }


@dataclass
class Site:
    api: Api
    pages: dict
    processes: list

    async def timed(self, name):
        path, player = self.pages[name]
        began = perf_counter()
        (await self.api.http.get(path, headers=bearer(player))).raise_for_status()
        return (perf_counter() - began) * 1000

    def cpu_ms(self):
        """Of the server and its Redis. On a busy machine, waiting would hide a difference."""
        return sum(sum(each.cpu_times()[:2]) for each in self.processes) * 1000


async def compare_pages(folder):
    with ExitStack() as processes:
        async with AsyncExitStack() as clients:
            sites = []
            for count in SIZES:
                redis = processes.enter_context(RedisServer(folder / f"redis-{count}", *IN_MEMORY))
                regular, rival, size = await fill(redis, count)
                print(f"{count:,} races: {size:.0f} bytes of Redis a race, besides its log")
                server = processes.enter_context(Server(folder / f"{count}", redis_url=redis.url))
                api = await clients.enter_async_context(Api(server.url))
                busy = [psutil.Process(each.process.pid) for each in (server, redis)]
                sites.append(Site(api, pages(regular, rival, count), busy))
            print(f"{'':30}{'median ms, and ratio':>24}{'CPU ms, and ratio':>24}")
            for name in sites[0].pages:
                before = [site.cpu_ms() for site in sites]
                rounds = [[await site.timed(name) for site in sites] for _ in range(ROUNDS)]
                cpu = [(site.cpu_ms() - before[n]) / ROUNDS for n, site in enumerate(sites)]
                print(
                    f"{name:30}{compared(*map(median, zip(*rounds, strict=True)))}{compared(*cpu)}"
                )


def compared(small, large):
    return f"{small:8.2f}{large:8.2f}{large / small:8.2f}"


async def time_rebuild(folder):
    log = contest("munger", ["ann", "bob"])
    with RedisServer(folder / "rebuilt", *IN_MEMORY) as redis:
        async with open_node(redis.url) as node:
            for _ in range(REBUILT_RACES):
                await put(node.store, log)
            await node.score()
            began = process_time()
            report = await rebuild_results(node.store, EXTENSIONS)
            cost_ms = (process_time() - began) * 1000 / report.counted
    print(f"rebuild: {cost_ms:.1f} ms of CPU a race of {len(log.events)} events")


async def main():
    with TemporaryDirectory() as folder:
        await time_rebuild(Path(folder))
        await compare_pages(Path(folder))


if __name__ == "__main__":
    asyncio.run(main())
