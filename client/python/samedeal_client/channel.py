"""Stays connected to one race and keeps its state up to date."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Self, TypeAlias

from samedeal.protocol.to_client import Rejected, ServerMessage, Snapshot
from samedeal_client.backoff import Backoff
from samedeal_client.errors import ClientError, Unreachable
from samedeal_client.http import Http
from samedeal_client.sockets import Socket, open_socket
from samedeal_client.state import RaceState

Listener: TypeAlias = Callable[[ServerMessage], object]


class Channel:
    """`socket` is None until a connection's snapshot has come, and again once it is lost."""

    state: RaceState

    def __init__(self, http: Http, race_id: str) -> None:
        self.socket: Socket | None = None
        self.patience_s = http.patience_s
        self._connect = partial(open_socket, http, race_id)
        self._listeners: list[Listener] = []
        self._changed = asyncio.Event()
        self._failure: Exception | None = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[Self]:
        reader = asyncio.create_task(self._read())
        try:
            await self.until(lambda: hasattr(self, "state"))
            yield self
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
        """The listener gets each message, after it has been applied to the state."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def _read(self) -> None:
        backoff = Backoff(self.patience_s)
        try:
            while True:
                try:
                    async with self._connect() as socket:
                        await self._read_socket(socket)
                except Unreachable as failure:
                    if self.socket:
                        backoff = Backoff(self.patience_s)
                    self._set_socket(None)
                    await backoff.wait(failure)
        except Exception as failure:
            self._fail(failure)

    async def _read_socket(self, socket: Socket) -> None:
        """Returns if the state is out of step, so that a new socket brings a new snapshot."""
        while True:
            message = await socket.receive()
            if isinstance(message, Snapshot):
                self.state = RaceState(message)
            else:
                self.state.apply(message)
            for listener in self._listeners:
                listener(message)
            if isinstance(message, Rejected) and message.code in ("conflict", "out_of_order"):
                return self._set_socket(None)
            self._set_socket(socket)

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        self._set_socket(None)

    def _set_socket(self, socket: Socket | None) -> None:
        self.socket = socket
        self._changed.set()
        self._changed.clear()
