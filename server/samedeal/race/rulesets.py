"""All that judges a log: the games, the score, the ranking and the constants.

A log names its ruleset in `rules_version`, and is played and judged by that one for ever. So a
released ruleset never changes: real records in the tests hold it in place. To change any of this,
add a ruleset, with other values or as a subclass that overrides `score` or `merit`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from samedeal.rules.games import GAMES, Game
from samedeal.rules.table import Table

if TYPE_CHECKING:
    from samedeal.race.state import Seat


@dataclass(frozen=True, kw_only=True)
class Ruleset:
    """A racer who has been ready for `early_start_after_ms` may start without the others.

    A racer waits one round trip for the start and for each new card, and is credited that time up
    to the two limits.
    """

    version: int
    games: Mapping[str, Game]
    points_for_home: int
    points_for_turning: int
    points_for_second_left: int
    undo_penalty: int
    early_start_after_ms: int
    credit_a_wait_ms: int
    credit_a_run_ms: int

    def score(self, table: Table, undos: int = 0, left_ms: int = 0) -> int:
        """`left_ms` is what remained of the time limit at a win."""
        return (
            self.points_for_home * table.earned_home
            + self.points_for_turning * table.turned
            - self.undo_penalty * undos
            + self.points_for_second_left * (left_ms // 1000)
        )

    def credit(self, seat: "Seat", round_trip_ms: int, now: int) -> int:
        """For a seat's next command. It never exceeds the pause, so net time never runs back."""
        if not (round_trip_ms > 0 and seat.waiting_since):
            return 0
        return min(round_trip_ms, now - seat.waiting_since, self._largest_credit(seat))

    def extra_time(self, seat: "Seat") -> int:
        """How long after the race's end a seat may still move: its credits, and one that is owed.

        A seat that has had no credit so far is taken to have no lag.
        """
        owed = seat.lag_ms and seat.waiting_since and self._largest_credit(seat)
        return seat.lag_ms + owed

    def _largest_credit(self, seat: "Seat") -> int:
        return min(self.credit_a_wait_ms, self.credit_a_run_ms - seat.lag_ms)

    def merit(self, seat: "Seat") -> tuple[int, ...]:
        """Lower is better: wins by time, then the others by score and by who reached it first."""
        if seat.status == "won":
            return (0, seat.time_ms or 0)
        return (1, -seat.score, seat.scored_at)


def _games(ids: str) -> dict[str, Game]:
    return {game: GAMES[game] for game in ids.split()}


_FIRST_GAMES = (
    "martha martha-classic stewart munger minerva athena klondike bakers-dozen beleaguered-castle"
)

_FIRST = Ruleset(
    version=1,
    games=_games(_FIRST_GAMES),
    points_for_home=10,
    points_for_turning=5,
    points_for_second_left=1,
    undo_penalty=2,
    early_start_after_ms=60_000,
    credit_a_wait_ms=0,
    credit_a_run_ms=0,
)

_SECOND = replace(_FIRST, version=2, credit_a_wait_ms=300, credit_a_run_ms=10_000)
_THIRD = replace(
    _SECOND,
    version=3,
    games={**_FIRST.games, **_games("double-minerva canfield klondike-3 freecell")},
)

RULESETS = {ruleset.version: ruleset for ruleset in (_FIRST, _SECOND, _THIRD)}


def latest_ruleset() -> Ruleset:
    """The ruleset of every new race."""
    return RULESETS[max(RULESETS)]
