"""What the server sends on a race's socket. `seq` is the reported event's place in the log.

A command's messages have `scored_ms`, its net time since the start, only if it changed the score.
They have `places`, the new places of some seats, only if it changed the order.
"""

from enum import IntEnum
from typing import Any, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from samedeal.protocol.chat import ChatRules
from samedeal.protocol.errors import RejectionCode
from samedeal.protocol.views import HostView, LobbyView, RaceView, Reveal, SeatStatus, Standing
from samedeal.rules.table import Board


class Close(IntEnum):
    """Why the server closed a socket. Below 4400, connect again; from 4400 on, do not."""

    TOO_LARGE = 1009
    RESTARTING = 1012
    TRY_AGAIN_LATER = 1013
    UNAUTHORIZED = 4401
    NOT_FOUND = 4404


class _Message(Struct, gc=False, tag=str.lower):
    pass


class Chat(_Message, omit_defaults=True):
    """A line of the chat. It replaces one with the same `id`. Lines sort by `at`, then by `id`.

    `name` is the author's when they wrote it. Only its author gets a line that is `held`, and gets
    it again when it is released. In a tournament, `entrant` says that the author is not a mere
    spectator.
    """

    id: str
    player: str
    name: str
    text: str
    at: int
    held: bool = False
    entrant: bool = False


class ChatDeleted(_Message, tag="chat_deleted"):
    """These lines are gone: the host deleted them, or their author was banned or erased."""

    ids: list[str]


class ChatRulesChanged(_Message, tag="chat_rules"):
    """It replaces the snapshot's `chat_rules`."""

    rules: ChatRules


class Snapshot(_Message):
    """Replaces all that came before it. `you` and `next_n` are null for a spectator.

    `chat` has the latest lines that the viewer may read, oldest first. Only an older server leaves
    out `chat_rules`.
    """

    seq: int
    now: int
    you: int | None
    next_n: int | None
    race: RaceView
    chat: list[Chat] = []
    chat_rules: ChatRules | None = None


class Joined(_Message):
    """A seat was taken. The sockets of the player who took it get a snapshot instead."""

    seq: int
    seat: int
    player: str
    name: str
    bot: bool
    level: str | None


class Left(_Message):
    """A seat was given up, or freed by the host. Its player's sockets get a snapshot instead."""

    seq: int
    seat: int


class Readied(_Message):
    seq: int
    seat: int
    ready_at: int


class Lobby(_Message):
    """Who may sit down has changed, or the number of `seats`, or when the lobby expires."""

    seq: int
    lobby: LobbyView
    seats: int
    start_by: int


class Host(_Message):
    """The role has moved, or a warning for idling has come or gone."""

    seq: int
    host: HostView


class Countdown(_Message):
    """`dropped` lists the seats that an early start left out; their sockets get a snapshot."""

    seq: int
    starts_at: int
    ends_at: int
    dropped: tuple[int, ...]


class Started(_Message):
    """Every seat starts on `board`, which is null for a viewer who may not see boards.

    Practice from a position starts with a `score` and perhaps `redeals`.
    """

    seq: int
    starts_at: int
    ends_at: int
    board: Board | None
    home: int
    score: int
    redeals: int


class Moved(_Message):
    """To the seat, as its acknowledgement, and to viewers who may see its board."""

    seq: int
    seat: int
    n: int
    move: str
    revealed: list[str]
    home: int
    score: int
    scored_ms: int | UnsetType = UNSET
    places: dict[int, int] | UnsetType = UNSET


class Undone(_Message):
    """To the seat, as its acknowledgement, and to viewers who may see its board."""

    seq: int
    seat: int
    n: int
    board: Board
    home: int
    score: int
    redeals: int
    undoable: int
    scored_ms: int | UnsetType = UNSET
    places: dict[int, int] | UnsetType = UNSET


class Progress(_Message):
    """In place of `moved` and `undone`, to viewers who may not see that board."""

    seq: int
    seat: int
    home: int
    score: int
    moves: int
    scored_ms: int | UnsetType = UNSET
    places: dict[int, int] | UnsetType = UNSET


class SeatEnded(_Message, tag="seat_ended"):
    """Acknowledges `finish` and `stop`, and follows a winning `moved` or the time limit.

    `ends_at` is the race's, which a first win may shorten. `board` is null unless the viewer may
    see it, and at the time limit, which moves no card.
    """

    seq: int
    seat: int
    n: int
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    ends_at: int
    board: Board | None
    scored_ms: int | UnsetType = UNSET
    places: dict[int, int] | UnsetType = UNSET


class Credited(_Message):
    """Comes before a command that earned a credit for lag. `lag_ms` is the seat's sum so far."""

    seat: int
    lag_ms: int


class Hinted(_Message):
    """The seat has used a hint, which its log will say."""

    seq: int
    seat: int


class Interrupted(_Message):
    """Server outages ran into this race, for `outage_ms` in all, so it is not rated."""

    seq: int
    outage_ms: int = 0


class Finished(_Message):
    """`reveal` is null under an embargo. Who could not see every board gets a snapshot next."""

    seq: int
    standings: list[Standing]
    reveal: Reveal | None
    final_tally: dict[str, int] | None = None
    series_winner: str | None = None


class Cancelled(_Message):
    """Nobody started the race in time, `seat` left one whose seats were given out, or `by_host`.

    The host's `reason` is `left`. If they chose other settings, a `rematch` has just named the race
    that takes its place. A cancellation `by_moderator` also has the `reason` `left`.
    """

    seq: int
    reason: Literal["expired", "left"]
    seat: int | None = None
    by_host: bool = False
    by_moderator: bool = False


class Watching(_Message):
    """The number of spectators has changed."""

    count: int


class Away(_Message):
    """All the seats of a lobby whose people have no socket open on it. It replaces the last."""

    seats: list[int]


class RoundTrips(_Message, tag="round_trips"):
    """Roughly the round trip of each seat that is connected, in ms. It replaces the last."""

    seats: dict[int, int]


class Renamed(_Message):
    """A player whom the race names has a new name.

    It is `imposed` if it comes of a ban or its lifting, an erasure, or a moderator's rename.
    """

    player: str
    name: str
    imposed: bool = False


class Rematch(_Message):
    """A rematch has been created: `race` is its id."""

    race: str


class Rejected(_Message):
    """To the sender alone. `board` and `redeals` are the sender's own, or null before the start.

    With a `retry_after_ms`, wait that long and send the same commands again, from `next_n` on.
    """

    n: int | None
    code: RejectionCode
    message: str
    next_n: int | None
    board: Board | None
    redeals: int | None
    retry_after_ms: int | None
    reason: str = ""
    values: dict[str, Any] = {}


class Refused(_Message):
    """In place of a refused handshake, if the socket's query has `player`. The socket then closes.

    Its fields are those of the HTTP error.
    """

    code: str
    message: str
    reason: str = ""
    values: dict[str, Any] = {}


class Pong(_Message):
    t: int | float | str | None
    now: int


ServerMessage: TypeAlias = (
    Snapshot
    | Joined
    | Left
    | Readied
    | Lobby
    | Host
    | Countdown
    | Started
    | Moved
    | Undone
    | Progress
    | SeatEnded
    | Credited
    | Hinted
    | Interrupted
    | Finished
    | Cancelled
    | Watching
    | Away
    | RoundTrips
    | Renamed
    | Rematch
    | Chat
    | ChatDeleted
    | ChatRulesChanged
    | Rejected
    | Refused
    | Pong
)
