"""Races that follow each other without a break, on whichever nodes answer."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

import httpx

from samedeal.rules import GAMES, Game
from tests.faults.racers import Racer, plan
from tests.faults.tabs import Tab
from tests.support.clients import bearer
from tests.support.deals import winnable

_MOST_SEATS = 4
_RETRY_S = 0.1


@dataclass
class Contest:
    """One race, as its clients know it."""

    id: str
    game: Game
    random: Random
    racers: list = field(default_factory=list)
    tabs: list = field(default_factory=list)
    tasks: asyncio.TaskGroup = field(default_factory=asyncio.TaskGroup)

    def open(self, tab):
        self.tabs.append(tab)
        self.tasks.create_task(tab.follow())


class Crowd:
    """`tally` counts acknowledged moves, reconnections and each kind of refusal.

    `mishaps` are what no client could go on from, such as a race or a seat that has vanished.
    """

    def __init__(self, ports, seed, think_s=0.03, time_limit_s=60, longest_run=120):
        self.think_s = think_s
        self.tally = Counter()
        self.races = []
        self.mishaps = []
        self.leaving = False
        self._ports = ports
        self._seed = seed
        self._time_limit_s = time_limit_s
        self._longest_run = longest_run
        self._random = Random(f"{seed}:crowd")
        self._playing = {}
        self._http = httpx.AsyncClient(verify=False, trust_env=False, timeout=15)

    def any_port(self):
        return self._random.choice(self._ports)

    async def run(self, at_once):
        """Until it is told to be `leaving`, and its last races are over."""
        winnable("munger")
        async with self._http, asyncio.TaskGroup() as tables:
            for number in range(at_once):
                tables.create_task(self._play_on(Random(f"{self._seed}:{number}")))

    def drop(self, random):
        for race in self._playing.values():
            for tab in race.tabs:
                if random.random() < 0.7:
                    tab.drop()

    def double(self, random):
        for race in self._playing.values():
            if len(race.tabs) < 2 * _MOST_SEATS and not race.tabs[0].over:
                race.open(random.choice(race.racers).open_tab())

    async def _play_on(self, random):
        while not self.leaving:
            try:
                players = [await self._post("/players", name="Racer") for _ in range(_MOST_SEATS)]
                while not self.leaving:
                    await self._play(players[: random.randint(2, _MOST_SEATS)], random)
            except Exception as error:
                self.mishaps.append(repr(error))

    async def _play(self, players, random):
        race = await self._seat(players, random)
        self.races.append(race)
        try:
            async with race.tasks:
                for racer in race.racers:
                    race.open(racer.open_tab())
                    race.tasks.create_task(racer.play())
                race.open(Tab(self, race, None))
                self._playing[race.id] = race
        finally:
            del self._playing[race.id]

    async def _seat(self, players, random):
        """A race ends by its racers stopping, by a win, or by the clock."""
        game, seed, line = random.choice(list(GAMES)), f"deal {random.random()}", None
        if random.random() < 0.2:
            game, (seed, line) = "munger", winnable("munger")
        time_limit_s = random.choice([1, 2, *[self._time_limit_s] * 6])
        created = await self._post(
            "/races",
            players[0],
            game=game,
            seed=seed,
            seats=len(players),
            undo="free",
            listed=True,
            countdown_s=0,
            after_win_s=1,
            time_limit_s=time_limit_s,
        )
        race = Contest(created["id"], GAMES[game], Random(random.random()))
        for player in players:
            seat = (await self._post(f"/races/{race.id}/join", player))["seat"]
            wander = plan(race.game, seed, random, random.randint(20, self._longest_run))
            commands = line if line and seat == 0 else wander
            race.racers.append(Racer(self, race, player, seat, commands))
        return race

    async def _post(self, path, player=None, **body):
        while True:
            with suppress(httpx.TransportError):
                url = f"http://127.0.0.1:{self.any_port()}/api/v1{path}"
                answer = await self._http.post(url, json=body or None, headers=bearer(player))
                if answer.status_code != 503:
                    assert answer.is_success, (path, answer.status_code, answer.text)
                    return answer.json()
            await asyncio.sleep(_RETRY_S)
