"""The HTTP API, under `/api/v1`."""

from collections import defaultdict

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from samedeal.web.api import boards, bots, identity, matches, players, practice, races, records
from samedeal.web.api.routing import Endpoint

PREFIX = "/api/v1"

ENDPOINTS = [
    *players.router.endpoints,
    *identity.router.endpoints,
    *races.router.endpoints,
    *bots.router.endpoints,
    *records.router.endpoints,
    *matches.router.endpoints,
    *boards.router.endpoints,
    *practice.router.endpoints,
]


def api_routes() -> list[Route]:
    """One route a path, so that a 405 lists all of its methods."""
    by_path: defaultdict[str, dict[str, Endpoint]] = defaultdict(dict)
    for endpoint in ENDPOINTS:
        by_path[endpoint.path][endpoint.method] = endpoint
    return [_route(path, by_method) for path, by_method in by_path.items()]


def _route(path: str, by_method: dict[str, Endpoint]) -> Route:
    async def serve(request: Request) -> Response:
        return await by_method["GET" if request.method == "HEAD" else request.method].serve(request)

    return Route(PREFIX + path, serve, methods=list(by_method))
