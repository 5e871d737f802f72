"""The route of a race's WebSocket."""

from contextlib import closing, suppress

from starlette.websockets import WebSocket

from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_client import Close
from samedeal.web.answers import refusal_answer
from samedeal.web.identity import player_of
from samedeal.web.services import services_of
from samedeal.web.throttle import Limit
from samedeal.web.transport import link_of


async def race_socket(websocket: WebSocket) -> None:
    services, race_id = services_of(websocket), websocket.path_params["race_id"]
    throttle = services.throttle
    # A client may go at any moment, and sending to it then raises an OSError.
    with suppress(OSError):
        try:
            throttle.spend(websocket, Limit.REQUESTS)
            with throttle.socket(websocket):
                player = await player_of(websocket)
                await services.hub.race(race_id)
                await websocket.accept()
                await _relay(websocket, race_id, player.id if player else None)
        except Refusal as refusal:
            await websocket.send_denial_response(refusal_answer(refusal))


async def no_such_socket(websocket: WebSocket) -> None:
    with suppress(OSError):
        refusal = Refusal("not_found", "There is no socket at this address.")
        await websocket.send_denial_response(refusal_answer(refusal))


async def _relay(websocket: WebSocket, race_id: str, player: str | None) -> None:
    services, link = services_of(websocket), link_of(websocket)
    try:
        connection = await services.hub.connect(race_id, player, link, services.throttle.enabled)
    except Refusal:
        link.close(Close.TRY_AGAIN_LATER)
        return
    with closing(connection):
        link.listen(connection.receive)
        # Messages go by the link, so all that arrives here is the disconnection.
        await websocket.receive()
        link.release()
