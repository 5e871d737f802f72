"""The cookie that holds a browser's token.

Cookies ignore ports, so each installation names its own, and leaves the others' alone.
"""

from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samedeal.web.origins import is_https
from samedeal.web.services import services_of

# The first release gave every installation this name. It is still read, and never written.
SHARED_NAME = "samedeal"

_CHANGES = "samedeal.cookie_changes"


def has_cookies(connection: HTTPConnection) -> bool:
    """Whether any installation's cookie came. If not, Redis need not be asked for our name."""
    return any(name.startswith(SHARED_NAME) for name in connection.cookies)


async def own_name(connection: HTTPConnection, create: bool = False) -> str:
    players = services_of(connection).store.players
    return f"{SHARED_NAME}-{await players.installation(create)}"


def set_cookie(connection: HTTPConnection, name: str, token: str | None) -> None:
    """Whatever answers this request will set the cookie, or with None clear it."""
    connection.scope.get(_CHANGES, {})[name] = token


class WriteCookies:
    def __init__(self, app: ASGIApp, life_s: int | None) -> None:
        self._app = app
        self._life_s = life_s

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start" and scope[_CHANGES]:
                message["headers"] = [*message["headers"], *self._headers(scope)]
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        scope[_CHANGES] = {}
        return await self._app(scope, receive, send_with_cookies)

    def _headers(self, scope: Scope) -> list[tuple[bytes, bytes]]:
        writer, secure = Response(status_code=204), is_https(HTTPConnection(scope))
        for name, token in scope[_CHANGES].items():
            if token is None:
                writer.delete_cookie(name, httponly=True)
            else:
                writer.set_cookie(name, token, self._life_s, secure=secure, httponly=True)
        return writer.raw_headers
