"""One WebSocket to a race."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import get_args

from msgspec import DecodeError, Struct, json
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from samedeal.protocol.to_client import Close, ServerMessage
from samedeal.protocol.to_server import ClientMessage
from samedeal_client.errors import ClientError, Refused, Unreachable
from samedeal_client.http import Http

_PING_EVERY_S, _PONG_WITHIN_S, _CLOSE_WITHIN_S = 5, 15, 1
_FINAL_CLOSES = {
    Close.UNAUTHORIZED.value: ("unauthorized", "The server no longer lets this player in."),
    Close.NOT_FOUND.value: ("not_found", "The server no longer has this race."),
}
_KNOWN_TYPES = {kind.__struct_config__.tag for kind in get_args(ServerMessage)}


class _Typed(Struct):
    type: str


_decode = json.Decoder(ServerMessage).decode
_decode_type = json.Decoder(_Typed).decode


@asynccontextmanager
async def open_socket(http: Http, race_id: str) -> AsyncIterator["Socket"]:
    server, token = http.address.server, http.token
    try:
        socket = await connect(
            f"ws{server.removeprefix('http')}/api/v1/races/{race_id}/ws",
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
        yield Socket(socket, server, token)
    finally:
        await socket.close()


class Socket:
    """One connection. Its first message is a snapshot."""

    def __init__(self, socket: ClientConnection, server: str, token: str | None) -> None:
        self.token = token
        self._socket = socket
        self._server = server

    async def send(self, message: ClientMessage) -> None:
        """It never raises. A lost connection shows in `receive`."""
        with suppress(ConnectionClosed):
            await self._socket.send(json.encode(message), text=True)

    async def close(self) -> None:
        await self._socket.close()

    async def receive(self) -> ServerMessage:
        """Raises `Unreachable` if connecting again may help, and another `ClientError` if not."""
        while True:
            try:
                frame = await self._socket.recv(decode=False)
            except ConnectionClosed as closed:
                if closed.rcvd and closed.rcvd.code in _FINAL_CLOSES:
                    raise Refused(*_FINAL_CLOSES[closed.rcvd.code]) from None
                raise Unreachable(f"The connection to {self._server} was lost.") from None
            if message := _read(frame):
                return message


def _read(frame: bytes) -> ServerMessage | None:
    """None for a type of message that is newer than this client."""
    try:
        message: ServerMessage = _decode(frame)
    except (DecodeError, UnicodeDecodeError) as error:
        with suppress(DecodeError, UnicodeDecodeError):
            if _decode_type(frame).type not in _KNOWN_TYPES:
                return None
        raise ClientError(f"This client cannot read what the server sent: {error}") from None
    return message
