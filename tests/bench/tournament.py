"""A tournament of 1,000 entrants with sockets, on one node: `python -m tests.bench.tournament`."""

import argparse
import asyncio
import resource
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from msgspec import json
from websockets.asyncio.client import connect

from samedeal.features.deals.reserves import Reserves
from samedeal.features.deals.search import Kind, secret_seed
from samedeal.protocol.to_server import Play, Ready, Stop, Undo
from tests.bench.rig import PEERS
from tests.support.clients import Api, bearer
from tests.support.seasons import open_node
from tests.support.servers import RedisServer, Server

ROUND = {"game": "munger", "deal": "fair", "undo": "free", "countdown_s": 0}
AT_ONCE = 16
PATIENCE_S = 90


class Viewer:
    """A socket that notes when it is first told of a race of its own, and counts its bytes."""

    def __init__(self, player):
        self.player = player
        self.race = None
        self.told_at = None
        self.updates = []

    async def read(self, socket):
        while True:
            frame = await socket.recv(decode=False)
            # The entrants share one process, which would be the slow part if it decoded them all.
            if frame.startswith(b'{"type":"update"'):
                self.updates.append(len(frame))
            elif frame.startswith(b'{"type":"you"'):
                self.updates.append(len(frame))
                if (race := json.decode(frame)["you"]["race"]) and race != self.race:
                    self.race, self.told_at = race, perf_counter()


class Bench:
    def __init__(self, api, node, processes, stack):
        self.api, self.node, self.stack = api, node, stack
        self.path, self.viewers = None, []
        self._processes = [psutil.Process(each.pid) for each in processes]

    async def run(self, kind, entrants):
        api = self.api
        organiser, *players = await in_turns(api.player, map(str, range(entrants + 1)))
        rules = {"name": "Cup", "format": kind, "rounds": [ROUND] * 3, "ready_s": 600}
        cup = (await api.post("/tournaments", organiser, json=rules)).json()["id"]
        self.path, self.viewers = f"/tournaments/{cup}", [*map(Viewer, players)]
        reserves = self.node.services[Reserves]
        await in_turns(lambda _: reserves.add(cup, Kind("munger", "fair"), secret_seed()), players)

        async with self.measuring(f"{entrants:,} sockets open"):
            await in_turns(self.connect, self.viewers)
        async with self.measuring(f"{entrants:,} joins, watched by all"):
            await in_turns(lambda each: self.ask("POST", "/join", each), players)
        for number in (1, 2):
            races = await self.start(number, organiser)
            if number == 1:
                await self.play(races)
                await self.read_table()

    async def connect(self, viewer):
        url = f"ws{self.api.url.removeprefix('http')}/api/v1{self.path}/ws"
        options = {"proxy": None, "compression": None, "ping_interval": None}
        opening = connect(url, additional_headers=bearer(viewer.player), **options)
        reader = asyncio.create_task(viewer.read(await self.stack.enter_async_context(opening)))
        self.stack.callback(reader.cancel)

    async def start(self, number, organiser):
        async with self.measuring(f"round {number} starts"):
            began = perf_counter()
            view = await self.ask("POST", "/rounds", organiser, round=number)
            races = [each for each in view["races"] if each["status"] == "open"]
            seats = {player: race["id"] for race in races for player in race["players"]}
            seated = [each for each in self.viewers if each.player["id"] in seats]
            await until(lambda: all(each.race == seats[each.player["id"]] for each in seated))
            last_s = max(each.told_at for each in seated) - began
        print(f"      all {len(seated):,} told of their {len(races)} races after {last_s:.2f} s")
        return races

    async def play(self, races):
        """Every race is brought to its last command, so that its end can be timed."""
        # A socket carries only the latest races, so one of those ends first.
        *runs, first = await in_turns(self.nearly_play, races)
        await self.settle()
        async with self.measuring("its first race ends"):
            await self.node.hub.command(*first)
            await until(lambda: all(each.updates for each in self.viewers))
        async with self.measuring(f"the other {len(runs)} end at once"):
            await asyncio.gather(*(self.node.hub.command(*last) for last in runs))
            stopped_at = perf_counter()
            room = await self.api.socket(self.path.rpartition("/")[2], of="tournaments")
            summary = room.snapshot["tournament"]
            while summary["rounds"][0]["status"] != "ended":
                summary = (await room.until("update")).get("summary") or summary
            table_s = perf_counter() - stopped_at
        print(f"      a viewer has the round's table {table_s:.2f} s after the last")

    async def nearly_play(self, race):
        """From outside the server, which would otherwise be measured on its moves."""
        commands = [(player, Ready()) for player in race["players"]]
        for place, player in enumerate(race["players"]):
            run = [lambda n: Play(n, "draw"), Undo] * (1 + place % 2) + [Stop]
            commands += ((player, command(n)) for n, command in enumerate(run, 1))
        *early, last = commands
        await asyncio.gather(*(self.node.hub.command(race["id"], *each) for each in early))
        return race["id"], *last

    async def read_table(self):
        async with self.measuring("20 reads of the whole tournament"):
            for _ in range(20):
                view = await self.ask("GET", "", None)
        sizes = (len(json.encode(each)) / 1000 for each in (view, view["standings"]))
        print("      it is {:,.0f} KB, of which the table is {:,.0f} KB".format(*sizes))

    async def ask(self, method, path, player, **body):
        answer = await self.api.request(method, self.path + path, player, json=body or None)
        return answer.raise_for_status().json()

    @asynccontextmanager
    async def measuring(self, what):
        """The CPU is the server's and Redis's, until they have nothing left to do."""
        for viewer in self.viewers:
            viewer.updates.clear()
        cpu_s, began = self.cpu_s(), perf_counter()
        yield
        seconds = perf_counter() - began
        await self.settle()
        sent = max((each.updates for each in self.viewers), key=sum)
        print(f"  {what:<34}{seconds:6.2f} s, {self.cpu_s() - cpu_s:5.2f} s of CPU", end="")
        total = f", a viewer is sent {sum(sent) / 1000:.1f} KB in {len(sent)} messages"
        print(total if sent else "", flush=True)

    def cpu_s(self):
        return sum(sum(each.cpu_times()[:2]) for each in self._processes)

    async def settle(self):
        for _ in range(20):
            before = self.cpu_s()
            await asyncio.sleep(0.6)
            if self.cpu_s() - before < 0.06:
                return


async def in_turns(work, items):
    turns = asyncio.Semaphore(AT_ONCE)

    async def one(item):
        async with turns:
            return await work(item)

    return await asyncio.gather(*map(one, items))


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def measure(server, redis, kind, entrants):
    async with Api(server.url) as api, open_node(redis.url) as node, AsyncExitStack() as stack:
        await Bench(api, node, (server.process, redis.process), stack).run(kind, entrants)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", choices=("points", "knockout"), help="by default both")
    parser.add_argument("--entrants", type=int, default=1000)
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    for kind in [options.format] if options.format else ["points", "knockout"]:
        # In the checkout, since a temporary folder may be in memory, where fsync costs nothing.
        with (
            TemporaryDirectory(dir=PEERS, prefix=".run-") as folder,
            RedisServer(Path(folder) / "redis") as redis,
            Server(folder, redis_url=redis.url) as server,
        ):
            print(kind)
            asyncio.run(measure(server, redis, kind, options.entrants))


if __name__ == "__main__":
    main()
