"""A line to a race inside the server's process. It carries just what a racer's socket would."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from samedeal.live.connection import Connection, EncodedMessage
from samedeal.live.hub import Hub
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close, ServerMessage
from samedeal.protocol.to_server import ClientMessage
from samedeal_client import Refused, Unreachable
from samedeal_client.channel import Line


@asynccontextmanager
async def dial_hub(hub: Hub, race_id: str, player: str) -> AsyncIterator[Line]:
    inbox = _Inbox()
    try:
        connection = await hub.connect(race_id, player, inbox)
    except Refusal as refusal:
        if refusal.code == "unavailable":
            raise Unreachable(refusal.message) from None
        raise Refused(refusal.code, refusal.message) from None
    with closing(connection):
        yield _HubLine(connection, inbox)


class _Inbox:
    """The hub's end. A bot has one command out at a time, so it never needs holding back."""

    def __init__(self) -> None:
        self.queue: asyncio.Queue[ServerMessage | Close] = asyncio.Queue()

    def send(self, parcel: EncodedMessage) -> None:
        for message in parcel.messages:
            self.queue.put_nowait(message)

    def hold(self, held: bool) -> None:
        pass

    def close(self, code: Close) -> None:
        self.queue.put_nowait(code)


class _HubLine:
    def __init__(self, connection: Connection, inbox: _Inbox) -> None:
        self._connection = connection
        self._inbox = inbox

    async def send(self, message: ClientMessage) -> None:
        self._connection.send(message)

    async def receive(self) -> ServerMessage:
        message = await self._inbox.queue.get()
        if not isinstance(message, Close):
            return message
        if message < Close.UNAUTHORIZED:
            raise Unreachable("The hub closed the line.")
        raise Refused(message.name.lower(), "The hub closed the line for good.")
