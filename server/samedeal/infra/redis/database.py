"""Commands and scripts, sent to the right primary. Replies are raw RESP2: bytes, ints and lists."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from functools import partial
from hashlib import sha1
from importlib.resources import files
from typing import Any, TypeAlias

from hiredis import pack_command
from redis.exceptions import (
    AskError,
    MovedError,
    NoScriptError,
    OutOfMemoryError,
    ResponseError,
    TryAgainError,
)

from samedeal.infra.redis.barrier import Barrier
from samedeal.infra.redis.connection import BatchingConnection
from samedeal.infra.redis.replicas import FsyncCheck
from samedeal.infra.redis.topology import FAILURES, Topology
from samedeal.infra.redis.url import Address, RedisUrl
from samedeal.protocol.errors import Refusal

Argument: TypeAlias = str | bytes | int | float

_REDIRECTS = 8
_ASKING = pack_command(("ASKING",))

# Redis gives an outage a code of its own, such as OOM or READONLY, also from inside a script.
_BUG_CODES = ("ERR", "WRONGTYPE", "CROSSSLOT")
# These have the code ERR, but are caused by a cluster in flux or by how Redis was set up.
_NOT_BUGS = re.compile(
    "cluster is down|non local key|rehashing of slot|Script killed"
    "|ACL failure|user executing the script|^unknown command"
)


class Unavailable(Refusal):
    """Redis did not do it, or did not say that it had. `cause` is for the operator."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__(*Refusal.of("storage_unavailable", retry_after_ms=500).args)
        self.error = cause
        self.cause = str(cause) or "It did not answer in time."


class ScriptError(Exception):
    """A bug in a Lua script. It is no refusal, so it is logged with its traceback."""


class Script:
    """A file in a package's `lua/` folder."""

    def __init__(self, package: str, name: str) -> None:
        self.name = f"{name}.lua of {package}"
        self.source = files(package).joinpath("lua", f"{name}.lua").read_bytes()
        self.sha = sha1(self.source, usedforsecurity=False).hexdigest()


class Database:
    """Its methods raise `Unavailable` or `ScriptError`, and repeat nothing that may have run."""

    def __init__(self, url: RedisUrl, replicas: int = 0) -> None:
        self.topology = Topology(url)
        self.replicas = replicas
        self.on_error_reply: Callable[[Exception], None] = lambda error: None
        self._fsync = FsyncCheck(self.topology, replicas)
        self._connections: dict[Address, BatchingConnection] = {}

    async def call(self, command: str, key: str, *arguments: Argument) -> Any:
        """A command whose first argument is its key. It must not block."""
        return await self._execute(key, (command, key, *arguments))

    def run(
        self, script: Script, keys: Sequence[str], *arguments: Argument
    ) -> Coroutine[Any, Any, Any]:
        """A script, whose keys all have the same hash tag."""
        return self._execute(keys[0], ("EVALSHA", script.sha, len(keys), *keys, *arguments), script)

    async def ask_beside(self, key: str, *command: Argument) -> Any:
        """Any command, sent to the primary that holds a key."""
        return await self._execute(key, command)

    async def ask_all(self, *command: Argument) -> list[Any]:
        """A command without a key, sent to every primary."""
        return [await self._execute(each, command) for each in await self._primaries()]

    async def scan(self, pattern: str) -> AsyncIterator[str]:
        """Every key that matches, at least once."""
        for primary in await self._primaries():
            cursor = None
            while cursor != b"0":
                command = ("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
                cursor, found = await self._execute(primary, command)
                for key in found:
                    yield key.decode(errors="replace")

    async def aclose(self) -> None:
        for connection in tuple(self._connections.values()):
            await connection.aclose()
        await self.topology.aclose()

    async def _primaries(self) -> list[Address]:
        try:
            await self.topology.refresh()
        except FAILURES as error:
            raise Unavailable(error) from None
        return self.topology.primaries

    async def _execute(
        self, where: str | Address, command: tuple[Argument, ...], script: Script | None = None
    ) -> Any:
        topology, importer = self.topology, None
        try:
            for attempt in range(_REDIRECTS):
                if topology.stale:
                    await topology.refresh()
                address = importer or (topology.primary(where) if isinstance(where, str) else where)
                connection = self._connections.get(address) or self._connect(address)
                if importer:
                    connection.send(_ASKING).cancel()
                reply = await connection.send(pack_command(command))  # type: ignore[arg-type]
                if not isinstance(reply, ResponseError):
                    return reply
                # After each of these four replies, the command is known not to have run.
                if isinstance(reply, NoScriptError) and script:
                    command = ("EVAL", script.source, *command[2:])
                elif isinstance(reply, MovedError | TryAgainError):
                    topology.stale |= isinstance(reply, MovedError)
                    importer = None
                    await asyncio.sleep(0.02 * attempt)
                elif isinstance(reply, AskError):
                    importer = (reply.host or address[0], reply.port)
                elif script and _is_bug(reply):
                    raise ScriptError(f"{script.name} failed: {reply}")
                else:
                    break
            raise reply
        except FAILURES as error:
            topology.stale |= not isinstance(error, OutOfMemoryError | TryAgainError)
            if isinstance(error, ResponseError):
                self.on_error_reply(error)
            raise Unavailable(error) from None

    def _connect(self, address: Address) -> BatchingConnection:
        def forget() -> None:
            # The server that answers at this address next may be a replica.
            self.topology.stale = True
            del self._connections[address]

        barrier = None
        if self.replicas:
            key = self.topology.unused_key(address)
            barrier = Barrier(self.replicas, key, partial(self._fsync.passes, address))
        opened = BatchingConnection(self.topology.connection(address), barrier, forget)
        self._connections[address] = opened
        return opened


def _is_bug(reply: ResponseError) -> bool:
    return reply.status_code in _BUG_CODES and not _NOT_BUGS.search(str(reply))
