"""Crowds, and single visitors who ask for too much, while other people race."""

import asyncio
import json
from contextlib import ExitStack, asynccontextmanager, closing, suppress
from functools import partial
from statistics import median
from time import monotonic
from urllib.parse import urlsplit

import uvloop

from samedeal.protocol.limits import RECORD_BYTES
from samedeal.rules import GAMES
from tests.bench.rig import load, long_game, samedeal
from tests.bench.visitors import Visitor
from tests.support.clients import Api, eventually

RACES, MOVES_A_SECOND = 10, 200
SHORTEST_S, QUEUE_S = 5, 30
CLASS = 40


class Trial:
    """One crowd on a fresh server with its rate limits on, and with no deal in reserve."""

    def __init__(self, target, racers):
        self.target = target
        self.rows = []
        self._racers = racers
        self._began = None
        self._peak_bytes = 0

    def visitor(self):
        return Visitor(urlsplit(self.target.urls[0]).port)

    async def players(self, count):
        return [await self.visitor().sign_up() for _ in range(count)]

    def note(self, *row):
        self.rows.append(row)

    @property
    def seconds(self):
        return monotonic() - self._began

    @asynccontextmanager
    async def timed(self):
        """The other races are played only within this, so no quiet moment flatters their p99."""
        await asyncio.to_thread(self.target.settle)
        self._racers.start()
        self._began, before = monotonic(), _script_ms(self.target.redis)
        watching = asyncio.create_task(self._watch_memory())
        yield
        watching.cancel()
        result = await asyncio.to_thread(self._racers.stop)
        assert not result["refusals"], "a move in another race was refused"
        self.note(f"others' p99, of {result['moves']:,} moves", result["to_rival"]["p99"], "ms")
        self.note("others' slowest move", result["to_rival"]["max"], "ms")
        self.note(
            "Redis in scripts", (_script_ms(self.target.redis) - before) / self.seconds, "ms/s"
        )
        self.note("the process at its largest", self._peak_bytes / 1e6, "MB")

    async def repeat(self, wave):
        """Waves, one straight after another, until there are enough moves for a p99."""
        answers = []
        async with self.timed():
            while self.seconds < SHORTEST_S:
                answers += await wave()
        return answers

    async def _watch_memory(self):
        while True:
            self._peak_bytes = max(self._peak_bytes, self.target.resident_bytes())
            await asyncio.sleep(0.02)


async def nobody(trial):
    async with trial.timed():
        await asyncio.sleep(SHORTEST_S)


async def cookies(trial):
    cookie = b"Cookie: a=" + b"x" * 100_000_000 + b"\r\n\r\n"

    async def wave():
        visitor = trial.visitor()
        return [await visitor.send(visitor.head("GET", "/games"), cookie)]

    answers = await trial.repeat(wave)
    trial.note(f"refused, of {len(answers)}", _count(answers, 431), "")


async def uploads(trial):
    body = json.dumps({"game": "munger", "seed": "", "moves": []}).encode().ljust(RECORD_BYTES)
    answers = await trial.repeat(
        lambda: asyncio.gather(*(trial.visitor().ask("POST", "/verify", body) for _ in range(30)))
    )
    trial.note(f"verified, of {len(answers)}", _count(answers, 200), "")


async def stalled_bodies(trial):
    async def wave():
        pupil = trial.visitor()
        with ExitStack() as stalled:
            for _ in range(2):
                _, writer = await pupil.connect()
                stalled.enter_context(closing(writer))
                writer.write(pupil.head("POST", "/players", 2) + b"\r\n{")
            return await asyncio.gather(
                *(pupil.ask("POST", "/players", {}) for _ in range(CLASS - 2))
            )

    answers = await trial.repeat(wave)
    assert _count(answers, 201) == len(answers)
    trial.note("slowest sign-up", _slowest_ms(answers), "ms")


async def rare_deals(trial):
    [pupil] = await trial.players(1)

    def create(count, **wanted):
        return asyncio.gather(*(pupil.ask("POST", "/races", wanted) for _ in range(count)))

    async with trial.timed():
        rare = create(4, game="beleaguered-castle", deal="easy")
        await asyncio.sleep(0.1)
        plain = await create(CLASS - 4, game="munger", deal="any")
        await rare
    assert _count(plain, 201) == len(plain)
    trial.note("slowest plain deal", _slowest_ms(plain), "ms")


async def rematches(trial):
    async with Api(trial.target.urls[0]) as api:
        race = await api.running(["Ann"], deal="any")
        await race.sockets[0].play(["stop"])
    path = f"/races/{race.id}/rematch"

    async def wave():
        pupil, answers = trial.visitor().become(race.players[0]), []
        for _ in range(4):
            answers += await asyncio.gather(*(pupil.ask("POST", path) for _ in range(CLASS)))
        return answers

    answers = await trial.repeat(wave)
    trial.note(f"refused, of {len(answers):,}", len(answers) - _count(answers, 200), "")


async def dailies(trial):
    players, answers = await trial.players(200), []
    async with trial.timed():
        for game in GAMES:
            asks = (each.ask("POST", "/daily", {"game": game}) for each in players)
            answers += await asyncio.gather(*asks)
    trial.note("median wait", _median_ms(answers), "ms")
    trial.note("longest wait", _slowest_ms(answers), "ms")
    trial.note(f"refused, of {len(answers):,}", len(answers) - _count(answers, 200), "")


async def queue(size, trial):
    """Whoever is matched is replaced, so the queue keeps its size. At the end all hang up."""
    players, counts, matched = await trial.players(size), [], 0

    async def wait_as_the_page_does(player):
        nonlocal matched
        async with asyncio.TaskGroup() as page:
            page.create_task(player.poll("/queue", every_s=3, answers=counts))
            while True:
                answer = await player.ask("POST", "/queue", {"game": "munger"})
                assert answer.status in (200, 204), answer.body
                if answer.status == 200:
                    matched += 1
                    await player.sign_up()

    async def is_empty():
        return not (await trial.visitor().ask("GET", "/queue")).json()["waiting"]["munger"]

    async with trial.timed():
        with suppress(TimeoutError):
            async with asyncio.timeout(QUEUE_S), asyncio.TaskGroup() as pages:
                for player in players:
                    pages.create_task(wait_as_the_page_does(player))
        await eventually(is_empty)
    assert _count(counts, 200) == len(counts)
    trial.note("GET /queue, median", _median_ms(counts), "ms")
    trial.note("players matched", matched, "")


CROWDS = {
    "No crowd": nobody,
    "100 MB cookies": cookies,
    "30 uploads": uploads,
    "Stalled bodies": stalled_bodies,
    "Rare deals": rare_deals,
    "Rematches": rematches,
    "Dailies": dailies,
    "Queue of 300": partial(queue, 300),
    "Queue of 3,000": partial(queue, 3000),
}


def crowds():
    """From a move to its rival's hearing of it, in ten other races, during each crowd."""
    return run_trials(CROWDS)


def run_trials(crowds):
    job = {"games": long_game(1900), "races": RACES, "moves_a_second": MOVES_A_SECOND}
    for name, crowd in crowds.items():
        with samedeal(rate_limits=True) as target, load(target, **job, until_told=True) as racers:
            trial = Trial(target, racers)
            uvloop.run(crowd(trial))
        for figure, value, unit in trial.rows:
            yield f"{name}: {figure}", value, unit


def _count(answers, status):
    return sum(each.status == status for each in answers)


def _median_ms(answers):
    return median(each.seconds for each in answers) * 1000


def _slowest_ms(answers):
    return max(each.seconds for each in answers) * 1000


def _script_ms(redis):
    commands = redis.command("INFO", "commandstats")
    return sum(each["usec"] for name, each in commands.items() if "eval" in name) / 1000
