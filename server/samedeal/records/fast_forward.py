"""A server's bot is fast-forwarded once nobody is left to race it. Its time then means nothing."""

from collections.abc import Iterable
from typing import Protocol

from samedeal.protocol.views import SeatStatus
from samedeal.race.events import Stopped
from samedeal.race.state import Race
from samedeal.records.positions import commands_of, rewind


class SeatResult(Protocol):
    @property
    def status(self) -> SeatStatus: ...

    @property
    def score(self) -> int: ...


def people_are_settled(people: Iterable[SeatResult], bot_score: int) -> bool:
    """Whether every person has ended, in a place that the bot can no longer change."""
    settled = [
        each.status == "won" or (each.status != "racing" and each.score < bot_score)
        for each in people
    ]
    return bool(settled) and all(settled)


def was_hurried(race: Race, number: int) -> bool:
    """Whether a seat of a finished race is a server's bot whose last move was fast-forwarded."""
    if not race.seats[number].level or race.created.assignment:
        return False
    moves = [each for each in commands_of(race.seats[number]) if not isinstance(each, Stopped)]
    if not moves:
        return False
    people = [seat for seat in race.seats.values() if not seat.level]
    paused_at_ms = moves[-2].at - race.starts_at if moves[1:] else 0
    if not people or any((seat.time_ms or 0) + seat.lag_ms > paused_at_ms for seat in people):
        return False
    return people_are_settled(people, rewind(race, number, len(moves) - 1).score)
