"""Finished runs of Munger's winnable deal: against a ghost, from a position, and beside a bot."""

from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Ready, Stop
from samedeal.protocol.views import Source
from samedeal.race.commands import Join
from samedeal.race.policies import GHOST, PRACTICE
from tests.records.logs import Log
from tests.support.deals import winnable


def alone(player, moves=None, after_ms=0, later_ms=0, opening=0, **plan):
    """After a wait, so many moves of the winning line at once and a stop; by default all of it."""
    seed, line = winnable("munger")
    log = Log(Settings("munger", 1), seed, opening=tuple(map(str, line[:opening])), **plan)
    log.wait(later_ms)
    log.start(player)
    log.wait(after_ms)
    log.play(player, *line[opening:][:moves], pause=0)
    if moves is not None:
        log.play(player, Stop)
    return log


def against(source, player, *run, **how):
    """A race against the ghost of the first seat of `source`, which began half an hour earlier."""
    terms = {"policy": GHOST, "known_deal": True, "source": Source(source, 0)}
    return alone(player, *run, later_ms=1_800_000, **terms, **how)


def practice(source, player, opening, **how):
    terms = {"policy": PRACTICE, "known_deal": True, "source": Source(source, 0)}
    return alone(player, opening=opening, **terms, **how)


def beside_a_bot(person, bot, stops_after, person_moves=0):
    """The bot wins, a move a second. The person stops once it has made `stops_after` moves."""
    seed, line = winnable("munger")
    log = Log(Settings("munger", 2), seed)
    log.do(bot, Join(True, "expert"), Ready())
    log.start(person)
    log.play(person, *line[:person_moves], pause=0)
    log.play(bot, *line[:stops_after], pause=1000)
    log.play(person, Stop)
    log.play(bot, *line[stops_after:], pause=1000)
    return log
