"""The memory that the largest tournaments take to verify, and what serving one does to a race.

The one argument is the number of moves in a run of the `points` events.
"""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

import psutil

from samedeal.features.tournaments.logs import TournamentKeys, TournamentLogs
from samedeal.hosting.installation import open_installation
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.protocol.limits import COMMANDS_A_SEAT, ENTRANTS, ROUNDS
from samedeal.protocol.tournaments import RoundSettings
from samedeal.records.tournaments.record import write_end, write_race, write_start
from samedeal.tournament.commands import PlanRound
from samedeal.tournament.events import RoundPlan
from tests.bench.verifying import racing_during
from tests.records.logs import KEY, SECRET
from tests.records.tournaments.cups import ID, Cup, play_out
from tests.support.clients import Api
from tests.support.servers import RedisServer, Server

# Klondike with free undo never runs out of moves.
ENDLESS = RoundPlan(RoundSettings("klondike", time_limit_s=3600, undo="free"), None)
# A process starts with its parent's peak, so a small one stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 2**20 if sys.platform == "darwin" else 2**10
print(used.ru_utime + used.ru_stime, used.ru_maxrss / unit)
"""


def cup_of(entrants, kind, rounds, **rules):
    cup = Cup([f"racer{number:07}" for number in range(entrants)], kind, rounds, **rules)
    for number in range(1, rounds + 1):
        cup.do("boss", PlanRound(number, ENDLESS))
    return cup


def races_of(cup, moves, moves_in_first):
    """Plays it to the end, and keeps no race."""
    while not cup.state.over:
        if not cup.state.running_round:
            cup.start()
        for race_id, log in [cup.open(group) for group, _ in cup.state.open_fixtures()]:
            play_out(log, moves_in_first or moves)
            cup.end(race_id)
            moves_in_first = 0
            yield race_id, cup.races.pop(race_id)


async def append(logs, keys, events, state):
    head = Head()
    for start in range(0, len(events), 5000):
        head = await logs.append(
            keys, head, events[start : start + 5000], state if start else None, state
        )


async def build(path, cup, moves, moves_in_first=0, store=None):
    """Writes the record with pure code, and the logs to a `store`. Returns the number of races."""
    names, digests = cup.names, []
    with TemporaryFile() as races, path.open("wb") as file:
        for race_id, log in races_of(cup, moves, moves_in_first):
            text, digest = write_race(race_id, log.events, names, SECRET)
            races.write(b"," * bool(digests) + text)
            digests.append(digest)
            if store:
                await append(store.logs, RaceKeys(race_id), log.events, log.race)
        file.write(write_start(ID, cup.events, names))
        races.seek(0)
        shutil.copyfileobj(races, file)
        file.write(write_end(ID, cup.events, names, digests, SECRET))
    if store:
        await append(TournamentLogs(store), TournamentKeys(ID), cup.events, cup.state)
    return len(digests)


def verify(label, path, races):
    command = [sys.executable, "-m", "samedeal", "verify", path, "--key", KEY]
    cpu_s, peak = map(
        float, subprocess.check_output([sys.executable, "-c", MEASURE, *command]).split()
    )
    size = path.stat().st_size / 2**20
    print(f"{label:<44} {races:6,} {size:8.1f} {cpu_s:6.1f} {peak:8.0f}", flush=True)


async def download(api, process):
    """Returns the record's size, and the server's largest size meanwhile."""
    size = peak = 0
    async with api.http.stream("GET", f"/api/v1/tournaments/{ID}/record", timeout=60) as response:
        async for chunk in response.raise_for_status().aiter_bytes():
            size, peak = size + len(chunk), max(peak, process.memory_info().rss)
    return size, peak


async def serve(server):
    process = psutil.Process(server.process.pid)
    async with Api(server.url) as api:
        print(
            f"\n{'server is':<10} {'for s':>7} {'median ms':>10} {'worst ms':>9}  (a racer's moves)"
        )
        await racing_during(api, "idle", asyncio.sleep(3))
        before = process.memory_info().rss
        size, peak = await racing_during(api, "exporting", download(api, process))
    print(f"Sent {size >> 20} MiB. The server grew from {before >> 20} to {peak >> 20} MiB.")


async def main(folder, moves):
    path = folder / "record.json"
    print(f"{'':<44} {'races':>6} {'file MiB':>8} {'CPU s':>6} {'peak MiB':>8}")
    verify("8 entrants, 3 rounds", path, await build(path, cup_of(8, "points", 3), moves))
    cup = cup_of(ENTRANTS, "knockout", 10, best_of=7)
    verify(f"{ENTRANTS:,} in a knockout, all matches level", path, await build(path, cup, 0))
    races = await build(path, cup_of(64, "points", 1), COMMANDS_A_SEAT)
    verify("The longest race alone", path, races)
    with RedisServer(folder / "redis") as redis:
        async with open_installation(redis.url) as store:
            # Or the server would be catching up on these races while it is measured.
            store.logs.effects.on_finish.clear()
            store.logs.effects.indexes.clear()
            cup = cup_of(ENTRANTS, "points", ROUNDS, final=64)
            races = await build(path, cup, moves, COMMANDS_A_SEAT, store)
        verify(f"{ENTRANTS:,}, {ROUNDS} rounds and a final, with that race", path, races)
        with Server(folder / "server", redis_url=redis.url) as server:
            await serve(server)


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        asyncio.run(main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 50))
