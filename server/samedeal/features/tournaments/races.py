"""Creates a tournament's races, and tells it how they ended. Every step may be repeated.

A race is in the tournament's log before it exists, and its id follows from that entry. So a crash
between the two neither loses a race nor makes it twice.
"""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from samedeal.features.deals.dealer import Dealer
from samedeal.features.tournaments.logs import NoSuchTournament, race_id_for
from samedeal.features.tournaments.tournaments import Tournaments
from samedeal.infra.event_log import Effect
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Unavailable
from samedeal.infra.sweeper import Sweeper
from samedeal.infra.timers import wake_up
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Leave
from samedeal.race import events
from samedeal.race.commands import CallOff, Evict
from samedeal.race.state import Race
from samedeal.tournament.commands import Bar, Command, NoteEnded, NoteOpened
from samedeal.tournament.decisions import MOST_REPLAYS
from samedeal.tournament.races import outcome_of, plan_race, seating
from samedeal.tournament.state import Group, Round, Tournament

# A partition's sorted set of the races whose tournaments have yet to hear of their end.
REPORTS = "tournament-reports"
# With this after its id, a race has started without somebody who was not ready in time.
_LATE_START = ":late"
_RETRY_S = 0.5


def index_report(keys: RaceKeys, race: Race) -> Iterator[Effect]:
    if race.created.assignment and (race.over or _started_late(race)):
        yield "ZADD", keys.shared(REPORTS), race.at, keys.id + ("" if race.over else _LATE_START)
        yield wake_up(keys.partition, REPORTS, race.at)


class TournamentRaces:
    def __init__(self, hub: Hub, tournaments: Tournaments, dealer: Dealer) -> None:
        self._hub = hub
        self._store = hub.store
        self._tournaments = tournaments
        self._dealer = dealer

    async def run(self) -> None:
        await Sweeper(self._store.timers, REPORTS, self.take_report).run()

    async def open(self, tournament_id: str, state: Tournament, group: Group) -> None:
        """Make sure that a group's latest race exists and is noted, and so is its end.

        It waits out an outage with the deal in hand, since each new try would use one up.
        """
        keys, number = RaceKeys(race_id_for(state, group)), group.fixtures[-1].number
        running, deal = state.rounds[-1], None
        while True:
            with suppress(Unavailable):
                last = await self._store.logs.last_event(keys)
                if isinstance(last, events.Finished | events.Cancelled):
                    return await self._report(keys, await self._hub.race(keys.id))
                if last is None:
                    deal = await self._deal(tournament_id, running) if deal is None else deal
                    plan = plan_race(tournament_id, state, running, group, number, deal)
                    await self._hub.create(plan, seating(state, group), keys.id)
                return await self._announce(tournament_id, group, keys.id)
            await asyncio.sleep(_RETRY_S)

    async def call_off(self, state: Tournament, group: Group) -> None:
        with suppress(NoSuchRace):
            await self._hub.command(race_id_for(state, group), None, CallOff())

    async def take_report(self, item: str) -> None:
        keys = RaceKeys(item.removesuffix(_LATE_START))
        handle = self._report if item == keys.id else self._judge_late_start
        with suppress(NoSuchRace, NoSuchTournament):
            await handle(keys, await self._hub.race(keys.id))
        await self._store.database.call("ZREM", keys.shared(REPORTS), item)

    async def _deal(self, tournament_id: str, running: Round) -> str | int:
        settings, named = running.plan.settings, running.plan.named_deal
        if named is not None:
            return named
        return await self._dealer.reserved_seed(settings.game, settings.deal, tournament_id)

    async def _announce(self, tournament_id: str, group: Group, race_id: str) -> None:
        """The race also hears of what has happened to its round and players while it was dealt."""
        number = group.fixtures[-1].number
        state = await self._tournaments.command(tournament_id, None, NoteOpened(number, race_id))
        if any(number in void.group_of for void in state.void):
            await self.call_off(state, group)
        for player in group.players:
            if (entrant := state.entrants[player]).removed or entrant.withdrawn:
                # A race that has started refuses a leaver, whose run stands.
                with suppress(Refusal):
                    await self._hub.command(
                        race_id, player, Evict() if entrant.removed else Leave()
                    )

    async def _judge_late_start(self, keys: RaceKeys, race: Race) -> None:
        """Nobody is left out for an outage. The race is called off, and another is opened."""
        group = await self._waiting_group(race)
        if (
            group
            and _started_late(race)
            and sum(each.again for each in group.fixtures) < MOST_REPLAYS
            and await self._was_out_of_reach(keys, race, group)
        ):
            await self._hub.command(keys.id, None, CallOff())

    async def _report(self, keys: RaceKeys, race: Race) -> None:
        """A failover may have lost the race's end, and then it is reported when it ends again."""
        assignment = race.created.assignment
        if not (assignment and race.over):
            return
        tournament_id, number, outage = assignment.tournament, assignment.number, False
        if race.cancelled and (group := await self._waiting_group(race)):
            outage = bool(race.cancelled.by) or await self._was_out_of_reach(keys, race, group)
            # A race that is called off expires, but this one is part of the record.
            if race.cancelled.by:
                for key in (keys.log, keys.head):
                    await self._store.database.call("PERSIST", key)
        # First, so that a match is not carried on with somebody who has been banned.
        barred = await self._store.players.barred(assignment.players)
        commands: tuple[Command, ...] = (
            *map(Bar, barred),
            NoteOpened(number, keys.id),
            NoteEnded(number, keys.id, outcome_of(race), outage),
        )
        await asyncio.gather(*(self._tournaments.command(tournament_id, None, c) for c in commands))

    async def _waiting_group(self, race: Race) -> Group | None:
        """The group that is waiting for this race's result."""
        assignment = race.created.assignment
        assert assignment
        running = (await self._tournaments.state(assignment.tournament)).running_round
        if running is None or assignment.number not in running.group_of:
            return None
        group = running.groups[running.group_of[assignment.number]]
        return group if group.racing and group.fixtures[-1].number == assignment.number else None

    async def _was_out_of_reach(self, keys: RaceKeys, race: Race, group: Group) -> bool:
        """Whether its players were never told of its lobby, or an outage ran into that."""
        return not group.fixtures[-1].race or await self._store.outages.ran_into_lobby(keys, race)


def _started_late(race: Race) -> bool:
    """Its lobby's time ran out, and it is being raced by those who were ready."""
    countdown_at = race.starts_at - race.settings.countdown_s * 1000
    return not race.over and countdown_at >= race.lobby.start_by
