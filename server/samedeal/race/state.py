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
    """`scored_at` is when the score last changed, and 0 if it never has.

    It and `time_ms` are net of `lag_ms`, the sum of the credits so far. `waiting_since` is when the
    seat was last shown a new card, and 0 once it has sent a command since.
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

    `cut_off_at` is 0 until the first win, and then the end that the race would have without lag.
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
    cut_off_at: int = 0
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

    def left_ms(self, time_ms: int) -> int:
        """What remains of the time limit."""
        return max(self.settings.time_limit_s * 1000 - time_ms, 0)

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
                return self.ends_at
        return None
