"""Who has a race open, on this node and on the others. None of it is in the log."""

from collections import Counter
from typing import NamedTuple

from samedeal.infra.event_log import PRESENCE_LEASE_MS, Presence
from samedeal.race.state import Race


class Attendance(NamedTuple):
    """What a node tells the others. `players` are a lobby's racers and creator who are on it."""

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
        self._sockets = Counter[str | None]()

    def count(self, player: str | None, change: int) -> None:
        self._sockets[player] += change
        if not self._sockets[player]:
            del self._sockets[player]

    def attendance(self, lobby: Race | None, spectators: int) -> Attendance:
        if not self._sockets:
            return Attendance("gone")
        involved = {*lobby.seat_of, lobby.created.creator} if lobby else set()
        here = (player for player in involved if player and player in self._sockets)
        return Attendance(spectators, tuple(sorted(here)))

    def away(self, lobby: Race | None) -> set[str]:
        """The server's own bots connect only at the start, and are never away."""
        people = (
            {seat.player for seat in lobby.seats.values() if not seat.level} if lobby else set()
        )
        return {player for player in people - self.elsewhere if player not in self._sockets}

    def must_report(self, attendance: Attendance, now: int) -> bool:
        lapsing = bool(self._sockets) and now - self._reported_at > PRESENCE_LEASE_MS / 2
        return lapsing or attendance != self.reported

    def note_reported(self, attendance: Attendance, now: int) -> None:
        self.reported, self._reported_at = attendance, now
