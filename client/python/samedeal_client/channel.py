"""Stays connected to one race and keeps its state, over whatever line it is given."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from typing import Protocol, TypeAlias

from samedeal.protocol.to_client import Rejected, ServerMessage, Snapshot
from samedeal.protocol.to_server import ClientMessage
from samedeal_client.backoff import Backoff
from samedeal_client.errors import ClientError, Unreachable
from samedeal_client.state import RaceState


class Line(Protocol):
    """One connection, which starts with a snapshot."""

    async def send(self, message: ClientMessage) -> None:
        """It never fails. `receive` is where a dead line shows."""

    async def receive(self) -> ServerMessage:
        """Raises `Unreachable` if dialling again may help, and another `ClientError` if not."""


Dial: TypeAlias = Callable[[], AbstractAsyncContextManager[Line]]
Listener: TypeAlias = Callable[[ServerMessage], object]


class Channel:
    """`line` is None while there is no connection whose snapshot has come."""

    state: RaceState

    def __init__(self, dial: Dial, patience_s: float) -> None:
        self.line: Line | None = None
        self.patience_s = patience_s
        self._dial = dial
        self._listeners: list[Listener] = []
        self._changed = asyncio.Event()
        self._failure: Exception | None = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        reader = asyncio.create_task(self._read())
        try:
            await self.until(lambda: hasattr(self, "state"))
            yield
        finally:
            reader.cancel()
            self._fail(ClientError("This race's connection was closed with its `async with`."))
            await asyncio.wait([reader])

    async def until(self, condition: Callable[[], object]) -> None:
        """Raises the `ClientError` that ended the channel, if the condition has not come true."""
        while not condition():
            if self._failure:
                raise self._failure
            await self._changed.wait()

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """The listener hears each message, once the state has taken it in."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def _read(self) -> None:
        patience = Backoff(self.patience_s)
        try:
            while True:
                try:
                    async with self._dial() as line:
                        await self._read_line(line)
                except Unreachable as trouble:
                    if self.line:
                        patience = Backoff(self.patience_s)
                    self._set_line(None)
                    await patience.wait(trouble)
        except Exception as failure:
            self._fail(failure)

    async def _read_line(self, line: Line) -> None:
        """Returns to be given a new line, and with it a snapshot."""
        while True:
            message = await line.receive()
            if isinstance(message, Snapshot):
                self.state = RaceState(message)
            else:
                self.state.apply(message)
            for listener in self._listeners:
                listener(message)
            if isinstance(message, Rejected) and message.code in ("conflict", "out_of_order"):
                return self._set_line(None)
            self._set_line(line)

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        self._set_line(None)

    def _set_line(self, line: Line | None) -> None:
        self.line = line
        self._changed.set()
        self._changed.clear()
