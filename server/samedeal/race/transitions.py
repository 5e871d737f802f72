"""What an event does to a race. Events are trusted here; `decide` is what checks them."""

from collections.abc import Iterable
from functools import reduce

from msgspec.structs import replace

from samedeal.protocol.views import SeatStatus
from samedeal.race.events import (
    Cancelled,
    Created,
    Dealt,
    Event,
    Finished,
    Hinted,
    HostEvent,
    IdledOut,
    Interrupted,
    LobbyEvent,
    Moved,
    SeatCommand,
    SentHome,
    Started,
    Stopped,
    TimedOut,
    Undone,
)
from samedeal.race.lobby_transitions import (
    after_host_event,
    after_lobby_event,
    first_host,
    first_lobby,
    with_host,
    with_seat,
    without_warning,
)
from samedeal.race.rulesets import RULESETS
from samedeal.race.state import History, Race, Seat, UndoStack
from samedeal.rules.dealing import deal, parse_deck
from samedeal.rules.errors import NotationError, quoted
from samedeal.rules.legality import resolve
from samedeal.rules.moves import DRAW, parse_move, written_move
from samedeal.rules.playing import apply, finish, refills, revealed, reverse
from samedeal.rules.table import Table


def begin(created: Created, dealt: Dealt) -> Race:
    """Raises `NotationError` or `IllegalMove` for a deck or an opening that cannot be."""
    ruleset = RULESETS[created.rules_version]
    game = ruleset.games[created.game]
    table = reduce(
        _play_opening_move, dealt.opening, deal(game, parse_deck(dealt.deck, game.packs))
    )
    host, lobby = first_host(created), first_lobby(created)
    return Race(created, dealt, ruleset, table, dealt.seq, dealt.at, created.settings, host, lobby)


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
    if race.host and race.host.warned:
        race = without_warning(race, event.seat)
    seats = dict(race.seats)
    seats[event.seat] = seat
    return replace(race, seq=event.seq, at=event.at, seats=seats)


def _next_table(race: Race, seat: Seat, event: SeatCommand) -> tuple[Table, UndoStack | None, int]:
    """Also says how many cards were turned up."""
    table, stack = seat.table, seat.undo_stack
    if type(event) is Moved:
        move, undo = written_move(event.move), race.settings.undo
        turned_up = len(revealed(table, move))
        if undo == "off" or (undo == "safe" and (turned_up or move == DRAW)):
            return apply(table, move), None, turned_up
        stack = UndoStack(move, turned_up, refills(table, move), seat.undoable + 1, stack)
        return apply(table, move), stack, turned_up
    if type(event) is Undone and stack:
        return reverse(table, stack.move, stack.turned_up, stack.refilled), stack.earlier, 0
    if type(event) is SentHome:
        return finish(table), None, 0
    return table, None, 0


def _after_other(race: Race, event: Event) -> Race:
    if isinstance(event, LobbyEvent):
        return after_lobby_event(race, event)
    if isinstance(event, HostEvent):
        return after_host_event(race, event)
    match event:
        case Started():
            seats = {
                number: replace(seat, status="racing", waiting_since=race.starts_at)
                for number, seat in race.seats.items()
            }
            return replace(race, status="racing", seats=seats, still_racing=len(seats))
        case Hinted():
            return with_seat(race, event.seat, hinted=True)
        case Interrupted():
            return replace(race, interrupted=True, outages=event.outages)
        case TimedOut():
            return _ended(race, event.seat, "timed_out", race.ends_at - race.starts_at)
        case IdledOut() if race.host:
            race = with_host(race, idled=(*race.host.idled, event.seat))
            return _stopped(race, event.seat, event.at)
        case Finished():
            for end in event.standings:
                race = _ended(race, end.seat, end.status, end.time_ms)
            return replace(race, status="finished", still_racing=0, standings=event.standings)
        case Cancelled():
            for number in race.seat_ends:
                race = _stopped(race, number, event.at)
            return replace(race, status="cancelled", cancelled=event)
    raise ValueError(f"Event {event.seq} cannot come here in a log.")


def _stopped(race: Race, number: int, at: int) -> Race:
    return _ended(race, number, "stopped", at - race.starts_at - race.seats[number].lag_ms)


def _ended(race: Race, number: int, status: SeatStatus, time_ms: int) -> Race:
    race = with_seat(race, number, status=status, time_ms=time_ms, undo_stack=None)
    return replace(without_warning(race, number), still_racing=race.still_racing - 1)
