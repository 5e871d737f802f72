"""What leaving a quick match costs: strikes, which earn a wait that grows and which wear off."""

from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from samedeal.features.results.effort import different_moves, effort
from samedeal.race.state import Race

FREE_STRIKES, MOST_STRIKES = 2, 8
FIRST_WAIT_MS = 30_000
STRIKE_LASTS_MS = 60 * 60_000
APART_MS = 2 * 60_000
# Who has been ready this long may give up on a rival who is not.
PATIENCE_MS = 10_000


class Conduct(Struct, frozen=True):
    """A player's strikes wear off one after another, and the last does so at `clean_at`."""

    clean_at: int = 0
    wait_until: int = 0

    def with_strike(self, at: int) -> "Conduct":
        left_ms = min(max(self.clean_at - at, 0) + STRIKE_LASTS_MS, MOST_STRIKES * STRIKE_LASTS_MS)
        charged = ceil(left_ms / STRIKE_LASTS_MS) - FREE_STRIKES
        return Conduct(at + left_ms, at + (FIRST_WAIT_MS << charged - 1) if charged > 0 else 0)

    def after(self, race: Race, player: str) -> "Conduct":
        """For a match that no outage ran into, and in which the player's part is over."""
        if walked_out(race, player) and not _gave_up_on_rival(race, player):
            return self.with_strike(race.at)
        if effort(different_moves(race.seats[race.seat_of[player]])) == 1:
            return replace(self, clean_at=self.clean_at - STRIKE_LASTS_MS)
        return self


def walked_out(race: Race, player: str) -> bool:
    """Whether the player left the lobby, did not get ready, or let the time run out unused."""
    number = race.seat_of[player]
    seat = race.seats[number]
    if race.status != "cancelled":
        return seat.status == "timed_out" and not seat.commands
    assert race.cancelled
    # A moderator has called the match off.
    if race.cancelled.by:
        return False
    leaver = race.cancelled.seat
    return seat.ready_at is None if leaver is None else leaver == number


def _gave_up_on_rival(race: Race, player: str) -> bool:
    """A lobby in which this player is ready is open only because the other one is not."""
    ready_at = race.seats[race.seat_of[player]].ready_at
    return race.status == "cancelled" and ready_at is not None and race.at - ready_at >= PATIENCE_MS
