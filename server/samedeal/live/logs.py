"""The races' logs."""

from collections.abc import Callable

from samedeal.infra.archive.archive import Archive
from samedeal.infra.clock import Clock
from samedeal.infra.event_log import Aggregate, Entry, EventLog, Head
from samedeal.infra.keys import RaceKeys, is_id
from samedeal.infra.redis.database import Database, Script
from samedeal.live.effects import Effects
from samedeal.live.entries import CODEC
from samedeal.protocol.errors import Refusal
from samedeal.race.decisions import decide_within_limits, due
from samedeal.race.events import Event
from samedeal.race.state import Race
from samedeal.race.transitions import evolve, fold

_REMATCH = Script(__package__, "rematch")


class NoSuchRace(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("no_such_race").args)


RACE = Aggregate[Race, Event]("race", CODEC, fold, decide_within_limits, due, evolve, NoSuchRace)


def race_keys(race_id: str) -> RaceKeys:
    if not is_id(race_id):
        raise NoSuchRace
    return RaceKeys(race_id)


class Logs(EventLog[Race, Event]):
    def __init__(
        self, database: Database, clock: Clock, node: str, archive: Archive | None = None
    ) -> None:
        self.effects = Effects(archive is not None)
        self.on_finished: Callable[[str, Race], object] = lambda race_id, race: None
        super().__init__(RACE, database, clock, node, self.effects, archive)

    async def read(self, race_id: str) -> list[Event]:
        """A whole log. Raises `NoSuchRace`."""
        entries = await self.read_entries(race_id)
        return [event async for page in self.decoded_pages(entries) for event in page]

    async def read_entries(self, race_id: str) -> list[Entry]:
        """A whole log, not decoded, which is cheap to hand to another process."""
        return (await self.catch_up(race_keys(race_id), Head())).entries

    async def rematch_of(self, keys: RaceKeys) -> str | None:
        rematch: bytes | None = await self._database.call("GET", keys.successor)
        return rematch.decode() if rematch else None

    async def link_rematch(self, keys: RaceKeys, rematch: str, instead_of: str = "") -> None:
        """Does nothing unless the link is still to `instead_of`, so a slow node undoes no other."""
        touched = (keys.successor, keys.viewers)
        await self._database.run(_REMATCH, touched, rematch, instead_of, keys.channels, keys.id)

    def _on_over(self, log_id: str, state: Race) -> None:
        if state.status == "finished":
            self.on_finished(log_id, state)
