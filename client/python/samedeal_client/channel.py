"""Stays connected to one race and keeps its state up to date."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Self, TypeAlias

from samedeal.protocol.to_client import Rejected, Rematch, ServerMessage, Snapshot
from samedeal_client.backoff import Backoff
from samedeal_client.errors import ClientError, Unreachable
from samedeal_client.http import Http
from samedeal_client.sockets import Socket, open_socket
from samedeal_client.state import RaceState

Listener: TypeAlias = Callable[[ServerMessage], object]


class Channel:
    """`socket` is None until a connection's snapshot has come, and again once it is lost.

    It goes along to the race that replaces a lobby, when the host chooses other settings.
    """

    state: RaceState

    def __init__(self, http: Http, race_id: str) -> None:
        self.socket: Socket | None = None
        self.patience_s = http.patience_s
        self._http = http
        self._race_id = race_id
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

    async def use_current_token(self) -> None:
        """A spectator's socket is nobody's if it was opened before the client became a player."""
        await self.until(lambda: self.socket)
        if (socket := self.socket) and socket.token != self._http.token:
            await socket.close()
            await self.until(lambda: self.socket is not socket)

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
                    async with open_socket(self._http, self._race_id) as socket:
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
            if replacement := self._replacement(message):
                self._race_id = replacement
                return self._set_socket(None)
            if isinstance(message, Snapshot):
                self.state = RaceState(message)
            else:
                self.state.apply(message)
            for listener in self._listeners:
                listener(message)
            if isinstance(message, Rejected) and message.code in ("conflict", "out_of_order"):
                return self._set_socket(None)
            self._set_socket(socket)

    def _replacement(self, message: ServerMessage) -> str | None:
        if isinstance(message, Snapshot):
            return message.race.rematch if message.race.status == "cancelled" else None
        if isinstance(message, Rematch) and self.state.race.status == "waiting":
            return message.race
        return None

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        self._set_socket(None)

    def _set_socket(self, socket: Socket | None) -> None:
        self.socket = socket
        self._changed.set()
        self._changed.clear()
