"""Listens to sharded pub/sub channels, on whichever primaries hold them."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NoReturn, TypeAlias

from samedeal.infra.redis.connection import TIMEOUT_S
from samedeal.infra.redis.topology import FAILURES, Topology
from samedeal.infra.redis.url import Address

_PING_AFTER_S = 2.0
_RETRY_S = 0.25

_Subscription: TypeAlias = tuple[Address, tuple[str, ...]]


class Subscriber:
    """`handlers` are by channel. `on_gap` follows each (re)subscription: messages may be lost."""

    def __init__(
        self,
        topology: Topology,
        handlers: Mapping[str, Callable[[str], None]],
        on_gap: Callable[[], None],
    ) -> None:
        self._topology = topology
        self._handlers = handlers
        self._on_gap = on_gap

    async def run(self) -> NoReturn:
        """One reader for each primary, so that a primary which is down silences no other."""
        readers: dict[_Subscription, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                wanted = self._subscriptions()
                for each in readers.keys() - wanted:
                    readers.pop(each).cancel()
                for each in wanted - readers.keys():
                    readers[each] = tasks.create_task(self._read(*each))
                ended, _ = await asyncio.wait(
                    readers.values(), timeout=_PING_AFTER_S, return_when=asyncio.FIRST_COMPLETED
                )
                if ended:
                    await asyncio.sleep(_RETRY_S)
                # A primary that Sentinel has replaced goes on taking writes, and does not say so.
                if ended or self._topology.url.service:
                    with suppress(*FAILURES):
                        await self._topology.refresh()
                readers = {each: task for each, task in readers.items() if not task.done()}

    def _subscriptions(self) -> set[_Subscription]:
        owners = {channel: self._topology.primary(channel) for channel in self._handlers}
        return {
            (primary, tuple(channel for channel, owner in owners.items() if owner == primary))
            for primary in set(owners.values())
        }

    async def _read(self, primary: Address, channels: tuple[str, ...]) -> None:
        """Returns when the primary fails, ignores a ping, or loses one of the channels."""
        connection = self._topology.connection(primary)
        try:
            async with asyncio.timeout(TIMEOUT_S):
                # One command each, since a cluster refuses channels of different slots together.
                commands = connection.pack_commands([("SSUBSCRIBE", each) for each in channels])
                await connection.send_packed_command(commands)
            pinged = False
            while (message := await connection.read_response(timeout=_PING_AFTER_S)) or not pinged:
                pinged = message is None
                if message is None:
                    await connection.send_command("PING")
                elif message[0] == b"smessage":
                    self._handlers[message[1].decode()](message[2].decode())
                elif message[0] == b"ssubscribe" and message[2] == len(channels):
                    self._on_gap()
                elif message[0] == b"sunsubscribe":
                    return
        except FAILURES:
            return
        finally:
            await connection.disconnect(nowait=True)
