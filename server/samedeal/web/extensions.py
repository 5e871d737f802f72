"""How a feature adds to shared code, or to another feature, without being imported by it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar


class Extension:
    """Whoever can be extended defines a subclass. Other features `add` instances of it."""


E = TypeVar("E", bound=Extension)


class Extensions:
    def __init__(self, extensions: Iterable[Extension]) -> None:
        self._all = list(extensions)

    def of(self, kind: type[E]) -> list[E]:
        """In the order of the registry."""
        return [each for each in self._all if isinstance(each, kind)]


@dataclass(frozen=True)
class NavigationLink(Extension):
    """A link at the top of every page. With `by_game`, it keeps the game that the page is about."""

    label: str
    path: str
    by_game: bool = False


@dataclass(frozen=True)
class StartButton(Extension):
    """One more way to start a game. `action` is its name in the browser's feature registry."""

    label: str
    action: str
    rated: bool = False
