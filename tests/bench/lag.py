"""Racers play one Munger line at one pace over lines of different lengths. How far apart are they?

Each waits only to see the start and each card that turns up. `python -m tests.bench.lag`
"""

import asyncio
from contextlib import AsyncExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from samedeal.rules import GAMES, can_finish, deal, play, shuffle
from samedeal.rules.legality import resolve
from samedeal.rules.moves import parse_move
from samedeal.rules.playing import revealed
from tests.support.clients import Api
from tests.support.deals import winnable
from tests.support.servers import Server
from tests.support.slow_line import slow_line

ROUND_TRIPS_MS = (0, 20, 100, 200, 400)
PACE_S = 0.2


async def play_line(socket, game, seed, line, pace_s):
    """Sends each move without waiting for an answer, unless it has turned a card up."""
    seat, table = socket.snapshot["you"], deal(GAMES[game], shuffle(seed))
    await socket.until("started")
    for n, move in enumerate(line, 1):
        await asyncio.sleep(pace_s)
        if can_finish(table):
            return await socket.send("finish", n=n)
        await socket.send("move", n=n, move=move)
        if revealed(table, resolve(table, parse_move(move))):
            await socket.until("moved", seat=seat, n=n)
        table = play(table, move)
    return None


async def trial(server, round_trips_ms, game="munger", pace_s=PACE_S, **settings):
    """The finished race, whose seats are in the order of `round_trips_ms`."""
    seed, line = winnable(game)
    async with AsyncExitStack() as stack:
        api = await stack.enter_async_context(Api(server.url))
        players = [await api.player(f"{ms} ms") for ms in round_trips_ms]
        settings = {"game": game, "seed": seed, "seats": len(players), "countdown_s": 1, **settings}
        race_id, sockets = (await api.create(players[0], **settings))["id"], []
        for player, ms in zip(players, round_trips_ms, strict=True):
            url = await stack.enter_async_context(slow_line(server.port, ms)) if ms else server.url
            far = await stack.enter_async_context(Api(url))
            await api.join(race_id, player)
            sockets.append(await far.socket(race_id, player))
        for socket in sockets:
            await socket.send("ready")
        watcher = await api.socket(race_id)
        runs = [asyncio.create_task(play_line(each, game, seed, line, pace_s)) for each in sockets]
        await watcher.until("finished")
        for run in runs:
            run.cancel()
        return await api.race(race_id)


def main():
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        seats = asyncio.run(trial(server, ROUND_TRIPS_MS))["seats"]
    print("| Round trip | Behind on the clock | Credited | Behind in the result |")
    for seat in seats:
        behind = (seat["time_ms"] - seats[0]["time_ms"]) / 1000
        gross = behind + (seat["lag_ms"] - seats[0]["lag_ms"]) / 1000
        print(
            f"| {seat['name']} | {gross:.2f} s | {seat['lag_ms'] / 1000:.2f} s | {behind:.2f} s |"
        )


if __name__ == "__main__":
    main()
