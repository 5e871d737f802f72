"""Lets a member's stream overlay into a site for members, though it has no player's cookie.

Its address holds a key, which makes nobody a player and opens only what an overlay reads.
"""

from starlette.requests import HTTPConnection

from samedeal.infra.players import UnknownToken
from samedeal.infra.tokens import overlay_hash
from samedeal.web import cookies
from samedeal.web.identity import HASHED_TOKEN
from samedeal.web.routing import PREFIX
from samedeal.web.services import services_of

LABEL = "Stream overlay"
PATHS = (
    *(f"/{kind}/{{id}}/overlay" for kind in "rst"),
    f"{PREFIX}/races",
    f"{PREFIX}/races/{{id}}",
    f"{PREFIX}/races/{{id}}/ws",
    f"{PREFIX}/series/{{id}}",
    f"{PREFIX}/tournaments/{{id}}",
    f"{PREFIX}/tournaments/{{id}}/ws",
)


async def admits(connection: HTTPConnection) -> bool:
    """The page's address has the key. A cookie then carries it for the page's own requests."""
    given = connection.query_params.get("key")
    if not (given or cookies.has_cookies(connection)):
        return False
    name = f"{await cookies.own_name(connection)}-overlay"
    if not (key := given or connection.cookies.get(name)):
        return False
    hashed = overlay_hash(key)
    try:
        await services_of(connection).store.players.holder(hashed, LABEL, acting=False)
    except UnknownToken:
        return False
    connection.scope[HASHED_TOKEN] = hashed
    if given:
        cookies.set_cookie(connection, name, key)
    return True
