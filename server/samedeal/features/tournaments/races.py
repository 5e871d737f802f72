"""Creates a tournament's races, and tells it how they ended. Every step may be repeated.

A race is in the tournament's log before it exists, and its id follows from that entry. So a crash
between the two neither loses a race nor makes it twice.
"""

from collections.abc import Iterator
from contextlib import suppress

from samedeal.features.deals.dealer import Dealer
from samedeal.features.tournaments.logs import NoSuchTournament
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys, derived_id
from samedeal.infra.sweeper import Sweeper
from samedeal.infra.timers import wake_up
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.race import events
from samedeal.race.commands import CallOff
from samedeal.race.state import Race
from samedeal.tournament.commands import Bar, NoteEnded, NoteOpened
from samedeal.tournament.races import outcome_of, plan_race, seating
from samedeal.tournament.state import Group, Round, Tournament

# A partition's sorted set of the races whose tournaments have yet to hear of their end.
REPORTS = "tournament-reports"


def index_report(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.created.assignment and race.over:
        yield "ZADD", keys.shared(REPORTS), race.at, keys.id
        yield wake_up(keys.partition, REPORTS, race.at)


def race_id_for(state: Tournament, group: Group) -> str:
    """For a group's latest race. The players count too, since a failover can reuse a number."""
    return derived_id(f"{state.created.lot}:{group.fixtures[-1].number}:{' '.join(group.players)}")


class TournamentRaces:
    def __init__(self, hub: Hub, tournaments: Tournaments, dealer: Dealer) -> None:
        self._hub = hub
        self._store = hub.store
        self._tournaments = tournaments
        self._dealer = dealer

    async def run(self) -> None:
        await Sweeper(self._store.timers, REPORTS, self._take_report).run()

    async def open(self, tournament_id: str, state: Tournament, group: Group) -> None:
        """Make sure that a group's latest race exists and is noted, and so is its end."""
        keys, number = RaceKeys(race_id_for(state, group)), group.fixtures[-1].number
        last = await self._store.logs.last_event(keys)
        if isinstance(last, events.Finished | events.Cancelled):
            return await self._report(keys, await self._hub.race(keys.id))
        if last is None:
            running = state.rounds[-1]
            seed = await self._seed(tournament_id, running)
            plan = plan_race(tournament_id, state, running, group, number, seed)
            await self._hub.create(plan, seating(state, group), keys.id)
        await self._tournaments.command(tournament_id, None, NoteOpened(number, keys.id))
        return None

    async def call_off(self, state: Tournament, group: Group) -> None:
        with suppress(NoSuchRace):
            await self._hub.command(race_id_for(state, group), None, CallOff())

    async def _seed(self, tournament_id: str, running: Round) -> str:
        settings, named = running.plan.settings, running.plan.seed
        if named is not None:
            return named
        return await self._dealer.seed(settings.game, settings.deal, asker=tournament_id)

    async def _take_report(self, race_id: str) -> None:
        keys = RaceKeys(race_id)
        with suppress(NoSuchRace, NoSuchTournament):
            await self._report(keys, await self._hub.race(race_id))
        await self._store.database.call("ZREM", keys.shared(REPORTS), race_id)

    async def _report(self, keys: RaceKeys, race: Race) -> None:
        """A failover may have lost the race's end, and then it is reported when it ends again."""
        assignment = race.created.assignment
        if not (assignment and race.over):
            return
        tournament_id, number = assignment.tournament, assignment.number
        outage = race.status == "cancelled" and await self._store.outages.ran_into(keys, race)
        # First, so that a match is not carried on with somebody who has been banned.
        for player in await self._store.players.barred(assignment.players):
            await self._tournaments.command(tournament_id, None, Bar(player))
        await self._tournaments.command(tournament_id, None, NoteOpened(number, keys.id))
        ended = NoteEnded(number, keys.id, outcome_of(race), outage)
        await self._tournaments.command(tournament_id, None, ended)
