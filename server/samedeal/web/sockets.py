"""The routes of WebSockets: a race's, and those that features add."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from typing import NamedTuple, Protocol

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from starlette.websockets import WebSocket

from samedeal.live.connection import Connection, EncodedMessage, Link
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close, Refused
from samedeal.web import setup_faults
from samedeal.web.answers import refusal_answer
from samedeal.web.identity import PLAYER_PARAMETER, hashed_token_of, id_of, player_of
from samedeal.web.routing import PREFIX
from samedeal.web.services import Services, services_of
from samedeal.web.signed_in import SignedInSockets
from samedeal.web.throttle import Limit
from samedeal.web.transport import accept


class Rooms(Protocol):
    """Where the sockets of one route get their connections."""

    async def find(self, log_id: str, /) -> object:
        """Raises `Refusal` if there is nothing to connect to."""

    async def connect(
        self, log_id: str, player: str | None, link: Link, limited: bool, /
    ) -> Connection: ...


class SocketRoute(NamedTuple):
    """The `path` has an `{id}`."""

    path: str
    rooms: Callable[[Services], Rooms]


class _Races:
    def __init__(self, services: Services) -> None:
        self.find, self.connect = services.hub.race, services.hub.connect


def socket_routes(others: Iterable[SocketRoute]) -> Iterator[BaseRoute]:
    for path, rooms in (SocketRoute("/races/{id}/ws", _Races), *others):
        yield WebSocketRoute(PREFIX + path, partial(_open_socket, rooms))
        yield Route(PREFIX + path, not_upgraded)
    yield WebSocketRoute("/{path:path}", no_such_socket)


async def _open_socket(rooms_of: Callable[[Services], Rooms], websocket: WebSocket) -> None:
    """Returns once the socket is connected to its room, and leaves it open."""
    services, log_id = services_of(websocket), websocket.path_params["id"]
    rooms = rooms_of(services)
    # A client may go at any moment, and sending to it then raises an OSError.
    with suppress(OSError), ExitStack() as until_closed:
        try:
            services.throttle.spend(websocket, Limit.REQUESTS)
            until_closed.enter_context(services.throttle.socket(websocket))
            player = await player_of(websocket)
            await rooms.find(log_id)
        except Refusal as refusal:
            await refuse_socket(websocket, refusal)
            return
        link = await accept(websocket)
        until_closed.callback(link.close, Close.TRY_AGAIN_LATER)
        if hashed_token := hashed_token_of(websocket):
            until_closed.enter_context(services[SignedInSockets].watch(hashed_token, link))
        with suppress(Refusal):
            limited = services.throttle.enabled
            connection = await rooms.connect(log_id, id_of(player), link, limited)
            until_closed.callback(connection.close)
            link.listen(connection.receive, on_close=until_closed.pop_all().close)


async def not_upgraded(request: Request) -> Response:
    """This is how a handshake arrives through a proxy that does not pass WebSockets."""
    response = refusal_answer(setup_faults.no_websockets())
    response.headers["Upgrade"] = "websocket"
    return response


async def no_such_socket(websocket: WebSocket) -> None:
    with suppress(OSError):
        await refuse_socket(websocket, Refusal.of("no_such_socket"))


async def refuse_socket(websocket: WebSocket, refusal: Refusal) -> None:
    """A browser hides a refused handshake from its page, so a page is told in a message."""
    answer = refusal_answer(refusal)
    if PLAYER_PARAMETER not in websocket.query_params:
        return await websocket.send_denial_response(answer)
    link = await accept(websocket)
    refused = Refused(refusal.code, refusal.message, refusal.reason, refusal.values)
    link.send(EncodedMessage([refused]))
    return link.close(Close.TRY_AGAIN_LATER)
