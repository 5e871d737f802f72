"""What an event does to a race. Events are trusted here; `decide` is what checks them."""

from collections.abc import Iterable, Mapping
from functools import reduce

from msgspec.structs import replace

from samedeal.race.events import (
    Cancelled,
    Countdown,
    Created,
    Dealt,
    Event,
    Finished,
    Hinted,
    Interrupted,
    Joined,
    Left,
    Moved,
    Readied,
    SeatCommand,
    SentHome,
    Started,
    Stopped,
    TimedOut,
    Undone,
)
from samedeal.race.rulesets import RULESETS
from samedeal.race.state import History, Race, Seat, UndoStack
from samedeal.rules.dealing import deal, parse_deck
from samedeal.rules.errors import NotationError, quoted
from samedeal.rules.legality import resolve
from samedeal.rules.moves import DRAW, parse_move, written_move
from samedeal.rules.playing import apply, finish, revealed, reverse
from samedeal.rules.table import Table


def begin(created: Created, dealt: Dealt) -> Race:
    """Raises `NotationError` or `IllegalMove` for a deck or an opening that cannot be."""
    ruleset = RULESETS[created.rules_version]
    game = ruleset.games[created.game]
    table = reduce(
        _play_opening_move, dealt.opening, deal(game, parse_deck(dealt.deck, game.packs))
    )
    return Race(created, dealt, ruleset, table, dealt.seq, dealt.at)


def fold(events: Iterable[Event]) -> Race:
    """The race after a log, or after its first part."""
    rest = iter(events)
    created, dealt = next(rest, None), next(rest, None)
    if not (isinstance(created, Created) and isinstance(dealt, Dealt)):
        raise ValueError("A log starts with a created and a dealt event.")
    return reduce(evolve, rest, begin(created, dealt))


def evolve(race: Race, event: Event) -> Race:
    if isinstance(event, SeatCommand):
        return _after_command(race, event)
    return replace(_after_other(race, event), seq=event.seq, at=event.at)


def _play_opening_move(table: Table, text: str) -> Table:
    move = resolve(table, parse_move(text))
    if str(move) != text:
        raise NotationError(f"A log writes {quoted(text)} as {move}.")
    return apply(table, move)


def _after_command(race: Race, event: SeatCommand) -> Race:
    before = race.seats[event.seat]
    table, undo_stack, turned_up = _next_table(race, before, event)
    undos = before.undos + (type(event) is Undone)
    lag_ms = before.lag_ms + event.lag_ms
    time_ms = event.at - race.starts_at - lag_ms
    won = table.won
    points = race.ruleset.score(table, undos, race.left_ms(time_ms) if won else 0)
    seat = replace(
        before,
        table=table,
        score=points,
        commands=event.n,
        history=History(event, before.history),
        undo_stack=undo_stack,
        undos=undos,
        scored_at=before.scored_at if points == before.score else event.at - lag_ms,
        lag_ms=lag_ms,
        waiting_since=event.at if turned_up else 0,
    )
    if won or type(event) is Stopped:
        seat = replace(seat, status="won" if won else "stopped", time_ms=time_ms, undo_stack=None)
        ends_at = event.at + race.settings.after_win_s * 1000 if won else race.ends_at
        race = replace(race, still_racing=race.still_racing - 1, ends_at=min(race.ends_at, ends_at))
    seats = dict(race.seats)
    seats[event.seat] = seat
    return replace(race, seq=event.seq, at=event.at, seats=seats)


def _next_table(race: Race, seat: Seat, event: SeatCommand) -> tuple[Table, UndoStack | None, bool]:
    """Also says whether a card was turned up."""
    table, stack = seat.table, seat.undo_stack
    if type(event) is Moved:
        move, undo = written_move(event.move), race.created.settings.undo
        turned_up = bool(revealed(table, move))
        if undo == "off" or (undo == "safe" and (turned_up or move == DRAW)):
            return apply(table, move), None, turned_up
        return apply(table, move), UndoStack(move, turned_up, seat.undoable + 1, stack), turned_up
    if type(event) is Undone and stack:
        return reverse(table, stack.move, stack.turned_up), stack.earlier, False
    if type(event) is SentHome:
        return finish(table), None, False
    return table, None, False


def _after_other(race: Race, event: Event) -> Race:
    match event:
        case Joined():
            seat = Seat(event.player, event.bot, event.level, race.opening, race.opening_score)
            return _reseated(race, {**race.seats, event.seat: seat})
        case Left():
            return _without(race, (event.seat,))
        case Readied():
            return _changed(race, event.seat, ready_at=event.at)
        case Countdown():
            return replace(
                _without(race, event.dropped),
                status="countdown",
                starts_at=event.starts_at,
                ends_at=event.starts_at + race.settings.time_limit_s * 1000,
            )
        case Started():
            seats = {
                number: replace(seat, status="racing", waiting_since=race.starts_at)
                for number, seat in race.seats.items()
            }
            return replace(race, status="racing", seats=seats, still_racing=len(seats))
        case Hinted():
            return _changed(race, event.seat, hinted=True)
        case Interrupted():
            return replace(race, interrupted=True, outages=event.outages)
        case TimedOut():
            time_ms = race.ends_at - race.starts_at
            race = _changed(race, event.seat, status="timed_out", time_ms=time_ms, undo_stack=None)
            return replace(race, still_racing=race.still_racing - 1)
        case Finished():
            for end in event.standings:
                race = _changed(
                    race, end.seat, status=end.status, time_ms=end.time_ms, undo_stack=None
                )
            return replace(race, status="finished", still_racing=0, standings=event.standings)
        case Cancelled():
            return replace(race, status="cancelled", cancelled_by=event.seat)
    raise ValueError(f"Event {event.seq} belongs at the start of a log.")


def _changed(race: Race, number: int, **changes: object) -> Race:
    return replace(race, seats={**race.seats, number: replace(race.seats[number], **changes)})


def _without(race: Race, numbers: tuple[int, ...]) -> Race:
    kept = {number: seat for number, seat in race.seats.items() if number not in numbers}
    return _reseated(race, kept)


def _reseated(race: Race, seats: Mapping[int, Seat]) -> Race:
    seat_of = {seat.player: number for number, seat in seats.items()}
    return replace(race, seats=dict(sorted(seats.items())), seat_of=seat_of)
