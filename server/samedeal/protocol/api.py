"""The bodies of the HTTP routes for players, games and races."""

from msgspec import Struct

from samedeal.protocol.views import RaceStatus, SeatStatus
from samedeal.rules.flat import Rules
from samedeal.rules.specs import GameSpec


class NewPlayer(Struct):
    """Without a `name`, the server makes one up. A program declares itself with `bot`.

    A site for members needs an `invitation`: its link, or the code at the end of that.
    """

    name: str | None = None
    bot: bool = False
    invitation: str | None = None


class Player(Struct, frozen=True):
    id: str
    name: str
    bot: bool


class Credentials(Player, frozen=True):
    """The server keeps only a hash of `token`, so it is shown this once."""

    token: str


class GameView(Struct):
    """The game is played by its `spec`, which `rules` sums up."""

    id: str
    name: str
    summary: str
    rules: Rules
    spec: GameSpec


class Games(Struct):
    games: list[GameView]


class SeatTaken(Struct):
    seat: int


class ListedSeat(Struct):
    """`place` is null until the race has finished."""

    player: str
    name: str
    bot: bool
    status: SeatStatus
    place: int | None
    time_ms: int | None


class ListedRace(Struct):
    """`at` is when the race came to its `status`. A finished race lists its seats best first."""

    id: str
    url: str
    game: str
    status: RaceStatus
    rated: bool
    at: int
    capacity: int
    seats: list[ListedSeat]


class Listing(Struct):
    """The listed races, newest first."""

    open: list[ListedRace]
    racing: list[ListedRace]
    finished: list[ListedRace]


class OfferedName(Struct):
    name: str
