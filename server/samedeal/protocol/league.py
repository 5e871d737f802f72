"""The bodies of the HTTP routes for matches, ratings, histories, dailies, ghosts and identity."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from samedeal.protocol.policy import Policy
from samedeal.protocol.views import Kind, SeatStatus, Standing

MOST_ROWS = 1000
MOST_RACES_A_PAGE = 100

Rows: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_ROWS)]
Position: TypeAlias = Annotated[int, Meta(ge=1, le=2**53)]
Format: TypeAlias = Literal["json", "csv"]


class GameChoice(Struct):
    game: str


class Pairing(Struct):
    """Both players are seated, and each has still to send `ready`."""

    race: str
    seat: int


class QueueState(Struct):
    """How many others wait for each game, and the quick match that the caller is in, if any."""

    waiting: dict[str, int]
    race: str | None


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


class RatingView(Struct):
    """`curve` has the time and the rating after each of the latest rated races."""

    rating: int
    races: int
    provisional: bool
    curve: list[tuple[int, int]]


class BestTime(Struct):
    """`practice` is for a win that was played alone, and not as the daily deal."""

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
    """Of listed races only, but for the player's own view and the viewer's own row as a rival."""

    id: str
    name: str
    bot: bool
    games: list[GameRecord]
    rivals: list[Rival]


class PastStanding(Standing):
    """`rating` is the one after the race. It and `change` are null unless the race was rated.

    `hurried` is for a bot that played out at speed.
    """

    bot: bool
    rating: int | None
    change: int | None
    hurried: bool


class PastGhost(Struct):
    """The ghost that a race was against, with the racer's place and its own."""

    url: str
    name: str
    bot: bool
    place: int
    ghost_place: int


class PastRace(Struct):
    """`at` is when it ended. `opening_moves` were made before the start, as in practice."""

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


class HistoryQuery(Struct):
    before: Position | None = None
    limit: Annotated[int, Meta(ge=1, le=MOST_RACES_A_PAGE)] = 20


class History(Struct):
    """Latest first. Send `older` as `before` for the next page; it is null on the last."""

    races: list[PastRace]
    older: int | None


class ExportQuery(Struct):
    format: Format = "json"


class DailyQuery(Struct):
    """`day` is a UTC date, as in 2026-12-25. Without it, today."""

    game: str
    day: str | None = None
    limit: Rows = 20


class DailyRun(Struct):
    """`race` is null while the deal is under embargo, but for the viewer's own run."""

    place: int
    id: str
    name: str
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    race: str | None


class Streak(Struct):
    """Days in a row with a daily run. Today's run may still be to come."""

    current: int
    best: int


class Daily(Struct):
    """A day's board. `yours`, `under_way`, `share` and `streak` are the viewer's, or null."""

    game: str
    day: str
    ends_at: int
    runs: int
    players: list[DailyRun]
    yours: DailyRun | None
    under_way: str | None
    share: str | None
    streak: Streak | None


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


class NewName(Struct):
    name: str


class DeviceLink(Struct):
    """Whoever opens `url`, or redeems `code`, first and before `expires_at` is this player too."""

    code: str
    url: str
    expires_at: int


class Redemption(Struct):
    code: str
