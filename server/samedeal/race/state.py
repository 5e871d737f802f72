"""A race after some of its events. It is immutable, so keeping an earlier state needs no copy."""

from collections.abc import Mapping

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.protocol.views import RaceStatus, SeatStatus
from samedeal.race.events import Created, Dealt, Placing, SeatCommand, Span
from samedeal.race.policies import policy_of
from samedeal.race.rulesets import Ruleset
from samedeal.rules.moves import Move
from samedeal.rules.table import Table


# Without the collector's support, freeing a long linked list would overflow the C stack.
class History(Struct, frozen=True):
    """A seat's commands, latest first. Linked, so that adding one copies nothing."""

    latest: SeatCommand
    earlier: "History | None"


class UndoStack(Struct, frozen=True):
    """The moves that may be undone, latest first, and whether each turned a card up."""

    move: Move
    turned_up: bool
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

    @property
    def undoable(self) -> int:
        return self.undo_stack.depth if self.undo_stack else 0

    def command(self, n: int) -> SeatCommand | None:
        """The command stored under a number."""
        history = self.history
        while history and history.latest.n > n:
            history = history.earlier
        return history.latest if history and history.latest.n == n else None


class Race(Struct, frozen=True):
    """`starts_at` and `ends_at` are 0 until the countdown. `still_racing` counts seats.

    `ends_at` is the end for a seat without lag. Each seat's credits put its own end off.
    """

    created: Created
    dealt: Dealt
    ruleset: Ruleset
    opening: Table
    seq: int
    at: int
    status: RaceStatus = "waiting"
    seats: Mapping[int, Seat] = {}
    seat_of: Mapping[str, int] = {}
    still_racing: int = 0
    starts_at: int = 0
    ends_at: int = 0
    interrupted: bool = False
    outages: tuple[Span, ...] = ()
    standings: tuple[Placing, ...] = ()
    cancelled_by: int | None = None

    @property
    def settings(self) -> Settings:
        return self.created.settings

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
    def deadline(self) -> int | None:
        """When the race next changes by itself."""
        match self.status:
            case "waiting":
                return self.created.start_by
            case "countdown":
                return self.starts_at
            case "racing":
                return min(self.seat_ends.values(), default=self.ends_at)
        return None
