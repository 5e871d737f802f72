"""Takes one race's requests in turns: decide, append, and only then tell anyone."""

import asyncio
from functools import lru_cache
from itertools import count
from typing import NoReturn

import structlog

from samedeal.infra import metrics
from samedeal.infra.keys import RaceKeys
from samedeal.live.batch import Answer, Change, PendingBatch
from samedeal.live.entries import Head
from samedeal.live.logs import DamagedLog, NoSuchRace
from samedeal.live.replica import RaceReplica
from samedeal.live.store import Store
from samedeal.live.viewer import RejectedMessage, Request, Viewer
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close
from samedeal.protocol.to_server import Numbered, Sync
from samedeal.race.commands import Interrupt
from samedeal.race.state import Race

_REQUESTS_A_TURN = 128
_UNANSWERED_A_VIEWER = 64

log = structlog.get_logger()


@lru_cache(maxsize=1024)
def _report_damage(race_id: str) -> None:
    """Once for each race, since an overdue one is read again every second."""
    log.error("race_damaged", race=race_id, cure="Run samedeal repair.")


class Room:
    """One turn runs at a time, so a race never has two appends in flight from one node."""

    def __init__(self, keys: RaceKeys, store: Store) -> None:
        self.replica = RaceReplica(keys, store)
        self.stale = True
        self._store = store
        self._loop = asyncio.get_running_loop()
        self._requests: list[Request] = []
        self._woken = False
        self._worker: asyncio.Task[None] | None = None
        self._nap: asyncio.Future[None] | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at: int | None = None

    @property
    def busy(self) -> bool:
        return self._worker is not None and self._nap is None

    def submit(self, request: Request) -> None:
        self._requests.append(request)
        if viewer := request.viewer:
            viewer.unanswered += 1
            if viewer.unanswered == _UNANSWERED_A_VIEWER:
                viewer.link.hold(True)
        self._wake()

    def refresh(self) -> None:
        """Read the log again, and apply what is due."""
        self.stale = True
        self._wake()

    async def aclose(self) -> None:
        while self.busy:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        self.close()

    def close(self) -> None:
        """For a room that is not busy."""
        self._set_alarm(None)
        if self._worker:
            self._worker.cancel()
        self._worker = self._nap = None

    def _set_alarm(self, deadline: int | None) -> None:
        if deadline == self._alarm_at:
            return
        if self._alarm:
            self._alarm.cancel()
        self._alarm, self._alarm_at = None, deadline
        if deadline is not None:
            delay_ms = max(deadline - self._store.clock.now(), 0) + 1
            self._alarm = self._loop.call_later(delay_ms / 1000, self._ring)

    def _ring(self) -> None:
        self._alarm = self._alarm_at = None
        self._wake()

    def _wake(self) -> None:
        self._woken = True
        if nap := self._nap:
            self._nap = None
            nap.set_result(None)
        elif self._worker is None:
            self._worker = self._loop.create_task(self._work())

    async def _work(self) -> NoReturn:
        """It naps between turns, which costs less than a new task for each."""
        while True:
            if not (self._woken or self._requests):
                self._nap = self._loop.create_future()
                await self._nap
            self._woken = False
            batch = self._requests[:_REQUESTS_A_TURN]
            del self._requests[:_REQUESTS_A_TURN]
            try:
                self._commit(await self._turn(batch))
            except Refusal as refusal:
                self._fail(batch, refusal)
            except Exception as error:
                if isinstance(error, DamagedLog):
                    _report_damage(self.replica.keys.id)
                else:
                    log.exception("race_failed", race=self.replica.keys.id)
                self.replica.head = Head()
                self._fail(batch, Refusal("unavailable", "The server cannot read this race.", 5000))

    async def _turn(self, batch: list[Request]) -> PendingBatch:
        """Every answer rests on an append that won, or on a read made after the request came."""
        replica, just_read = self.replica, False
        for attempt in count():
            if self.stale:
                self.stale, just_read = False, True
                await replica.catch_up()
            draft = self._draft(batch)
            if draft.race.status == "finished" and draft.events and draft.race.rated:
                outage = await self._store.deadlines.last_outage(replica.keys)
                draft = self._draft(batch, interrupted=outage > draft.race.starts_at)
            if not (draft.events or just_read):
                self.stale = True
                continue
            if draft.shows_names:
                await replica.load_names(draft.events)
            if not draft.events:
                break
            if head := await self._store.logs.append(
                replica.keys,
                replica.head,
                draft.events,
                replica.race,
                draft.race,
                insist=attempt > 0,
            ):
                replica.head = head
                metrics.EVENTS.inc(len(draft.events))
                break
            metrics.CONFLICTS.inc()
            self.stale = True
        return draft

    def _draft(self, batch: list[Request], interrupted: bool = False) -> PendingBatch:
        draft = PendingBatch(self.replica.race, self._store.clock.now())
        if interrupted:
            draft.consider(Request(None, Interrupt()))
        draft.apply_due()
        for request in batch:
            draft.consider(request)
        return draft

    def _commit(self, draft: PendingBatch) -> None:
        for step in draft.steps:
            if isinstance(step, Change):
                self.replica.show(step)
            else:
                self._answer(step)
        self._set_alarm(draft.race.deadline)

    def _answer(self, answer: Answer) -> None:
        request, race, refusal = answer.request, answer.race, answer.refusal
        if (viewer := request.viewer) and self._answered(viewer):
            if refusal:
                viewer.conflicted |= refusal.code == "conflict"
                self._reject(viewer, request, refusal, race)
            elif isinstance(request.question, Sync):
                viewer.conflicted = False
                self.replica.audience.welcome(viewer, race, self.replica.context())
        if (future := request.future) and not future.done():
            future.set_exception(refusal) if refusal else future.set_result(race)

    def _fail(self, batch: list[Request], refusal: Refusal) -> None:
        """An append may have landed all the same. The next read tells, and reports it."""
        self.stale = True
        if isinstance(refusal, NoSuchRace):
            for listener in self.replica.audience:
                listener.link.close(Close.NOT_FOUND)
        for request in batch:
            viewer = request.viewer
            if viewer and self._answered(viewer) and viewer in self.replica.audience:
                self._reject(viewer, request, refusal, self.replica.race)
            if request.future and not request.future.done():
                request.future.set_exception(refusal)

    def _reject(self, viewer: Viewer, request: Request, refusal: Refusal, race: Race) -> None:
        n = request.question.n if isinstance(request.question, Numbered | RejectedMessage) else None
        metrics.REFUSALS.labels(refusal.code).inc()
        self.replica.audience.reject(viewer, n, refusal, race)

    @staticmethod
    def _answered(viewer: Viewer) -> bool:
        """Count an answer, and say whether the viewer is still there to get it."""
        viewer.unanswered -= 1
        if viewer.unanswered == _UNANSWERED_A_VIEWER - 1:
            viewer.link.hold(False)
        return not viewer.gone
