"""Routes from annotated functions. The same annotations make `schemas/openapi.json`.

A handler asks for what it needs by the names of its parameters:

- each `{name}` of its path;
- `player`, for which a token is required, or `viewer`, the player's id or None;
- `request`, the client's `address`, the site's public `origin`, and `spend` for a rate limit;
- `body` and `query`, decoded to their annotated types. A `body: bytes` is left as it came.

Any other parameter gets the service of its annotated class.

A handler of the API returns a value to send as JSON, None for a 204, or a `Response`.
A page's handler returns a `Response`, or the `Context` for its template.
"""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, TypeAlias, get_type_hints

from msgspec import DecodeError, ValidationError, convert, json
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import BODY_BYTES, NESTING
from samedeal.protocol.nesting import is_too_deep
from samedeal.web.answers import json_answer
from samedeal.web.identity import id_of, player_of, visitor
from samedeal.web.origins import public_origin
from samedeal.web.rendering import render
from samedeal.web.services import services_of
from samedeal.web.slow_answers import SlowAnswer
from samedeal.web.throttle import Limit, address_of

Handler: TypeAlias = Callable[..., Awaitable[Any]]
Context: TypeAlias = dict[str, object]

PREFIX = "/api/v1"

_LONGEST_REASON = 200
_FROM_REQUEST: dict[str, Callable[[Request], object]] = {
    "request": lambda request: request,
    "address": address_of,
    "origin": public_origin,
    "spend": lambda request: partial(services_of(request).throttle.spend, request),
}


def query_values(request: Request) -> dict[str, str]:
    """An empty value, as in `?limit=`, counts as none."""
    return {name: value for name, value in request.query_params.items() if value}


@dataclass(frozen=True)
class _Route:
    path: str
    handler: Handler
    # On a site for members, `gate.py` closes every route that does not say this.
    open_to_strangers: bool = field(default=False, kw_only=True)

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    def read_query(self, request: Request) -> Any:
        kind = self.hints.get("query")
        try:
            return convert(query_values(request), kind, strict=False) if kind else None
        except ValidationError as error:
            raise _invalid(error) from None

    async def call(self, request: Request, **known: object) -> Any:
        known |= request.path_params
        known |= {name: read(request) for name, read in _FROM_REQUEST.items() if name in self.hints}
        arguments = {
            name: known[name] if name in known else services_of(request)[kind]
            for name, kind in self.hints.items()
            if name != "return"
        }
        return await self.handler(**arguments)


@dataclass(frozen=True)
class Page(_Route):
    template: str

    async def serve(self, request: Request) -> Response:
        query = self.read_query(request)
        viewer = id_of(await visitor(request)) if "viewer" in self.hints else None
        answer = await self.call(request, query=query, viewer=viewer)
        if isinstance(answer, Response):
            return answer
        return HTMLResponse(await render(request, self.template, answer))


@dataclass(frozen=True)
class Section(_Route):
    """A handler that another route calls for a part of its answer. Its `path` is only a name."""

    template: str


async def sections(request: Request, name: str, viewer: str | None) -> list[Any]:
    """What each section of this name gives for the request, unless that is None."""
    parts = []
    for each in services_of(request).extensions.of(Section):
        if each.path == name:
            part = await each.call(request, query=each.read_query(request), viewer=viewer)
            if part is not None:
                parts.append(await render(request, each.template, part) if each.template else part)
    return parts


@dataclass(frozen=True)
class Endpoint(_Route):
    """`takes` and `gives` describe a body that the handler reads or writes by itself.

    `merges` names the sections whose fields are added to the answer. A `slow` handler may
    take minutes: it returns a value, and is cancelled if its client hangs up.
    """

    method: str
    status: int = 200
    limit: Limit | None = None
    body_bytes: int = BODY_BYTES
    takes: Any = None
    gives: Any = None
    merges: str | None = None
    slow: bool = False

    async def serve(self, request: Request) -> Response:
        # The body comes first, so that a slow one holds no slot and outlasts no ban.
        async with services_of(request).bodies.read(request, self.body_bytes) as body:
            return await self._answer(request, body)

    async def _answer(self, request: Request, body: bytes) -> Response:
        throttle, hints, player = services_of(request).throttle, self.hints, None
        if "player" in hints or "viewer" in hints or "authorization" in request.headers:
            player = await player_of(request)
        if "player" in hints and player is None:
            raise Refusal.of("token_needed")
        viewer, query = id_of(player), self.read_query(request)
        if self.limit:
            throttle.spend(request, self.limit)
        value = _decode(body, hints["body"]) if "body" in hints else None
        call = partial(self.call, request, player=player, viewer=viewer, query=query, body=value)
        if self.slow:
            return SlowAnswer(call, self.status)
        async with throttle.slot(request, self.path, self.limit):
            answer = await call()
        if self.merges:
            parts = [answer, *await sections(request, self.merges, viewer)]
            answer = {name: value for part in parts for name, value in asdict(part).items()}
        if isinstance(answer, Response):
            return answer
        return Response(status_code=204) if answer is None else json_answer(answer, self.status)


def api_routes(endpoints: Iterable[Endpoint]) -> list[Route]:
    """One route a path, so that a 405 lists all of its methods."""
    by_path: defaultdict[str, dict[str, Endpoint]] = defaultdict(dict)
    for endpoint in endpoints:
        by_path[endpoint.path][endpoint.method] = endpoint
    return [_route(path, by_method) for path, by_method in by_path.items()]


def _route(path: str, by_method: dict[str, Endpoint]) -> Route:
    async def serve(request: Request) -> Response:
        return await by_method["GET" if request.method == "HEAD" else request.method].serve(request)

    return Route(PREFIX + path, serve, methods=list(by_method))


def _decode(body: bytes, kind: Any) -> Any:
    if kind is bytes:
        return body
    if is_too_deep(body):
        raise Refusal.of("body_too_deep", limit=NESTING)
    try:
        return json.decode(body.removeprefix(BOM_UTF8).strip() or b"{}", type=kind)
    except ValidationError as error:
        raise _invalid(error) from None
    except (DecodeError, UnicodeDecodeError):
        raise Refusal.of("body_not_json") from None


def _invalid(error: ValidationError) -> Refusal:
    """Puts the field first, since a long value would push it out of the message."""
    problem, _, field = str(error).partition(" - at `$.")
    problem, field = f"{problem[:_LONGEST_REASON]}.", field.rstrip("`")[:_LONGEST_REASON]
    if field:
        return Refusal.of("invalid_field", field=field, problem=problem)
    return Refusal.of("invalid_input", problem=problem)
