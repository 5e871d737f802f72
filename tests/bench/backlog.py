"""How long a server takes to archive a backlog, and what a live move costs meanwhile.

Run `python -m tests.bench.backlog [RACES] [folder|bucket]`.
"""

import asyncio
import sys
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import monotonic

import psutil

from samedeal.features.archive.archiver import Archiver
from tests.bench.history import add_history, add_players
from tests.support.clients import Api
from tests.support.garage import BUCKET, Garage
from tests.support.seasons import open_node
from tests.support.servers import RedisServer, Server

_MOVES_A_LOOK = 20
_GIVE_UP_S = 300


async def main(races="5000", kind="folder"):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="samedeal-backlog-")))
        redis = stack.enter_context(RedisServer(folder / "redis"))
        archive, environment = folder / "archive", {}
        if kind == "bucket":
            archive = f"s3://{BUCKET}"
            environment = stack.enter_context(Garage(folder / "garage")).environment()
        async with open_node(redis.url) as node:
            await add_history(node, int(races), await add_players(node, 100))
            server = Server(folder, "--archive", archive, redis_url=redis.url, env=environment)
            await _measure(stack.enter_context(server), node.services[Archiver], int(races))


async def _measure(server, archiver, races):
    began, cpu_before = monotonic(), _cpu_s(server)
    async with Api(server.url) as api:
        [socket] = (await api.running(["Ann"], undo="free")).sockets
        commands, during = cycle(["draw", "undo"]), []
        while (await archiver.health()).races < races:
            assert monotonic() - began < _GIVE_UP_S, server.output
            during += await _time_moves(socket, commands, _MOVES_A_LOOK)
        seconds, cpu_s = monotonic() - began, _cpu_s(server) - cpu_before
        afterwards = await _time_moves(socket, commands, 200)
    print(f"{races:,} races in {seconds:.1f} s, with {1000 * cpu_s / races:.1f} ms of CPU each")
    for name, times in (("meanwhile", during), ("afterwards", afterwards)):
        cuts = quantiles(times, n=100)
        print(f"{len(times)} moves {name}: median {cuts[49]:.1f} ms, 99th {cuts[98]:.1f} ms")


async def _time_moves(socket, commands, count):
    times = []
    for _ in range(count):
        sent_at = monotonic()
        await socket.play([next(commands)])
        times.append(1000 * (monotonic() - sent_at))
        await asyncio.sleep(0.03)
    return times


def _cpu_s(server):
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
