"""What a backup, an audit and a repair need to know of each kind of log."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from msgspec import MsgspecError

from samedeal.features.tournaments import logs as tournaments
from samedeal.infra.archive.problems import NoArchive
from samedeal.infra.event_log import Effect, Entry, EventLog
from samedeal.infra.keys import LogKeys, RaceKeys
from samedeal.live.entries import decode
from samedeal.live.store import Store
from samedeal.race.state import Race
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal.tournament.transitions import fold

UNREADABLE = (MsgspecError, ValueError, LookupError, TypeError)


@dataclass(frozen=True)
class LogKind:
    """`name` and `head` are in its keys. `effects` gives None for entries that are no such log."""

    name: str
    head: str
    keys: Callable[[str], LogKeys]
    logs: Callable[[Store], EventLog[Any, Any]]
    effects: Callable[[Store, str, Sequence[Entry]], list[Effect] | None]

    async def ids(self, store: Store) -> list[str]:
        """In Redis or archived, each once."""
        return sorted({each async for each in self.logs(store).ids()})

    async def ids_of_any_key(self, store: Store) -> list[str]:
        """Also where only the head is left."""
        heads = store.database.scan(f"sd:{{*}}:{self.head}:*")
        ids = {key.rpartition(":")[2] async for key in heads}
        async for log_id in self.logs(store).ids():
            ids.add(log_id)
        return sorted(ids)

    async def is_archived(self, store: Store, log_id: str) -> bool:
        return (await self.logs(store).locate(self.keys(log_id))).archived


async def require_archive(store: Store) -> None:
    """Stops a command before it begins, if some logs are archived and cannot be read."""
    for kind in LOG_KINDS:
        async for _ in kind.logs(store).archived_heads():
            if store.archive is None:
                raise NoArchive
            await store.archive.check()
            return


def judged_race(entries: Iterable[Entry]) -> Race | None:
    with suppress(Impossible, *UNREADABLE):
        return judge(map(decode, entries))
    return None


def _race_effects(store: Store, race_id: str, entries: Sequence[Entry]) -> list[Effect] | None:
    race = judged_race(entries)
    if race is None:
        return None
    effects = store.logs.effects(RaceKeys(race_id), None, race)
    # A tournament's record may need even a race that was called off.
    return [each for each in effects if each[0] != "PEXPIRE" or not race.created.assignment]


def _tournament_effects(
    store: Store, tournament_id: str, entries: Sequence[Entry]
) -> list[Effect] | None:
    with suppress(*UNREADABLE):
        state = fold(map(tournaments.CODEC.decode, entries))
        if state.seq == len(entries):
            return [*tournaments.effects(tournaments.TournamentKeys(tournament_id), None, state)]
    return None


RACES = LogKind("race", "head", RaceKeys, lambda store: store.logs, _race_effects)
TOURNAMENTS = LogKind(
    "tournament",
    "tournament-head",
    tournaments.TournamentKeys,
    tournaments.TournamentLogs,
    _tournament_effects,
)
LOG_KINDS = (RACES, TOURNAMENTS)
