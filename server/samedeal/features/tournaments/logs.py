"""The tournaments' logs."""

from collections.abc import Iterator, Mapping
from typing import Any, get_args

from samedeal.features.tournaments.index import index
from samedeal.infra.archive.due import note_ended
from samedeal.infra.event_log import Aggregate, Effect, EventCodec, EventLog, Head
from samedeal.infra.keys import LogKeys, derived_id, is_id
from samedeal.infra.redis.database import Script
from samedeal.infra.timers import wake_up
from samedeal.live.effects import CANCELLED_KEPT_MS
from samedeal.live.store import Store
from samedeal.protocol.errors import Refusal
from samedeal.race.versions import NeedsNewerVersion
from samedeal.tournament import events
from samedeal.tournament.commands import Command
from samedeal.tournament.decisions import decide_within_limits, due
from samedeal.tournament.events import FORMAT_VERSION, Event
from samedeal.tournament.state import Group, Tournament
from samedeal.tournament.transitions import evolve, fold

# A partition's sorted set of tournaments, by when each next needs work.
SCHEDULE = "tournaments"

# An entry starts with its type's place in this list, so types are only ever added last.
TYPES: tuple[type[Event], ...] = (
    events.Created,
    events.Entered,
    events.Withdrew,
    events.Removed,
    events.Paused,
    events.RoundPlanned,
    events.RoundStarted,
    events.RaceAdded,
    events.RaceOpened,
    events.RaceEnded,
    events.MatchDecided,
    events.RoundEnded,
    events.RoundVoided,
    events.Finished,
    events.Cancelled,
)

# A change that opens or ends no race can wait, so that a crowd's joins share the runner's look.
_CAN_WAIT_MS = 1000

_COMMANDS = get_args(Command)
_RESCHEDULE = Script(__package__, "reschedule")


class NoSuchTournament(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("no_such_tournament").args)


class TournamentKeys(LogKeys):
    """Its head has a name of its own, or a tournament's id would look like a damaged race's."""

    def __init__(self, tournament_id: str) -> None:
        if not is_id(tournament_id):
            raise NoSuchTournament
        super().__init__("tournament", tournament_id)
        self.head = self.own("tournament-head")


def race_id_for(state: Tournament, group: Group) -> str:
    """For a group's latest race. The players count too, since a failover can reuse a number."""
    return derived_id(f"{state.created.lot}:{group.fixtures[-1].number}:{' '.join(group.players)}")


def _require_known_format(created: Mapping[str, Any]) -> None:
    if created["format_version"] != FORMAT_VERSION:
        raise NeedsNewerVersion(f"format_version {created['format_version']!s:.20}")


def _decide(state: Tournament, player: str | None, command: Any, now: int) -> Event | None:
    """A tournament's socket reads the same messages as a race's, but has no use for most."""
    if not isinstance(command, _COMMANDS):
        raise Refusal.of("not_for_tournaments")
    return decide_within_limits(state, player, command, now)


CODEC = EventCodec(TYPES, _require_known_format)
TOURNAMENT = Aggregate[Tournament, Event](
    "tournament", CODEC, fold, _decide, due, evolve, NoSuchTournament
)


def effects(keys: TournamentKeys, before: Tournament | None, state: Tournament) -> Iterator[Effect]:
    """They are safe to repeat. After any change the runner looks at what is to be done."""
    can_wait = before and before.rounds is state.rounds and before.status == state.status
    at = state.at + (_CAN_WAIT_MS if can_wait else 0)
    yield "ZADD", keys.shared(SCHEDULE), "LT", at, keys.id
    yield wake_up(keys.partition, SCHEDULE, at)
    yield from index(keys, before, state)
    if state.status == "cancelled":
        yield "PEXPIRE", keys.log, CANCELLED_KEPT_MS
        yield "PEXPIRE", keys.head, CANCELLED_KEPT_MS


def _effects_with_archive(
    keys: TournamentKeys, before: Tournament | None, state: Tournament
) -> Iterator[Effect]:
    yield from effects(keys, before, state)
    if state.status == "finished":
        yield from note_ended(keys, state.at)


class TournamentLogs(EventLog[Tournament, Event]):
    def __init__(self, store: Store) -> None:
        each_append = _effects_with_archive if store.archive else effects
        super().__init__(
            TOURNAMENT, store.database, store.clock, store.node, each_append, store.archive
        )

    async def read(self, tournament_id: str) -> list[Event]:
        """A whole log. Raises `NoSuchTournament`."""
        tail = await self.catch_up(TournamentKeys(tournament_id), Head())
        return [event async for page in self.decoded_pages(tail.entries) for event in page]

    async def reschedule(self, keys: TournamentKeys, head: Head, at: int | None) -> bool:
        """False if the log is no longer at `head`."""
        touched = (keys.head, keys.archived, keys.shared(SCHEDULE))
        when = "" if at is None else at
        return bool(await self._database.run(_RESCHEDULE, touched, bytes(head), keys.id, when))
