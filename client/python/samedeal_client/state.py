"""A race as one viewer knows it: the last snapshot, and each message since. No input or output."""

from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from samedeal.protocol import to_client as wire
from samedeal.protocol.views import HostView, NamedPlayer, RaceView, ReservationView, SeatView
from samedeal.rules.cards import parse_card
from samedeal.rules.games import GAMES
from samedeal.rules.moves import DRAW, written_move
from samedeal.rules.playing import apply
from samedeal.rules.table import Board, Table
from samedeal_client.errors import ClientError
from samedeal_client.viewer_state import ViewerState

Named = TypeVar("Named", SeatView, HostView, ReservationView, NamedPlayer)


class RaceState(ViewerState):
    """`race` is replaced and never changed, so a caller may keep an earlier one.

    `tables` has the seats whose boards this viewer may see.
    """

    def __init__(self, snapshot: wire.Snapshot) -> None:
        if snapshot.race.game not in GAMES:
            raise ClientError(f"This client does not know {snapshot.race.game!r}. Upgrade it.")
        super().__init__(snapshot.chat, snapshot.chat_rules)
        self.race: RaceView = snapshot.race
        self.you = snapshot.you
        self.tables: dict[int, Table] = {}
        self._game = GAMES[snapshot.race.game]
        for seat in self.race.seats:
            self._lay_out(seat.seat, seat.board, seat.redeals)

    @property
    def over(self) -> bool:
        return self.race.status in ("finished", "cancelled")

    def seat(self, number: int) -> SeatView:
        return next(seat for seat in self.race.seats if seat.seat == number)

    def apply(self, message: wire.ServerMessage) -> None:
        match message:
            case wire.Moved():
                self._moved(message)
            case wire.Progress():
                self._change_seat(message.seat, **_fields(message, "home score moves scored_ms"))
            case wire.Undone():
                self._lay_out(message.seat, message.board, message.redeals)
                changes = _fields(message, "board home score redeals undoable scored_ms")
                self._change_seat(message.seat, moves=message.n, **changes)
            case wire.SeatEnded():
                self._seat_ended(message)
            case wire.Started():
                self._started(message)
            case wire.Joined() | wire.Left() | wire.Readied() | wire.Lobby() | wire.Countdown():
                self._lobby_changed(message)
            case wire.Finished():
                self._change(status="finished", **_fields(message, "standings reveal final_tally"))
                if self.race.series:
                    self._change(series=replace(self.race.series, winner=message.series_winner))
            case wire.Cancelled():
                by = {"cancelled_by": message.seat, "cancelled_by_host": message.by_host}
                self._change(status="cancelled", cancelled_by_moderator=message.by_moderator, **by)
            case wire.Chat() | wire.ChatDeleted() | wire.ChatRulesChanged():
                self._chat_changed(message)
            case _:
                self._detail_changed(message)
        for number, place in (getattr(message, "places", None) or {}).items():
            self._change_seat(number, place=place)

    def _lobby_changed(
        self, message: wire.Joined | wire.Left | wire.Readied | wire.Lobby | wire.Countdown
    ) -> None:
        seats = self.race.seats
        match message:
            case wire.Joined():
                new = _new_seat(message, home=self._game.dealt_home)
                self._change(seats=sorted([*seats, new], key=lambda each: each.seat))
            case wire.Left():
                self._change(seats=[each for each in seats if each.seat != message.seat])
            case wire.Readied():
                self._change_seat(message.seat, ready=True, ready_at=message.ready_at)
            case wire.Lobby():
                settings = replace(self.race.settings, seats=message.seats)
                self._change(settings=settings, **_fields(message, "lobby start_by"))
            case wire.Countdown():
                kept = [each for each in seats if each.seat not in message.dropped]
                times = _fields(message, "starts_at ends_at")
                self._change(status="countdown", seats=kept, **times)
        # The snapshot that says so comes only next.
        if all(each.seat != self.you for each in self.race.seats):
            self.you = None

    def _started(self, message: wire.Started) -> None:
        self._change(status="racing", **_fields(message, "starts_at ends_at"))
        for seat in self.race.seats:
            self._change_seat(seat.seat, status="racing", **_fields(message, "home score"))
            # A racer hears no more of its rivals' boards.
            if message.board and self.you in (None, seat.seat):
                self._lay_out(seat.seat, message.board, message.redeals)
                self._change_seat(seat.seat, undoable=0, **_fields(message, "board redeals"))

    def _moved(self, message: wire.Moved) -> None:
        number, move, undo = message.seat, written_move(message.move), self.race.settings.undo
        self._change_seat(number, moves=message.n, **_fields(message, "home score scored_ms"))
        if number not in self.tables:
            return
        shown = [parse_card(text) for text in message.revealed]
        table = self.tables[number] = apply(self.tables[number], move, shown)
        final = undo == "off" or (undo == "safe" and (move == DRAW or shown))
        undoable = 0 if final else (self.seat(number).undoable or 0) + 1
        self._change_seat(number, board=table.board(), redeals=table.redeals, undoable=undoable)

    def _seat_ended(self, message: wire.SeatEnded) -> None:
        number = message.seat
        self._change(ends_at=message.ends_at)
        changes = _fields(message, "status home score time_ms scored_ms")
        self._change_seat(number, moves=message.n, **changes)
        if number in self.tables:
            board = message.board or self.tables[number].board()
            self._lay_out(number, board, self.tables[number].redeals)
            self._change_seat(number, board=board, undoable=0)

    def _detail_changed(self, message: wire.ServerMessage) -> None:
        match message:
            case wire.Hinted():
                self._change_seat(message.seat, hinted=True)
            case wire.Interrupted():
                self._change(interrupted=True, rated=False, outage_ms=message.outage_ms)
            case wire.Credited():
                self._change_seat(message.seat, lag_ms=message.lag_ms)
            case wire.RoundTrips():
                for seat in self.race.seats:
                    self._change_seat(seat.seat, round_trip_ms=message.seats.get(seat.seat))
            case wire.Watching():
                self._change(watching=message.count)
            case wire.Away():
                seats = self.race.seats
                self._change(seats=[replace(s, away=s.seat in message.seats) for s in seats])
            case wire.Rematch():
                self._change(rematch=message.race)
            case wire.Host():
                self._change(host=message.host)
            case wire.Renamed():
                self._renamed(message)

    def _renamed(self, message: wire.Renamed) -> None:
        def renamed(named: Named) -> Named:
            return replace(named, name=message.name) if named.player == message.player else named

        race = self.race
        self._change(seats=[*map(renamed, race.seats)], host=race.host and renamed(race.host))
        if lobby := race.lobby:
            reservations = [renamed(each) for each in lobby.reservations]
            removed = [renamed(each) for each in lobby.removed]
            self._change(lobby=replace(lobby, reservations=reservations, removed=removed))

    def _lay_out(self, number: int, board: Board | None, redeals: int | None) -> None:
        if board:
            self.tables[number] = Table.from_board(self._game, board, redeals or 0)

    def _change(self, **changes: object) -> None:
        self.race = replace(self.race, **changes)

    def _change_seat(self, number: int, **changes: object) -> None:
        seats = self.race.seats
        self._change(seats=[replace(s, **changes) if s.seat == number else s for s in seats])


def _fields(message: object, names: str) -> dict[str, object]:
    """Those that the message has."""
    return {name: value for name in names.split() if (value := getattr(message, name)) is not UNSET}


def _new_seat(joined: wire.Joined, home: int) -> SeatView:
    return SeatView(
        seat=joined.seat,
        player=joined.player,
        name=joined.name,
        bot=joined.bot,
        level=joined.level,
        ready=False,
        ready_at=None,
        status="waiting",
        home=home,
        score=0,
        moves=0,
        hinted=False,
        time_ms=None,
        board=None,
        redeals=None,
        undoable=None,
    )
