"""A WebSocket after its handshake: frames in, frames out, and pings.

Through ASGI, each message would wake two tasks, and each open socket would keep its request, its
task and every middleware's frame in memory. So a route takes the socket over, and returns.
"""

import asyncio
import socket
from collections.abc import Callable
from typing import Any

from starlette.websockets import WebSocket
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import (  # type: ignore[attr-defined]
    DATA_OPCODES,
    CloseCode,
    Frame,
    Opcode,
    apply_mask,
)
from websockets.http11 import Request
from websockets.protocol import OPEN, SERVER, Protocol

from samedeal.infra import metrics
from samedeal.live.connection import EncodedMessage
from samedeal.live.pings import Pings
from samedeal.protocol.limits import FRAME_BYTES

OUTBOX_BYTES = 512 * 1024
DEAD_PEER_S = 30

_KERNEL_OUTBOX_BYTES = 64 * 1024
_FINAL, _WHOLE_TEXT, _MASKED, _LONGEST_SHORT, _HEADER_BYTES = 0x80, 0x81, 0x80, 125, 6
_EXTENSION = "samedeal.handshake"

_to_flush: list["SocketLink"] = []


class SocketLink(asyncio.Protocol):
    """The transport's buffer is the socket's bounded outbox."""

    def __init__(self, transport: asyncio.Transport, open_sockets: set[Any]) -> None:
        self.pings = Pings()
        self._transport = transport
        self._open_sockets = open_sockets
        self._parser = Protocol(SERVER, state=OPEN, max_size=FRAME_BYTES)
        self._between_frames = True
        self._fragments = self._unwritten = b""
        self._receiver: Callable[[bytes], None] = _ignore
        self._on_close: Callable[[], object] = _ignore
        self._timer = asyncio.get_running_loop().call_later(self.pings.pause_s, self._ping)
        open_sockets.add(self)
        transport.set_protocol(self)
        transport.set_write_buffer_limits(OUTBOX_BYTES)
        raw = transport.get_extra_info("socket")
        raw.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _KERNEL_OUTBOX_BYTES)

    def listen(self, receiver: Callable[[bytes], None], on_close: Callable[[], None]) -> None:
        """Nothing is read before this."""
        if self not in self._open_sockets:
            return on_close()
        self._receiver, self._on_close = receiver, on_close
        return self.hold(False)

    def data_received(self, data: bytes) -> None:
        # One short text frame alone, as nearly every move is, needs no parser.
        if self._between_frames and data[0] == _WHOLE_TEXT and _frame_end(data, 0) == len(data):
            self._receiver(apply_mask(data[_HEADER_BYTES:], data[2:_HEADER_BYTES]))
            return
        # Once the parser may hold part of a frame or a message, it gets all that follows.
        self._between_frames = self._between_frames and _is_whole_messages(data)
        self._parser.receive_data(data)
        for frame in self._parser.events_received():
            assert isinstance(frame, Frame)
            if frame.opcode is Opcode.PONG and self.pings.receive(bytes(frame.data)):
                self._call_later(self.pings.pause_s, self._ping)
            elif frame.opcode in DATA_OPCODES:
                self._fragments += frame.data
                if frame.fin and not self._transport.is_closing():
                    message, self._fragments = self._fragments, b""
                    self._receiver(message)
        self._send_control_frames()

    def send(self, message: EncodedMessage) -> None:
        """Written when this pass of the event loop is over, with whatever else it sends."""
        if not self._unwritten:
            if not _to_flush:
                asyncio.get_running_loop().call_soon(_flush_all)
            _to_flush.append(self)
        self._unwritten += message.frames()

    def flush(self) -> None:
        data, self._unwritten = self._unwritten, b""
        if data and not self._transport.is_closing():
            self._transport.write(data)

    def measure(self, wanted: bool) -> None:
        starting = wanted and not self.pings.measuring
        self.pings.measuring = wanted
        if starting:
            self._ping()

    def hold(self, held: bool) -> None:
        if not self._transport.is_closing():
            self._transport.pause_reading() if held else self._transport.resume_reading()

    def close(self, code: int) -> None:
        if not self._transport.is_closing():
            self._parser.fail(code)
            self._send_control_frames()

    def shutdown(self) -> None:
        """uvicorn calls this when the server stops."""
        if self._transport.is_closing():
            self._transport.abort()
        self.close(CloseCode.SERVICE_RESTART)

    def pause_writing(self) -> None:
        """The outbox is full. Closing politely would wait for a reader that has stalled."""
        metrics.SLOW_READERS.inc()
        self._transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._open_sockets.discard(self)
        self._timer.cancel()
        self._on_close()
        # Each of these refers back to its owner, which only a full collection would free.
        self._parser.parser.close()
        self._receiver = self._on_close = _ignore

    def _ping(self) -> None:
        if not self._transport.is_closing():
            self._parser.send_ping(self.pings.send())
            self._send_control_frames()
        self._call_later(DEAD_PEER_S, self._on_no_pong)

    def _on_no_pong(self) -> None:
        self.close(CloseCode.INTERNAL_ERROR)
        # A close waits for the outbox to empty, which it never does if the client does not read.
        self._call_later(DEAD_PEER_S, self._transport.abort)

    def _call_later(self, seconds: float, callback: Callable[[], None]) -> None:
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, callback)

    def _send_control_frames(self) -> None:
        """The parser ends its output with an empty string when the socket is to be closed."""
        self.flush()
        for data in self._parser.data_to_send():
            if not self._transport.is_closing():
                self._transport.write(data) if data else self._transport.close()


class HandshakeProtocol(WebSocketsSansIOProtocol):
    """uvicorn's protocol, for as long as the route decides whether to accept."""

    def handle_connect(self, event: Request) -> None:
        self.transport.pause_reading()
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][_EXTENSION] = {"protocol": self}

    def shutdown(self) -> None:
        """uvicorn would answer with a 500."""
        self.transport.abort()


class _TakenOver(asyncio.Transport):
    def close(self) -> None:
        """uvicorn calls this when the route returns."""


async def accept(websocket: WebSocket) -> SocketLink:
    """Raises `OSError` if the client has gone."""
    await websocket.accept()
    handshake: HandshakeProtocol = websocket.scope["extensions"].pop(_EXTENSION)["protocol"]
    if handshake.transport.is_closing():
        raise ConnectionResetError
    handshake.conn.parser.close()
    handshake.connections.remove(handshake)
    transport, handshake.transport = handshake.transport, _TakenOver()
    return SocketLink(transport, handshake.connections)


def _flush_all() -> None:
    for link in _to_flush:
        link.flush()
    _to_flush.clear()


def _ignore(*arguments: object) -> None:
    pass


def _frame_end(data: bytes, start: int) -> int | None:
    """Where the frame ends that begins at `start`, if it is short and masked."""
    size = data[start + 1] - _MASKED if start + 1 < len(data) else -1
    return start + _HEADER_BYTES + size if 0 <= size <= _LONGEST_SHORT else None


def _is_whole_messages(data: bytes) -> bool:
    """Whether the data is nothing but whole short frames, each the last of its message."""
    at: int | None = 0
    while at is not None and at < len(data) and data[at] & _FINAL:
        at = _frame_end(data, at)
    return at == len(data)
