"""Which cards of the waste and the stock can be played, and what it costs to draw for them."""

from collections.abc import Iterator

from samedeal.rules.cards import Card
from samedeal.rules.games import Game
from samedeal.solver.state import IN_TALON, State, showing


class Talon:
    """`passes` is how often it may be gone through, or None for any number of times.

    It `is_open` if any card can be had at any time. Where a draw turns several cards, to take one
    changes which of the others will show, so no card leaves it without a search.
    """

    def __init__(self, game: Game, passes: int | None) -> None:
        self._deck_size = game.cards
        self._passes = passes
        self._draws = max(game.draws, 1)
        self.is_open = passes is None and self._draws == 1

    def key(self, state: State) -> bytes:
        """Equal for talons that differ only in the draws that have been spent."""
        if self._draws == 1:
            return state.talon
        return state.talon + bytes((self._offset(state), state.redeals if self._passes else 0))

    def draws_spent(self, state: State) -> int:
        if self._passes is None:
            return state.drawn if self._offset(state) else 0
        return state.redeals * self._deck_size + state.drawn

    def playable(self, state: State, safe: frozenset[Card]) -> Iterator[tuple[int, Card]]:
        """Each card that draws can show, and its place. It may end at one that goes home safely."""
        talon = state.talon
        indexes = showing(state.drawn, len(talon), self._draws)
        if self._passes is None or state.redeals + 1 < self._passes:
            indexes += showing(0, len(talon), self._draws)
        for index in dict.fromkeys(indexes):
            yield IN_TALON - index, talon[index]
            if self._draws == 1 and talon[index] in safe:
                return

    def spare_card(self, state: State, safe: frozenset[Card]) -> tuple[int, Card] | None:
        """A safe card that can be taken at no cost to the others, and its place."""
        talon, top = state.talon, state.drawn - 1
        if self.is_open and not safe.isdisjoint(talon):
            card = min(safe.intersection(talon))
            return IN_TALON - talon.index(card), card
        if self._draws == 1 and top >= 0 and talon[top] in safe:
            return IN_TALON - top, talon[top]
        return None

    def _offset(self, state: State) -> int:
        """By how many cards the draws left in this pass are out of step with those of the next."""
        return state.drawn % self._draws if state.drawn < len(state.talon) else 0
