"""A race driven by hand, with no clock and no Redis."""

from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Finish, Play, Ready, Stop, Undo
from samedeal.race.commands import Join, Lagged
from samedeal.race.creation import Plan, open_race
from samedeal.race.decisions import decide, due
from samedeal.race.transitions import begin, evolve

START = 1_000_000
LOBBY_MS = 600_000
NUMBERED = {"undo": Undo, "finish": Finish, "stop": Stop}


class Driven:
    def __init__(self, deal="example", plan=(), **settings):
        settings = Settings(**{"game": "munger", "countdown_s": 0, **settings})
        plan = Plan(settings=settings, deal=deal, **{"creator": "host", **dict(plan)})
        self.now = START
        self.events = list(open_race(plan, "salt", START, LOBBY_MS))
        self.race = begin(*self.events)
        self.changes = []

    def started(self, *players):
        for command in (Join(), Ready()):
            for player in players:
                self.do(player, command)
        return self

    def wait(self, ms):
        self.now += ms
        while event := due(self.race, self.now):
            self._apply(event)
        return self

    def do(self, player, command, round_trip_ms=0):
        command = self._numbered(player, command)
        if round_trip_ms:
            command = Lagged(command, round_trip_ms)
        if event := decide(self.race, player, command, self.now):
            self._apply(event)
        self.wait(0)
        return event

    def play(self, player, *commands):
        for command in commands:
            self.do(player, command)
        return self

    def refusal(self, player, command):
        try:
            decide(self.race, player, self._numbered(player, command), self.now)
        except Refusal as refusal:
            return refusal.code
        return None

    def seat(self, player):
        return self.race.seats[self.race.seat_of[player]]

    def _numbered(self, player, command):
        if not isinstance(command, str):
            return command
        n = self.seat(player).commands + 1
        return NUMBERED[command](n) if command in NUMBERED else Play(n, command)

    def _apply(self, event):
        before, self.race = self.race, evolve(self.race, event)
        self.events.append(event)
        self.changes.append((before, event, self.race))
