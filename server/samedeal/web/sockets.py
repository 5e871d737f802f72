"""The route of a race's WebSocket."""

from contextlib import ExitStack, suppress

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from samedeal.live.connection import EncodedMessage
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close, Refused
from samedeal.web import setup_faults
from samedeal.web.answers import refusal_answer
from samedeal.web.identity import PLAYER_PARAMETER, id_of, player_of
from samedeal.web.routing import PREFIX
from samedeal.web.services import services_of
from samedeal.web.throttle import Limit
from samedeal.web.transport import accept


async def race_socket(websocket: WebSocket) -> None:
    """Returns once the socket is connected to its room, and leaves it open."""
    services, race_id = services_of(websocket), websocket.path_params["race_id"]
    # A client may go at any moment, and sending to it then raises an OSError.
    with suppress(OSError), ExitStack() as until_closed:
        try:
            services.throttle.spend(websocket, Limit.REQUESTS)
            until_closed.enter_context(services.throttle.socket(websocket))
            player = await player_of(websocket)
            await services.hub.race(race_id)
        except Refusal as refusal:
            await _refuse(websocket, refusal)
            return
        link = await accept(websocket)
        until_closed.callback(link.close, Close.TRY_AGAIN_LATER)
        with suppress(Refusal):
            limited = services.throttle.enabled
            connection = await services.hub.connect(race_id, id_of(player), link, limited)
            until_closed.callback(connection.close)
            link.listen(connection.receive, on_close=until_closed.pop_all().close)


async def not_upgraded(request: Request) -> Response:
    """This is how a handshake arrives through a proxy that does not pass WebSockets."""
    response = refusal_answer(setup_faults.no_websockets())
    response.headers["Upgrade"] = "websocket"
    return response


async def no_such_socket(websocket: WebSocket) -> None:
    with suppress(OSError):
        await _refuse(websocket, Refusal.of("no_such_socket"))


async def _refuse(websocket: WebSocket, refusal: Refusal) -> None:
    """A browser hides a refused handshake from its page, so a page is told in a message."""
    answer = refusal_answer(refusal)
    if PLAYER_PARAMETER not in websocket.query_params:
        return await websocket.send_denial_response(answer)
    link = await accept(websocket)
    refused = Refused(refusal.code, refusal.message, refusal.reason, refusal.values)
    link.send(EncodedMessage([refused]))
    return link.close(Close.TRY_AGAIN_LATER)


_PATH = PREFIX + "/races/{race_id}/ws"

routes = [
    WebSocketRoute(_PATH, race_socket),
    Route(_PATH, not_upgraded),
    WebSocketRoute("/{path:path}", no_such_socket),
]
