"""Turns a template into a page for whoever is asking."""

from collections.abc import Mapping
from contextlib import suppress

import msgspec
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from samedeal.protocol import limits
from samedeal.protocol.errors import Refusal
from samedeal.rules.games import GAMES
from samedeal.web import wording
from samedeal.web.answers import status_of
from samedeal.web.assets import asset_url, imports_of
from samedeal.web.identity import visitor
from samedeal.web.offer import Offer
from samedeal.web.origins import public_origin
from samedeal.web.queries import MOST_ROWS
from samedeal.web.services import services_of

_HEADINGS = {
    401: "This server does not know you",
    403: "That is not open to you",
    404: "There is nothing here",
    409: "Not yet",
    429: "Too much at once",
    503: "Back in a moment",
}

templates = Environment(
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.globals |= {
    "games": GAMES,
    "asset_url": asset_url,
    "imports_of": imports_of,
    "limits": limits,
    "most_rows": MOST_ROWS,
}
templates.filters |= {
    "ago": wording.ago,
    "builtins": msgspec.to_builtins,
    "name_text": wording.name_text,
    "ordinal": wording.ordinal,
    "plural": wording.plural,
    "race_time": wording.race_time,
    "utc": wording.utc,
}


def compile_templates() -> None:
    """For a process's start. Compiling one takes up to 25 ms, for which moves would wait."""
    for name in templates.list_templates():
        templates.get_template(name)


async def render(request: Request, template: str, context: Mapping[str, object]) -> Markup:
    """Besides `context` and the globals, a template has those named below."""
    services = services_of(request)
    common = {
        "me": await visitor(request),
        "members_only": services.config.members_only,
        "moderator": await _is_moderator(request),
        "offer": services[Offer],
        "origin": public_origin(request),
        "path": request.scope["path"],
    }
    return Markup(templates.get_template(template).render(context, **common))


async def _is_moderator(request: Request) -> bool:
    """False during an outage, whose page must still be shown."""
    state = request.state
    if not hasattr(state, "moderator"):
        me, state.moderator = await visitor(request), False
        if me:
            with suppress(Refusal):
                state.moderator = await services_of(request).store.players.is_moderator(me.id)
    return bool(state.moderator)


async def refusal_page(request: Request, refusal: Refusal) -> Response:
    banned = refusal.code == "banned"
    return await error_page(request, status_of(refusal), refusal.message, banned=banned)


async def error_page(
    request: Request, status: int, message: str, heading: str | None = None, banned: bool = False
) -> Response:
    # Identifying the visitor may be what failed. The page is then rendered for nobody.
    with suppress(Refusal):
        await visitor(request)
    heading = heading or _HEADINGS.get(status, "That did not work")
    context = {"status": status, "heading": heading, "message": message, "banned": banned}
    return HTMLResponse(await render(request, "error.html", context), status)
