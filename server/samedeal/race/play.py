"""Decisions about a seat's play."""

from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Finish, Numbered, Play, Stop, Undo
from samedeal.race.events import Hinted, Moved, SeatCommand, SentHome, Stopped, Undone
from samedeal.race.state import Race, Seat
from samedeal.rules.errors import IllegalMove, NotationError
from samedeal.rules.legality import resolve
from samedeal.rules.moves import parse_move, written_move
from samedeal.rules.playing import finish

_EVENT_FOR = {Undo: Undone, Finish: SentHome, Stop: Stopped}


def numbered(
    race: Race, number: int, command: Numbered, now: int, round_trip_ms: int = 0
) -> SeatCommand:
    """A move, an undo, a finish or a stop by the seat `number`."""
    seat = race.seats[number]
    if command.n <= seat.commands:
        raise _number_used(seat, command)
    lag_ms = race.ruleset.credit(seat, round_trip_ms, now)
    out_of_time = seat.status == "racing" and now - seat.lag_ms - lag_ms >= race.ends_at
    if out_of_time and not isinstance(command, Stop):
        raise Refusal.of("run_ended")
    try:
        if isinstance(command, Play):
            move = parse_move(command.move)
            _require_next(race, seat, command.n)
            text = str(resolve(seat.table, move))
            return Moved(race.seq + 1, now, number, command.n, text, lag_ms)
        _require_next(race, seat, command.n)
        match command:
            case Undo():
                _require_undoable(race, seat)
                return Undone(race.seq + 1, now, number, command.n, lag_ms)
            case Finish():
                finish(seat.table)
                return SentHome(race.seq + 1, now, number, command.n, lag_ms)
            case Stop():
                return Stopped(race.seq + 1, now, number, command.n, lag_ms)
    except NotationError as error:
        raise Refusal.of("invalid_move", problem=str(error)) from None
    except IllegalMove as error:
        raise Refusal.of("illegal_move", problem=str(error)) from None


def hint(race: Race, number: int, now: int) -> Hinted | None:
    seat = race.seats[number]
    if race.settings.seats > 1 or not race.policy.hints:
        raise Refusal.of("hint_not_allowed")
    if seat.status != "racing":
        raise _not_racing(race, seat)
    return None if seat.hinted else Hinted(race.seq + 1, now, number)


def _number_used(seat: Seat, command: Numbered) -> Refusal:
    if _is_stored_as(command, seat.command(command.n)):
        return Refusal.of("duplicate", n=command.n)
    return Refusal.of("number_used", n=command.n)


def _is_stored_as(command: Numbered, stored: SeatCommand | None) -> bool:
    if not isinstance(command, Play):
        return type(stored) is _EVENT_FOR[type(command)]
    try:
        move = parse_move(command.move)
    except NotationError:
        return False
    return isinstance(stored, Moved) and move.describes(written_move(stored.move))


def _require_next(race: Race, seat: Seat, n: int) -> None:
    if seat.status != "racing":
        raise _not_racing(race, seat)
    if n > seat.commands + 1:
        raise Refusal.of("out_of_order", expected=seat.commands + 1, n=n)


def _not_racing(race: Race, seat: Seat) -> Refusal:
    if race.over:
        return Refusal.of("race_over")
    if seat.status == "waiting":
        return Refusal.of("race_not_started")
    return Refusal.of("run_ended")


def _require_undoable(race: Race, seat: Seat) -> None:
    if seat.undo_stack:
        return
    if race.settings.undo == "off":
        raise Refusal.of("undo_off")
    # Each undo uses up one move and is a command itself.
    if seat.commands == 2 * seat.undos:
        raise Refusal.of("nothing_to_undo")
    raise Refusal.of("undo_after_reveal")
