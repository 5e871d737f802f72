"""What is kept of a finished race for ratings, leaderboards and histories."""

from typing import Literal, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import replace

from samedeal.protocol.policy import Policy
from samedeal.protocol.views import Kind, SeatStatus
from samedeal.race.events import Created
from samedeal.race.policies import POLICY_OF_KIND, RATED, TOURNAMENT, policy_of
from samedeal.race.versions import convert_known, require_known_versions

# Why a match moved a rating less than it could have.
Discount: TypeAlias = Literal["rival_hardly_played", "wide_lead", "upset"]
# Why a match brought a provisional rating no nearer to being settled.
Uncounted: TypeAlias = Literal["hardly_played", "rival_hardly_played", "new_rival", "same_rival"]


class Rating(Struct, frozen=True, array_like=True, gc=False):
    """`uncounted` is how many of the `races` did not help to settle it.

    Until it is settled, `met` has the first few different rivals, and `counted_against` has the
    rival of each match that did help.
    """

    mu: float
    sigma: float
    races: int
    uncounted: int = 0
    met: tuple[str, ...] = ()
    counted_against: tuple[str, ...] = ()

    @property
    def value(self) -> int:
        return round(self.mu)


class Run(Struct, frozen=True, array_like=True, gc=False):
    """How one seat's race ended. A rated race gets `before` and `after` when it is counted.

    `lag_ms` is the lag that was credited, and is already taken off `time_ms`.
    `different_moves` leaves out draws and repeats. Only a rated race has it.
    """

    seat: int
    player: str
    bot: bool
    level: str | None
    place: int
    status: SeatStatus
    home: int
    score: int
    time_ms: int
    hinted: bool
    before: Rating | None = None
    after: Rating | None = None
    hurried: bool = False
    lag_ms: int = 0
    different_moves: int = 0
    discount: Discount | None = None
    uncounted: Uncounted | None = None

    @property
    def rating_change(self) -> int | None:
        return self.after.value - self.before.value if self.before and self.after else None


class Comparison(Struct, frozen=True, array_like=True, gc=False):
    """The places of a lone racer and of the recorded run, or ghost, that they raced against."""

    ghost: str
    owner: str
    bot: bool
    place: int
    ghost_place: int

    @property
    def url(self) -> str:
        return f"/g/{self.ghost}"


class SeriesPlace(Struct, frozen=True, array_like=True, gc=False):
    """A race's number in its series. `first` is the series' id, or None in its first race."""

    number: int
    first: str | None


class Result(Struct, frozen=True, array_like=True):
    """What is counted of a race. It is stored as an array, so new fields must go last.

    `opening_moves` is None in old results, which also lack `against` and `hurried`.
    `own_policy` is None where the other fields imply the policy, which keeps most results short.
    `outage_ms` is how long outages ran into the race.
    `creator` is empty unless somebody made the race and did not race in it. It is None in old
    results, which also lack `series`.
    """

    race: str
    at: int
    game: str
    kind: Kind
    listed: bool
    rated: bool
    known_deal: bool
    embargo_until: int | None
    runs: tuple[Run, ...]
    opening_moves: int | None = None
    against: Comparison | None = None
    own_policy: Policy | None = None
    rules_version: int = 1
    outage_ms: int = 0
    tournament: str | None = None
    creator: str | None = None
    series: SeriesPlace | None = None

    @property
    def policy(self) -> Policy:
        if self.own_policy:
            return self.own_policy
        if self.tournament:
            return TOURNAMENT
        usual = POLICY_OF_KIND[self.kind]
        return RATED if self.rated and not usual.rated else usual

    def has_racer(self, player: str | None) -> bool:
        return any(run.player == player for run in self.runs)

    def with_origin(self, created: Created) -> "Result":
        """With what the log's first event says of the race's policy, creator and series."""
        series, policy = created.series, policy_of(created)
        return replace(
            self,
            own_policy=self.own_policy if policy == self.policy else policy,
            creator="" if self.has_racer(created.creator) else created.creator or "",
            series=SeriesPlace(series.number, series.first) if series else None,
        )

    def run_of(self, player: str) -> Run:
        return next(run for run in self.runs if run.player == player)


def decode_result(stored: bytes) -> Result:
    """Raises `NeedsNewerVersion`, since a newer ruleset or policy may be counted in another way."""
    values = msgpack.decode(stored)
    fields = dict(zip(Result.__struct_fields__, values, strict=False))
    require_known_versions(fields | {"policy": fields.get("own_policy")})
    return convert_known(values, Result, "a value in its result")
