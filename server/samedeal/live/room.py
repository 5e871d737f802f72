"""One aggregate, such as a race, on this node: decide, append, and only then publish."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Generic, NoReturn, Protocol, TypeVar

import structlog
from msgspec import Struct
from msgspec.structs import replace

from samedeal.infra import metrics
from samedeal.infra.event_log import Aggregate, Event, EventLog, Head, State, Tail
from samedeal.infra.keys import LogKeys
from samedeal.infra.redis.database import ScriptError
from samedeal.live.connection import Connection, Link, RejectedMessage, number_of
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close
from samedeal.protocol.to_server import Numbered, Say, Sync

_REQUESTS_A_BATCH = 128
# When a read finds more events than this, viewers get a snapshot and not each event.
_MOST_EVENTS_SHOWN = 500
# A client that connects again may reach a newer node.
_CLOSED_BY = {"not_found": Close.NOT_FOUND, "needs_newer_version": Close.TRY_AGAIN_LATER}

log = structlog.get_logger()

_S = TypeVar("_S", contravariant=True)
_E = TypeVar("_E", contravariant=True)


class Audience(Protocol[_S, _E]):
    """The connections that have had a snapshot, and what each of them may be sent."""

    def __iter__(self) -> Iterator[Connection]: ...
    def welcome(self, connection: Connection, state: _S, /) -> None: ...
    def remove(self, connection: Connection) -> None: ...
    def publish(self, before: _S, event: _E, after: _S, /) -> None: ...
    def reject(self, connection: Connection, n: int | None, why: Refusal, state: _S, /) -> None: ...


class Request(Struct, Generic[State]):
    """A `Sync` only asks for the state. The answer goes to the future, or else to the link."""

    player: str | None
    command: object
    connection: Connection | None
    future: asyncio.Future[State] | None


class Change(Struct, Generic[State, Event]):
    before: State
    event: Event
    after: State


class Answer(Struct, Generic[State]):
    request: Request[State]
    state: State
    refusal: Refusal | None


class PendingBatch(Generic[State, Event]):
    """What some requests would do. `steps` are in the order in which viewers must learn of them."""

    __slots__ = ("_aggregate", "_now", "events", "out_of_step", "state", "steps", "syncs")

    def __init__(self, aggregate: Aggregate[State, Event], state: State, now: int) -> None:
        self.state = state
        self.events: list[Event] = []
        self.steps: list[Change[State, Event] | Answer[State]] = []
        self.out_of_step: dict[Connection, bool] = {}
        self.syncs = False
        self._aggregate = aggregate
        self._now = now if now > state.at else state.at
        self._apply(aggregate.due(state, self._now))

    def decide(self, player: str | None, command: object) -> None:
        """Apply a command, and all that is due after it. Raises `Refusal`."""
        self._apply(self._aggregate.decide(self.state, player, command, self._now))

    def decide_before_last_event(self, command: object) -> None:
        """For a last event that was due, and so follows again."""
        at = max(at for at, step in enumerate(self.steps) if isinstance(step, Change))
        last, *answers = self.steps[at:]
        assert isinstance(last, Change)
        del self.steps[at:], self.events[-1]
        self.state = last.before
        self.decide(None, command)
        self._apply(self._aggregate.due(self.state, self._now))
        self.steps += (replace(answer, state=self.state) for answer in answers)

    def answer(self, request: Request[State]) -> None:
        command, connection, refusal = request.command, request.connection, None
        if type(command) is RejectedMessage:
            refusal = command.refusal
        elif type(command) is Sync:
            self.syncs = True
            if connection:
                self.out_of_step[connection] = False
        elif (
            connection
            and self.out_of_step.get(connection, connection.out_of_step)
            and isinstance(command, Numbered)
        ):
            refusal = Refusal.of("out_of_step")
        elif type(command) is not Say:
            try:
                timed = connection.with_round_trip(command) if connection else command
                self.decide(request.player, timed)
            except Refusal as raised:
                refusal = raised.with_traceback(None)
                if connection and refusal.code == "conflict":
                    self.out_of_step[connection] = True
        self.steps.append(Answer(request, self.state, refusal))

    def _apply(self, event: Event | None) -> None:
        while event:
            before, self.state = self.state, self._aggregate.evolve(self.state, event)
            self.events.append(event)
            self.steps.append(Change(before, event, self.state))
            event = self._aggregate.due(self.state, self._now)


class Room(Generic[State, Event]):
    """Only its loop changes `state` and `head`. There is no `state` while `head` is empty.

    One batch runs at a time, so a log never has two appends in flight from one node.
    """

    state: State
    # The types of event for which the `_prepare` methods are called.
    _prepared_for: frozenset[type] = frozenset()

    def __init__(
        self, keys: LogKeys, logs: EventLog[State, Event], audience: Audience[State, Event]
    ) -> None:
        self.keys = keys
        self.clock = logs.clock
        self.audience = audience
        self.head = Head()
        self.connections = 0
        self.stale = True
        self._logs = logs
        self._loop = asyncio.get_running_loop()
        self._requests: list[Request[State]] = []
        self._woken = False
        self._task: asyncio.Task[None] | None = None
        self._sleeping: asyncio.Future[None] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at: int | None = None

    @property
    def busy(self) -> bool:
        return bool(self._requests or (self._task and not self._sleeping))

    def start_from(self, state: State, head: Head) -> None:
        """Spares a new room the fold. It still reads the log from `head` on."""
        if not (self.head.length or self.busy):
            self.state, self.head = state, head

    def submit(self, command: object, connection: Connection) -> None:
        """The answer comes by the connection's link."""
        self._requests.append(Request(connection.player, command, connection, None))
        self._logs.group_commit.start(self._wake_for_requests)

    def ask(
        self, player: str | None, command: object, connection: Connection | None = None
    ) -> asyncio.Future[State]:
        """The state once the command is stored. Raises `Refusal`."""
        future: asyncio.Future[State] = self._loop.create_future()
        self._requests.append(Request(player, command, connection, future))
        self._wake()
        return future

    async def connect(self, link: Link, player: str | None, limited: bool) -> Connection:
        """A connection whose snapshot has been sent. The caller closes it."""
        connection = Connection(self, link, player, limited)
        self._count(connection, 1)
        try:
            await self._prepare_to_connect(player)
            # The read that registers this node for news must be the one behind the snapshot.
            self.stale = True
            await self.ask(player, Sync(), connection)
        except (Refusal, asyncio.CancelledError):
            connection.close()
            raise
        return connection

    def disconnect(self, connection: Connection) -> None:
        self.audience.remove(connection)
        self._count(connection, -1)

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
        self._set_timer(None)
        if self._task:
            self._task.cancel()
        self._task = self._sleeping = None

    # A subclass adds what is particular to its aggregate through these six.

    def _count(self, connection: Connection, change: int) -> None:
        self.connections += change
        metrics.SOCKETS.inc(change)

    async def _catch_up(self) -> None:
        await self._follow(await self._logs.catch_up(self.keys, self.head))

    def _say(self, connection: Connection, text: str) -> None:
        """A line of chat, which is no command, has had its turn after those that came before it."""
        raise NotImplementedError

    async def _prepare_to_connect(self, player: str | None) -> None:
        """Before a new connection asks for its snapshot. No command waits for it."""

    async def _prepare(self, batch: PendingBatch[State, Event]) -> None:
        """Before a batch is appended, and before a `Sync` is answered."""

    async def _prepare_to_show(self, state: State, events: Sequence[Event]) -> None:
        """Before viewers get events that another node appended or, with none, a snapshot."""

    async def _run(self) -> NoReturn:
        """It sleeps between batches, which costs less than a new task for each."""
        while True:
            if not (self._woken or self._requests):
                self._sleeping = self._loop.create_future()
                await self._sleeping
            requests = self._requests[:_REQUESTS_A_BATCH]
            self._requests, self._woken = self._requests[_REQUESTS_A_BATCH:], False
            try:
                self._publish(await self._commit(requests))
            except Refusal as refusal:
                self._fail(requests, refusal)
            except ScriptError:
                log.exception("script_failed", id=self.keys.id)
                self._fail(requests, Refusal.of("server_bug", retry_after_ms=5000))
            except Exception:
                log.exception("room_failed", id=self.keys.id)
                self.head = Head()
                self._fail(requests, Refusal.of("race_unreadable", retry_after_ms=5000))

    async def _commit(self, requests: list[Request[State]]) -> PendingBatch[State, Event]:
        """Every decision rests on an append that won, or on a read made after its request came."""
        aggregate, just_read, lost = self._logs.aggregate, False, False
        while True:
            if self.stale:
                self.stale, just_read = False, True
                await self._catch_up()
            batch = PendingBatch(aggregate, self.state, self.clock.now())
            for request in requests:
                batch.answer(request)
            if not (batch.events or just_read or _need_no_read(requests)):
                self.stale = True
                continue
            if batch.syncs or not self._prepared_for.isdisjoint(map(type, batch.events)):
                await self._prepare(batch)
            if not batch.events:
                return batch
            if head := await self._logs.append(
                self.keys, self.head, batch.events, self.state, batch.state, insist=lost
            ):
                self.head = head
                metrics.EVENTS.inc(len(batch.events))
                return batch
            metrics.CONFLICTS.inc()
            self.stale = lost = True

    def _publish(self, batch: PendingBatch[State, Event]) -> None:
        self.state = batch.state
        for connection, out_of_step in batch.out_of_step.items():
            connection.out_of_step = out_of_step
        for step in batch.steps:
            if isinstance(step, Change):
                self.audience.publish(step.before, step.event, step.after)
            else:
                self._answer(step)
        if (deadline := batch.state.deadline) != self._timer_at:
            self._set_timer(deadline)

    def _answer(self, answer: Answer[State]) -> None:
        request, state = answer.request, answer.state
        if answer.refusal:
            self._refuse(request, answer.refusal, state)
            return
        connection, future = request.connection, request.future
        if connection and type(request.command) is Say:
            self._say(connection, request.command.text)
            return
        if connection and type(request.command) is Sync and not connection.closed:
            self.audience.welcome(connection, state)
        if connection and not future:
            connection.note_answered()
        if future and not future.done():
            future.set_result(state)

    def _said(self, connection: Connection, text: str, refusal: Refusal | None) -> None:
        if refusal:
            self._refuse(Request(connection.player, Say(text), connection, None), refusal)
        else:
            connection.note_answered()

    def _refuse(self, request: Request[State], why: Refusal, state: State | None = None) -> None:
        connection, future = request.connection, request.future
        if connection and not future and not connection.closed:
            metrics.REFUSALS.labels(why.code).inc()
            self.audience.reject(connection, number_of(request.command), why, state or self.state)
            connection.note_answered()
        if future and not future.done():
            future.set_exception(why)

    def _fail(self, requests: list[Request[State]], refusal: Refusal) -> None:
        """An append may have landed all the same. The next read shows that, and publishes it."""
        self.stale = True
        if code := _CLOSED_BY.get(refusal.code) or _CLOSED_BY.get(refusal.reason):
            for connection in self.audience:
                connection.link.close(code)
        for request in requests:
            if request.connection and type(request.command) is Say:
                self._say(request.connection, request.command.text)
            else:
                self._refuse(request, refusal)

    async def _follow(self, tail: Tail) -> None:
        """Bring the state and the viewers up to what a read has found."""
        aggregate = self._logs.aggregate
        if tail.from_start or len(tail.entries) > _MOST_EVENTS_SHOWN:
            state = None if tail.from_start else self.state
            async for page in self._logs.decoded_pages(tail.entries):
                state = reduce(aggregate.evolve, page, state) if state else aggregate.fold(page)
            assert state
            await self._prepare_to_show(state, ())
            self.state = state
            for connection in self.audience:
                self.audience.welcome(connection, state)
        else:
            events = [aggregate.codec.decode(entry) for entry in tail.entries]
            if not self._prepared_for.isdisjoint(map(type, events)):
                await self._prepare_to_show(self.state, events)
            for event in events:
                before, self.state = self.state, aggregate.evolve(self.state, event)
                self.audience.publish(before, event, self.state)
        self.head = tail.head

    def _wake_for_requests(self) -> None:
        if self._requests:
            self._wake()

    def _wake(self) -> None:
        self._woken = True
        if sleeping := self._sleeping:
            self._sleeping = None
            sleeping.set_result(None)
        elif self._task is None:
            self._task = self._loop.create_task(self._run())

    def _set_timer(self, deadline: int | None) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_at = None, deadline
        if deadline is not None:
            delay_ms = max(deadline - self.clock.now(), 0) + 1
            self._timer = self._loop.call_later(delay_ms / 1000, self._on_deadline)

    def _on_deadline(self) -> None:
        self._timer = self._timer_at = None
        self._wake()


def _need_no_read(requests: list[Request[State]]) -> bool:
    """Whether none of their answers depends on the log."""
    return bool(requests) and all(type(each.command) in (RejectedMessage, Say) for each in requests)
