"""The requests and answers of the routes for leaderboards and ratings."""

from msgspec import Struct

from samedeal.web.queries import MOST_ROWS, Format, Rows


class BoardQuery(Struct):
    game: str
    limit: Rows = MOST_ROWS
    format: Format = "json"


class RatedPlayer(Struct):
    """`race` is the player's latest rated race."""

    place: int
    id: str
    name: str
    rating: int
    races: int
    provisional: bool
    race: str


class Leaderboard(Struct):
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
    player: str
    before: int
    after: int
    provisional: bool


class RatingChanges(Struct):
    """Empty for a race that was not rated."""

    ratings: list[RatingChange]
