"""A chat's lines: who may read each, and which are kept. No input or output."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Protocol

from msgspec import Struct

from samedeal.infra.clock import DAY_MS
from samedeal.race.state import Race

LINE_LIFE_MS = DAY_MS
SNAPSHOT_LINES = 100
# Old lines go several at a time, since each deletion makes every node read the whole chat.
FEWEST_KEPT, MOST_KEPT = 120, 150


class Line(Struct, frozen=True, gc=False):
    """`held_by` is what its guard noted when it was written. If it is empty, nothing holds it."""

    id: str
    at: int
    player: str
    name: str
    text: str
    held_by: str


class Readers(Struct, frozen=True):
    """Everybody `but` some players, or else `only` some."""

    but: frozenset[str] = frozenset()
    only: frozenset[str] | None = None

    def __contains__(self, viewer: str | None) -> bool:
        return viewer not in self.but if self.only is None else viewer in self.only


EVERYBODY = Readers()


class Guard(Protocol):
    def readers(self, line: Line) -> Readers:
        """`EVERYBODY` itself, once nothing holds the line."""

    def kept_with(self, line: Line) -> Hashable:
        """The same for lines that may push each other out of a full chat."""


class RaceGuard:
    """Keeps what others have seen of a race's cards from those who are still racing in it.

    The race is the latest of the chat's races, read after the line was sent or stored. An older
    state of that same race only holds a line for longer.
    """

    def __init__(self, race_id: str, race: Race) -> None:
        self.race_id = race_id
        self.race = race
        racing = (seat.player for seat in race.seats.values() if seat.status == "racing")
        self._not_racing = Readers(but=frozenset(racing))

    def holds(self, author: str) -> str:
        """The `held_by` of a line that is written now: the race, unless its author is racing."""
        return self.race_id if self.race.status == "racing" and author in self._not_racing else ""

    def readers(self, line: Line) -> Readers:
        race = self.race
        if line.held_by != self.race_id or race.over:
            return EVERYBODY
        # A racer can also watch without a token, and a sealed race must not help them then.
        sealed = race.settings.watch == "sealed" and line.player in race.seat_of
        if sealed or not race.dealt_out or line.player not in self._not_racing:
            return Readers(only=frozenset([line.player]))
        return self._not_racing

    def kept_with(self, line: Line) -> Hashable:
        readers = self.readers(line)
        return readers if readers.only is None else None


def surplus(lines: Iterable[Line], guard: Guard) -> list[str]:
    """The ids of the lines to drop. No line pushes out one that more people may read."""
    groups = defaultdict(list)
    for line in lines:
        groups[guard.kept_with(line)].append(line.id)
    full = (ids for ids in groups.values() if len(ids) >= MOST_KEPT)
    return [each for ids in full for each in ids[:-FEWEST_KEPT]]
