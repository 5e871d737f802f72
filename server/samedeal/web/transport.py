"""uvicorn's WebSocket protocol, with a short cut between a socket and its race.

Through ASGI, each message would wake two tasks and pause and resume the socket. Here a message is
handed over as it is parsed, and the transport's own buffer is the socket's bounded outbox.
"""

import socket
from collections.abc import Callable
from typing import ClassVar

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import apply_mask  # type: ignore[attr-defined]
from websockets.http11 import Request

from samedeal.infra import metrics
from samedeal.live.link import EncodedMessage
from samedeal.protocol.to_client import Close

OUTBOX_BYTES = 512 * 1024
_KERNEL_OUTBOX_BYTES = 64 * 1024
_WHOLE_TEXT, _MASKED, _LONGEST_SHORT, _HEADER_BYTES = 0x81, 0x80, 125, 6
_EXTENSION = "samedeal.link"


class SocketLink:
    __slots__ = ("_early", "_protocol", "_receiver")

    def __init__(self, protocol: "SocketProtocol") -> None:
        self._protocol = protocol
        self._receiver: Callable[[bytes], None] | None = None
        self._early: list[bytes] = []

    def listen(self, receiver: Callable[[bytes], None]) -> None:
        """Hand over each message from now on, and first those that came before."""
        self._receiver = receiver
        if self._early:
            self.hold(False)
        for message in self._early:
            receiver(message)
        self._early.clear()

    def receive(self, message: bytes) -> None:
        if self._receiver:
            self._receiver(message)
        else:
            self._early.append(message)
            self.hold(True)

    def send(self, parcel: EncodedMessage) -> None:
        transport = self._protocol.transport
        if not transport.is_closing():
            transport.write(parcel.frames())

    def hold(self, held: bool) -> None:
        transport = self._protocol.transport
        if not transport.is_closing():
            transport.pause_reading() if held else transport.resume_reading()

    def close(self, code: Close) -> None:
        protocol = self._protocol
        if not protocol.transport.is_closing():
            protocol.conn.fail(code)
            protocol.transport.write(b"".join(protocol.conn.data_to_send()))
            protocol.close_sent = True
            protocol.transport.close()

    def release(self) -> None:
        self._receiver = None


class SocketProtocol(WebSocketsSansIOProtocol):
    link: SocketLink
    _between_frames = False
    # How many this process has closed, from which the garbage collector judges when to run.
    closed: ClassVar[int] = 0

    def connection_lost(self, exc: Exception | None) -> None:
        SocketProtocol.closed += 1
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        """One short text frame alone, as nearly every move is, needs no parser."""
        frames = _short_frames(data) if self._between_frames else 0
        if frames == 1 and data[0] == _WHOLE_TEXT and not (self.frames or self.close_sent):
            self.link.receive(apply_mask(data[_HEADER_BYTES:], data[2:_HEADER_BYTES]))
            return
        # Once the parser may hold part of a frame, it gets all that follows.
        self._between_frames = frames > 0
        super().data_received(data)

    def handle_connect(self, event: Request) -> None:
        self.link = SocketLink(self)
        self._between_frames = True
        self.transport.set_write_buffer_limits(OUTBOX_BYTES)
        raw = self.transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_OUTBOX_BYTES)
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][_EXTENSION] = {"link": self.link}

    def send_receive_event_to_app(self) -> None:
        message, self.frames = b"".join(self.frames), []
        if not self.close_sent:
            self.link.receive(message)

    def pause_writing(self) -> None:
        """The outbox is full. Closing politely would wait for a reader that has stalled."""
        metrics.SLOW_READERS.inc()
        self.transport.abort()

    def shutdown(self) -> None:
        """A handshake that is under way is dropped: uvicorn would answer it with a 500."""
        if self.transport.is_closing() or not self.handshake_complete:
            self.transport.abort()
        else:
            super().shutdown()


def _short_frames(data: bytes) -> int:
    """How many whole, masked, short frames the data is, or 0 if it is anything else."""
    at = frames = 0
    while at + 1 < len(data) and 0 <= (size := data[at + 1] - _MASKED) <= _LONGEST_SHORT:
        at, frames = at + _HEADER_BYTES + size, frames + 1
    return frames if at == len(data) else 0


def link_of(websocket: WebSocket) -> SocketLink:
    link: SocketLink = websocket.scope["extensions"][_EXTENSION]["link"]
    return link
