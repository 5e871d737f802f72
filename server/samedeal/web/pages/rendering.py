"""Turns a template into a page for whoever is asking."""

from contextlib import suppress

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES
from samedeal.web.identity import StaleCookie, player_of
from samedeal.web.origins import public_origin
from samedeal.web.pages import wording
from samedeal.web.pages.modules import imports_of

_HEADINGS = {
    401: "This server does not know you",
    403: "That is not open to you",
    404: "There is nothing here",
    409: "Not yet",
    429: "Too much at once",
    503: "Back in a moment",
}

templates = Environment(
    loader=PackageLoader("samedeal.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {"games": GAMES, "imports_of": imports_of}
templates.filters |= {
    "ago": wording.ago,
    "builtins": msgspec.to_builtins,
    "name_text": wording.name_text,
    "ordinal": wording.ordinal,
    "plural": wording.plural,
    "race_time": wording.race_time,
}


async def visitor(request: Request) -> Player | None:
    """Who a page is for. With a stale cookie that is nobody."""
    state = request.state
    if not hasattr(state, "visitor"):
        state.visitor = None
        with suppress(StaleCookie):
            state.visitor = await player_of(request, page=True)
    player: Player | None = state.visitor
    return player


async def render(request: Request, template: str, /, **context: object) -> Response:
    """Besides `context`, a template has `me`, `games`, `origin` and `path`."""
    me, origin = await visitor(request), public_origin(request)
    page = templates.get_template(template)
    return HTMLResponse(page.render(context, me=me, origin=origin, path=request.scope["path"]))


async def error_page(
    request: Request, status: int, message: str, heading: str | None = None
) -> Response:
    # The error may be the very one that keeps the visitor from being known.
    with suppress(Refusal):
        await visitor(request)
    heading = heading or _HEADINGS.get(status, "That did not work")
    response = await render(request, "error.html", status=status, heading=heading, message=message)
    response.status_code = status
    return response
