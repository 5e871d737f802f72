"""A race after some of its events. It is immutable, so keeping an earlier state needs no copy."""

from collections.abc import Mapping

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import RaceStatus, ReservationStatus, SeatStatus
from samedeal.race.events import (
    MODERATOR,
    Cancelled,
    Created,
    Dealt,
    Placing,
    SeatCommand,
    Series,
    Span,
    Terms,
)
from samedeal.race.policies import policy_of
from samedeal.race.rulesets import Ruleset
from samedeal.rules.moves import Move
from samedeal.rules.table import Table

_ALONE, _NO_TERMS = Series(), Terms()


# Without the collector's support, freeing a long linked list would overflow the C stack.
class History(Struct, frozen=True):
    """A seat's commands, latest first. Linked, so that adding one copies nothing."""

    latest: SeatCommand
    earlier: "History | None"


class UndoStack(Struct, frozen=True):
    """The moves that may be undone, latest first, with what each did besides moving cards."""

    move: Move
    turned_up: int
    refilled: bool
    depth: int
    earlier: "UndoStack | None"


class Seat(Struct, frozen=True):
    """`lag_ms` is the sum of the credits so far, and `time_ms` is net of it.

    `scored_at` is when the score last changed, less the credits until then, and 0 if it never has.
    `waiting_since` is when the seat was shown a new card, and 0 once it has sent another command.
    """

    player: str
    bot: bool
    level: str | None
    table: Table
    score: int
    status: SeatStatus = "waiting"
    ready_at: int | None = None
    commands: int = 0
    history: History | None = None
    undo_stack: UndoStack | None = None
    undos: int = 0
    scored_at: int = 0
    time_ms: int | None = None
    hinted: bool = False
    lag_ms: int = 0
    waiting_since: int = 0
    joined_seq: int = 0

    @property
    def undoable(self) -> int:
        return self.undo_stack.depth if self.undo_stack else 0

    def command(self, n: int) -> SeatCommand | None:
        """The command stored under a number."""
        history = self.history
        while history and history.latest.n > n:
            history = history.earlier
        return history.latest if history and history.latest.n == n else None


class Host(Struct, frozen=True):
    """`player` has the role, and stands in for its `owner` if they differ.

    By seat, `warned` has when a run ends for idling, and `dismissed` when it last answered that.
    """

    player: str
    owner: str
    left_seat_at: int = 0
    warned: Mapping[int, int] = {}
    dismissed: Mapping[int, int] = {}
    idled: tuple[int, ...] = ()


class Reservation(Struct, frozen=True):
    seat: int
    status: ReservationStatus = "held"


class Lobby(Struct, frozen=True):
    """`reservations` are by player. `left_out` has the players whom an early start dropped."""

    start_by: int
    locked: bool
    reservations: Mapping[str, Reservation]
    removed: tuple[str, ...]
    left_out: tuple[str, ...] = ()

    @property
    def held(self) -> dict[int, str]:
        """The seats that are still kept, and for whom."""
        reservations = self.reservations.items()
        return {each.seat: player for player, each in reservations if each.status == "held"}

    def seat_held_for(self, player: str) -> int | None:
        reservation = self.reservations.get(player)
        return reservation.seat if reservation and reservation.status == "held" else None


class Race(Struct, frozen=True):
    """`starts_at` and `ends_at` are 0 until the countdown. `still_racing` counts seats.

    `ends_at` is the end for a seat without lag. Each seat's credits put its own end off.
    `settings` are those that it was created with, but for seats that its host has added.
    """

    created: Created
    dealt: Dealt
    ruleset: Ruleset
    opening: Table
    seq: int
    at: int
    settings: Settings
    host: Host | None
    lobby: Lobby
    status: RaceStatus = "waiting"
    seats: Mapping[int, Seat] = {}
    seat_of: Mapping[str, int] = {}
    still_racing: int = 0
    starts_at: int = 0
    ends_at: int = 0
    interrupted: bool = False
    outages: tuple[Span, ...] = ()
    standings: tuple[Placing, ...] = ()
    cancelled: Cancelled | None = None
    host_events: int = 0

    @property
    def series(self) -> Series:
        return self.created.series or _ALONE

    @property
    def terms(self) -> Terms:
        return self.created.terms or _NO_TERMS

    @property
    def people(self) -> list[str]:
        """The seated players but for the server's own bots, the longest seated first."""
        seats = sorted(self.seats.values(), key=lambda seat: seat.joined_seq)
        return [seat.player for seat in seats if not seat.level]

    @property
    def expected(self) -> set[str]:
        """Those who have a seat, or for whom one is held."""
        return {*self.seat_of, *self.lobby.held.values()}

    @property
    def named(self) -> set[str]:
        """Every player whose name a view of it may show before anybody else has joined."""
        return {*self.participants, *self.lobby.reservations, *self.lobby.removed}

    @property
    def participants(self) -> set[str]:
        """The racers and the hosts."""
        return {*self.seat_of, *((self.host.player, self.host.owner) if self.host else ())}

    @property
    def role_can_move(self) -> bool:
        """Format 1 has no events for a host."""
        return self.host is not None and not self.over and self.created.format_version > 1

    def is_host(self, player: str | None) -> bool:
        return self.host is not None and player in (self.host.player, self.host.owner)

    def is_regular(self, player: str) -> bool:
        """Whether the player hosts it, or has raced in one of the races that led to it."""
        known = player in self.terms.regulars and player not in self.lobby.removed
        return known or self.is_host(player)

    @property
    def policy(self) -> Policy:
        return policy_of(self.created)

    @property
    def opening_score(self) -> int:
        return self.ruleset.score(self.opening)

    @property
    def rated(self) -> bool:
        return self.created.rated and not self.interrupted

    @property
    def outage_ms(self) -> int:
        return sum(end - start for start, end in self.outages)

    @property
    def last_moment(self) -> int:
        """When time is up even for the seat with the most credit."""
        return self.ends_at + max((seat.lag_ms for seat in self.seats.values()), default=0)

    @property
    def seat_ends(self) -> dict[int, int]:
        """When time is up for each seat that is still racing."""
        return {
            number: self.ends_at + self.ruleset.extra_time(seat)
            for number, seat in self.seats.items()
            if seat.status == "racing"
        }

    def left_ms(self, time_ms: int) -> int:
        """What remains of the time limit."""
        return self.settings.time_limit_s * 1000 - time_ms

    @property
    def dealt_out(self) -> bool:
        """Whether the racers have been shown the cards."""
        return self.status in ("racing", "finished")

    @property
    def over(self) -> bool:
        return self.status in ("finished", "cancelled")

    @property
    def cancelled_by_moderator(self) -> bool:
        return self.cancelled is not None and self.cancelled.by == MODERATOR

    @property
    def cancelled_by_host(self) -> bool:
        """Or by its tournament."""
        return self.cancelled is not None and self.cancelled.by not in (None, MODERATOR)

    @property
    def deadline(self) -> int | None:
        """When the race next changes by itself."""
        match self.status:
            case "waiting" if self.terms.reserved_until and self.lobby.held:
                return min(self.lobby.start_by, self.terms.reserved_until)
            case "waiting":
                return self.lobby.start_by
            case "countdown":
                return self.starts_at
            case "racing":
                warned = self.host.warned.values() if self.host else ()
                return min((*self.seat_ends.values(), *warned), default=self.ends_at)
        return None
