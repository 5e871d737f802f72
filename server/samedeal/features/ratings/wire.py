"""The requests and answers of the routes for leaderboards and ratings."""

from msgspec import Struct

from samedeal.features.results.result import Discount, Uncounted
from samedeal.web.queries import MOST_ROWS, Format, Rows


class BoardQuery(Struct):
    game: str
    limit: Rows = MOST_ROWS
    format: Format = "json"


class RatedPlayer(Struct):
    """`race` is the player's latest rated race, or null if that is unlisted."""

    place: int
    id: str
    name: str
    rating: int
    races: int
    provisional: bool
    race: str | None


class Leaderboard(Struct):
    """The settled ratings come first, and then the provisional ones."""

    players: list[RatedPlayer]


class FastestWin(Struct):
    """A player's fastest win in a quick match, which ended `at`."""

    place: int
    id: str
    name: str
    time_ms: int
    at: int
    race: str


class FastestWins(Struct):
    players: list[FastestWin]


class RatingChange(Struct):
    """`to_settle` is how many more matches must count before the rating is settled.

    `discount` is why the match moved it less than it could have, and `uncounted` why the match did
    not help to settle it. `notes` say all three in words.
    """

    player: str
    before: int
    after: int
    provisional: bool
    to_settle: int
    discount: Discount | None
    uncounted: Uncounted | None
    notes: list[str]


class RatingChanges(Struct):
    """Empty for a race that was not rated."""

    ratings: list[RatingChange]
