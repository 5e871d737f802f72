"""The messages that report an event."""

from collections.abc import Iterator, Sequence

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from samedeal.protocol import to_client as wire
from samedeal.protocol.to_client import ServerMessage
from samedeal.race import events
from samedeal.race.secrecy import embargoed
from samedeal.race.series import next_tally, series_winner
from samedeal.race.standings import changed_places
from samedeal.race.state import Race
from samedeal.race.views import Context, host_view, lobby_view, named_standings, reveal
from samedeal.rules.cards import card_text
from samedeal.rules.moves import written_move
from samedeal.rules.playing import revealed


class EventMessages(Struct, frozen=True):
    """Viewers who may see the board of `seat` get `with_board`, if set, and the others `public`.

    Players who are `reseated` get a snapshot in place of either. Players who have `ended` may see
    more than before, and get one afterwards; so do spectators, if `unsealed`.
    """

    public: Sequence[ServerMessage]
    with_board: Sequence[ServerMessage] | None = None
    seat: int | None = None
    reseated: Sequence[str] = ()
    ended: Sequence[str] = ()
    unsealed: bool = False


def messages_for(before: Race, event: events.Event, race: Race, context: Context) -> EventMessages:
    if isinstance(event, events.SeatCommand):
        messages = _command(before, event, race)
    elif isinstance(event, events.LobbyEvent | events.Removed):
        messages = _seating(before, event, race, context)
    else:
        messages = _other(before, event, race, context)
    if before.host is race.host and before.lobby is race.lobby and before.settings is race.settings:
        return messages
    # These go first, so that a client knows why a seat is freed or a run ends.
    changes = list(_host_and_lobby(before, race, context))
    with_board = None if messages.with_board is None else [*changes, *messages.with_board]
    return replace(messages, public=[*changes, *messages.public], with_board=with_board)


def _host_and_lobby(before: Race, race: Race, context: Context) -> Iterator[ServerMessage]:
    if before.lobby is not race.lobby or before.settings is not race.settings:
        lobby = lobby_view(race, context.names)
        yield wire.Lobby(race.seq, lobby, race.settings.seats, race.lobby.start_by)
    host = host_view(race, context.names)
    if host and host != host_view(before, context.names):
        yield wire.Host(race.seq, host)


def _seating(
    before: Race, event: events.LobbyEvent | events.Removed, race: Race, context: Context
) -> EventMessages:
    seq = event.seq
    match event:
        case events.Joined(seat=number, player=player):
            joined = wire.Joined(seq, number, player, context.names[player], event.bot, event.level)
            return EventMessages([joined], reseated=[player])
        case events.Left(seat=number) | events.Removed(seat=number):
            return EventMessages([wire.Left(seq, number)], reseated=[before.seats[number].player])
        case events.Readied():
            return EventMessages([wire.Readied(seq, event.seat, event.at)])
        case events.Countdown():
            countdown = wire.Countdown(seq, race.starts_at, race.ends_at, event.dropped)
            return EventMessages([countdown], reseated=race.lobby.left_out)
    return EventMessages([])


def _other(before: Race, event: events.Event, race: Race, context: Context) -> EventMessages:
    match event:
        case events.Started():
            return EventMessages(
                [_started(race, with_board=False)], [_started(race, with_board=True)]
            )
        case events.Hinted():
            return EventMessages([wire.Hinted(event.seq, event.seat)])
        case events.Interrupted():
            return EventMessages([wire.Interrupted(event.seq, race.outage_ms)])
        case events.TimedOut(seat=number) | events.IdledOut(seat=number):
            ended = _seat_ended(race, number, with_board=False)
            return EventMessages([ended], ended=[race.seats[number].player])
        case events.Finished():
            return _finished(before, race, context)
        case events.Cancelled():
            return _cancelled(before, event, race)
    return EventMessages([])


def _cancelled(before: Race, event: events.Cancelled, race: Race) -> EventMessages:
    messages: list[ServerMessage] = [
        _seat_ended(race, number, with_board=False) for number in before.seat_ends
    ]
    if event.replaced_by:
        messages.append(wire.Rematch(event.replaced_by))
    expired = event.seat is None and event.by is None
    by = race.cancelled_by_host, race.cancelled_by_moderator
    messages.append(wire.Cancelled(event.seq, "expired" if expired else "left", event.seat, *by))
    return EventMessages(messages)


def _command(before: Race, event: events.SeatCommand, race: Race) -> EventMessages:
    seq, number = event.seq, event.seat
    seat = race.seats[number]
    table, earlier = seat.table, before.seats[number]
    scored_ms = UNSET if seat.score == earlier.score else seat.scored_at - race.starts_at
    places = changed_places(race, number, earlier) or UNSET
    public: list[ServerMessage] = []
    with_board: list[ServerMessage] = []
    if isinstance(event, events.Moved):
        cards = list(map(card_text, revealed(earlier.table, written_move(event.move))))
        standing = (table.home, seat.score, scored_ms, places)
        with_board.append(wire.Moved(seq, number, event.n, event.move, cards, *standing))
    elif isinstance(event, events.Undone):
        state = (table.home, seat.score, table.redeals, seat.undoable, scored_ms, places)
        with_board.append(wire.Undone(seq, number, event.n, table.board(), *state))
    if with_board:
        progress = (table.home, seat.score, seat.commands, scored_ms, places)
        public.append(wire.Progress(seq, number, *progress))
    if event.lag_ms:
        credited = wire.Credited(number, seat.lag_ms)
        public.insert(0, credited)
        with_board.insert(0, credited)
    if seat.status == "racing":
        return EventMessages(public, with_board, number)
    public.append(_seat_ended(race, number, with_board=False, scored_ms=scored_ms, places=places))
    with_board.append(
        _seat_ended(race, number, with_board=True, scored_ms=scored_ms, places=places)
    )
    return EventMessages(public, with_board, number, ended=[seat.player])


def _started(race: Race, with_board: bool) -> wire.Started:
    table, score = race.opening, race.opening_score
    board = table.board() if with_board else None
    return wire.Started(
        race.seq, race.starts_at, race.ends_at, board, table.home, score, table.redeals
    )


def _seat_ended(
    race: Race,
    number: int,
    with_board: bool,
    scored_ms: int | UnsetType = UNSET,
    places: dict[int, int] | UnsetType = UNSET,
) -> wire.SeatEnded:
    seat = race.seats[number]
    return wire.SeatEnded(
        seq=race.seq,
        seat=number,
        n=seat.commands,
        status=seat.status,
        home=seat.table.home,
        score=seat.score,
        time_ms=seat.time_ms or 0,
        ends_at=race.ends_at,
        board=seat.table.board() if with_board else None,
        scored_ms=scored_ms,
        places=places,
    )


def _finished(before: Race, race: Race, context: Context) -> EventMessages:
    timed_out = [number for number, seat in before.seats.items() if seat.status == "racing"]
    messages: list[ServerMessage] = [
        _seat_ended(race, each, with_board=False) for each in timed_out
    ]
    standings = named_standings(race, context.names)
    series = next_tally(race), series_winner(race)
    messages.append(wire.Finished(race.seq, standings, reveal(race, context.now), *series))
    unsealed = race.settings.watch == "sealed" and not embargoed(race, context.now)
    ended = [race.seats[number].player for number in (race.seats if unsealed else timed_out)]
    return EventMessages(messages, ended=ended, unsealed=unsealed)
