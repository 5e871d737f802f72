"""One held connection to one primary. What is asked while a batch is out forms the next batch."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeAlias

from hiredis import Reader
from redis._parsers import BaseParser
from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import InvalidResponse, RedisError

from samedeal.infra.redis.barrier import Barrier
from samedeal.infra.redis.topology import FAILURES

TIMEOUT_S = 3.0
_CHOOSE_BARRIER_EVERY_S = 60

_Reply: TypeAlias = asyncio.Future[Any]


class BatchingConnection(asyncio.Protocol):
    """With a `barrier`, no reply counts until the replicas have all that led to it.

    redis-py opens the connection. Its streams cost a task switch for each reply, so this class
    reads and writes the transport itself. After `on_lost`, it must not be used again.
    """

    def __init__(
        self, connection: AbstractConnection, barrier: Barrier | None, on_lost: Callable[[], None]
    ) -> None:
        self._barrier = barrier
        self._on_lost: Callable[[], None] | None = on_lost
        self._loop = asyncio.get_running_loop()
        self._parser = Reader(protocolError=InvalidResponse, replyError=BaseParser.parse_error)
        self._transport: asyncio.Transport | None = None
        self._commands: list[bytes] = []
        self._unsent: list[_Reply] = []
        self._sent: list[_Reply] = []
        self._replies: list[Any] = []
        self._expected = 0
        self._sent_at = self._loop.time()
        self._timer = self._loop.call_later(TIMEOUT_S, self._check_timeout)
        self._holder = self._loop.create_task(self._hold(connection))

    def send(self, command: bytes) -> _Reply:
        """The reply to a packed command. An error reply is a value; a broken connection raises."""
        if not (self._unsent or self._sent):
            self._loop.call_soon(self._send_batch)
        reply = self._loop.create_future()
        self._commands.append(command)
        self._unsent.append(reply)
        return reply

    async def aclose(self) -> None:
        await asyncio.gather(*self._sent, *self._unsent, return_exceptions=True)
        self.connection_lost(None)
        await asyncio.wait([self._holder])

    def data_received(self, data: bytes) -> None:
        try:
            if self._read_replies(data):
                answered = zip(self._sent, self._replies, strict=False)
                self._sent, self._replies = [], []
                self._send_batch()
                for future, reply in answered:
                    if not future.done():
                        future.set_result(reply)
        except RedisError as error:
            self._fail(error)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(Unreachable(f"The connection was lost: {exc or 'closed by the server.'}"))

    async def _hold(self, connection: AbstractConnection) -> None:
        try:
            if self._barrier:
                await self._barrier.choose_commands()
            await connection.connect()  # type: ignore[no-untyped-call]
            transport: asyncio.Transport = connection._writer.transport  # type: ignore[assignment, union-attr]
            self._transport = transport
            transport.set_protocol(self)
            self._send_batch()
            while self._barrier:
                await asyncio.sleep(_CHOOSE_BARRIER_EVERY_S)
                await self._barrier.choose_commands()
            await self._loop.create_future()
        except FAILURES as error:
            self._fail(error)
        finally:
            await connection.disconnect(nowait=True)

    def _send_batch(self) -> None:
        if self._sent or not (self._unsent and self._transport):
            return
        if self._transport.is_closing():
            self.connection_lost(None)
            return
        if self._barrier:
            self._commands += self._barrier.commands
        self._expected = len(self._commands)
        self._transport.write(b"".join(self._commands))
        self._sent, self._unsent, self._commands = self._unsent, [], []
        self._sent_at = self._loop.time()

    def _read_replies(self, data: bytes) -> bool:
        """Whether the batch that is out has been answered in full."""
        self._parser.feed(data)
        while (reply := self._parser.gets()) is not False:
            if isinstance(reply, Unreachable):
                raise reply
            self._replies.append(reply)
        if self._barrier:
            self._barrier.check(self._replies[len(self._sent) :])
        return len(self._replies) >= self._expected

    def _check_timeout(self) -> None:
        """One timer serves every batch, which is cheaper than setting one for each."""
        waiting = self._sent or not self._transport
        left_s = self._sent_at + TIMEOUT_S - self._loop.time() if waiting else TIMEOUT_S
        if left_s > 0:
            self._timer = self._loop.call_later(left_s, self._check_timeout)
        else:
            self._fail(TimeoutError())

    def _fail(self, error: Exception) -> None:
        """Commands that are still unsent fail too, rather than sit through a second time-out."""
        if on_lost := self._on_lost:
            self._on_lost = None
            on_lost()
            self._timer.cancel()
            self._holder.cancel()
            if self._transport:
                self._transport.abort()
        failed, self._sent, self._unsent = self._sent + self._unsent, [], []
        for future in failed:
            if not future.done():
                future.set_exception(error)
