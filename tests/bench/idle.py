"""What a node that has nothing to do asks of Redis."""

import asyncio
import tempfile
import time
from pathlib import Path

from tests.faults.processes import Node
from tests.faults.topologies import TOPOLOGIES
from tests.features.tournaments.support import cup
from tests.support.clients import Api

# Two rounds of the scan for unannounced work.
MEASURED_S = 26
OPEN_RACES = 3
TOURNAMENTS = 1000


def idle():
    """Redis commands a second from one idle node, with those inside scripts."""
    for name, topology in TOPOLOGIES.items():
        with tempfile.TemporaryDirectory() as folder, topology(Path(folder)) as redis:
            # Sentinels and replicas talk to a primary too.
            without = asyncio.run(_commands_a_second(redis))
            flags = ("--redis-replicas", redis.replicas)
            with Node(Path(folder) / "node", redis.url, *flags) as node:
                empty, waiting, visited = asyncio.run(_measure(redis, node))
        yield f"{name}: no race", empty - without, ""
        yield f"{name}: {TOURNAMENTS:,} tournaments waiting", waiting - without, ""
        yield (
            f"{name}: {OPEN_RACES} lobbies and {OPEN_RACES} finished races open",
            visited - without,
            "",
        )


async def _measure(redis, node):
    empty = await _commands_a_second(redis)
    async with Api(node.url) as api:
        for number in range(TOURNAMENTS):
            tomorrow = {"starts_at": round(time.time() + 86_400) * 1000} if number % 2 else {}
            await cup(api, ("Ann", "Bob"), rounds=[{"game": "munger"}], **tomorrow)
        waiting = await _commands_a_second(redis)
        for _ in range(OPEN_RACES):
            player = await api.player()
            await api.socket((await api.create(player))["id"], player)
            for socket in (await api.running()).sockets:
                await socket.play(["stop"])
        return empty, waiting, await _commands_a_second(redis)


async def _commands_a_second(redis):
    await asyncio.sleep(3)
    primaries = redis.primaries()
    before = _commands(primaries)
    await asyncio.sleep(MEASURED_S)
    return (_commands(primaries) - before) / MEASURED_S


def _commands(primaries):
    return sum(int(each.info("INFO", "stats")["total_commands_processed"]) for each in primaries)
