"""500 readers at once of one finished race of 64 seats, while other people race."""

import asyncio
from functools import partial
from random import Random

from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.live.store import open_store
from samedeal.protocol.limits import COMMANDS_A_SEAT
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.race.commands import Join
from tests.bench.crowds import run_trials
from tests.records.logs import Log, crowd
from tests.support.deals import winnable

READERS, SEATS = 500, 64
GZIP = {"Accept-Encoding": "gzip, br"}


def full_runs():
    """A person gives up, and 63 bots win. The report must then ask of each if it was hurried."""
    seed, line = winnable("klondike")
    log = Log(Settings("klondike", SEATS, time_limit_s=3600, after_win_s=60), seed)
    person, *bots = (new_id() for _ in range(SEATS))
    log.do(person, Join(), Ready())
    for bot in bots:
        log.do(bot, Join(bot=True, level="expert"), Ready())
    log.wait(log.race.starts_at - log.now)
    log.play(person, *line[:20], Stop)
    for move in line:
        for bot in bots:
            log.play(bot, move, pause=10)
    return log


def record(race_id, race, random):
    return f"/api/v1/races/{race_id}/record"


def page(race_id, race, random):
    return f"/r/{race_id}"


def position(race_id, race, random):
    seat = random.choice(list(race.seats))
    move = random.randint(0, race.seats[seat].commands)
    return f"/api/v1/races/{race_id}/position?seat={seat}&move={move}"


async def read_at_once(log, address, headers, trial):
    """The server has never seen the race. Every second reader has a player's cookie."""
    race_id, cookies = await _store(trial.target.redis.url, log)
    random = Random(1)

    async def read(cookie):
        visitor, path = trial.visitor(), address(race_id, log.race, random)
        head = visitor.head("GET", path, root="", headers=headers | cookie)
        answer = await visitor.send(head + b"\r\n")
        return answer.status, answer.seconds, len(answer.body)

    async with trial.timed():
        statuses, seconds, sizes = zip(*await asyncio.gather(*map(read, cookies)), strict=True)
    trial.note(f"slowest of {READERS}", max(seconds), "s")
    trial.note("refused", READERS - statuses.count(200), "")
    trial.note("an answer", max(sizes) / 1000, "KB")


async def _store(redis_url, log):
    """Returns the race's id, and each reader's cookie header. No result is left to be entered."""
    keys, head, cookies = RaceKeys(new_id()), Head(), [{}] * READERS
    async with open_store(redis_url) as store:
        for start in range(0, len(log.events), 5000):
            events, before = log.events[start : start + 5000], log.race if start else None
            head = await store.logs.append(keys, head, events, before, log.race)
        name = f"samedeal-{await store.players.installation(create=True)}"
        for reader in range(0, READERS, 2):
            player = await store.players.add(f"Reader {reader}")
            cookies[reader] = {"Cookie": f"{name}={player.token}"}
    return keys.id, cookies


def readers():
    """500 readers of a finished race of 64 full runs, and of the longest race that can be."""
    full, longest = full_runs(), crowd(SEATS, COMMANDS_A_SEAT)
    trials = {"Full runs, plain record": partial(read_at_once, full, record, {})}
    for name, log in (("Full runs", full), ("Longest", longest)):
        for address in (record, page, position):
            trials[f"{name}, {address.__name__}"] = partial(read_at_once, log, address, GZIP)
    return run_trials(trials)
