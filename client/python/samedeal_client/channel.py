"""Stays connected to one race or tournament, and keeps its state up to date."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Generic, Self, TypeVar

from samedeal.protocol.to_client import Rejected, Rematch, ServerMessage, Snapshot
from samedeal_client.backoff import Backoff
from samedeal_client.errors import ClientError, Unreachable
from samedeal_client.http import Http
from samedeal_client.sockets import Message, Reader, Socket, open_socket
from samedeal_client.state import RaceState
from samedeal_client.viewer_state import ViewerState

State_co = TypeVar("State_co", bound=ViewerState, covariant=True)


class Channel(ABC, Generic[State_co, Message]):
    """`socket` is None until a connection's snapshot has come, and again once it is lost."""

    state: State_co
    _reader: Reader[Message]

    def __init__(self, http: Http, path: str) -> None:
        self.socket: Socket[Message] | None = None
        self.patience_s = http.patience_s
        self._http = http
        self._path = path
        self._listeners: list[Callable[[Message], object]] = []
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
            subject = self._reader.subject
            self._fail(
                ClientError(f"This {subject}'s connection was closed with its `async with`.")
            )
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
    def listening(self, listener: Callable[[Message], object]) -> Iterator[None]:
        """The listener gets each message, after it has been applied to the state."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    async def messages(self) -> AsyncIterator[Message]:
        """Each one from now until the state is over."""
        unread = deque[Message]()
        with self.listening(unread.append):
            while unread or not self.state.over:
                await self.until(lambda: unread)
                yield unread.popleft()

    @abstractmethod
    def _take(self, message: Message) -> bool:
        """False if the state is out of step, so that a new socket must bring a new snapshot."""

    def _tell_listeners(self, message: Message) -> None:
        for listener in self._listeners:
            listener(message)

    async def _read(self) -> None:
        backoff = Backoff(self.patience_s)
        try:
            while True:
                try:
                    async with open_socket(self._http, self._path, self._reader) as socket:
                        while self._take(await socket.receive()):
                            self._set_socket(socket)
                        self._set_socket(None)
                except Unreachable as failure:
                    if self.socket:
                        backoff = Backoff(self.patience_s)
                    self._set_socket(None)
                    await backoff.wait(failure)
        except Exception as failure:
            self._fail(failure)

    def _fail(self, failure: Exception) -> None:
        self._failure = self._failure or failure
        self._set_socket(None)

    def _set_socket(self, socket: Socket[Message] | None) -> None:
        self.socket = socket
        self._changed.set()
        self._changed.clear()


class RaceChannel(Channel[RaceState, ServerMessage]):
    """It goes along to the race that replaces a lobby, when the host chooses other settings."""

    _reader = Reader[ServerMessage](ServerMessage, "race")

    def __init__(self, http: Http, race_id: str) -> None:
        super().__init__(http, f"/races/{race_id}")

    def _take(self, message: ServerMessage) -> bool:
        if replacement := self._replacement(message):
            self._path = f"/races/{replacement}"
            return False
        if isinstance(message, Snapshot):
            self.state = RaceState(message)
        else:
            self.state.apply(message)
        self._tell_listeners(message)
        return not (isinstance(message, Rejected) and message.code in ("conflict", "out_of_order"))

    def _replacement(self, message: ServerMessage) -> str | None:
        if isinstance(message, Snapshot):
            return message.race.rematch if message.race.status == "cancelled" else None
        if isinstance(message, Rematch) and self.state.race.status == "waiting":
            return message.race
        return None
