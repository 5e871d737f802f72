"""Steers a search away from states that are much like those that it has found already.

Cards can be moved between their parents in countless ways that all look as good as each other. A
search that went by the heuristic alone would try every one before it took a step that looks worse.
"""

from collections import defaultdict
from math import log2

from samedeal.rules.games import Game
from samedeal.solver.lookups import building
from samedeal.solver.memo import Memo
from samedeal.solver.state import State


class Novelty:
    """A state's layout is its foundations, and its columns without the cards built on them.

    Each earlier state of the same layout costs `same_layout`. Each doubling of the number with the
    same foundations costs `same_home`.
    """

    def __init__(self, game: Game, same_layout: float, same_home: float) -> None:
        self._same_layout, self._same_home = same_layout, same_home
        self._kind, self._wants, _ = building(game.tableau_spec.takes, game.tableau_spec.wraps)
        self._bases = Memo(self._base_hash)
        self._layouts: defaultdict[int, int] = defaultdict(int)
        self._homes: defaultdict[bytes, int] = defaultdict(int)

    def cost(self, state: State) -> float:
        """To be called once for each state, since it counts them."""
        home = state.home
        layout = sum(map(self._bases.__getitem__, state.columns), hash(home))
        self._layouts[layout] += 1
        self._homes[home] += 1
        return self._same_layout * self._layouts[layout] + self._same_home * log2(self._homes[home])

    def _base_hash(self, column: bytes) -> int:
        while len(column) > 1 and self._kind[column[-1]] == self._wants[column[-2]]:
            column = column[:-1]
        return hash(column)
