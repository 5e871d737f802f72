"""What a race's host may do, and how the role moves."""

from samedeal.protocol.errors import Refusal
from samedeal.race import commands, events
from samedeal.race.events import Event
from samedeal.race.lobby import require_open
from samedeal.race.state import Host, Race

# Logs are judged by these, so changing one takes a new format version.
IDLE_MS = 60_000
WARNING_MS = 15_000
OVERSLEPT_MS = 5000
LONGEST_LOBBY_MS = 24 * 60 * 60 * 1000


def decide_for_host(
    race: Race, player: str, command: commands.HostCommand, now: int
) -> Event | None:
    host, seq = require_host(race, player), race.seq + 1
    if race.created.format_version == 1:
        raise Refusal.of("race_too_old")
    match command:
        case commands.Remove() if race.status == "racing":
            return _warn(race, host, player, command.seat, now)
        case commands.HandOn():
            return _hand_on(race, host, player, command.to, now)
        case commands.Cancel():
            return _cancel(race, host, player, command.replaced_by, now)
    require_open(race)
    match command:
        case commands.Remove():
            return _free_seat(race, host, player, command, now)
        case commands.Readmit() if command.player in race.lobby.removed:
            return events.Readmitted(seq, now, command.player, player)
        case commands.Lock() if command.locked != race.lobby.locked:
            return events.Locked(seq, now, command.locked, player)
        case commands.Resize() if command.seats < race.settings.seats:
            raise Refusal.of("seats_only_added", seats=race.settings.seats)
        case commands.Resize() if command.seats > race.settings.seats:
            return events.Resized(seq, now, command.seats, player)
    return None


def require_host(race: Race, player: str | None) -> Host:
    if race.host is None:
        raise Refusal.of("race_has_no_host")
    if not race.is_host(player):
        raise Refusal.of("host_only")
    return race.host


def stand_in(race: Race, command: commands.StandIn, now: int) -> events.HostChanged | None:
    """Who is present is not in the log, so that much is the server's word."""
    host = race.host
    if not (host and race.role_can_move and host.player == command.instead_of != command.player):
        return None
    if command.player != host.owner and command.player not in race.people:
        return None
    return events.HostChanged(race.seq + 1, now, command.player, None)


def extend(race: Race, now: int) -> events.Extended | None:
    """A lobby gets its whole time again, once half of that has passed."""
    created = race.created
    if not race.role_can_move or race.status != "waiting" or created.embargo_until:
        return None
    length = created.start_by - created.at
    start_by = min(now + length, created.at + LONGEST_LOBBY_MS)
    if race.lobby.start_by - now > length // 2 or start_by <= race.lobby.start_by:
        return None
    return events.Extended(race.seq + 1, now, start_by)


def dismiss_warning(race: Race, number: int, now: int) -> events.Dismissed | None:
    if race.host and number in race.host.warned:
        return events.Dismissed(race.seq + 1, now, number)
    return None


def end_idle_run(race: Race, host: Host, now: int) -> events.IdledOut | events.Dismissed | None:
    number = min((number for number, until in host.warned.items() if now >= until), default=None)
    if number is None:
        return None
    # The server was away at the warning's end, so the racer may have had no way to answer.
    lapsed = now >= host.warned[number] + OVERSLEPT_MS
    return (events.Dismissed if lapsed else events.IdledOut)(race.seq + 1, now, number)


def _free_seat(race: Race, host: Host, by: str, command: commands.Remove, now: int) -> Event | None:
    number = command.seat
    occupant = race.seats[number].player if number in race.seats else race.lobby.held.get(number)
    if occupant and command.occupant not in (None, occupant):
        raise Refusal.of("seat_changed")
    if occupant == host.owner != by or (occupant == by and number in race.seats):
        raise Refusal.of("host_not_removable")
    if number in race.seats:
        return events.Removed(race.seq + 1, now, number, by)
    if number in race.lobby.held:
        return events.Opened(race.seq + 1, now, (number,), by)
    if not 0 <= number < race.settings.seats:
        raise Refusal.of("no_seat_numbered", last=race.settings.seats - 1)
    return None


def _warn(race: Race, host: Host, by: str, number: int, now: int) -> events.Warned | None:
    if race.created.rated:
        raise Refusal.of("rated_run_stays")
    seat = race.seats.get(number)
    if seat is None:
        raise Refusal.of("no_such_seat")
    if seat.status != "racing" or number in host.warned:
        return None
    last_command = seat.history.latest.at if seat.history else race.starts_at
    idle_ms = now - max(last_command, host.dismissed.get(number, 0))
    if idle_ms < IDLE_MS:
        raise Refusal.of("not_idle", seconds=idle_ms // 1000, retry_after_ms=IDLE_MS - idle_ms)
    return events.Warned(race.seq + 1, now, number, by, now + WARNING_MS)


def _hand_on(race: Race, host: Host, by: str, to: str, now: int) -> events.HostChanged | None:
    if race.over:
        raise Refusal.of("race_over")
    owner = to if by == host.owner else host.owner
    if (to, owner) == (host.player, host.owner):
        return None
    if to != host.owner and to not in race.people:
        raise Refusal.of("host_must_be_seated")
    return events.HostChanged(race.seq + 1, now, to, by)


def _cancel(
    race: Race, host: Host, by: str, replaced_by: str | None, now: int
) -> events.Cancelled | None:
    if replaced_by:
        require_open(race)
    if race.status == "cancelled":
        return None
    if race.over:
        raise Refusal.of("race_over")
    if race.created.rated and race.starts_at:
        raise Refusal.of("race_started")
    if race.dealt_out:
        _require_nothing_to_escape(race, host, by)
    return events.Cancelled(race.seq + 1, now, None, by, replaced_by)


def _require_nothing_to_escape(race: Race, host: Host, by: str) -> None:
    """A racer who is losing must not be able to strike the race out."""
    if any(seat.status == "won" for seat in race.seats.values()):
        raise Refusal.of("race_has_winner")
    if by != host.owner:
        raise Refusal.of("stand_in_cannot_cancel")
    ended = {seat.player for seat in race.seats.values() if seat.status != "racing"}
    if by in race.seat_of and ended - {by}:
        raise Refusal.of("rival_has_ended")
