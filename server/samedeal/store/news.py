"""Hears from other nodes that a race has news. A message names the race and says no more."""

import asyncio
from collections.abc import Callable
from typing import NoReturn

from redis.exceptions import ConnectionError as Unreachable

from samedeal.store.keys import PARTITIONS, news_channel
from samedeal.store.lane import TIMEOUT_S
from samedeal.store.topology import FAILURES, Topology
from samedeal.store.url import Address

_QUIET_S = 2.0
_RETRY_S = 0.25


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
        while True:
            try:
                await self._topology.refresh()
                async with asyncio.TaskGroup() as readers:
                    for primary in {self._topology.primary(each) for each in self._channels}:
                        readers.create_task(self._read(primary))
            except* FAILURES:
                await asyncio.sleep(_RETRY_S)

    def _channels_on(self, primary: Address) -> list[str]:
        return [each for each in self._channels if self._topology.primary(each) == primary]

    async def _read(self, primary: Address) -> NoReturn:
        channels = self._channels_on(primary)
        connection = self._topology.url.connection(primary)
        try:
            async with asyncio.timeout(TIMEOUT_S):
                # One command each, since a cluster refuses channels of different slots together.
                commands = connection.pack_commands([("SSUBSCRIBE", each) for each in channels])
                await connection.send_packed_command(commands)
                for _ in channels:
                    await connection.read_response()
            self._on_gap()
            pinged = False
            while True:
                message = await connection.read_response(timeout=_QUIET_S)
                if message is None:
                    if pinged or channels != self._channels_on(primary):
                        raise Unreachable("The primary is silent, or is no longer the one.")
                    await connection.send_command("PING")
                elif message[0] == b"smessage":
                    self._on_news(message[2].decode())
                elif message[0] == b"sunsubscribe":
                    raise Unreachable("A slot has moved.")
                pinged = message is None
        finally:
            await connection.disconnect(nowait=True)
