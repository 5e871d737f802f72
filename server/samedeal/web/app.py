"""The Starlette application."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import FileSystemLoader
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from samedeal.protocol.errors import Refusal
from samedeal.web import manifest, probes, sockets
from samedeal.web.answers import refusal_answer
from samedeal.web.assets import STATIC, serve_asset
from samedeal.web.cors import AllowReadingFrom
from samedeal.web.extensions import Extensions, NavigationLink, StartButton
from samedeal.web.feature import Feature
from samedeal.web.gate import Gate
from samedeal.web.headers import AddHeaders
from samedeal.web.rendering import refusal_page, templates
from samedeal.web.routing import api_routes
from samedeal.web.services import Services, services_of
from samedeal.web.shutdown import RefuseOnShutdown
from samedeal.web.site_path import ServeUnderPath
from samedeal.web.throttle import Limit

_HTTP_ERRORS = {404: Refusal.of("no_such_address"), 405: Refusal.of("method_not_allowed")}
_UNCOUNTED = ("/static/", "/healthz", "/readyz")


def create_app(services: Services, features: Sequence[Feature]) -> Starlette:
    load_templates(features, services.extensions)
    templates.globals |= {"root": services.config.root, "site_name": services.config.site_name}
    app = Starlette(
        routes=[
            *sockets.socket_routes(each for feature in features for each in feature.sockets),
            *api_routes(each for feature in features for each in feature.endpoints),
            *probes.routes,
            Route("/static/v/{version}/{path:path}", serve_asset),
            manifest.route,
            Mount("/static", StaticFiles(directory=STATIC), name="static"),
            *(Route(page.path, page.serve) for feature in features for page in feature.pages),
            # Browsers ask for this when an answer is not a page.
            Route("/favicon.ico", lambda _: RedirectResponse("/static/icons/icon-192.png")),
        ],
        middleware=[
            Middleware(ServeUnderPath, services.config.root),
            Middleware(AddHeaders),
            Middleware(AllowReadingFrom, services.config.cors_origins),
            Middleware(RefuseOnShutdown, services.stopping),
            Middleware(GZipMiddleware, compresslevel=6),
            Middleware(CountRequests),
            Middleware(Gate, features),
        ],
        exception_handlers={Refusal: _refused, HTTPException: _http_error},
    )
    app.state.services = services
    return app


def load_templates(features: Sequence[Feature], extensions: Extensions) -> None:
    packages = (__package__, *(feature.package for feature in features))
    templates.loader = FileSystemLoader([str(files(each) / "templates") for each in packages])
    templates.globals["navigation_links"] = extensions.of(NavigationLink)
    templates.globals["start_buttons"] = extensions.of(StartButton)
    for feature in features:
        templates.globals |= feature.template_globals


class CountRequests:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http" and not scope["path"].startswith(_UNCOUNTED):
            request = Request(scope)
            try:
                services_of(request).throttle.spend(request, Limit.REQUESTS)
            except Refusal as refusal:
                answer = refusal_answer(refusal)
        await answer(scope, receive, send)


async def _refused(request: Request, refusal: Exception) -> Response:
    assert isinstance(refusal, Refusal)
    if request.scope["path"].startswith("/api/"):
        return refusal_answer(refusal)
    return await refusal_page(request, refusal)


async def _http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    refusal = _HTTP_ERRORS.get(error.status_code) or Refusal.of("http_error", problem=error.detail)
    response = await _refused(request, refusal)
    response.headers.update(error.headers or {})
    return response
