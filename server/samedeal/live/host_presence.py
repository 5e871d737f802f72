"""What follows from where a race's host is: a stand-in, the owner's return, a longer lobby."""

from collections.abc import Collection

from samedeal.race.commands import Extend, StandIn
from samedeal.race.host import extend
from samedeal.race.state import Race

# Long enough for a host on a phone to send the link from another app.
GONE_AFTER_MS = 60_000
# A host who gives up their seat and then closes the page has gone at once.
_JUST_LEFT_MS = 10_000


class HostPresence:
    """Each node keeps its own count. The log's compare-and-set lets only one of them act."""

    def __init__(self) -> None:
        self._absent: str | None = None
        self._absent_since = 0

    def command(self, race: Race, present: Collection[str], now: int) -> StandIn | Extend | None:
        """`present` has the players with a socket open on the race, on any node."""
        host = race.host
        if not (host and race.role_can_move):
            return None
        if host.owner in present and host.player != host.owner:
            return StandIn(host.owner, instead_of=host.player)
        if host.player in present:
            self._absent = None
            return Extend() if extend(race, now) else None
        if self._absent != host.player:
            self._absent, self._absent_since = host.player, now
        others = [each for each in race.people if each != host.player]
        heirs = [each for each in others if each in present]
        if host.player not in race.seat_of and now - host.left_seat_at < _JUST_LEFT_MS:
            heirs += others
        elif now - self._absent_since < GONE_AFTER_MS:
            return None
        return StandIn(heirs[0], instead_of=host.player) if heirs else None
