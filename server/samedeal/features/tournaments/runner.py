"""Starts tournaments' rounds and opens their races, also with nobody connected."""

import asyncio

from samedeal.features.ratings.rankings import read_ratings
from samedeal.features.results.derived import DerivedStore
from samedeal.features.tournaments.logs import (
    SCHEDULE,
    NoSuchTournament,
    TournamentKeys,
    TournamentLogs,
)
from samedeal.features.tournaments.races import TournamentRaces
from samedeal.features.tournaments.room import TournamentRoom
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.infra.event_log import Head
from samedeal.infra.redis.leases import Lease
from samedeal.infra.sweeper import Sweeper
from samedeal.live.store import Store
from samedeal.tournament.commands import Bar, StartRound
from samedeal.tournament.state import Tournament

# A race reports its own end. This look finds what a failover or a restored backup has lost.
_CHECK_RACES_AFTER_MS = 15_000
_LOOK_WHILE_DEALING_S = 0.25


class Runner:
    """One node at a time works on a tournament. Two would do no harm, but would waste deals."""

    def __init__(
        self,
        store: Store,
        logs: TournamentLogs,
        tournaments: Tournaments,
        races: TournamentRaces,
        derived: DerivedStore,
    ) -> None:
        self._store = store
        self._logs = logs
        self._tournaments = tournaments
        self._races = races
        self._derived = derived

    async def run(self) -> None:
        await Sweeper(self._store.timers, SCHEDULE, self._work_under_lease).run()

    async def start_round(self, tournament_id: str, by: str | None, number: int) -> Tournament:
        """For the organiser, or without a player when its time has come."""
        state = await self._without_barred(tournament_id)
        ratings: dict[str, int] = {}
        if state.knockout and not state.rounds:
            game = state.plan_for(1).settings.game
            found = await read_ratings(self._derived, [(game, each) for each in state.active])
            ratings = {player: rating.value for (_, player), rating in found.items()}
        return await self._tournaments.command(tournament_id, by, StartRound(number, ratings))

    async def _work_under_lease(self, tournament_id: str) -> None:
        keys = TournamentKeys(tournament_id)
        lease = Lease(self._store.database, keys.own("tournament-lease"))
        if await lease.take():
            try:
                await lease.keep_during(self._work(keys))
            except NoSuchTournament:
                await self._logs.reschedule(keys, Head(), None)

    async def _work(self, keys: TournamentKeys) -> None:
        """Until nothing is left to do for the log as it stands."""
        while True:
            state = await self._without_barred(keys.id)
            room, now = self._tournaments.room(keys.id), self._store.clock.now()
            head = room.head
            if room.state is not state:
                continue
            await self._call_off_void_races(room, state)
            if state.next_round_at is not None and now >= state.next_round_at:
                await self.start_round(keys.id, None, len(state.rounds) + 1)
                continue
            await self._open_races(keys.id, state, now - state.at >= _CHECK_RACES_AFTER_MS)
            check_at = now + _CHECK_RACES_AFTER_MS if state.open_fixtures() else None
            at = check_at or state.next_round_at or state.deadline
            if await self._logs.reschedule(keys, head, at):
                return

    async def _without_barred(self, tournament_id: str) -> Tournament:
        state = await self._tournaments.state(tournament_id)
        entrants = [player for player, entrant in state.entrants.items() if not entrant.removed]
        if entrants and not state.over:
            for player in await self._store.players.barred(entrants):
                state = await self._tournaments.command(tournament_id, None, Bar(player))
        return state

    async def _call_off_void_races(self, room: TournamentRoom, state: Tournament) -> None:
        """A room remembers which it has seen to, so that they are not read after each change."""
        groups = (g for void in state.void[room.called_off :] for g in void.groups if g.racing)
        await asyncio.gather(*(self._races.call_off(state, group) for group in groups))
        room.called_off = len(state.void)

    async def _open_races(self, tournament_id: str, state: Tournament, check_all: bool) -> None:
        """Deals may take minutes to find, so it follows the log meanwhile."""
        tasks: dict[int, asyncio.Task[None]] = {}
        try:
            while True:
                wanted = {fixture.number: (g, fixture) for g, fixture in state.open_fixtures()}
                for number, (group, fixture) in wanted.items():
                    if number not in tasks and (check_all or not fixture.race):
                        opening = self._races.open(tournament_id, state, group)
                        tasks[number] = asyncio.create_task(opening)
                pending = [task for n, task in tasks.items() if n in wanted and not task.done()]
                if not pending:
                    return
                done, _ = await asyncio.wait(pending, timeout=_LOOK_WHILE_DEALING_S)
                for task in done:
                    task.result()
                state, check_all = await self._tournaments.state(tournament_id), False
        finally:
            for task in tasks.values():
                task.cancel()
            await asyncio.gather(*tasks.values(), return_exceptions=True)
