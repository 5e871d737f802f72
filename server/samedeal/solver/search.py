"""Best-first search, for the solver and for the players that plan."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import islice

from samedeal.solver.branching import Branching
from samedeal.solver.state import State

# Moves that fetch a card wait as if they cost this much more, and are then tried a few at a time.
_FETCH_DELAY = 2
_FETCHES_AT_ONCE = 8


class Search:
    """It goes on from the cheapest state found so far, unless that `is_lost`."""

    def __init__(
        self,
        start: State,
        branching: Branching,
        cost: Callable[[State], float],
        is_lost: Callable[[State], bool] = lambda _: False,
    ) -> None:
        self._start = start
        self._branching = branching
        self._cost = cost
        self._is_lost = is_lost
        self._fewest_draws: dict[bytes, int] = {}
        self._frontier: list[tuple[float, int, State | Iterator[State]]] = []
        self._entries = 0
        self.visited = 0  # states, repeats included
        self.found = 0
        self.is_complete = False

    def run(self, should_stop: Callable[[], bool]) -> Iterator[tuple[float, State]]:
        """Each new state, its safe moves made, and its cost. It may stop before any step."""
        branching, fewest_draws = self._branching, self._fewest_draws
        candidates = [self._start]
        while True:
            self.visited += len(candidates)
            for candidate in candidates:
                state = branching.after_safe_moves(candidate)
                key, spent = branching.key(state), branching.draws_spent(state)
                if spent < fewest_draws.get(key, spent + 1):
                    fewest_draws[key] = spent
                    self.found += 1
                    cost = self._cost(state)
                    self._queue(cost, state)
                    yield cost, state
            self.is_complete = not self._frontier
            if self.is_complete or should_stop():
                return
            candidates = self._step()

    def _step(self) -> list[State]:
        cost, _, entry = heappop(self._frontier)
        if not isinstance(entry, State):
            fetched = list(islice(entry, _FETCHES_AT_ONCE))
            if len(fetched) == _FETCHES_AT_ONCE:
                self._queue(cost + _FETCH_DELAY, entry)
            return fetched
        if self._is_lost(entry):
            return []
        direct, after_fetching = self._branching.successors(entry)
        if after_fetching:
            self._queue(cost + _FETCH_DELAY, after_fetching)
        return direct

    def _queue(self, cost: float, entry: State | Iterator[State]) -> None:
        """Among equals the newest comes first, so the search goes deep."""
        self._entries += 1
        heappush(self._frontier, (cost, -self._entries, entry))
