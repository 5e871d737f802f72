"""Where cards can be put down, and what must be fetched first to receive them.

A card on a foundation can be taken back at any time, and a talon with no limit to its passes
offers every card at any time. So neither is brought to the tableau until something needs it.
"""

from collections.abc import Iterator
from typing import TypeAlias

from samedeal.rules.cards import KING, SUITS, Card
from samedeal.rules.games import Game
from samedeal.solver.lookups import RANK, SINGLE, SUIT, building, cards_at_home, is_safe
from samedeal.solver.memo import Memo
from samedeal.solver.state import IN_HOME, IN_TALON, State, step

# For each kind of card: the columns that would take it, or the stored cards that would.
Parents: TypeAlias = dict[int, list[int]]
_Fetched: TypeAlias = tuple[State, int]

SPACE = -3


class Targets:
    """With `parents_alike`, one column that takes a card is as good as another."""

    def __init__(self, game: Game, talon_is_open: bool, parents_alike: bool) -> None:
        self._tableau = game.tableau_spec
        self._takes_back = game.foundation_spec.gives != "nothing"
        self._cells = len(game.cells)
        self._talon_is_open = talon_is_open
        self._parents_alike = parents_alike
        self._kind, self._wants, _ = building(self._tableau.takes, self._tableau.wraps)
        self._at_home = Memo(self._worth_taking_back)

    def open_parents(self, state: State) -> Parents:
        """Empty columns that may be filled are under `SPACE`."""
        parents: Parents = {}
        wants = self._wants
        for index, column in enumerate(state.columns):
            parents.setdefault(wants[column[-1]] if column else SPACE, []).append(index)
        if self._tableau.empty_takes == "nothing":
            parents.pop(SPACE, None)
        return parents

    def stored_parents(self, state: State) -> Parents:
        parents = self._at_home[state.home]
        if self._talon_is_open and state.talon:
            parents = parents.copy()
            for card in state.talon:
                parents[self._wants[card]] = [card, *parents.get(self._wants[card], ())]
        return parents

    def columns_for(self, parents: Parents, cards: bytes) -> list[int]:
        """The columns that take the cards as they stand."""
        targets = parents.get(self._kind[cards[0]], [])
        if self._parents_alike:
            targets = targets[:1]
        if SPACE in parents and self._may_start_a_column(cards):
            return [*targets, parents[SPACE][0]]
        return targets

    def has_room(self, state: State, count: int, target: int) -> bool:
        """Whether the empty cells and columns let so many cards move together."""
        if not self._tableau.needs_room:
            return True
        spaces = state.columns.count(b"") - (not state.columns[target])
        return count <= (self._cells - len(state.cells) + 1) << spaces

    def fetch_parent(self, state: State, card: Card) -> Iterator[_Fetched]:
        """Each way to bring out a parent of the card, and the column where it is."""
        for parent in self.stored_parents(state).get(self._kind[card], ()):
            in_talon = self._talon_is_open and parent in state.talon
            yield from self._fetch(state, parent, IN_TALON if in_talon else IN_HOME)

    def _may_start_a_column(self, cards: bytes) -> bool:
        if self._tableau.empty_takes == "king":
            return RANK[cards[0]] == KING
        return len(cards) == 1 or self._tableau.empty_takes == "any"

    def _fetch(self, state: State, card: Card, source: int) -> Iterator[_Fetched]:
        """Any cards that lie on it at home come out first."""
        buried = source == IN_HOME and RANK[card] not in state.home[SUIT[card] :: len(SUITS)]
        for start, _ in self._fetch(state, card + 1, IN_HOME) if buried else [(state, 0)]:
            targets = self.columns_for(self.open_parents(start), SINGLE[card])
            for target in targets:
                yield _bring(start, source, card, target), target
            if not (targets and self._parents_alike):
                for prepared, target in self.fetch_parent(start, card):
                    yield _bring(prepared, source, card, target), target

    def _worth_taking_back(self, home: bytes) -> Parents:
        parents: Parents = {}
        for card in cards_at_home(home) if self._takes_back else ():
            if not is_safe(self._tableau.takes, home, card):
                parents.setdefault(self._wants[card], []).append(card)
        return parents


def _bring(state: State, source: int, card: Card, target: int) -> State:
    place = IN_TALON - state.talon.index(card) if source == IN_TALON else source
    return step(state, place, SINGLE[card], target)
