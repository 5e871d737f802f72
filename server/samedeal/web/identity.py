"""Who is asking: a program shows its token in a header, and a browser in a cookie."""

from starlette.requests import HTTPConnection
from starlette.responses import Response

from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web.services import services_of

COOKIE = "samedeal"
_COOKIE_LIFE_S = 400 * 24 * 60 * 60


class StaleCookie(Refusal):
    """Whoever answers this clears the cookie."""

    def __init__(self) -> None:
        super().__init__("unauthorized", "This server no longer knows you. Reload to start afresh.")


async def player_of(connection: HTTPConnection, page: bool = False) -> Player | None:
    """None without a token; a wrong one raises `Refusal`.

    A `page` takes the cookie also after a link from another site, which cannot read the answer.
    """
    players = services_of(connection).store.players
    if (header := connection.headers.get("authorization")) is not None:
        scheme, _, token = header.strip().partition(" ")
        if scheme.lower() == "bearer":
            return await players.authenticate(token.strip())
        # A browser sends Basic by itself when the host has put a password in front of the site.
        if scheme.lower() != "basic":
            raise Refusal("unauthorized", "Send the token as Authorization: Bearer <token>.")
    cookie = connection.cookies.get(COOKIE)
    if not cookie or not (page or from_own_origin(connection)):
        return None
    try:
        return await players.authenticate(cookie)
    except Refusal as refusal:
        raise StaleCookie() if refusal.code == "unauthorized" else refusal from None


def from_own_origin(connection: HTTPConnection) -> bool:
    """A browser names the origin of any request that could change something."""
    origin, site = connection.headers.get("origin"), connection.headers.get("sec-fetch-site")
    if origin is None or site == "same-origin":
        return site in (None, "none", "same-origin")
    own = (connection.headers.get("host", ""), public_origin(connection).partition("://")[2])
    return origin.lower().partition("://")[2] in (host.lower() for host in own if host)


def public_origin(connection: HTTPConnection) -> str:
    """How visitors reach this server, as in `https://cards.example.org`."""
    scheme = "https" if connection.scope["scheme"] in ("https", "wss") else "http"
    return services_of(connection).config.public_url or f"{scheme}://{connection.url.netloc}"


def set_cookie(connection: HTTPConnection, response: Response, token: str) -> None:
    if from_own_origin(connection):
        secure = connection.headers.get("origin", public_origin(connection)).startswith("https:")
        response.set_cookie(COOKIE, token, _COOKIE_LIFE_S, secure=secure, httponly=True)


def clear_cookie(response: Response) -> None:
    response.delete_cookie(COOKIE, httponly=True)
