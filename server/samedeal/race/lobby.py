"""Decisions before the start."""

from samedeal.protocol.errors import Refusal
from samedeal.race.commands import Join
from samedeal.race.events import Cancelled, Countdown, Declined, Joined, Left, Opened, Readied
from samedeal.race.state import Race


def join(race: Race, player: str, command: Join, now: int) -> Joined | None:
    if player in race.seat_of:
        if command.level:
            raise Refusal.of("bot_seated")
        return None
    if player in race.lobby.removed:
        raise Refusal.of("removed_by_host")
    require_open(race)
    if command.level and not race.policy.bots:
        raise Refusal.of("bots_not_allowed")
    number = race.lobby.seat_held_for(player)
    if number is None:
        number = _free_seat(race, player, command)
    return Joined(race.seq + 1, now, number, player, command.bot, command.level)


def leave(race: Race, player: str, now: int) -> Left | Declined | Cancelled | None:
    if race.status == "waiting" and (held := race.lobby.seat_held_for(player)) is not None:
        return Declined(race.seq + 1, now, held)
    if player not in race.seat_of or race.status == "cancelled":
        return None
    require_open(race)
    if race.policy.seating != "reserved":
        return Left(race.seq + 1, now, race.seat_of[player])
    return Cancelled(race.seq + 1, now, race.seat_of[player])


def ready(race: Race, number: int, now: int) -> Readied | None:
    if race.seats[number].ready_at is not None and race.status != "cancelled":
        return None
    require_open(race)
    return Readied(race.seq + 1, now, number)


def due(race: Race, now: int) -> Cancelled | Opened | Countdown | None:
    if race.created.assignment:
        return _due_on_time(race, race.created.assignment.fewest, now)
    if now >= race.lobby.start_by:
        return Cancelled(race.seq + 1, now, None)
    if race.lobby.held and now >= race.terms.reserved_until:
        return Opened(race.seq + 1, now, tuple(sorted(race.lobby.held)), None)
    if len(race.seats) < race.settings.seats or _unready(race):
        return None
    return _countdown(race, now, by=None)


def start_early(race: Race, player: str, now: int) -> Countdown | None:
    may_start = race.is_host(player)
    if not (may_start or player in race.seat_of):
        raise Refusal.of("not_seated")
    if race.starts_at and race.status != "cancelled":
        return None
    require_open(race)
    if race.policy.start != "early":
        raise Refusal.of("starts_when_all_ready")
    if not may_start:
        if race.terms.host_starts:
            raise Refusal.of("host_starts")
        ready_at = race.seats[race.seat_of[player]].ready_at
        if ready_at is None or now - ready_at < race.ruleset.early_start_after_ms:
            raise Refusal.of("start_too_early")
    if len(_unready(race)) == len(race.seats):
        raise Refusal.of("nobody_ready")
    return _countdown(race, now, by=player)


def require_open(race: Race) -> None:
    if race.status == "cancelled":
        raise Refusal.of("race_cancelled")
    if race.status != "waiting":
        raise Refusal.of("race_started")


def _due_on_time(race: Race, fewest: int, now: int) -> Cancelled | Countdown | None:
    ready, expected = len(race.seats) - len(_unready(race)), len(race.seats) + len(race.lobby.held)
    if ready < expected and expected >= fewest and now < race.lobby.start_by:
        return None
    return _countdown(race, now, by=None) if ready >= fewest else Cancelled(race.seq + 1, now, None)


def _free_seat(race: Race, player: str, command: Join) -> int:
    held = race.lobby.held
    free = [number for number in range(race.settings.seats) if number not in race.seats]
    if not free or race.created.assignment:
        raise Refusal.of("race_full")
    if race.lobby.locked and not (command.level or race.is_regular(player)):
        raise Refusal.of("lobby_locked")
    number = next((number for number in free if number not in held), None)
    if number is None:
        raise Refusal.of("seats_reserved")
    return number


def _countdown(race: Race, now: int, by: str | None) -> Countdown:
    starts_at = now + race.settings.countdown_s * 1000
    return Countdown(race.seq + 1, now, starts_at, by, _unready(race))


def _unready(race: Race) -> tuple[int, ...]:
    return tuple(sorted(number for number, seat in race.seats.items() if seat.ready_at is None))
