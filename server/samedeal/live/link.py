"""The way to one client."""

from collections.abc import Sequence
from struct import pack
from typing import Protocol

from msgspec import json

from samedeal.protocol.to_client import Close, ServerMessage

_encode = json.Encoder().encode


class EncodedMessage:
    """Messages that go out together. They are encoded once, however many sockets get them."""

    __slots__ = ("_frames", "messages")

    def __init__(self, messages: Sequence[ServerMessage]) -> None:
        self.messages = messages
        self._frames = b""

    def frames(self) -> bytes:
        """As WebSocket text frames."""
        if not self._frames:
            self._frames = b"".join(map(_text_frame, map(_encode, self.messages)))
        return self._frames


class Link(Protocol):
    """No method waits, so a client that has stalled delays nobody."""

    def send(self, parcel: EncodedMessage) -> None: ...

    def hold(self, held: bool) -> None:
        """Stop or resume taking messages from the client."""

    def close(self, code: Close) -> None: ...


def _text_frame(payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return b"\x81%c%b" % (size, payload)
    if size < 2**16:
        return pack("!BBH", 0x81, 126, size) + payload
    return pack("!BBQ", 0x81, 127, size) + payload
