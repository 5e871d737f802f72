"""Routes from annotated functions. The same annotations make `schemas/openapi.json`.

A handler asks for what it needs by the names of its parameters:

- `request`, and each `{name}` of its path;
- `player`, for which a token is required, or `viewer`, which is None without one;
- `body` and `query`, decoded to their annotated types. A `body: bytes` is left as it came.

Any other parameter gets the service of its annotated class.

A handler of the API returns a value to send as JSON, None for a 204, or a `Response`.
"""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias, get_type_hints

from msgspec import DecodeError, ValidationError, convert, json
from msgspec.structs import asdict
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import BODY_BYTES, NESTING
from samedeal.protocol.nesting import is_too_deep
from samedeal.web.answers import json_answer
from samedeal.web.extensions import Extension
from samedeal.web.identity import player_of, visitor
from samedeal.web.services import services_of
from samedeal.web.throttle import Limit

Handler: TypeAlias = Callable[..., Awaitable[Any]]

PREFIX = "/api/v1"

_LONGEST_REASON = 200


@dataclass(frozen=True)
class _Route:
    path: str
    handler: Handler

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    def read_query(self, request: Request) -> dict[str, Any]:
        kind = self.hints.get("query")
        try:
            return (
                {"query": convert(dict(request.query_params), kind, strict=False)} if kind else {}
            )
        except ValidationError as error:
            raise _invalid(error) from None

    async def call(self, request: Request, known: dict[str, Any]) -> Any:
        services = services_of(request)
        known |= {**request.path_params, "request": request}
        arguments = {
            name: known[name] if name in known else services[kind]
            for name, kind in self.hints.items()
            if name != "return"
        }
        return await self.handler(**arguments)


class Page(_Route):
    async def serve(self, request: Request) -> Response:
        known = self.read_query(request)
        if "viewer" in self.hints:
            known["viewer"] = await visitor(request)
        response: Response = await self.call(request, known)
        return response


class Section(_Route, Extension):
    """A handler that another route calls for a part of its answer. Its `path` is only a name."""


async def sections(request: Request, name: str, viewer: Player | None) -> list[Any]:
    """What each section of this name gives for the request, unless that is None."""
    parts = [
        await each.call(request, {**each.read_query(request), "viewer": viewer})
        for each in services_of(request).extensions.of(Section)
        if each.path == name
    ]
    return [part for part in parts if part is not None]


@dataclass(frozen=True)
class Endpoint(_Route):
    """`takes` and `gives` describe a body that the handler reads or writes by itself.

    `merges` names the sections whose fields are added to the answer.
    """

    method: str
    status: int = 200
    limit: Limit | None = None
    body_bytes: int = BODY_BYTES
    takes: Any = None
    gives: Any = None
    merges: str | None = None

    async def serve(self, request: Request) -> Response:
        # The body comes first, so that a slow one holds no slot and outlasts no ban.
        async with services_of(request).bodies.read(request, self.body_bytes) as body:
            return await self._answer(request, body)

    async def _answer(self, request: Request, body: bytes) -> Response:
        services, hints = services_of(request), self.hints
        known: dict[str, Any] = {}
        if "player" in hints or "viewer" in hints or "authorization" in request.headers:
            known["player"] = known["viewer"] = await player_of(request)
            if "player" in hints and known["player"] is None:
                raise Refusal.of("token_needed")
        known |= self.read_query(request)
        if self.limit:
            services.throttle.spend(request, self.limit)
        if "body" in hints:
            known["body"] = _decode(body, hints["body"])
        async with services.throttle.slot(request, self.path, self.limit):
            answer = await self.call(request, known)
        if self.merges:
            parts = [answer, *await sections(request, self.merges, known.get("viewer"))]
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
