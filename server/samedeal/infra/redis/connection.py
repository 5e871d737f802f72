"""One held connection to one primary. What is asked while a batch is out forms the next batch."""

import asyncio
from typing import Any, TypeAlias

from redis.asyncio.connection import AbstractConnection
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import ResponseError

from samedeal.infra.redis.topology import FAILURES

TIMEOUT_S = 3.0
_REPLICA_WAIT_MS = 1500

_Batch: TypeAlias = list[tuple[bytes, asyncio.Future[Any]]]


class ReplicasBehind(Unreachable):
    pass


class BatchingConnection:
    """With `replicas`, no reply counts until that many replicas have all that led to it."""

    def __init__(self, connection: AbstractConnection, replicas: int) -> None:
        self._connection = connection
        self._replicas = replicas
        self._loop = asyncio.get_running_loop()
        self._waiting: _Batch = []
        self._sender: asyncio.Task[None] | None = None

    def send(self, command: bytes) -> asyncio.Future[Any]:
        """The reply to a packed command. An error reply is a value; a broken connection raises."""
        reply = self._loop.create_future()
        self._waiting.append((command, reply))
        if self._sender is None:
            self._sender = self._loop.create_task(self._send_batches())
        return reply

    async def aclose(self) -> None:
        if sender := self._sender:
            await asyncio.wait([sender])
        await self._connection.disconnect(nowait=True)

    async def _send_batches(self) -> None:
        try:
            while self._waiting:
                batch, self._waiting = self._waiting, []
                try:
                    async with asyncio.timeout(TIMEOUT_S):
                        replies = await self._exchange(batch)
                except FAILURES as error:
                    await self._connection.disconnect(nowait=True)
                    self._fail(batch, error)
                    continue
                for (_, future), reply in zip(batch, replies, strict=True):
                    if not future.done():
                        future.set_result(reply)
        finally:
            self._sender = None

    async def _exchange(self, batch: _Batch) -> list[Any]:
        commands = [command for command, _ in batch]
        if self._replicas:
            commands += self._connection.pack_command("WAIT", self._replicas, _REPLICA_WAIT_MS)
        await self._connection.send_packed_command(b"".join(commands), check_health=False)
        replies = []
        for _ in batch:
            try:
                replies.append(await self._connection.read_response())
            except ResponseError as error:
                replies.append(error)
        if self._replicas and await self._connection.read_response() < self._replicas:
            raise ReplicasBehind(f"Fewer than {self._replicas} replicas acknowledged in time.")
        return replies

    def _fail(self, batch: _Batch, error: Exception) -> None:
        """Those still waiting fail too, rather than sit through a second time-out."""
        failed, self._waiting = batch + self._waiting, []
        for _, future in failed:
            if not future.done():
                future.set_exception(error)
