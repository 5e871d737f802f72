"""Races and tournaments that follow each other without a break, on whichever nodes answer."""

import asyncio
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from random import Random

import httpx

from samedeal.rules import GAMES, Game
from tests.faults.chatter import Chatter
from tests.faults.cups import Cup
from tests.faults.racers import Racer, plan
from tests.faults.tabs import Tab
from tests.support.clients import bearer
from tests.support.deals import winnable

_MOST_SEATS = 4
_RETRY_S = 0.1
_VISIT_EVERY_S = 0.2


@dataclass
class Contest:
    """One race, as its clients know it. `chat` has the lines that Redis holds in the end."""

    id: str
    game: Game
    random: Random
    previous: str | None = None
    chatter: Chatter | None = None
    chat: list = field(default_factory=list)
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
        self.cups = []
        self.mishaps = []
        self.leaving = False
        self.ports = ports
        self._seed = seed
        self.time_limit_s = time_limit_s
        self._longest_run = longest_run
        self._random = Random(f"{seed}:crowd")
        self._playing = {}
        self._http = httpx.AsyncClient(verify=False, trust_env=False, timeout=15)

    def any_port(self):
        return self._random.choice(self.ports)

    async def run(self, at_once, formats=()):
        """Until it is `leaving`, and its last races are over. Each format has a tournament on."""
        winnable("munger")
        async with self._http, asyncio.TaskGroup() as tables:
            for number in range(at_once):
                tables.create_task(self._play_on(Random(f"{self._seed}:{number}")))
            tables.create_task(self._revisit(Random(f"{self._seed}:visits")))
            for kind in formats:
                tables.create_task(self._hold_cups(kind, Random(f"{self._seed}:{kind}")))

    def drop(self, random):
        for race in self._playing.values():
            for tab in race.tabs:
                if random.random() < 0.7:
                    tab.drop()

    def double(self, random):
        for race in self._playing.values():
            if len(race.tabs) <= 2 * _MOST_SEATS and not race.tabs[0].over:
                race.open(random.choice(race.racers).open_tab())

    async def _play_on(self, random):
        while not self.leaving:
            try:
                players = [await self.ask("POST", "/players") for _ in range(_MOST_SEATS + 1)]
                while not self.leaving:
                    spectator, racers = players[-1], players[: random.randint(2, _MOST_SEATS)]
                    race = await self._seat(racers, spectator, random)
                    await self._play(race, spectator)
                    while random.random() < 0.4 and not self.leaving:
                        race = await self._rematch(race, racers, spectator, random)
                        await self._play(race, spectator)
            except Exception as error:
                self.mishaps.append(repr(error))

    async def _revisit(self, random):
        """A race that has been played is never unknown, wherever its log is."""
        while not self.leaving:
            if over := [race.id for race in self.races if race.id not in self._playing]:
                try:
                    await self.ask("GET", f"/races/{random.choice(over)}")
                    self.tally["visits to old races"] += 1
                except AssertionError as error:
                    self.mishaps.append(repr(error))
            await asyncio.sleep(_VISIT_EVERY_S)

    async def _hold_cups(self, kind, random):
        """The organiser and the clock take turns to start the rounds."""
        for timed in cycle(random.sample([False, True], 2)):
            try:
                await Cup(self, kind, timed, random).play()
            except Exception as error:
                self.mishaps.append(repr(error))
            if self.leaving:
                return

    async def _play(self, race, spectator):
        self.races.append(race)
        race.chatter = Chatter(self, race, spectator)
        try:
            async with race.tasks:
                for racer in race.racers:
                    race.open(racer.open_tab())
                    race.tasks.create_task(racer.play())
                race.open(Tab(self, race, None))
                race.open(race.chatter.tab)
                race.tasks.create_task(race.chatter.talk())
                self._playing[race.id] = race
        finally:
            del self._playing[race.id]

    async def _seat(self, players, stranger, random):
        """A race ends by its racers stopping, by a win, or by the clock."""
        game, seed, line = random.choice(list(GAMES)), f"deal {random.random()}", None
        if random.random() < 0.2:
            game, (seed, line) = "munger", winnable("munger")
        time_limit_s = random.choice([1, 2, *[self.time_limit_s] * 6])
        created = await self.ask(
            "POST",
            "/races",
            players[0],
            game=game,
            seed=seed,
            seats=len(players) - 1,
            undo="free",
            listed=True,
            countdown_s=0,
            after_win_s=1,
            time_limit_s=time_limit_s,
        )
        race = Contest(created["id"], GAMES[game], Random(random.random()))
        await self._clear_lobby(f"/races/{race.id}", players, stranger)
        for player in players:
            seat = (await self.ask("POST", f"/races/{race.id}/join", player))["seat"]
            wander = plan(race.game, seed, random, random.randint(20, self._longest_run))
            commands = line if line and seat == 0 else wander
            race.racers.append(Racer(self, race, player, seat, commands))
        return race

    async def _clear_lobby(self, path, players, stranger):
        """The host removes a stranger, lets them back to watch and talk, and adds the last seat."""
        host = players[0]
        await self.ask("POST", f"{path}/join", stranger)
        await self.ask("DELETE", f"{path}/seats/0", host)
        await self.ask("POST", f"{path}/join", stranger, status=403)
        await self.ask("DELETE", f"{path}/removed/{stranger['id']}", host)
        await self.ask("PATCH", path, host, seats=len(players))

    async def _rematch(self, previous, players, stranger, random):
        """A friend asks for the rematch just as the host chooses another game for it."""
        (host, friend, *_), path = players, f"/races/{previous.id}/rematch"
        game = random.choice([each for each in GAMES.values() if each.has_stock])
        if random.random() < 0.5:
            await self.ask("POST", path, host, deal="any")
        chosen, _ = await asyncio.gather(
            self.ask("POST", path, host, game=game.id, deal="any"), self.ask("POST", path, friend)
        )
        assert (await self.ask("POST", path, friend))["id"] == chosen["id"]
        race = Contest(chosen["id"], game, Random(random.random()), previous=previous.id)
        await self.ask("POST", f"/races/{race.id}/join", stranger, status=409)
        for player in players:
            seat = (await self.ask("POST", f"/races/{race.id}/join", player))["seat"]
            # Its deal is secret, and these are legal on any.
            race.racers.append(Racer(self, race, player, seat, [*["draw", "undo"] * 8, "stop"]))
        self.tally["rematches"] += 1
        return race

    async def ask(self, method, path, player=None, status=None, **body):
        while True:
            with suppress(httpx.TransportError):
                url = f"http://127.0.0.1:{self.any_port()}/api/v1{path}"
                answer = await self._http.request(
                    method, url, json=body or None, headers=bearer(player)
                )
                if answer.status_code != 503:
                    expected = answer.status_code == status if status else answer.is_success
                    assert expected, (path, answer.status_code, answer.text)
                    return answer.json() if answer.content else None
            await asyncio.sleep(_RETRY_S)
