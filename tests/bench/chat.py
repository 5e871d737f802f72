"""What a line of chat costs, and what it does to the moves of the race that it is about."""

import asyncio
from contextlib import ExitStack
from itertools import count

from tests.bench.rig import load, long_game, samedeal
from tests.features.chat.support import say
from tests.support.clients import Api

LINES_A_SECOND = 10


def chat():
    """Two racers make five moves a second each, while a spectator writes ten lines a second."""
    for crowd in (0, 1000):
        quiet, _ = _race(crowd, talking=False)
        result, lines = _race(crowd, talking=True)
        name = f"{crowd:,} spectators"
        yield f"{name}: move to rival, p99, no chat", quiet["to_rival"]["p99"], "ms"
        yield f"{name}: the same, {lines} lines", result["to_rival"]["p99"], "ms"
        yield f"{name}: CPU a line", (result["cpu_s"] - quiet["cpu_s"]) / lines * 1000, "ms"


def _race(crowd, talking):
    with samedeal() as target, ExitStack() as stack:
        racers = stack.enter_context(load(target, games=long_game(100), races=1, moves_a_second=10))
        stack.enter_context(load(target, watch=racers.ready["race"], spectators=crowd))
        target.settle()
        before = target.cpu_seconds()
        result, lines = asyncio.run(_talk_during(racers, target.urls[0], talking))
        return result | {"cpu_s": target.cpu_seconds() - before}, lines


async def _talk_during(racers, url, talking):
    async with Api(url) as api:
        socket = await api.socket(racers.ready["race"], await api.player())
        racing = asyncio.create_task(asyncio.to_thread(racers.run))
        for lines in count():
            if racing.done() or not talking:
                return await racing, lines
            answer, _ = await asyncio.gather(
                say(socket, f"Line {lines}: what a move that was!"),
                asyncio.sleep(1 / LINES_A_SECOND),
            )
            assert answer["type"] == "chat", answer
    return None
