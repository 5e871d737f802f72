"""Runs the solver once over each run of a finished race, and stores the results."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from time import process_time

from msgspec import msgpack
from msgspec.structs import replace

from samedeal.infra.background_tasks import BackgroundTasks
from samedeal.infra.clock import DAY_MS
from samedeal.infra.event_log import Effect
from samedeal.infra.jobs import JobQueue, Priority
from samedeal.infra.keys import RaceKeys
from samedeal.infra.redis.database import Script
from samedeal.infra.redis.leases import Lease
from samedeal.live.finished import FinishedRace
from samedeal.live.hub import Hub
from samedeal.protocol.bots import RaceReview, SeatReview
from samedeal.protocol.errors import Refusal
from samedeal.race.events import Created, Dealt, SeatCommand
from samedeal.race.state import Race, Seat
from samedeal.race.transitions import begin, evolve
from samedeal.records.positions import commands_of
from samedeal.solver.review import review

# Processor seconds: for each run, again for a run that is still undecided, and for the race.
FIRST_PASS_S, SECOND_PASS_S, RACE_BUDGET_S = 0.4, 3.0, 30.0
RACES_AT_ONCE = 32
KEPT_MS = 7 * DAY_MS

_ANSWER_WITHIN_S = 2

_SAVE = Script(__package__, "save")


def drop_review(keys: RaceKeys) -> Iterator[Effect]:
    yield "UNLINK", keys.own("review")


class Reviewer:
    """Reviews are derived from a race's log, so a missing one is made again."""

    def __init__(self, hub: Hub, jobs: JobQueue) -> None:
        self._hub = hub
        self._jobs = jobs
        self._database = hub.store.database
        self._tasks = BackgroundTasks()

    async def run(self) -> None:
        async with aclosing(self._tasks):
            await asyncio.Future()

    async def review(self, race_id: str, charge: Callable[[], None]) -> RaceReview:
        """What is known by now. `charge` is called, and may refuse, before any work is begun."""
        finished = await self._hub.revealed(race_id)
        if (found := await self._known(finished)).complete:
            return found
        running = self._tasks.running
        if not await self._lease(race_id).is_taken() and race_id not in running:
            if len(running) >= RACES_AT_ONCE:
                raise Refusal.of("solver_busy", retry_after_ms=5000)
            charge()
            self._tasks.start(race_id, self._review_under_lease, race_id)
        if task := running.get(race_id):
            await asyncio.wait([task], timeout=_ANSWER_WITHIN_S)
        return await self._known(finished)

    async def _known(self, finished: FinishedRace) -> RaceReview:
        """The stored reviews. A run that was won needs none."""
        stored = await self._database.call("HVALS", RaceKeys(finished.id).own("review"))
        reviews = (msgpack.decode(each, type=SeatReview) for each in stored)
        race, found = finished.race, {each.seat: each for each in reviews}
        for number, seat in race.seats.items():
            if seat.status == "won":
                found[number] = SeatReview(number, "won", seat.commands, None, [])
        return RaceReview(len(found) == len(race.seats), [found[each] for each in sorted(found)])

    def _lease(self, race_id: str) -> Lease:
        return Lease(self._database, RaceKeys(race_id).own("review-lease"))

    async def _review_under_lease(self, race_id: str) -> None:
        lease = self._lease(race_id)
        if await lease.take():
            await lease.keep_during(self._review_missing_runs(race_id))

    async def _review_missing_runs(self, race_id: str) -> None:
        finished = await self._hub.revealed(race_id)
        race = finished.race
        done = {each.seat for each in (await self._known(finished)).seats}
        missing = [number for number in race.seats if number not in done]
        undecided = []
        for number in missing:
            first = await self._review_seat(race, number, FIRST_PASS_S)
            if first.outcome == "unknown":
                undecided.append(first)
            else:
                await self._save(finished, first)

        second_passes = (RACE_BUDGET_S - FIRST_PASS_S * len(missing)) // SECOND_PASS_S
        undecided.sort(key=lambda each: race.seats[each.seat].bot)
        for place, found in enumerate(undecided):
            if place < second_passes:
                found = await self._review_seat(race, found.seat, SECOND_PASS_S)
            await self._save(finished, found)

    async def _save(self, finished: FinishedRace, review: SeatReview) -> None:
        """A failover may have changed the race's ending while the solver worked."""
        if (await self._hub.revealed(finished.id)).head == finished.head:
            key = RaceKeys(finished.id).own("review")
            await self._database.run(_SAVE, (key,), review.seat, msgpack.encode(review), KEPT_MS)

    async def _review_seat(self, race: Race, number: int, seconds: float) -> SeatReview:
        run = (race.created, race.dealt, number, commands_of(race.seats[number]))
        return await self._jobs.run(review_run, *run, seconds, priority=Priority.NORMAL, long=True)


def review_run(
    created: Created, dealt: Dealt, number: int, commands: Sequence[SeatCommand], seconds: float
) -> SeatReview:
    """`seconds` is processor time, so that a busy machine does not store a worse review."""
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
