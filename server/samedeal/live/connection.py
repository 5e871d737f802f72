"""Reads one client's messages and hands them to its race's room."""

from contextlib import suppress

from msgspec import MsgspecError, Struct, ValidationError, json

from samedeal.infra import metrics
from samedeal.infra.clock import Clock
from samedeal.infra.token_bucket import Rate, TokenBucket
from samedeal.live.link import EncodedMessage
from samedeal.live.room import Room
from samedeal.live.viewer import RejectedMessage, Request, Viewer
from samedeal.protocol.errors import Refusal
from samedeal.protocol.nesting import TOO_DEEP, is_too_deep
from samedeal.protocol.to_client import Close, Pong
from samedeal.protocol.to_server import ClientMessage, Number, Numbered, Ping, Sync

MESSAGES = Rate(burst=300, per_second=40)
SYNC_COST = 10
# A client that goes on through this many refusals for speed is not listening to them.
_IGNORED_REFUSALS = Rate(burst=1000, per_second=40)

_LONGEST_REASON = 160
_UNREADABLE = (MsgspecError, UnicodeDecodeError)


class _AnyNumbered(Struct):
    n: Number


_decode = json.Decoder(ClientMessage).decode
_decode_number = json.Decoder(_AnyNumbered).decode


class Connection:
    __slots__ = ("_allowance", "_clock", "_patience", "_room", "viewer")

    def __init__(self, room: Room, viewer: Viewer, clock: Clock, limited: bool) -> None:
        self.viewer = viewer
        self._room = room
        self._clock = clock
        self._allowance = TokenBucket(MESSAGES) if limited else None
        self._patience = TokenBucket(_IGNORED_REFUSALS)
        room.replica.presence.enter(viewer.player)
        metrics.SOCKETS.inc()

    def receive(self, text: bytes) -> None:
        self.send(_read(text))

    def send(self, message: ClientMessage | RejectedMessage) -> None:
        """The answer comes by the link."""
        viewer = self.viewer
        cost = SYNC_COST if isinstance(message, Sync) else 1
        if self._allowance and (wait_ms := self._allowance.spend(cost)):
            if self._patience.spend():
                viewer.link.close(Close.TRY_AGAIN_LATER)
                return
            refusal = Refusal("rate_limited", "Too many messages. Slow down a little.", wait_ms)
            message = RejectedMessage(
                refusal, message.n if isinstance(message, Numbered | RejectedMessage) else None
            )
        if isinstance(message, Ping):
            viewer.link.send(EncodedMessage([Pong(message.t, self._clock.now())]))
        else:
            self._room.submit(Request(viewer.player, message, viewer))

    def close(self) -> None:
        if not self.viewer.gone:
            self.viewer.gone = True
            self._room.replica.audience.remove(self.viewer)
            self._room.replica.presence.leave(self.viewer.player)
            metrics.SOCKETS.dec()


def _read(text: bytes) -> ClientMessage | RejectedMessage:
    if is_too_deep(text):
        return RejectedMessage(Refusal("bad_message", f"That message is {TOO_DEEP}."), None)
    try:
        message: ClientMessage = _decode(text)
    except _UNREADABLE as error:
        return _unreadable(text, error)
    return message


def _unreadable(text: bytes, error: Exception) -> RejectedMessage:
    reason = str(error)[:_LONGEST_REASON] if isinstance(error, ValidationError) else "Not JSON"
    n = None
    with suppress(*_UNREADABLE):
        n = _decode_number(text).n
    return RejectedMessage(Refusal("bad_message", f"That message cannot be read. {reason}."), n)
