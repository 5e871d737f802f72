"""The cookie that holds a browser's token.

Cookies ignore ports, so each installation names its own, and leaves the others' alone.
"""

from starlette.requests import HTTPConnection
from starlette.responses import Response

from samedeal.web.origins import is_https
from samedeal.web.services import services_of

# The first release gave every installation this name. It is still read, and never written.
SHARED_NAME = "samedeal"
# The key in a request's scope for its answer's Set-Cookie headers, by name and path.
COOKIE_HEADERS = "samedeal.cookie_headers"


def has_cookies(connection: HTTPConnection) -> bool:
    """Whether any installation's cookie came. If not, Redis need not be asked for our name."""
    return any(name.startswith(SHARED_NAME) for name in connection.cookies)


async def own_name(connection: HTTPConnection, create: bool = False) -> str:
    players = services_of(connection).store.players
    return f"{SHARED_NAME}-{await players.installation(create)}"


def set_cookie(connection: HTTPConnection, name: str, token: str | None) -> None:
    """Whatever answers this request will set the cookie, or with None clear it."""
    root = services_of(connection).config.root
    _write(connection, name, token, root or "/")
    if root:
        # A site that has moved under a path left a cookie at the top, which would win.
        _write(connection, name, None, "/")


def _write(connection: HTTPConnection, name: str, token: str | None, path: str) -> None:
    writer, life_s = Response(status_code=204), services_of(connection).config.cookie_life_s
    if token is None:
        writer.delete_cookie(name, path, httponly=True)
    else:
        secure = is_https(connection)
        writer.set_cookie(name, token, life_s, path=path, secure=secure, httponly=True)
    connection.scope.setdefault(COOKIE_HEADERS, {})[name, path] = writer.headers["Set-Cookie"]
