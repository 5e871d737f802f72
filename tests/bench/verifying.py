"""How fast signed records are verified on one core, and what the largest does to a live race."""

import asyncio
import json
import time
from statistics import median
from tempfile import TemporaryDirectory

from samedeal.protocol.limits import COMMANDS_A_SEAT, LOBBY_EVENTS, RECORD_BYTES
from samedeal.records.verifier import verify
from tests.records.logs import crowd, stored
from tests.support.clients import Api
from tests.support.servers import Server

RACES = [(2, 250, 0), (8, 250, 0), (64, 125, 0), (64, 500, 0), (64, COMMANDS_A_SEAT, LOBBY_EVENTS)]
FEWEST_TRIES, MOVES_TIMED = 3, 100_000


def cpu_seconds(job, data):
    started = time.process_time()
    job(data)
    return time.process_time() - started


def throughput():
    """From the file's bytes to the verdict. Returns the last and largest record's log."""
    print(f"{'seats':>5} {'moves':>8} {'MiB':>6} {'moves/s':>8}  times json.loads")
    for seats, commands, lobby_events in RACES:
        log = crowd(seats, commands, lobby_events)
        data, moves = log.export(), seats * commands
        assert verify(data).valid
        tries = [
            (cpu_seconds(verify, data), cpu_seconds(json.loads, data))
            for _ in range(max(FEWEST_TRIES, MOVES_TIMED // moves))
        ]
        verifying, parsing = map(min, zip(*tries, strict=True))
        speed, size = moves / verifying, len(data) / 2**20
        print(f"{seats:5} {moves:8,} {size:6.2f} {speed:8,.0f}  {verifying / parsing:.1f}")
    indented = json.dumps(json.loads(data), indent=4).replace("\n", "\r\n")
    print(f"Indented by four, with CRLF: {len(indented) / 2**20:.1f} of {RECORD_BYTES >> 20} MiB")
    return log


async def racing_during(api, label, work):
    (racer,) = (await api.running(["Ann"], game="klondike")).sockets
    waits, began, task = [], time.perf_counter(), asyncio.ensure_future(work)
    while not task.done():
        sent = time.perf_counter()
        await racer.play(["draw"])
        waits.append((time.perf_counter() - sent) * 1000)
        await asyncio.sleep(0.02)
    print(f"{label:<10} {time.perf_counter() - began:7.1f} {median(waits):10.1f} {max(waits):9.1f}")
    return task.result()


async def bystander(server, log):
    race_id = await stored(server, log)
    async with Api(server.url) as api:
        print(
            f"\n{'server is':<10} {'for s':>7} {'median ms':>10} {'worst ms':>9}  (a racer's moves)"
        )
        await racing_during(api, "idle", asyncio.sleep(3))
        record = await racing_during(api, "exporting", api.get(f"/races/{race_id}/record"))
        verdict = await racing_during(api, "verifying", api.post("/verify", content=record.content))
        assert verdict.json()["valid"]


if __name__ == "__main__":
    largest = throughput()
    with TemporaryDirectory() as folder, Server(folder) as running:
        asyncio.run(bystander(running, largest))
