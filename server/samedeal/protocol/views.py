"""A race as one viewer may see it. Times are epoch milliseconds on the server's clock."""

from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.settings import Settings
from samedeal.rules.table import Board

RaceStatus: TypeAlias = Literal["waiting", "countdown", "racing", "finished", "cancelled"]
SeatStatus: TypeAlias = Literal["waiting", "racing", "won", "stopped", "timed_out"]
Kind: TypeAlias = Literal["friendly", "match", "daily", "practice", "ghost"]
ReservationStatus: TypeAlias = Literal["held", "taken", "declined", "opened"]


class SeatView(Struct, kw_only=True):
    """One seat.

    `level` is set for a bot that the server runs. `board`, `redeals` (how often the waste has been
    turned over) and `undoable` (how many moves can be undone now) are null unless the viewer may
    see this board. `time_ms` is null until the seat has ended. `scored_ms` runs from the start to
    the score's last change, and is null if it has had none. `away` says that a person in a lobby
    has no socket open on it. `place` is the seat's place if the race ended now. `lag_ms` has
    been credited for lag so far, and both times are net of it; the seat's time is up that long
    after the race's `ends_at`. `round_trip_ms` is roughly its connection's, and null without one.
    """

    seat: int
    player: str
    name: str
    bot: bool
    level: str | None
    ready: bool
    ready_at: int | None
    status: SeatStatus
    home: int
    score: int
    moves: int
    hinted: bool
    time_ms: int | None
    board: Board | None
    redeals: int | None
    undoable: int | None
    scored_ms: int | None = None
    away: bool = False
    place: int = 1
    lag_ms: int = 0
    round_trip_ms: int | None = None


class Standing(Struct):
    """`time_ms` runs from the start to the seat's end, less `lag_ms`. Places run 1, 1, 3."""

    place: int
    seat: int
    player: str
    name: str
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    lag_ms: int = 0


class Reveal(Struct):
    """What the commitment was made from. `seed` is null for a given deck or `number`."""

    seed: str | None
    salt: str
    deck: tuple[str, ...]
    number: int | None = None


class Source(Struct, frozen=True):
    """The run that a ghost or a practice race was made from."""

    race: str
    seat: int | None = None


class NamedPlayer(Struct):
    player: str
    name: str


class HostView(Struct):
    """`player` has the role. It is the `owner`'s, unless a racer stands in while they are gone.

    Both may do all that a host may. `warned` has the seats whose runs end for idling unless they
    move or answer, and when. `idled` has those that ended so.
    """

    player: str
    name: str
    owner: str
    warned: dict[int, int]
    idled: tuple[int, ...]


class ReservationView(Struct):
    """A seat that was kept for a racer of the race before, who does not sit in it."""

    seat: int
    player: str
    name: str
    status: ReservationStatus


class LobbyView(Struct, kw_only=True):
    """Who may sit down.

    With `host_starts`, only the host starts early or chooses bots. A `locked` lobby still admits
    the host and the `regulars`, who have raced in the series. Seats that are `held` open at
    `reserved_until`. `left_out` has those who were not ready at an early start.
    """

    host_starts: bool
    locked: bool
    regulars: tuple[str, ...]
    reservations: list[ReservationView]
    reserved_until: int | None
    removed: list[NamedPlayer]
    left_out: tuple[str, ...]


class SeriesView(Struct):
    """The race is the `number`th of the series `id`, and the rematch of `previous`.

    `winner` is set once this race has given somebody `first_to` wins.
    """

    id: str
    number: int
    first_to: int | None
    previous: str | None
    winner: str | None


class TournamentLink(Struct):
    """The race is one of this round of this tournament."""

    id: str
    round: int


class RaceView(Struct, kw_only=True):
    """A race. What is not known yet is null.

    `policy` says how the race is run; only an older server leaves it out. `kind` is the nearest of
    the five kinds that older clients know. A lobby is cancelled at `start_by`. `tally` counts each
    player's wins in the earlier races of a series of rematches, `final_tally` counts this race too,
    and `rematch` is the id of the next one. `final_tally` and `source` are null until the end.
    `cancelled_by` is the seat that cancelled the race by leaving. A cancelled race has a `rematch`
    if its host chose other settings. `outage_ms` is how long an `interrupted` race was without its
    server, and 0 if its log does not say. Only a race with open seats has a `host`, and only an
    older server leaves out `lobby` and `series`. `number` is a numbered deal's, and only its
    creator is told it. The others find it in `reveal`.
    """

    id: str
    url: str
    game: str
    kind: Kind
    status: RaceStatus
    settings: Settings
    creator: str | None
    known_deal: bool
    rated: bool
    interrupted: bool
    commitment: str
    created_at: int
    start_by: int
    starts_at: int | None
    ends_at: int | None
    embargo_until: int | None
    seats: list[SeatView]
    standings: list[Standing] | None
    reveal: Reveal | None
    watching: int
    tally: dict[str, int]
    rematch: str | None
    source: Source | None
    final_tally: dict[str, int] | None = None
    cancelled_by: int | None = None
    policy: Policy | None = None
    outage_ms: int = 0
    host: HostView | None = None
    lobby: LobbyView | None = None
    series: SeriesView | None = None
    cancelled_by_host: bool = False
    tournament: TournamentLink | None = None
    number: int | None = None
    cancelled_by_moderator: bool = False
