"""Who is asking: a program shows its token in a header, and a browser in a cookie."""

from contextlib import suppress

from starlette.requests import HTTPConnection, Request

from samedeal.infra.players import UnknownToken
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web import cookies, setup_faults
from samedeal.web.origins import from_own_origin
from samedeal.web.services import services_of

# A page names the player whom it shows, since another tab may have changed the cookie since.
PLAYER_HEADER, PLAYER_PARAMETER, VISITOR = "samedeal-player", "player", "visitor"


class StaleCookie(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("stale_cookie").args)


async def player_of(connection: HTTPConnection, page: bool = False) -> Player | None:
    """None without a token. A wrong one raises `Refusal`, as does that of a player not named.

    A `page` takes the cookie also after a link from another site, which cannot read the answer.
    """
    if (token := _bearer_token(connection)) is not None:
        player: Player | None = await services_of(connection).store.players.authenticate(token)
    else:
        player = await _cookie_player(connection) if page or from_own_origin(connection) else None
    named = _named_player(connection)
    if named and named != (player.id if player else VISITOR):
        raise await _not_the_named(connection, named, player)
    return player


async def check_sign_in(connection: HTTPConnection) -> None:
    """Signing in replaces the cookie, which may be the only key to a player whom no page showed."""
    if not _named_player(connection):
        return
    if not from_own_origin(connection):
        raise setup_faults.wrong_host(connection)
    try:
        await player_of(connection)
    except Refusal as refusal:
        if refusal.code not in ("unauthorized", "no_cookie"):
            raise


async def sign_in(connection: HTTPConnection, token: str) -> None:
    if from_own_origin(connection):
        name = await cookies.own_name(connection, create=True)
        await _clear_shared_cookie(connection)
        cookies.set_cookie(connection, name, token)


async def sign_out(connection: HTTPConnection) -> None:
    cookies.set_cookie(connection, await cookies.own_name(connection), None)


def _bearer_token(connection: HTTPConnection) -> str | None:
    header = connection.headers.get("authorization")
    scheme, _, token = (header or "").strip().partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    # A browser sends Basic by itself when the host has put a password in front of the site.
    if header is not None and scheme.lower() != "basic":
        raise Refusal.of("not_a_bearer_token")
    return None


async def _cookie_player(connection: HTTPConnection) -> Player | None:
    if not cookies.has_cookies(connection):
        return None
    name = await cookies.own_name(connection)
    own = connection.cookies.get(name)
    token = own or connection.cookies.get(cookies.SHARED_NAME)
    try:
        player = await services_of(connection).store.players.authenticate(token) if token else None
    except UnknownToken:
        if not own:
            return None  # The shared cookie is another installation's.
        cookies.set_cookie(connection, name, None)
        raise StaleCookie from None
    # Browsers drop a cookie after 400 days. A POST may wait long, and would then undo a sign-in.
    if player and connection.scope.get("method") == "GET":
        name = name if own else await cookies.own_name(connection, create=True)
        cookies.set_cookie(connection, name, token)
    return player


async def _clear_shared_cookie(connection: HTTPConnection) -> None:
    """Only if it is this installation's. Left there, it would bring its player back."""
    token = connection.cookies.get(cookies.SHARED_NAME)
    if token and await services_of(connection).store.players.knows(token):
        cookies.set_cookie(connection, cookies.SHARED_NAME, None)


def _named_player(connection: HTTPConnection) -> str | None:
    """A browser cannot give a socket a header."""
    if connection.scope["type"] == "websocket":
        return connection.query_params.get(PLAYER_PARAMETER)
    return connection.headers.get(PLAYER_HEADER)


async def _not_the_named(connection: HTTPConnection, named: str, player: Player | None) -> Refusal:
    if player:
        return Refusal.of("other_player")
    if not from_own_origin(connection):
        return setup_faults.wrong_host(connection)
    if await services_of(connection).store.players.find(named):
        return setup_faults.no_cookie()
    return StaleCookie()


async def visitor(request: Request) -> Player | None:
    """Who a page is for. With a stale cookie that is nobody."""
    state = request.state
    if not hasattr(state, "visitor"):
        state.visitor = None
        with suppress(StaleCookie):
            state.visitor = await player_of(request, page=True)
    player: Player | None = state.visitor
    return player


def id_of(player: Player | None) -> str | None:
    return player.id if player else None
