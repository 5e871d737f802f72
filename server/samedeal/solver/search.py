"""Best-first search, for the solver and for the players that plan."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import islice

from samedeal.solver.branching import Branching
from samedeal.solver.position import Position

# Moves that fetch a card wait as if they cost this much more, and are then tried a few at a time.
_FETCH_DELAY = 2
_FETCHES_AT_ONCE = 8


class Search:
    """It goes on from the cheapest position found so far, if that is `worth_pursuing`."""

    def __init__(
        self,
        start: Position,
        branching: Branching,
        cost: Callable[[Position], float],
        worth_pursuing: Callable[[Position], bool] = lambda _: True,
    ) -> None:
        self._start = start
        self._branching = branching
        self._cost = cost
        self._worth_pursuing = worth_pursuing
        self._fewest_draws: dict[bytes, int] = {}
        self._frontier: list[tuple[float, int, Position | Iterator[Position]]] = []
        self._entries = 0
        self.weighed = 0  # positions, repeats included
        self.found = 0
        self.is_complete = False

    def run(self, should_stop: Callable[[], bool]) -> Iterator[tuple[float, Position]]:
        """Each new position with its cost, settled. `should_stop` is asked before every step."""
        branching, fewest_draws = self._branching, self._fewest_draws
        candidates = [self._start]
        while True:
            self.weighed += len(candidates)
            for candidate in candidates:
                position = branching.settled(candidate)
                key, spent = branching.key(position), branching.draws_spent(position)
                if spent < fewest_draws.get(key, spent + 1):
                    fewest_draws[key] = spent
                    self.found += 1
                    cost = self._cost(position)
                    self._queue(cost, position)
                    yield cost, position
            self.is_complete = not self._frontier
            if self.is_complete or should_stop():
                return
            candidates = self._step()

    def _step(self) -> list[Position]:
        cost, _, entry = heappop(self._frontier)
        if not isinstance(entry, Position):
            fetched = list(islice(entry, _FETCHES_AT_ONCE))
            if len(fetched) == _FETCHES_AT_ONCE:
                self._queue(cost + _FETCH_DELAY, entry)
            return fetched
        if not self._worth_pursuing(entry):
            return []
        direct, after_fetching = self._branching.successors(entry)
        if after_fetching:
            self._queue(cost + _FETCH_DELAY, after_fetching)
        return direct

    def _queue(self, cost: float, entry: Position | Iterator[Position]) -> None:
        """Among equals the newest comes first, so the search dives."""
        self._entries += 1
        heappush(self._frontier, (cost, -self._entries, entry))
