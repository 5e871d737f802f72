"""What an append changes besides the log. It all happens in the same atomic step."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from samedeal.infra.archive.due import note_ended
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys
from samedeal.infra.seats import seat_entry
from samedeal.infra.timers import wake_up
from samedeal.live.outages import index_monitored
from samedeal.race.state import Race

EffectSource: TypeAlias = Callable[[RaceKeys, Race], Iterable[Effect]]

CANCELLED_KEPT_MS = 24 * 60 * 60 * 1000


@dataclass(frozen=True)
class OnArchive:
    """A feature's extension: commands for the step in which a race's log leaves Redis."""

    commands: Callable[[RaceKeys], Iterable[Effect]]


class Effects:
    """Features add to `indexes`, which are safe to repeat, and to `on_finish`, which run once."""

    def __init__(self, has_archive: bool = False) -> None:
        self.indexes: list[EffectSource] = [_deadline, index_monitored]
        self.on_finish: list[EffectSource] = []
        self.on_archive: list[OnArchive] = []
        self._has_archive = has_archive

    def __call__(self, keys: RaceKeys, before: Race | None, race: Race) -> Iterable[Effect]:
        """None unless the seats, the status or a deadline changed, so a move costs nothing."""
        if (
            before is not None
            and before.seat_of is race.seat_of
            and before.status == race.status
            and before.ends_at == race.ends_at
            and before.host is race.host
            and before.lobby is race.lobby
            and before.settings is race.settings
        ):
            return ()
        return (*self.index(keys, before, race), *self._ending(keys, race))

    def index(self, keys: RaceKeys, before: Race | None, race: Race) -> Iterator[Effect]:
        for index in self.indexes:
            yield from index(keys, race)
        yield from _seats(keys, before, race)

    def _ending(self, keys: RaceKeys, race: Race) -> Iterator[Effect]:
        if race.status == "finished":
            for source in self.on_finish:
                yield from source(keys, race)
        if self._has_archive and race.over and (race.created.assignment or not race.cancelled):
            yield from note_ended(keys, race.at)
        # A tournament's record needs the log of a forfeit, but not of a race that it called off.
        if race.cancelled and (race.cancelled.by or not race.created.assignment):
            yield "PEXPIRE", keys.log, CANCELLED_KEPT_MS
            yield "PEXPIRE", keys.head, CANCELLED_KEPT_MS


def _deadline(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.deadline is None:
        yield "ZREM", keys.shared("deadlines"), keys.id
    else:
        yield "ZADD", keys.shared("deadlines"), race.deadline, keys.id
        yield wake_up(keys.partition, "deadlines", race.deadline)


def _seats(keys: RaceKeys, before: Race | None, race: Race) -> Iterator[Effect]:
    held, holds = (set() if not each or each.over else each.expected for each in (before, race))
    for player in holds - held:
        yield "ZADD", keys.shared("seated"), 0, seat_entry(player, keys.id)
    for player in held - holds:
        yield "ZREM", keys.shared("seated"), seat_entry(player, keys.id)
