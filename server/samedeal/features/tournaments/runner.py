"""Starts tournaments' rounds and opens their races, also with nobody connected."""

import asyncio
from contextlib import aclosing

from samedeal.features.deals.reserves import Reserves
from samedeal.features.ratings.rankings import read_ratings
from samedeal.features.results.derived import DerivedStore
from samedeal.features.tournaments.deals import find_ahead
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
CHECK_RACES_AFTER_MS = 15_000
_LOOK_WHILE_DEALING_S = 0.25
_LOOK_AGAIN_S = 0.05
_LOOK_AFTER_WORK_MS = 20


class _Openings:
    """A task for each race that is being opened. Its deal may take minutes to find."""

    def __init__(self, races: TournamentRaces, tournament_id: str) -> None:
        self.tasks: dict[int, asyncio.Task[None]] = {}
        self._races = races
        self._id = tournament_id

    async def follow(self, state: Tournament, check_all: bool) -> None:
        """Start the tasks that are missing, and end those whose races are no longer wanted."""
        wanted = {fixture.number: group for group, fixture in state.open_fixtures()}
        await self._cancel(self.tasks.keys() - wanted.keys())
        for number, group in wanted.items():
            if number not in self.tasks and (check_all or not group.fixtures[-1].race):
                self.tasks[number] = asyncio.create_task(self._races.open(self._id, state, group))

    async def wait(self) -> None:
        done, _ = await asyncio.wait(self.tasks.values(), timeout=_LOOK_WHILE_DEALING_S)
        for task in done:
            task.result()
        self.tasks = {number: task for number, task in self.tasks.items() if task not in done}

    async def aclose(self) -> None:
        await self._cancel(set(self.tasks))

    async def _cancel(self, numbers: set[int]) -> None:
        tasks = [self.tasks.pop(number) for number in numbers]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Runner:
    """One node at a time works on a tournament. Two would do no harm, but would waste deals."""

    def __init__(
        self,
        store: Store,
        logs: TournamentLogs,
        tournaments: Tournaments,
        races: TournamentRaces,
        reserves: Reserves,
        derived: DerivedStore,
    ) -> None:
        self._store = store
        self._logs = logs
        self._tournaments = tournaments
        self._races = races
        self._reserves = reserves
        self._derived = derived

    async def run(self) -> None:
        self._store.timers.not_scanned.add(SCHEDULE)
        await Sweeper(self._store.timers, SCHEDULE, self.work).run()

    async def start_round(self, tournament_id: str, by: str | None, number: int) -> Tournament:
        """For the organiser, or without a player when its time has come."""
        state = await self._without_barred(tournament_id)
        ratings: dict[str, int] = {}
        if state.knockout and not state.rounds:
            game = state.plan_for(1).settings.game
            found = await read_ratings(self._derived, [(game, each) for each in state.active])
            ratings = {player: rating.value for (_, player), rating in found.items()}
        return await self._tournaments.command(tournament_id, by, StartRound(number, ratings))

    async def work(self, tournament_id: str) -> None:
        """Do all that is due, unless another node is doing it."""
        keys = TournamentKeys(tournament_id)
        lease = Lease(self._store.database, keys.own("tournament-lease"))
        if not await lease.take():
            return
        try:
            await lease.keep_during(self._work(keys))
        except NoSuchTournament:
            await self._logs.reschedule(keys, Head(), None)
        # A change that came while the lease was being freed has found every node barred from it.
        self._store.timers.wake(
            keys.partition, SCHEDULE, self._store.clock.now() + _LOOK_AFTER_WORK_MS
        )

    async def _work(self, keys: TournamentKeys) -> None:
        """Until nothing is left to do for the log as it stands."""
        state = await self._without_barred(keys.id)
        check_all = self._store.clock.now() - state.at >= CHECK_RACES_AFTER_MS
        async with aclosing(_Openings(self._races, keys.id)) as openings:
            while True:
                room, now = self._tournaments.room(keys.id), self._store.clock.now()
                state, head = room.state, room.head
                await openings.follow(state, check_all)
                await self._call_off_void_races(room, state)
                check_all = False
                if state.next_round_at is not None and now >= state.next_round_at:
                    await self.start_round(keys.id, None, len(state.rounds) + 1)
                    continue
                if openings.tasks:
                    await openings.wait()
                elif await self._logs.reschedule(keys, head, await self._next_at(keys, state, now)):
                    return
                else:
                    # The log has grown. A crowd's joins share the next look.
                    await asyncio.sleep(_LOOK_AGAIN_S)
                await self._tournaments.state(keys.id)

    async def _next_at(self, keys: TournamentKeys, state: Tournament, now: int) -> int | None:
        check_at = now + CHECK_RACES_AFTER_MS if state.open_fixtures() else None
        search_at = await find_ahead(self._reserves, keys.id, state, now)
        times = (check_at, search_at, state.next_round_at, state.deadline)
        return min(filter(None, times), default=None)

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
