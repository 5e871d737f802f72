"""The requests and answers of the routes for the daily deal."""

from msgspec import Struct

from samedeal.protocol.views import SeatStatus
from samedeal.web.queries import Rows


class DailyQuery(Struct):
    """`day` is a UTC date, as in 2026-12-25. Without it, today."""

    game: str
    day: str | None = None
    limit: Rows = 20


class DailyRun(Struct):
    """`race` is null while the deal is under embargo, but for the viewer's own run.

    `time_ms` is net of `lag_ms`. The server was down for `outage_ms` of it.
    """

    place: int
    id: str
    name: str
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    race: str | None
    lag_ms: int = 0
    outage_ms: int = 0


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
