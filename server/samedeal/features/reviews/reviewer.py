"""Has the solver go through each run of a finished race, once, and keeps what it finds."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import aclosing
from time import process_time

from msgspec.structs import replace

from samedeal.features.reviews.storage import Reviews
from samedeal.infra.background_tasks import BackgroundTasks
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.live.hub import Hub
from samedeal.protocol.bots import RaceReview, SeatReview
from samedeal.protocol.errors import Refusal
from samedeal.race.events import Created, Dealt, SeatCommand
from samedeal.race.evolving import begin, evolve
from samedeal.race.secrecy import require_revealed
from samedeal.race.state import Race, Seat
from samedeal.records.positions import commands_of
from samedeal.solver.review import review

# Processor seconds: for each run at a glance, for a closer look where that left doubt, and in all.
GLANCE_S, CLOSER_LOOK_S, RACE_BUDGET_S = 0.4, 3.0, 30.0
RACES_AT_ONCE = 32

_ANSWER_WITHIN_S = 2


class Reviewer:
    def __init__(self, hub: Hub, jobs: JobQueue) -> None:
        self._hub = hub
        self._jobs = jobs
        self._reviews = Reviews(hub.store.database)
        self._errands = BackgroundTasks(self._review_alone)

    async def run(self) -> None:
        async with aclosing(self._errands):
            await asyncio.Future()

    async def review(self, race_id: str, charge: Callable[[], None]) -> RaceReview:
        """What is known by now. `charge` is called, and may refuse, before any work is begun."""
        race = await self._hub.race(race_id)
        require_revealed(race, self._hub.store.clock.now())
        if (found := await self._found(race_id, race)).complete:
            return found
        running = self._errands.running
        if not await self._reviews.lease(race_id).is_taken() and race_id not in running:
            if len(running) >= RACES_AT_ONCE:
                raise Refusal("unavailable", "The solver is busy. Try again shortly.", 5000)
            charge()
            self._errands.start(race_id)
        if task := running.get(race_id):
            await asyncio.wait([task], timeout=_ANSWER_WITHIN_S)
        return await self._found(race_id, race)

    async def _found(self, race_id: str, race: Race) -> RaceReview:
        found = await self._reviews.read(race_id)
        for number, seat in race.seats.items():
            if seat.status == "won":
                found[number] = SeatReview(number, "won", seat.commands, None, [])
        return RaceReview(len(found) == len(race.seats), [found[each] for each in sorted(found)])

    async def _review_alone(self, race_id: str) -> None:
        lease = self._reviews.lease(race_id)
        if await lease.take():
            await lease.keep_during(self._review_missing_runs(race_id))

    async def _review_missing_runs(self, race_id: str) -> None:
        race = await self._hub.race(race_id)
        done = {each.seat for each in (await self._found(race_id, race)).seats}
        missing = [number for number in race.seats if number not in done]
        doubtful = []
        for number in missing:
            first = await self._examine(race, number, GLANCE_S)
            if first.outcome == "unknown":
                doubtful.append(first)
            else:
                await self._reviews.add(race_id, first)

        closer_looks = (RACE_BUDGET_S - GLANCE_S * len(missing)) // CLOSER_LOOK_S
        doubtful.sort(key=lambda each: race.seats[each.seat].bot)
        for place, found in enumerate(doubtful):
            if place < closer_looks:
                found = await self._examine(race, found.seat, CLOSER_LOOK_S)
            await self._reviews.add(race_id, found)

    async def _examine(self, race: Race, number: int, seconds: float) -> SeatReview:
        run = (race.created, race.dealt, number, commands_of(race.seats[number]))
        return await self._jobs.run(review_run, *run, seconds, priority=Priority.NORMAL, long=True)


def review_run(
    created: Created, dealt: Dealt, number: int, commands: Sequence[SeatCommand], seconds: float
) -> SeatReview:
    """The time is the processor's, so that a busy machine does not keep a worse review."""
    race = begin(created, dealt)
    race = replace(race, seats={number: Seat("", False, None, race.opening, 0, "racing")})
    tables = [race.opening]
    for command in commands:
        race = evolve(race, command)
        tables.append(race.seats[number].table)
    until = process_time() + seconds
    found = review(tables, lambda: process_time() > until)
    line = [str(move) for move in found.line]
    return SeatReview(number, found.outcome, found.winnable_after, found.lost_after, line)
