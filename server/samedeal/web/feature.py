"""What a feature adds to the server. It registers all of it here, and nothing else names it."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeAlias, TypeVar

from samedeal.live.effects import EffectSource
from samedeal.live.store import Store
from samedeal.web.extensions import Extension
from samedeal.web.routing import Endpoint, Handler, Page, Section
from samedeal.web.services import BackgroundService, Services

H = TypeVar("H", bound=Handler)
BarredHandler: TypeAlias = Callable[[Store, str], Awaitable[None]]


class Feature:
    """Its templates are in its package's `templates/`. `routing` says how a handler is written."""

    def __init__(self, package: str) -> None:
        self.package = package
        self.endpoints: list[Endpoint] = []
        self.pages: list[Page] = []
        self.setups: list[Callable[[Services], None]] = []
        self.background: list[type[BackgroundService]] = []
        self.indexes: list[EffectSource] = []
        self.finish_effects: list[EffectSource] = []
        self.keys_not_backed_up: list[str] = []
        self.barred_handlers: list[BarredHandler] = []
        self.extensions: list[Extension] = []

    def route(self, method: str, path: str, **options: Any) -> Callable[[H], H]:
        """A route of the API. The options are the fields of `Endpoint`."""

        def register(handler: H) -> H:
            self.endpoints.append(Endpoint(path, handler, method, **options))
            return handler

        return register

    def get(self, path: str, **options: Any) -> Callable[[H], H]:
        return self.route("GET", path, **options)

    def post(self, path: str, **options: Any) -> Callable[[H], H]:
        return self.route("POST", path, **options)

    def page(self, path: str) -> Callable[[H], H]:
        def register(handler: H) -> H:
            self.pages.append(Page(path, handler))
            return handler

        return register

    def section(self, name: str) -> Callable[[H], H]:
        """A part of another feature's page or answer, which asks for the sections of this name."""

        def register(handler: H) -> H:
            self.add(Section(name, handler))
            return handler

        return register

    def add(self, extension: Extension) -> None:
        self.extensions.append(extension)

    def on_start(self, setup: Callable[[Services], None]) -> None:
        self.setups.append(setup)

    def run_in_background(self, service: type[BackgroundService]) -> None:
        self.background.append(service)

    def index(self, source: EffectSource) -> None:
        """Commands for each append that changes a race's seats, status or end time.

        They must be safe to repeat, because an import and a repair run them again.
        """
        self.indexes.append(source)

    def on_finish(self, source: EffectSource) -> None:
        """Commands for the append that finishes a race."""
        self.finish_effects.append(source)

    def leave_out_of_backups(self, *patterns: str) -> None:
        """Regular expressions, without the `sd:`, for keys that are derived or short-lived."""
        self.keys_not_backed_up += patterns

    def on_player_barred(self, handler: BarredHandler) -> None:
        """Called with the id of a player who was just banned or erased, in the same process."""
        self.barred_handlers.append(handler)
