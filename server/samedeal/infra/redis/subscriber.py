"""Hears from other nodes that a race has news. A message names the race and says no more."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TypeAlias

from samedeal.infra.keys import PARTITIONS, news_channel
from samedeal.infra.redis.connection import TIMEOUT_S
from samedeal.infra.redis.topology import FAILURES, Topology
from samedeal.infra.redis.url import Address

_QUIET_S = 2.0
_RETRY_S = 0.25

_Share: TypeAlias = tuple[Address, tuple[str, ...]]


class Listener:
    """`on_gap` is called after every (re)subscription, since news may have been lost before it."""

    def __init__(
        self,
        topology: Topology,
        node: str,
        on_news: Callable[[str], None],
        on_gap: Callable[[], None],
    ) -> None:
        self._topology = topology
        self._channels = [news_channel(partition, node) for partition in PARTITIONS]
        self._on_news = on_news
        self._on_gap = on_gap

    async def run(self) -> NoReturn:
        """One reader for each primary, so that a primary which is down silences no other."""
        readers: dict[_Share, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                shares = self._shares()
                for share in readers.keys() - shares:
                    readers.pop(share).cancel()
                for share in shares - readers.keys():
                    readers[share] = tasks.create_task(self._read(*share))
                ended, _ = await asyncio.wait(
                    readers.values(), timeout=_QUIET_S, return_when=asyncio.FIRST_COMPLETED
                )
                if ended:
                    await asyncio.sleep(_RETRY_S)
                # A primary that Sentinel has replaced goes on taking writes, and does not say so.
                if ended or self._topology.url.service:
                    with suppress(*FAILURES):
                        await self._topology.refresh()
                readers = {share: task for share, task in readers.items() if not task.done()}

    def _shares(self) -> set[_Share]:
        owners = {channel: self._topology.primary(channel) for channel in self._channels}
        return {
            (primary, tuple(channel for channel, owner in owners.items() if owner == primary))
            for primary in set(owners.values())
        }

    async def _read(self, primary: Address, channels: tuple[str, ...]) -> None:
        """Until the primary fails, falls silent, or gives up one of the channels."""
        connection = self._topology.url.connection(primary)
        try:
            async with asyncio.timeout(TIMEOUT_S):
                # One command each, since a cluster refuses channels of different slots together.
                commands = connection.pack_commands([("SSUBSCRIBE", each) for each in channels])
                await connection.send_packed_command(commands)
            pinged = False
            while (message := await connection.read_response(timeout=_QUIET_S)) or not pinged:
                pinged = message is None
                if message is None:
                    await connection.send_command("PING")
                elif message[0] == b"smessage":
                    self._on_news(message[2].decode())
                elif message[0] == b"ssubscribe" and message[2] == len(channels):
                    self._on_gap()
                elif message[0] == b"sunsubscribe":
                    return
        except FAILURES:
            return
        finally:
            await connection.disconnect(nowait=True)
