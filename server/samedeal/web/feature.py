"""What a feature adds to the server. It registers all of it here, and nothing else names it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from samedeal.live.effects import EffectSource
from samedeal.live.store import Store
from samedeal.web.routing import Endpoint, Handler, Page, Section
from samedeal.web.services import BackgroundService
from samedeal.web.sockets import SocketRoute

H = TypeVar("H", bound=Handler)
T = TypeVar("T")


@dataclass
class Feature:
    """Its templates are in its package's `templates/`. `routing` says how a handler is written."""

    package: str
    background: Sequence[type[BackgroundService]] = ()
    sockets: Sequence[SocketRoute] = ()
    # Commands for each append that changes a race's seats, status or end time. They must be safe
    # to repeat, because an import and a repair run them again.
    indexes: Sequence[EffectSource] = ()
    # Commands for the append that finishes a race.
    finish_effects: Sequence[EffectSource] = ()
    # Regular expressions, without the `sd:`, for keys that are derived or short-lived.
    keys_not_backed_up: Sequence[str] = ()
    # Called with the id of a player who was just banned or erased, in the same process.
    barred_handlers: Sequence[Callable[[Store, str], Awaitable[None]]] = ()
    template_globals: dict[str, object] = field(default_factory=dict)
    extensions: list[object] = field(default_factory=list)
    endpoints: list[Endpoint] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)

    def route(self, method: str, path: str, **options: Any) -> Callable[[H], H]:
        """A route of the API. The options are the fields of `Endpoint`."""
        return _register(self.endpoints, partial(Endpoint, path, method=method, **options))

    def get(self, path: str, **options: Any) -> Callable[[H], H]:
        return self.route("GET", path, **options)

    def post(self, path: str, **options: Any) -> Callable[[H], H]:
        return self.route("POST", path, **options)

    def page(self, path: str, template: str = "", **options: Any) -> Callable[[H], H]:
        return _register(self.pages, partial(Page, path, template=template, **options))

    def section(self, name: str, template: str = "") -> Callable[[H], H]:
        """A part of another feature's page or answer, which asks for the sections of this name."""
        return _register(self.extensions, partial(Section, name, template=template))


def _register(routes: list[T], wrap: Callable[[Handler], T]) -> Callable[[H], H]:
    def decorator(handler: H) -> H:
        routes.append(wrap(handler))
        return handler

    return decorator
