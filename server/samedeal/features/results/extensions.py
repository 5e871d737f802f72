"""How other features take part in the recording of results."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from samedeal.features.results.derived import Command, DerivedStore
from samedeal.features.results.result import Comparison, Result
from samedeal.race.events import Event
from samedeal.race.state import Race

# Gives the commands that count one result, which comes with its serial number.
Count: TypeAlias = Callable[[int, Result], Iterable[Command]]


@dataclass(frozen=True)
class Projection:
    """The data that one feature derives from the results. It can be rebuilt at any time.

    `annotate` adds to a batch of results before any feature counts them, as ratings do.
    """

    count: Count
    annotate: Callable[[DerivedStore, Sequence[Result]], Awaitable[list[Result]]] | None = None


@dataclass(frozen=True)
class SourceComparer:
    """Compares each race of this leaderboard with the log of the race that it was made from.

    `compare` may run in a worker process, so it must be a pure, top-level function.
    """

    leaderboard: str
    compare: Callable[[Race, Sequence[Event]], Comparison]
