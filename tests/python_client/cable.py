"""A line that loses or holds back messages."""

import asyncio
from contextlib import asynccontextmanager

from samedeal_client import Unreachable
from samedeal_client import channel as channel_module
from samedeal_client.sockets import open_socket


class Cable:
    """Stands between a client and its real sockets. `heard` has every message that got through."""

    def __init__(self, monkeypatch):
        self.heard = []
        self.cuts = lambda: False
        self.pings_first = 0
        self.flowing = asyncio.Event()
        self.flowing.set()
        monkeypatch.setattr(channel_module, "open_socket", self._open)

    @asynccontextmanager
    async def _open(self, *arguments):
        async with open_socket(*arguments) as line:
            yield _CableLine(self, line)

    def rejections(self):
        return {each.code for each in self.heard if hasattr(each, "code") and each.n}


class _CableLine:
    def __init__(self, cable, line):
        self._cable = cable
        self._line = line
        self._cut = False

    async def send(self, message):
        pings, self._cable.pings_first = self._cable.pings_first, 0
        for _ in range(pings):
            await self._line.send({"type": "ping"})
        self._cut = self._cut or self._cable.cuts()
        await self._line.send({"type": "ping"} if self._cut else message)

    async def receive(self):
        message = await self._line.receive()
        await self._cable.flowing.wait()
        if self._cut or self._cable.cuts():
            raise Unreachable("The cable was cut.")
        self._cable.heard.append(message)
        return message
