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


def numbered(race: Race, number: int, command: Numbered, now: int) -> SeatCommand:
    seat = race.seats[number]
    if command.n <= seat.commands:
        raise _used_number(seat, command)
    try:
        if isinstance(command, Play):
            move = parse_move(command.move)
            _require_turn(race, seat, command.n)
            return Moved(race.seq + 1, now, number, command.n, str(resolve(seat.table, move)))
        _require_turn(race, seat, command.n)
        match command:
            case Undo():
                _require_undoable(race, seat)
                return Undone(race.seq + 1, now, number, command.n)
            case Finish():
                finish(seat.table)
                return SentHome(race.seq + 1, now, number, command.n)
            case Stop():
                return Stopped(race.seq + 1, now, number, command.n)
    except NotationError as error:
        raise Refusal("bad_message", str(error)) from None
    except IllegalMove as error:
        raise Refusal("illegal_move", str(error)) from None


def hint(race: Race, number: int, now: int) -> Hinted | None:
    seat = race.seats[number]
    if race.settings.seats > 1 or not race.policy.hints:
        raise Refusal("hint_not_allowed", "Hints are for solo practice.")
    if seat.status != "racing":
        raise _not_racing(race, seat)
    return None if seat.hinted else Hinted(race.seq + 1, now, number)


def _used_number(seat: Seat, command: Numbered) -> Refusal:
    if _is_stored_as(command, seat.command(command.n)):
        return Refusal("duplicate", f"Command {command.n} has been played already.")
    return Refusal(
        "conflict", f"Another command was played as number {command.n}, perhaps in another tab."
    )


def _is_stored_as(command: Numbered, stored: SeatCommand | None) -> bool:
    if not isinstance(command, Play):
        return type(stored) is _EVENT_FOR[type(command)]
    try:
        move = parse_move(command.move)
    except NotationError:
        return False
    return isinstance(stored, Moved) and move.describes(written_move(stored.move))


def _require_turn(race: Race, seat: Seat, n: int) -> None:
    if seat.status != "racing":
        raise _not_racing(race, seat)
    if n > seat.commands + 1:
        raise Refusal("out_of_order", f"The next command is number {seat.commands + 1}, not {n}.")


def _not_racing(race: Race, seat: Seat) -> Refusal:
    if race.over:
        return Refusal("not_racing", "This race is over.")
    if seat.status == "waiting":
        return Refusal("not_racing", "The race has not started yet.")
    return Refusal("not_racing", "Your run has ended.")


def _require_undoable(race: Race, seat: Seat) -> None:
    if seat.undo_stack:
        return
    if race.settings.undo == "off":
        raise Refusal("undo_not_allowed", "Undo is off in this race.")
    # Each undo uses up one move and is a command itself.
    if seat.commands == 2 * seat.undos:
        raise Refusal("undo_not_allowed", "There is no move to undo.")
    raise Refusal("undo_not_allowed", "A move that showed a hidden card cannot be undone.")
