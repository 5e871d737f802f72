"""Checks the stored tournaments, and derives again what their appends keep."""

from contextlib import suppress

from samedeal.features.tournaments.logs import (
    NoSuchTournament,
    TournamentKeys,
    TournamentLogs,
    effects,
    race_id_for,
)
from samedeal.features.tournaments.races import REPORTS
from samedeal.hosting.batches import in_batches, visit_each
from samedeal.hosting.log_kinds import TOURNAMENTS, UNREADABLE
from samedeal.hosting.repair import BAD_COPY, run_at_head
from samedeal.infra.archive.problems import BadCopy
from samedeal.infra.event_log import Head
from samedeal.infra.keys import RaceKeys
from samedeal.live.logs import NoSuchRace
from samedeal.live.store import Store
from samedeal.protocol.records import Fault
from samedeal.race.transitions import fold as fold_race
from samedeal.race.versions import NeedsNewerVersion
from samedeal.records.tournaments.faults import Unsound
from samedeal.records.tournaments.judge import judge_tournament
from samedeal.records.tournaments.races import Played, played
from samedeal.records.tournaments.record import counted_races, people_in
from samedeal.tournament.transitions import fold

_FAULTS = (NoSuchTournament, NeedsNewerVersion, BadCopy, *UNREADABLE)


async def audit_tournament(store: Store, tournament_id: str) -> Fault | None:
    """Its first fault. Its races are taken as they are stored, since an audit judges those too."""
    try:
        # First, so that every race whose end it has noted is read as ended.
        log = await TournamentLogs(store).read(tournament_id)
        races = {}
        for race_id in counted_races(log).values():
            with suppress(NoSuchRace):
                races[race_id] = await _played(store, race_id)
    except _FAULTS as error:
        return await _unreadable(store, tournament_id, error)
    try:
        judge_tournament(tournament_id, log, races, await store.players.names(people_in(log)))
    except Unsound as unsound:
        return unsound.fault
    return None


async def rebuild_tournaments(store: Store) -> dict[str, Fault]:
    """Repeats each one's effects, which also resumes it. Returns those that cannot be read."""

    async def rebuild(tournament_id: str) -> Fault | None:
        try:
            await _repeat_effects(store, TournamentKeys(tournament_id))
        except _FAULTS as error:
            return await _unreadable(store, tournament_id, error)
        return None

    return await visit_each("Tournaments", await TOURNAMENTS.ids(store), rebuild)


async def _repeat_effects(store: Store, keys: TournamentKeys) -> None:
    logs = TournamentLogs(store)
    while True:
        tail = await logs.catch_up(keys, Head())
        state = fold(map(logs.aggregate.codec.decode, tail.entries))
        # A cancelled tournament would never expire if each rebuild gave it another day.
        commands = [each for each in effects(keys, None, state) if each[0] != "PEXPIRE"]
        if await run_at_head(store, keys, bytes(tail.head), commands):
            break
    # A backup may hold a race's end, but not yet the tournament's note of it.
    races = [RaceKeys(race_id_for(state, group)) for group, _ in state.open_fixtures()]
    await in_batches(
        store.database.call("ZADD", each.shared(REPORTS), state.at, each.id) for each in races
    )


async def _played(store: Store, race_id: str) -> Played | Fault:
    try:
        log = await store.logs.read(race_id)
        return played(fold_race(log), log)
    except BadCopy as problem:
        return Fault(BAD_COPY, problem.cause, None)
    except UNREADABLE:
        return Fault("damaged", "The race's log cannot be read.", None)


async def _unreadable(store: Store, tournament_id: str, error: Exception) -> Fault | None:
    if isinstance(error, NeedsNewerVersion):
        message = f"It needs a newer Samedeal: this one does not know {error.unknown}."
        return Fault("unknown_version", message, None)
    if isinstance(error, BadCopy):
        return Fault(BAD_COPY, error.cause, None)
    # One that was cancelled may have expired since it was listed.
    keys = TournamentKeys(tournament_id)
    is_stored = await store.database.call("EXISTS", keys.log)
    if is_stored or await TournamentLogs(store).stored_head(keys):
        return Fault("damaged", "The log is damaged, and cannot be read.", None)
    return None
