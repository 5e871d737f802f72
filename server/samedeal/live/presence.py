"""Who has a race open, on this node and on the others, and on how good a line. It is not logged."""

from collections.abc import Iterator
from typing import NamedTuple

from samedeal.infra.event_log import PRESENCE_LEASE_MS, Presence
from samedeal.live.connection import Connection
from samedeal.race.state import Race

# Round trips are shown in steps, so that a steady line sends no news.
_STEP_MS = 20


class Attendance(NamedTuple):
    """What a node tells the others.

    `players` are the racers and the host who are on it, as `id` or `id:round trip`.
    """

    presence: Presence
    players: tuple[str, ...] = ()


class RacePresence:
    """`elsewhere` has the players whom other nodes reported, as of the last read.

    `reported` is what Redis holds for this node, or None while that is not known.
    """

    def __init__(self) -> None:
        self.elsewhere: frozenset[str] = frozenset()
        self.reported: Attendance | None = Attendance("gone")
        self._reported_at = 0
        self._sockets: dict[str | None, set[Connection]] = {}

    def count(self, connection: Connection, change: int) -> None:
        sockets = self._sockets.setdefault(connection.player, set())
        sockets.add(connection) if change > 0 else sockets.discard(connection)
        if not sockets:
            del self._sockets[connection.player]

    def attendance(self, race: Race | None, spectators: int) -> Attendance:
        if not self._sockets:
            return Attendance("gone")
        return Attendance(spectators, tuple(sorted(self._here(race))))

    def present(self, race: Race) -> set[str]:
        """The racers and the hosts who have a socket open on any node."""
        here = (player for player in race.participants if player in self._sockets)
        return {*here, *(each.partition(":")[0] for each in self.elsewhere)}

    def away(self, race: Race | None) -> set[str]:
        """The server's own bots connect only at the start, and are never away."""
        if not race or race.status != "waiting":
            return set()
        return {*race.people} - self.present(race)

    def round_trips(self, race: Race) -> dict[str, int]:
        """By seated player. Of several sockets, the best counts."""
        found: dict[str, int] = {}
        for entry in (*self.elsewhere, *self._here(race)):
            player, _, ms = entry.partition(":")
            if ms and not race.over and player in race.seat_of:
                found[player] = min(int(ms), found.get(player, int(ms)))
        return found

    def must_report(self, attendance: Attendance, now: int) -> bool:
        lapsing = bool(self._sockets) and now - self._reported_at > PRESENCE_LEASE_MS / 2
        return lapsing or attendance != self.reported

    def note_reported(self, attendance: Attendance, now: int) -> None:
        self.reported, self._reported_at = attendance, now

    def _here(self, race: Race | None) -> Iterator[str]:
        if not race or race.over:
            return
        for player in race.participants:
            if player in self._sockets:
                shown = (each.link.pings.current_ms for each in self._sockets[player])
                known = [ms for ms in shown if ms is not None]
                yield f"{player}:{min(known) // _STEP_MS * _STEP_MS}" if known else player
