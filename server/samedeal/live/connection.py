"""One client's connection to a room: its messages in, and its answers out."""

from collections.abc import Sequence
from contextlib import suppress
from struct import pack
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias, cast, get_args

from msgspec import MsgspecError, Struct, ValidationError, json

from samedeal.infra.token_bucket import Rate, TokenBucket
from samedeal.live.pings import Pings
from samedeal.protocol.errors import Refusal, RejectionCode
from samedeal.protocol.limits import NESTING
from samedeal.protocol.nesting import is_too_deep
from samedeal.protocol.to_client import Close, Pong, Rejected, ServerMessage
from samedeal.protocol.to_server import ClientMessage, Number, Numbered, Ping, Sync
from samedeal.protocol.tournaments import TournamentMessage
from samedeal.race.commands import Lagged

if TYPE_CHECKING:
    from samedeal.live.room import Room

Outgoing: TypeAlias = ServerMessage | TournamentMessage

MESSAGES = Rate(burst=300, per_second=40)
SYNC_COST = 10
# A client that goes on through this many refusals for speed is not listening to them.
_IGNORED_REFUSALS = Rate(burst=1000, per_second=40)
# With this many messages unanswered, no more are read from the client.
_MOST_UNANSWERED = 64

_LONGEST_PROBLEM = 160
_REJECTION_CODES = get_args(RejectionCode)
_UNREADABLE = (MsgspecError, UnicodeDecodeError)


class _AnyNumbered(Struct):
    n: Number


_decode = json.Decoder(ClientMessage).decode
_decode_number = json.Decoder(_AnyNumbered).decode
_encode = json.Encoder().encode


class EncodedMessage:
    """Messages that go out together. They are encoded once, however many sockets get them."""

    __slots__ = ("_frames", "messages")

    def __init__(self, messages: Sequence[Outgoing]) -> None:
        self.messages = messages
        self._frames = b""

    def frames(self) -> bytes:
        """As WebSocket text frames."""
        if not self._frames:
            self._frames = b"".join(map(_text_frame, self.messages))
        return self._frames


class Link(Protocol):
    """A client's socket. No method waits, so a stalled client delays nobody."""

    pings: Pings

    def send(self, message: EncodedMessage, /) -> None: ...

    def measure(self, wanted: bool) -> None:
        """Start or stop pinging often enough to know the round trip."""

    def hold(self, held: bool) -> None:
        """Stop or resume taking messages from the client."""

    def close(self, code: Close) -> None: ...


class RejectedMessage(Struct, frozen=True):
    """A message that is refused before any decision. It is answered in order with the others."""

    refusal: Refusal
    n: int | None


class Connection:
    """After a conflict it is `out_of_step`, and its numbered commands are refused until a sync."""

    __slots__ = (
        "_messages",
        "_refusals",
        "_room",
        "_unanswered",
        "closed",
        "link",
        "out_of_step",
        "player",
    )

    def __init__(
        self, room: "Room[Any, Any]", link: Link, player: str | None, limited: bool
    ) -> None:
        self.link = link
        self.player = player
        self.out_of_step = False
        self.closed = False
        self._room = room
        self._unanswered = 0
        self._messages = TokenBucket(MESSAGES) if limited else None
        self._refusals = TokenBucket(_IGNORED_REFUSALS)

    def receive(self, text: bytes) -> None:
        """The answer comes by the link."""
        message = _read(text)
        kind = type(message)
        if self._messages and (wait_ms := self._messages.spend(SYNC_COST if kind is Sync else 1)):
            if self._refusals.spend():
                self.link.close(Close.TRY_AGAIN_LATER)
                return
            refusal = Refusal.of("too_many_messages", retry_after_ms=wait_ms)
            message = RejectedMessage(refusal, number_of(message))
        if type(message) is Ping:
            self.link.send(EncodedMessage([Pong(message.t, self._room.clock.now())]))
            return
        self._unanswered += 1
        if self._unanswered == _MOST_UNANSWERED:
            self.link.hold(True)
        self._room.submit(message, self)

    def with_round_trip(self, command: object) -> object:
        round_trip_ms = self.link.pings.round_trip_ms
        if round_trip_ms and isinstance(command, Numbered):
            return Lagged(command, round_trip_ms)
        return command

    def note_answered(self) -> None:
        if self._unanswered == _MOST_UNANSWERED:
            self.link.hold(False)
        self._unanswered -= 1

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._room.disconnect(self)


def number_of(message: object) -> int | None:
    return message.n if isinstance(message, Numbered | RejectedMessage) else None


def rejection(n: int | None, refusal: Refusal) -> Rejected:
    """A lobby's refusals have codes of their own over HTTP, but not on a socket."""
    code = refusal.code if refusal.code in _REJECTION_CODES else "not_racing"
    return Rejected(
        n=n,
        code=cast(RejectionCode, code),
        message=refusal.message,
        next_n=None,
        board=None,
        redeals=None,
        retry_after_ms=refusal.retry_after_ms,
        reason=refusal.reason,
        values=refusal.values,
    )


def _read(text: bytes) -> ClientMessage | RejectedMessage:
    if is_too_deep(text):
        return RejectedMessage(Refusal.of("message_too_deep", limit=NESTING), None)
    try:
        message: ClientMessage = _decode(text)
        return message
    except ValidationError as error:
        problem = str(error)[:_LONGEST_PROBLEM]
    except _UNREADABLE:
        problem = "Not JSON"
    n = None
    with suppress(*_UNREADABLE):
        n = _decode_number(text).n
    return RejectedMessage(Refusal.of("message_unreadable", problem=problem), n)


def _text_frame(message: Outgoing) -> bytes:
    payload = _encode(message)
    size = len(payload)
    if size < 126:
        return b"\x81%c%b" % (size, payload)
    if size < 2**16:
        return pack("!BBH", 0x81, 126, size) + payload
    return pack("!BBQ", 0x81, 127, size) + payload
