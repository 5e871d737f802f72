"""The requests and answers of the routes for profiles and histories."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from samedeal.features.results.result import Discount
from samedeal.protocol.policy import Policy
from samedeal.protocol.views import Kind, Standing
from samedeal.web.queries import Format, Rows

MOST_RACES_A_PAGE = 100

Serial: TypeAlias = Annotated[int, Meta(ge=1, le=2**53)]


class RatingView(Struct):
    """`curve` has the time and the rating after each of the latest rated races.

    `to_settle` is how many more matches must count before the rating is settled.
    """

    rating: int
    races: int
    provisional: bool
    curve: list[tuple[int, int]]
    to_settle: int


class BestTime(Struct):
    """`practice` is true for a win that was played alone and for no leaderboard."""

    time_ms: int
    race: str
    practice: bool


class GameRecord(Struct):
    """`wins` counts sole first places against others; `cleared`, wins of a whole deal."""

    game: str
    races: int
    wins: int
    cleared: int
    best: BestTime | None
    rating: RatingView | None


class Rival(Struct):
    """The counts are those of the player whose profile this is.

    A rival who is banned or erased has no profile.
    """

    id: str
    name: str
    wins: int
    losses: int
    draws: int
    has_profile: bool


class ProfileQuery(Struct):
    rivals: Rows = 10


class Profile(Struct):
    """Counts listed races only, except on one's own profile and in the viewer's row as a rival."""

    id: str
    name: str
    bot: bool
    games: list[GameRecord]
    rivals: list[Rival]


class PastStanding(Standing, kw_only=True):
    """`rating` is the one after the race. It and `change` are null unless the race was rated.

    `hurried` is for a bot that played out at speed. `discount` is why the race moved the rating
    less than it could have.
    """

    bot: bool
    rating: int | None
    change: int | None
    hurried: bool
    discount: Discount | None


class PastGhost(Struct):
    """The ghost that a race was against, with the racer's place and its own."""

    url: str
    name: str
    bot: bool
    place: int
    ghost_place: int


class PastEvent(Struct):
    """The tournament that a race was part of."""

    id: str
    url: str
    name: str
    listed: bool


class PastRace(Struct):
    """`at` is when it ended. `opening_moves` were made before the start, as in practice.

    An unlisted `tournament` is given only to those who raced in this race.
    """

    id: str
    url: str
    game: str
    kind: Kind
    at: int
    listed: bool
    rated: bool
    standings: list[PastStanding]
    opening_moves: int
    against: PastGhost | None
    policy: Policy | None = None
    tournament: PastEvent | None = None


class HistoryQuery(Struct):
    before: Serial | None = None
    limit: Annotated[int, Meta(ge=1, le=MOST_RACES_A_PAGE)] = 20


class History(Struct):
    """Latest first. Send `older` as `before` for the next page; it is null on the last."""

    races: list[PastRace]
    older: int | None


class ExportQuery(Struct):
    format: Format = "json"
