"""How a feature adds to shared code, or to another feature, without being imported by it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

E = TypeVar("E")


class Extensions:
    """Whoever can be extended defines a class. Other features list instances of it."""

    def __init__(self, extensions: Iterable[object]) -> None:
        self._all = list(extensions)

    def of(self, kind: type[E]) -> list[E]:
        """In the order of the registry."""
        return [each for each in self._all if isinstance(each, kind)]


@dataclass(frozen=True)
class NavigationLink:
    """A link at the top of every page. With `by_game`, it keeps the game that the page is about."""

    label: str
    path: str
    by_game: bool = False


@dataclass(frozen=True)
class StartButton:
    """One more way to start a game. `action` is its name in the browser's feature registry."""

    label: str
    action: str
    rated: bool = False
