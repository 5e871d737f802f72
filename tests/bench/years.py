"""A site of 5,000 races and one of 50,000, with an archive and without: `-m tests.bench.years`.

Each site is imported from a backup into a Redis of its own, and the commands run as an operator
runs them. Then four servers are asked in turns for replays that none has read before.
"""

import argparse
import asyncio
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import AsyncExitStack, ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from tests.bench.history import add_history, add_players
from tests.support.clients import Api
from tests.support.seasons import open_node
from tests.support.servers import SAMEDEAL, RedisServer, Server, clean_environment

RACES_A_PLAYER = 50
REPLAYS = 200
COMMANDS = ("export", "import", "audit", "rebuild")
IN_MEMORY = ("--appendonly", "no", "--stream-node-max-bytes", 1024)
MB = 1_000_000


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float


class Site:
    def __init__(self, folder, archived):
        self.folder = folder
        self.redis = RedisServer(folder / "redis", *IN_MEMORY)
        self.archive = ("--archive", folder / "archive") if archived else ()
        self.costs, self.memory, self.replay_ms = {}, {}, None

    def run(self, name, *arguments):
        words = [*SAMEDEAL, name, *arguments, "--redis-url", self.redis.url, *self.archive]
        began, peak = time.monotonic(), 0
        with (self.folder / f"{name}.log").open("w+") as output:
            process = subprocess.Popen(
                [*map(str, words)], stdout=output, stderr=output, env=clean_environment()
            )
            # The system's own figure for the peak would include this process, from before exec.
            watched = psutil.Process(process.pid)
            while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, watched.memory_info().rss)
                time.sleep(0.02)
            _, status, usage = ended
            process.returncode = os.waitstatus_to_exitcode(status)
            assert process.returncode == 0, Path(output.name).read_text()
        cpu_s = usage.ru_utime + usage.ru_stime
        self.costs[name] = Cost(time.monotonic() - began, cpu_s, peak / MB)

    def fill_from(self, backup, races):
        empty = self.redis.command("INFO", "memory")["used_memory"]
        self.run("import", backup)
        memory = self.redis.command("INFO", "memory")
        self.memory = {
            "Redis, MB": memory["used_memory"] / MB,
            "Redis, bytes a race": (memory["used_memory"] - empty) / races,
            "Redis at its fullest in the import, MB": memory["used_memory_peak"] / MB,
        }
        return self

    def figures(self):
        figures = self.memory | {"An old replay, median ms": self.replay_ms}
        for name in COMMANDS:
            figures[f"`{name}`, s"] = self.costs[name].wall_s
            figures[f"`{name}`, CPU s"] = self.costs[name].cpu_s
            figures[f"`{name}`, peak MB"] = self.costs[name].peak_mb
        return figures


def make_backup(folder, races):
    """Returns the file, what its export cost, and the ids of some of its races."""

    async def fill(url):
        async with open_node(url) as node:
            players = await add_players(node, max(races // RACES_A_PLAYER, 2))
            return await add_history(node, races, players)

    source = Site(folder, archived=False)
    with source.redis:
        race_ids = asyncio.run(fill(source.redis.url))
        source.run("export", folder / "backup")
    return (
        folder / "backup",
        source.costs["export"],
        Random(1).sample(race_ids, min(REPLAYS, races)),
    )


async def time_replays(sites, race_ids):
    """The page, and the record and the places that it loads."""

    async def timed(api, race_id):
        began = time.perf_counter()
        race = f"/api/v1/races/{race_id}"
        for path in (f"/r/{race_id}", f"{race}/record", f"{race}/merits"):
            (await api.http.get(path)).raise_for_status()
        return (time.perf_counter() - began) * 1000

    async with AsyncExitStack() as stack:
        apis = {}
        for key, site in sites.items():
            server = Server(site.folder / "server", *site.archive, redis_url=site.redis.url)
            apis[key] = await stack.enter_async_context(Api(stack.enter_context(server).url))
        times = {key: [] for key in sites}
        for turn in range(min(map(len, race_ids.values()))):
            for (races, archived), api in apis.items():
                times[races, archived].append(await timed(api, race_ids[races][turn]))
    for key, site in sites.items():
        site.replay_ms = median(times[key])


def print_table(figures, small, large):
    sizes = f"{small:,} | {large:,} | Ratio"
    print(f"| | No archive: {sizes} | Archive: {sizes} | Archive over none, at {large:,} |")
    print("|---" * 8 + "|")
    for name in figures[small, False]:
        cells = []
        for archived in (False, True):
            few, many = (figures[races, archived][name] for races in (small, large))
            cells += [_rounded(few), _rounded(many), f"{many / few:.2f}"]
        cells.append(f"{many / figures[large, False][name]:.2f}")
        print(f"| {name} | {' | '.join(cells)} |")


def _rounded(number):
    return f"{number:,.0f}" if number >= 50 else f"{number:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--races", type=int, nargs=2, default=(5000, 50_000))
    parser.add_argument("--at-once", type=int, default=2, help="commands that run side by side")
    options = parser.parse_args()
    small, large = options.races
    with TemporaryDirectory() as name, ExitStack() as running:
        folder, sites, race_ids, imports, others = Path(name), {}, {}, [], []
        with ThreadPoolExecutor(options.at_once) as pool:
            backups = {n: pool.submit(make_backup, folder / f"{n}", n) for n in (small, large)}
            for races, made in backups.items():
                backup, export, race_ids[races] = made.result()
                for archived in (True, False):
                    site = sites[races, archived] = Site(folder / f"{races}-{archived}", archived)
                    running.enter_context(site.redis)
                    imports.append(pool.submit(site.fill_from, backup, races))
                sites[races, False].costs["export"] = export
            for site in (each.result() for each in as_completed(imports)):
                others += (pool.submit(site.run, command) for command in ("rebuild", "audit"))
                if site.archive:
                    others.append(pool.submit(site.run, "export", site.folder / "backup"))
        for each in others:
            each.result()
        asyncio.run(time_replays(sites, race_ids))
    print_table({key: site.figures() for key, site in sites.items()}, small, large)


if __name__ == "__main__":
    main()
