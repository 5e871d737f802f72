"""One WebSocket to a race or a tournament."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Generic, TypeVar, get_args

from msgspec import DecodeError, Struct, json
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from samedeal.protocol.to_client import Close
from samedeal.protocol.to_server import ClientMessage
from samedeal_client.errors import ClientError, Refused, Unreachable
from samedeal_client.http import Http

_PING_EVERY_S, _PONG_WITHIN_S, _CLOSE_WITHIN_S = 5, 15, 1
_FINAL_CLOSES = {
    Close.UNAUTHORIZED.value: ("unauthorized", "The server no longer lets this player in."),
    Close.NOT_FOUND.value: ("not_found", "The server no longer has this {subject}."),
}

Message = TypeVar("Message")


class _Typed(Struct):
    type: str


_decode_type = json.Decoder(_Typed).decode


class Reader(Generic[Message]):
    """For one kind of socket. `messages` is the union of its messages' types."""

    def __init__(self, messages: Any, subject: str) -> None:
        self.subject = subject
        self._decode = json.Decoder(messages).decode
        self._known = {kind.__struct_config__.tag for kind in get_args(messages)}

    def read(self, frame: bytes) -> Message | None:
        """None for a type of message that is newer than this client."""
        try:
            message: Message = self._decode(frame)
        except (DecodeError, UnicodeDecodeError) as error:
            with suppress(DecodeError, UnicodeDecodeError):
                if _decode_type(frame).type not in self._known:
                    return None
            raise ClientError(f"This client cannot read what the server sent: {error}") from None
        return message


@asynccontextmanager
async def open_socket(
    http: Http, path: str, reader: Reader[Message]
) -> AsyncIterator["Socket[Message]"]:
    server, token = http.address.server, http.token
    try:
        socket = await connect(
            f"ws{server.removeprefix('http')}/api/v1{path}/ws",
            additional_headers=http.headers,
            proxy=None if http.address.is_local else True,
            compression=None,
            ping_interval=_PING_EVERY_S,
            ping_timeout=_PONG_WITHIN_S,
            close_timeout=_CLOSE_WITHIN_S,
        )
    except InvalidStatus as error:
        status = error.response.status_code
        refusal = http.refusal(status, bytes(error.response.body))
        raise Unreachable(str(refusal)) if status == 429 or status >= 500 else refusal from None
    except (OSError, InvalidHandshake, ConnectionClosed) as error:
        raise Unreachable(f"Cannot reach {server}: {error}") from None
    try:
        yield Socket(socket, server, token, reader)
    finally:
        await socket.close()


class Socket(Generic[Message]):
    """One connection. Its first message is a snapshot."""

    def __init__(
        self, socket: ClientConnection, server: str, token: str | None, reader: Reader[Message]
    ) -> None:
        self.token = token
        self._socket = socket
        self._server = server
        self._reader = reader

    async def send(self, message: ClientMessage) -> None:
        """It never raises. A lost connection shows in `receive`."""
        with suppress(ConnectionClosed):
            await self._socket.send(json.encode(message), text=True)

    async def close(self) -> None:
        await self._socket.close()

    async def receive(self) -> Message:
        """Raises `Unreachable` if connecting again may help, and another `ClientError` if not."""
        while True:
            try:
                frame = await self._socket.recv(decode=False)
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code in _FINAL_CLOSES:
                    code, words = _FINAL_CLOSES[closed.rcvd.code]
                    raise Refused(code, words.format(subject=self._reader.subject)) from None
                raise Unreachable(f"The connection to {self._server} was lost.") from None
            if message := self._reader.read(frame):
                return message
