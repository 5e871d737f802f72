"""The requests and answers of the routes for ghosts."""

from msgspec import Struct

from samedeal.protocol.views import SeatStatus, Source
from samedeal.web.queries import Rows


class NewGhost(Struct):
    """Without a `seat`, the caller's own run or else the best."""

    seat: int | None = None


class Ghost(Struct):
    """A recorded run to race against. Nothing here leads to the race that it comes from.

    It starts `opening_moves` into the deal. `hurried` is for a bot that played out at speed.
    """

    id: str
    url: str
    game: str
    name: str
    bot: bool
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    practice: bool
    opening_moves: int
    hurried: bool
    lag_ms: int


class GhostTally(Struct):
    """How many races against a ghost have ended, and in how many it came second."""

    url: str
    raced: int
    beaten: int


class Challenge(Struct):
    """A race against the ghost at `ghost_url`, which ended `at`. A dead heat has places 1 and 1."""

    race: str
    at: int
    game: str
    ghost_url: str
    player: str
    name: str
    bot: bool
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    place: int
    ghost_place: int


class ChallengesQuery(Struct):
    limit: Rows = 20


class Challenges(Struct):
    """Latest first."""

    races: list[Challenge]


class GhostRaces(GhostTally):
    """`races`, latest first, is null but for the ghost's owner and those who have raced it."""

    races: list[Challenge] | None


class Pace(Ghost):
    """`pace` has the milliseconds since the start, the cards home and the score at each change."""

    pace: list[tuple[int, int, int]]


class GhostVerdict(Struct):
    """The places of a ghost race's racer and of its ghost. A dead heat is 1 and 1."""

    ghost: Ghost
    source: Source
    place: int
    ghost_place: int


class GhostReport(Struct):
    """`challenges` is for the ghost of the caller's own run, once somebody has raced it."""

    against: GhostVerdict | None
    challenges: GhostTally | None
