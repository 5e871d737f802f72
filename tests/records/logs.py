"""Logs and records made by the race's own decisions."""

import json
from functools import cache
from random import Random

from samedeal.hosting.installation import open_installation
from samedeal.hosting.private_redis import private_url
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys, new_id
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Finish, Leave, Play, Ready, Start, Stop, Undo
from samedeal.race.commands import Join, Lagged
from samedeal.race.creation import Plan, open_race
from samedeal.race.decisions import decide, due
from samedeal.race.transitions import evolve, fold
from samedeal.records.record import export, players_in
from samedeal.records.signatures import public_key
from samedeal.rules import can_finish, legal_moves
from tests.support.deals import winnable

SECRET = bytes(range(32))
KEY = public_key(SECRET)
NOON = 1_766_664_000_000


class Log:
    """A race whose clock only `wait` moves."""

    def __init__(self, settings, deal="example", at=NOON, **plan):
        plan = Plan(settings=settings, deal=deal, **plan)
        self.events = list(open_race(plan, "5a17" * 8, at, 3_600_000))
        self.race = fold(self.events)
        self.now = at

    def wait(self, ms):
        self.now += ms
        while event := due(self.race, self.now):
            self._append(event)

    def do(self, player, *commands):
        for command in commands:
            self._append(decide(self.race, player, command, self.now))
            self.wait(0)

    def start(self, *players):
        for player in players:
            self.do(player, Join(), Ready())
        self.wait(self.race.starts_at - self.now)

    def seat(self, player):
        return self.race.seats[self.race.seat_of[player]]

    def play(self, player, *moves, pause=250, round_trip_ms=0):
        """Moves, or the command types `Undo`, `Finish` and `Stop`."""
        for move in moves:
            self.wait(pause)
            n = self.seat(player).commands + 1
            command = move(n) if isinstance(move, type) else Play(n, str(move))
            self.do(player, Lagged(command, round_trip_ms))

    def export(self):
        names = {player: player[:32].title() for player in players_in(self.events)}
        return export("a-race", self.events, names, SECRET)

    def signed(self):
        return json.loads(self.export())

    def unsigned(self):
        return {key: value for key, value in self.signed().items() if key != "signature"}

    def _append(self, event):
        self.events.append(event)
        self.race = evolve(self.race, event)


@cache
def eventful():
    """One leaves, one is dropped, and of the rest one wins, one stops and one runs out of time."""
    seed, line = winnable("munger")
    log = Log(Settings("munger", seats=5, undo="free", after_win_s=5), seed, creator="ann")
    for player in ("ann", "eve", "bob", "cy", "dee"):
        log.wait(700)
        log.do(player, Join(bot=player == "cy"))
    log.do("eve", Leave())
    for player in ("ann", "bob", "cy"):
        log.do(player, Ready())
    log.do("ann", Start())
    log.wait(3000)
    log.play("bob", *line[:9], Undo)
    log.play("cy", *line[:4])
    log.play("bob", line[8], Stop)
    for move in line:
        if can_finish(log.seat("ann").table):
            break
        log.play("ann", move)
    log.play("ann", Finish)
    log.play("cy", *line[4:6])
    log.wait(5000)
    return log


def crowd(seats, commands, lobby_events=0):
    """Random legal moves at Klondike, which never runs out of them, then a stop for each seat."""
    log = Log(Settings("klondike", seats=seats, time_limit_s=3600, undo="free"))
    for guest in range(lobby_events // 2):
        log.do(f"{guest:032}", Join(), Leave())
    players = [f"racer{seat:027}" for seat in range(seats)]
    log.start(*players)
    random = Random(1)
    for _ in range(commands):
        for player in players:
            moves = legal_moves(log.seat(player).table)
            log.play(player, random.choice(moves) if moves else Undo, pause=10)
    for player in players:
        log.play(player, Stop, pause=10)
    return log


async def stored(server, log):
    """Put a log into a running server's Redis, and return the race's id."""
    keys, head = RaceKeys(new_id()), Head()
    async with open_installation(private_url(server.data_dir)) as store:
        for start in range(0, len(log.events), 5000):
            events, before = log.events[start : start + 5000], log.race if start else None
            head = await store.logs.append(keys, head, events, before, log.race)
    return keys.id
