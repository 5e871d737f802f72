"""Keeps strangers out of a site that is for members only.

It stands before the router. So a route is closed unless it says otherwise, and a stranger gets
the same answer whether or not there is anything at an address.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from samedeal.protocol.errors import Refusal
from samedeal.web import overlay_keys
from samedeal.web.answers import refusal_answer, status_of
from samedeal.web.feature import Feature
from samedeal.web.identity import StaleCookie, only_reads, player_of, visitor
from samedeal.web.rendering import refusal_page, render
from samedeal.web.routing import PREFIX
from samedeal.web.services import services_of
from samedeal.web.sockets import refuse_socket
from samedeal.web.throttle import Limit

# What no feature declares. None of it tells of a player or a race.
_ALWAYS_OPEN = ("/static/{path:path}", "/favicon.ico", "/healthz", "/readyz", "/metrics")


class Routes:
    """A set of methods and paths. A socket's handshake is a GET."""

    def __init__(self, routes: Iterable[tuple[str, str]]) -> None:
        self._patterns: list[tuple[str, re.Pattern[str]]] = [
            (method, compile_path(path)[0]) for method, path in routes
        ]

    def has(self, method: str, path: str) -> bool:
        method = "GET" if method == "HEAD" else method
        return any(each == method and pattern.match(path) for each, pattern in self._patterns)


def open_routes(features: Sequence[Feature]) -> Routes:
    """All that a stranger may ask for."""
    pages = (page for feature in features for page in feature.pages if page.open_to_strangers)
    api = (each for feature in features for each in feature.endpoints if each.open_to_strangers)
    return Routes(
        [
            *(("GET", path) for path in (*_ALWAYS_OPEN, *(page.path for page in pages))),
            *((each.method, PREFIX + each.path) for each in api),
        ]
    )


class Gate:
    def __init__(self, app: ASGIApp, features: Sequence[Feature]) -> None:
        self._app = app
        self._open = open_routes(features)
        self._for_overlays = Routes(("GET", path) for path in overlay_keys.PATHS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not _is_closed(HTTPConnection(scope)):
            return await self._app(scope, receive, send)
        is_http = scope["type"] == "http"
        caller = Request(scope) if is_http else WebSocket(scope, receive, send)
        try:
            if not (is_http and self._open.has(scope["method"], scope["path"])):
                await self._admit(caller)
        except Refusal as refusal:
            if isinstance(caller, WebSocket):
                return await _turn_away(caller, refusal)
            return await (await _answer(caller, refusal))(scope, receive, send)
        return await self._app(scope, receive, send)

    async def _admit(self, caller: Request | WebSocket) -> None:
        if await _is_member(caller):
            return
        for_overlays = self._for_overlays.has(
            caller.scope.get("method", "GET"), caller.scope["path"]
        )
        if not (for_overlays and await overlay_keys.admits(caller)):
            raise Refusal.of("members_only")


def _is_closed(connection: HTTPConnection) -> bool:
    return services_of(connection).config.members_only


async def _is_member(caller: Request | WebSocket) -> bool:
    if isinstance(caller, Request) and _is_page(caller):
        return await visitor(caller) is not None
    # A link to a record or a spreadsheet, followed from another site, opens like a page.
    followed = only_reads(caller) and caller.headers.get("sec-fetch-dest") == "document"
    with suppress(StaleCookie):
        return await player_of(caller, page=followed) is not None
    return False


def _is_page(request: Request) -> bool:
    return not request.scope["path"].startswith("/api/")


async def _answer(request: Request, refusal: Refusal) -> Response:
    if not _is_page(request):
        return refusal_answer(refusal)
    if refusal.reason != "members_only":
        return await refusal_page(request, refusal)
    page = await render(request, "members-only.html", {})
    return HTMLResponse(page, status_of(refusal), {"WWW-Authenticate": "Bearer"})


async def _turn_away(websocket: WebSocket, refusal: Refusal) -> None:
    """Other handshakes are counted by their route, which this one never reaches."""
    try:
        services_of(websocket).throttle.spend(websocket, Limit.REQUESTS)
    except Refusal as too_many:
        refusal = too_many
    with suppress(OSError):
        await refuse_socket(websocket, refusal)
