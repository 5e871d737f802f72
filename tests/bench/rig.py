"""The servers under measurement, and the load generator that drives them."""

import json
import os
import select
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from random import Random

import psutil

from samedeal.players.grading import find_seed, winning_line
from samedeal.rules import GAMES, deal, legal_moves, play, shuffle
from tests.support.servers import RedisServer, Server, free_port

PEERS = Path(__file__).parent / "peers"
LONGEST_RUN_S = 900


@cache
def won_games():
    """Fair deals of Martha and Munger, each with moves that win it."""
    seeds = (f"bench-{number}" for number in count())
    deals = [(game, find_seed(game, "fair", seeds)) for game in ("martha", "munger") * 5]
    return [
        {"game": game, "seed": seed, "moves": [str(move) for move in winning_line(game, seed)]}
        for game, seed in deals
    ]


def first_moves(length):
    return [{**game, "moves": game["moves"][:length]} for game in won_games()]


def long_game(length):
    """Random legal play of Klondike, where the stock never runs out."""
    table, rng, moves = deal(GAMES["klondike"], shuffle("bench")), Random(1), []
    for _ in range(length):
        moves.append(str(rng.choice(legal_moves(table))))
        table = play(table, moves[-1])
    return [{"game": "klondike", "seed": "bench", "moves": moves}]


@dataclass
class Target:
    name: str
    urls: list
    processes: list
    redis: RedisServer = None

    def cpu_seconds(self):
        """Of all its processes: the servers, their workers, and Redis."""
        total = 0
        for root in map(psutil.Process, (each.pid for each in self.processes)):
            for process in (root, *root.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    total += sum(process.cpu_times()[:4])
        return total

    def resident_bytes(self):
        return psutil.Process(self.processes[0].pid).memory_info().rss

    def settle(self):
        """Wait until it has done what the load left it to do."""
        while True:
            before = self.cpu_seconds()
            time.sleep(0.5)
            if self.cpu_seconds() - before < 0.06:
                return


@contextmanager
def samedeal(nodes=1, stream_node_bytes=1024, rate_limits=False):
    """On a Redis set up like the private one, unless given another size of stream node."""
    # The load names its visitors' addresses as a proxy would.
    flags = ("--trusted-proxies", "127.0.0.1") if rate_limits else ()
    with ExitStack() as stack:
        # In the checkout, since a temporary folder may be in memory, where fsync costs nothing.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=PEERS, prefix=".run-")))
        redis = stack.enter_context(
            RedisServer(folder / "redis", "--stream-node-max-bytes", stream_node_bytes)
        )
        servers = [
            stack.enter_context(
                Server(folder / str(node), *flags, redis_url=redis.url, rate_limits=rate_limits)
            )
            for node in range(nodes)
        ]
        processes = [*(server.process for server in servers), redis.process]
        yield Target("samedeal", [server.url for server in servers], processes, redis)


@contextmanager
def peer(name):
    port = free_port()
    with _node(f"servers/{name}.mjs", port) as process:
        assert process.stdout.readline().strip() == "listening"
        yield Target(name, [f"http://127.0.0.1:{port}"], [process])


class Load:
    """`ready` is what the generator said once it had set up."""

    def __init__(self, process, job):
        self._process = process
        self.ready = self._exchange(job)

    def run(self):
        return self._exchange("go")

    def start(self):
        """For a job with `until_told`, which plays until `stop`."""
        self._tell("go")

    def stop(self):
        return self._exchange("stop")

    def _tell(self, message):
        print(json.dumps(message), file=self._process.stdin, flush=True)

    def _exchange(self, message):
        self._tell(message)
        answer = select.select([self._process.stdout], [], [], LONGEST_RUN_S)[0]
        assert answer, "the load generator did not finish"
        return json.loads(self._process.stdout.readline())


@contextmanager
def load(target, **job):
    with _node("load.mjs") as process:
        yield Load(process, {"server": target.name, "urls": target.urls, "seats": 2, **job})


def measure(target, **job):
    """Run a load, and add the CPU microseconds that a move cost the target."""
    with load(target, **job) as generator:
        target.settle()
        before = target.cpu_seconds()
        result = generator.run()
        target.settle()
        return result | {"cpu_us": (target.cpu_seconds() - before) / result["moves"] * 1e6}


@contextmanager
def _node(script, *arguments):
    with subprocess.Popen(
        ["node", PEERS / script, *map(str, arguments)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"NODE_ENV": "production"},
    ) as process:
        try:
            yield process
        finally:
            process.kill()
