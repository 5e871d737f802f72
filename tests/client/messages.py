"""What the server would send a browser, made by its own code from a log."""

from random import Random

import msgspec

from samedeal.features.games.views import game_view
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Stop, Undo
from samedeal.race.messages import messages_for
from samedeal.race.transitions import evolve, fold
from samedeal.race.views import Context, snapshot
from samedeal.rules import GAMES
from tests.records.logs import Log
from tests.support.deals import winnable

GAME = msgspec.to_builtins(game_view(GAMES["munger"]))
PLAYERS = ["ann", "bob", "cy", "dee"]
ROUND_TRIPS_MS = {"cy": 1, "dee": 250}
CONTEXT = Context("race", {player: player for player in [*PLAYERS, "eve", "host"]}, now=0)


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def changes(log):
    """The race before each event, the event, and the race after it."""
    race = fold(log.events[:2])
    for event in log.events[2:]:
        before, race = race, evolve(race, event)
        yield before, event, race


def told(change, sighted):
    messages = messages_for(*change, CONTEXT)
    return messages.with_board if sighted and messages.with_board else messages.public


def seen_by(race, player):
    return plain(snapshot(race, player, CONTEXT))


class Solo:
    """Ann's race on the seed `example`, where t1-t3 and t2-t1 each turn up a card."""

    def __init__(self, undo="free", game="munger", seed="example"):
        self.log = Log(Settings(game, seats=1, undo=undo), seed)
        self.log.start("ann")

    def snapshot(self):
        return seen_by(self.log.race, "ann")

    def seat(self):
        return self.snapshot()["race"]["seats"][0]

    def play(self, command):
        """The acknowledgement."""
        before = self.log.race
        self.log.play("ann", command)
        event = self.log.events[before.seq - self.log.events[0].seq + 1]
        return plain(told((before, event, evolve(before, event)), sighted=True)[0])


def close_race(seed, round_trips_ms=ROUND_TRIPS_MS):
    """All follow one line, often in the same millisecond, so that scores are often level."""
    random, (deal, line) = Random(seed), winnable("munger")
    log = Log(Settings("munger", seats=len(PLAYERS), undo="free", time_limit_s=60), deal)
    log.start(*PLAYERS)
    played = dict.fromkeys(PLAYERS, 0)
    for _ in range(random.choice((3, 8, 30))):
        racing = [player for player in PLAYERS if log.seat(player).status == "racing"]
        if not racing:
            break
        player, luck, pause = random.choice(racing), random.random(), random.choice((0, 0, 1, 700))
        log.wait(pause)
        lag = round_trips_ms.get(player, 0)
        if luck < 0.04:
            log.play(player, *line[played[player] :], pause=0, round_trip_ms=lag)
        elif luck < 0.08:
            log.play(player, Stop, pause=0)
        elif luck < 0.25 and played[player]:
            log.play(player, Undo, pause=0)
            played[player] -= 1
        else:
            log.play(player, line[played[player]], pause=0, round_trip_ms=lag)
            played[player] += 1
    log.wait(max(log.race.ends_at - log.now, 0))
    log.wait(10_000)
    return log
