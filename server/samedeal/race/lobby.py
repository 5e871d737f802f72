"""Decisions before the start."""

from samedeal.protocol.errors import Refusal
from samedeal.race.commands import Join
from samedeal.race.events import Cancelled, Countdown, Joined, Left, Readied
from samedeal.race.state import Race

EARLY_START_AFTER_MS = 60_000


def join(race: Race, player: str, command: Join, now: int) -> Joined | None:
    if player in race.seat_of:
        return None
    _require_open(race)
    if command.level and not race.policy.bots:
        raise Refusal("forbidden", "The server's bots play only in friendly races.")
    free = (number for number in range(race.settings.seats) if number not in race.seats)
    number = next(free, None)
    if number is None:
        raise Refusal("race_full", "Every seat in this race is taken. You can still watch it.")
    return Joined(race.seq + 1, now, number, player, command.bot, command.level)


def leave(race: Race, player: str, now: int) -> Left | Cancelled | None:
    if player not in race.seat_of or race.status == "cancelled":
        return None
    _require_open(race)
    if race.policy.seating == "open":
        return Left(race.seq + 1, now, race.seat_of[player])
    return Cancelled(race.seq + 1, now, race.seat_of[player])


def ready(race: Race, number: int, now: int) -> Readied | None:
    if race.seats[number].ready_at is not None and race.status != "cancelled":
        return None
    _require_open(race)
    return Readied(race.seq + 1, now, number)


def start_when_ready(race: Race, now: int) -> Countdown | None:
    if len(race.seats) < race.settings.seats or _unready(race):
        return None
    return _countdown(race, now, by=None)


def start_early(race: Race, player: str, now: int) -> Countdown | None:
    if race.starts_at:
        return None
    _require_open(race)
    if race.policy.start != "early":
        raise Refusal("not_racing", "This race starts when everybody is ready.")
    if player != race.created.creator:
        ready_at = race.seats[race.seat_of[player]].ready_at
        if ready_at is None or now - ready_at < EARLY_START_AFTER_MS:
            raise Refusal("not_racing", "You can start once you have been ready for a minute.")
    if len(_unready(race)) == len(race.seats):
        raise Refusal("not_racing", "Nobody is ready yet.")
    return _countdown(race, now, by=player)


def _countdown(race: Race, now: int, by: str | None) -> Countdown:
    starts_at = now + race.settings.countdown_s * 1000
    return Countdown(race.seq + 1, now, starts_at, by, _unready(race))


def _unready(race: Race) -> tuple[int, ...]:
    return tuple(sorted(number for number, seat in race.seats.items() if seat.ready_at is None))


def _require_open(race: Race) -> None:
    if race.status == "cancelled":
        raise Refusal("race_cancelled", "This race was cancelled before it started.")
    if race.status != "waiting":
        raise Refusal("race_started", "This race has already started.")
