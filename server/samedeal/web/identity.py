"""Who is asking: a program shows its token in a header, and a browser in a cookie."""

from contextlib import suppress

from starlette.requests import HTTPConnection, Request

from samedeal.infra.players import UnknownToken
from samedeal.infra.tokens import token_hash
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.web import cookies, setup_faults
from samedeal.web.device_labels import device_label
from samedeal.web.origins import from_own_origin
from samedeal.web.services import services_of

# A page names the player whom it shows, since another tab may have changed the cookie since.
PLAYER_HEADER, PLAYER_PARAMETER, VISITOR = "samedeal-player", "player", "visitor"
# A key in a request's scope.
HASHED_TOKEN = "samedeal.hashed_token"


class StaleCookie(Refusal):
    def __init__(self) -> None:
        super().__init__(*Refusal.of("stale_cookie").args)


async def player_of(connection: HTTPConnection, page: bool = False) -> Player | None:
    """The caller, or None without a token.

    Raises `Refusal` for a wrong token, and if the caller is not the player whom their page shows.
    For a `page`, the cookie also counts after a link from another site, which cannot read it.
    """
    if (token := _bearer_token(connection)) is not None:
        player: Player | None = await _holder(connection, token)
    else:
        player = await _cookie_player(connection) if page or from_own_origin(connection) else None
    expected = _expected_player(connection)
    if expected and expected != (player.id if player else VISITOR):
        raise await _wrong_player(connection, expected, player)
    return player


async def check_sign_in(connection: HTTPConnection) -> None:
    """Refuses if the browser has become a player whom this page does not show.

    Signing in replaces the cookie, which may be the only key to that player.
    """
    if not _expected_player(connection):
        return
    if not from_own_origin(connection):
        raise setup_faults.wrong_host(connection)
    try:
        await player_of(connection)
    except Refusal as refusal:
        if refusal.code not in ("unauthorized", "no_cookie"):
            raise


async def is_signed_in(connection: HTTPConnection) -> bool:
    """Whether a good token came, whomever the page shows. Raises `Refusal` for a banned player."""
    if (token := _bearer_token(connection)) is not None:
        return bool(await _holder(connection, token))
    with suppress(StaleCookie):
        return bool(await _cookie_player(connection))
    return False


async def sign_in(connection: HTTPConnection, token: str) -> None:
    if from_own_origin(connection):
        name = await cookies.own_name(connection, create=True)
        await _clear_shared_cookie(connection)
        cookies.set_cookie(connection, name, token)


async def sign_out(connection: HTTPConnection) -> None:
    cookies.set_cookie(connection, await cookies.own_name(connection), None)


def hashed_token_of(connection: HTTPConnection) -> str | None:
    """That of the token by which the caller was let in, once they have been."""
    return connection.scope.get(HASHED_TOKEN)


async def check_again(connection: HTTPConnection) -> None:
    """After a long wait, refuses a caller who has been banned or signed out meanwhile."""
    if hashed := hashed_token_of(connection):
        await services_of(connection).store.players.holder(hashed, device_label(connection), False)


async def _holder(connection: HTTPConnection, token: str) -> Player:
    players, hashed = services_of(connection).store.players, token_hash(token)
    player = await players.holder(hashed, device_label(connection), not only_reads(connection))
    connection.scope[HASHED_TOKEN] = hashed
    return player


def only_reads(connection: HTTPConnection) -> bool:
    """A socket counts as reading, since only those who have a seat already can play by it."""
    return connection.scope.get("method", "GET") in ("GET", "HEAD")


def _bearer_token(connection: HTTPConnection) -> str | None:
    header = connection.headers.get("authorization")
    scheme, _, token = (header or "").strip().partition(" ")
    if scheme.lower() == "bearer":
        return token.strip()
    # A browser sends Basic by itself when there is a password in front of the site.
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
        player = await _holder(connection, token) if token else None
    except UnknownToken:
        if not own:
            return None  # The shared cookie is another installation's.
        cookies.set_cookie(connection, name, None)
        raise StaleCookie from None
    # Renew the cookie, which browsers drop after 400 days. Only a GET does it, since a slow POST
    # could overwrite a later sign-in.
    if player and connection.scope.get("method") == "GET":
        name = name if own else await cookies.own_name(connection, create=True)
        cookies.set_cookie(connection, name, token)
    return player


async def _clear_shared_cookie(connection: HTTPConnection) -> None:
    """Clears the old cookie if it is this installation's, or it would sign its player back in."""
    token = connection.cookies.get(cookies.SHARED_NAME)
    if token and await services_of(connection).store.players.knows(token):
        cookies.set_cookie(connection, cookies.SHARED_NAME, None)


def _expected_player(connection: HTTPConnection) -> str | None:
    """The player whom the page shows. A socket names them in its query, as it has no headers."""
    if connection.scope["type"] == "websocket":
        return connection.query_params.get(PLAYER_PARAMETER)
    return connection.headers.get(PLAYER_HEADER)


async def _wrong_player(
    connection: HTTPConnection, expected: str, player: Player | None
) -> Refusal:
    if player:
        return Refusal.of("other_player")
    if not from_own_origin(connection):
        return setup_faults.wrong_host(connection)
    if await services_of(connection).store.players.find(expected):
        return setup_faults.no_cookie()
    return StaleCookie()


async def visitor(request: Request) -> Player | None:
    """The player who asks for a page. None without a cookie, or with a stale one."""
    state = request.state
    if not hasattr(state, "visitor"):
        state.visitor = None
        with suppress(StaleCookie):
            state.visitor = await player_of(request, page=True)
    player: Player | None = state.visitor
    return player


def id_of(player: Player | None) -> str | None:
    return player.id if player else None
