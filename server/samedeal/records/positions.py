"""A racer's seat as it was at any point of a finished race."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import TypeAlias

from msgspec.structs import replace

from samedeal.protocol.errors import Refusal
from samedeal.protocol.records import Position
from samedeal.race.events import SeatCommand
from samedeal.race.state import Race, Seat
from samedeal.race.transitions import evolve

# By seat number, the seat as it was after some of its commands, earliest first.
Checkpoints: TypeAlias = Mapping[int, Sequence[Seat]]


def rewind(
    race: Race,
    number: int | None,
    move: int | None = None,
    at_ms: int | None = None,
    checkpoints: Checkpoints | None = None,
) -> Seat:
    """The seat after its first `move` commands, or at the net time `at_ms`, or else at its end.

    Without a number it is the lowest seat. Racers never touch each other's cards, so only this
    seat's commands are played again, from its nearest checkpoint.
    """
    if number is None:
        number = min(race.seats)
    if number not in race.seats:
        taken = ", ".join(map(str, race.seats))
        raise Refusal.of("empty_seat", seat=number, seats=taken)
    last = race.seats[number]
    if move is not None and at_ms is not None:
        raise Refusal.of("move_and_time")
    if move is not None and not 0 <= move <= last.commands:
        raise Refusal.of("no_such_move", seat=number, last=last.commands, move=move)
    if at_ms is not None and at_ms < 0:
        raise Refusal.of("negative_time")

    commands = commands_of(last)[:move]
    if at_ms is not None:
        lags = accumulate(each.lag_ms for each in commands)
        times = (each.at - race.starts_at - lag for each, lag in zip(commands, lags, strict=True))
        commands = commands[: sum(time <= at_ms for time in times)]
    seat = Seat(last.player, last.bot, last.level, race.opening, race.opening_score, "racing")
    for checkpoint in (checkpoints or {}).get(number, ()):
        if checkpoint.commands <= len(commands):
            seat = checkpoint
    alone = replace(race, seats={number: seat})
    return reduce(evolve, commands[seat.commands :], alone).seats[number]


def position_of(seat: Seat) -> Position:
    return Position(seat.table.board(), seat.table.home, seat.score)


def commands_of(seat: Seat) -> list[SeatCommand]:
    commands, history = [], seat.history
    while history:
        commands.append(history.latest)
        history = history.earlier
    return commands[::-1]
