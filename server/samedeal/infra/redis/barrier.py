"""The commands that end a batch, and hold back its replies until the replicas have caught up."""

from collections.abc import Awaitable, Callable
from importlib.resources import files
from typing import Any

from hiredis import pack_command
from redis.exceptions import ConnectionError as Unreachable
from redis.exceptions import RedisError

_REPLICA_WAIT_MS = 1500
_MARK = files(__package__).joinpath("lua", "mark.lua").read_bytes()


class ReplicasBehind(Unreachable):
    pass


class Barrier:
    """For one connection. `key` is an unused key that belongs to its primary."""

    def __init__(self, replicas: int, key: str, can_fsync: Callable[[], Awaitable[bool]]) -> None:
        self._replicas = replicas
        self._key = key
        self._can_fsync = can_fsync
        self.commands: list[bytes] = []

    async def choose_commands(self) -> None:
        commands: list[tuple[Any, ...]] = [
            # WAIT covers a connection's own writes. After one, it covers all that was read too.
            ("EVAL", _MARK, 1, self._key),
            ("WAIT", self._replicas, _REPLICA_WAIT_MS),
        ]
        if await self._can_fsync():
            # Not in place of WAIT. A replica that is asked in the same packet as the write
            # answers before it has fsynced, and then says no more for up to a second.
            commands.append(("WAITAOF", 0, self._replicas, _REPLICA_WAIT_MS))
        self.commands = list(map(pack_command, commands))

    def check(self, replies: list[Any]) -> None:
        """Takes the replies to `commands` so far, and raises unless they are good."""
        for reply in replies:
            if isinstance(reply, RedisError):
                raise reply
        match replies:
            case [_, received, *_] if received < self._replicas:
                raise ReplicasBehind(f"Fewer than {self._replicas} replicas acknowledged in time.")
            case [_, _, [_, fsynced]] if fsynced < self._replicas:
                raise ReplicasBehind(f"Fewer than {self._replicas} replicas fsynced in time.")
