"""The moves that a search must try. Those that are left out are never needed for a win.

docs/solver.md gives the reason for each shortcut, and the tests hold them to exhaustive search.
"""

from collections.abc import Iterator
from typing import TypeAlias

from samedeal.rules.cards import FACE_DOWN, KING, Card
from samedeal.rules.games import Game
from samedeal.solver.lookups import SINGLE, building, is_safe, ready_cards
from samedeal.solver.memo import Memo
from samedeal.solver.state import IN_HOME, IN_RESERVE, IN_TALON, State, step
from samedeal.solver.targets import SPACE, Targets

_SEPARATOR = b"\xff"

# A place, the cards to move from it, and the card below them if they move only to let it go home.
_Run: TypeAlias = tuple[int, bytes, bytes]


class Branching:
    """`passes` is how often the talon may be gone through, or None for any number of times."""

    def __init__(self, game: Game, passes: int | None) -> None:
        self._tableau = tableau = game.tableau_spec
        self._deck_size = game.cards
        self._passes = passes
        self._kind, self._wants, _ = building(tableau.takes)
        # Where a run can always move from one red seven to the other, it does not matter which
        # of them it lies on, until that seven can go home.
        self._parents_alike = tableau.gives == "run" and tableau.empty_takes != "single_card"
        self._targets = Targets(game, passes is None, self._parents_alike)
        self._ready = Memo(ready_cards)
        self._safe = Memo(self._safe_cards)
        self._runs = Memo(self._runs_from)
        self._bases = Memo(self._base)

    def key(self, state: State) -> bytes:
        """Equal for states that are equally good, apart from the draws that they have spent."""
        columns = state.columns
        parts = sorted(map(self._bases.__getitem__, columns) if self._parents_alike else columns)
        parts += state.home, state.talon, SINGLE[len(state.reserve)]
        return _SEPARATOR.join(parts)

    def draws_spent(self, state: State) -> int:
        """Of two states with one key, the one that has spent fewer can draw to be the other."""
        return 0 if self._passes is None else state.redeals * self._deck_size + state.drawn

    def after_safe_moves(self, state: State) -> State:
        """The state once every card that the tableau can spare has gone home."""
        while True:
            safe = self._safe[state.home]
            for column in state.columns:
                if column and column[-1] in safe:
                    state = step(state, state.columns.index(column), column[-1:], IN_HOME)
                    break
            else:
                reserve, talon, drawn = state.reserve, state.talon, state.drawn
                if not (reserve or talon):
                    return state
                at_hand = talon if self._passes is None else talon[drawn - 1 : drawn]
                if reserve and reserve[-1] in safe:
                    state = step(state, IN_RESERVE, reserve[-1:], IN_HOME)
                elif not safe.isdisjoint(at_hand):
                    card = min(safe.intersection(at_hand))
                    state = step(state, IN_TALON, SINGLE[card], IN_HOME)
                else:
                    return state

    def successors(self, state: State) -> tuple[list[State], Iterator[State] | None]:
        """The next states from one with no safe move: directly, and by fetching cards first.

        The second kind may be very many, and are seldom needed. No safe move is made in either.
        """
        ready, safe = self._ready[state.home], self._safe[state.home]
        wants_space = self._wants_space(state)
        direct, runs = [], []
        for source, column in enumerate(state.columns):
            if column and column[-1] in ready:
                direct.append(step(state, source, column[-1:], IN_HOME))
            for cards, freed in self._runs[column]:
                if freed and freed[0] not in ready:
                    continue
                if wants_space or cards != column:
                    runs.append((source, cards, freed))
        for source, card in self._cards_outside(state, safe):
            if card in ready:
                direct.append(step(state, source, SINGLE[card], IN_HOME))
            if card not in safe and (source == IN_RESERVE or self._passes is not None):
                runs.append((source, SINGLE[card], b""))
        moved, without_parent = self._put_down(state, runs)
        fetching = self._after_fetching(state, without_parent) if without_parent else None
        return direct + moved, fetching

    def _put_down(self, state: State, runs: list[_Run]) -> tuple[list[State], list[_Run]]:
        """The states that the runs lead to at once, and the runs to fetch a parent for."""
        targets, columns = self._targets, state.columns
        parents, stored = targets.open_parents(state), targets.stored_parents(state)
        moved, without_parent = [], []
        for run in runs:
            source, cards, _ = run
            kind = self._kind[cards[0]]
            if kind in parents or SPACE in parents:
                leaves_a_space = source >= 0 and cards == columns[source]
                for target in targets.columns_for(parents, cards):
                    if columns[target] or not leaves_a_space:
                        moved.append(_move(state, run, target))
            if kind in stored and not (self._parents_alike and kind in parents):
                without_parent.append(run)
        return moved, without_parent

    def _after_fetching(self, state: State, runs: list[_Run]) -> Iterator[State]:
        for run in runs:
            for prepared, target in self._targets.fetch_parent(state, run[1][0]):
                yield _move(prepared, run, target)

    def _cards_outside(self, state: State, safe: frozenset[Card]) -> list[tuple[int, Card]]:
        """The reserve's top card, and the talon's as far as the first that goes home safely."""
        cards = [(IN_RESERVE, state.reserve[-1])] if state.reserve else []
        talon, top = state.talon, max(state.drawn - 1, 0)
        has_another_pass = self._passes is None or state.redeals + 1 < self._passes
        for card in talon[top:] + talon[:top] if has_another_pass else talon[top:]:
            cards.append((IN_TALON, card))
            if card in safe:
                break
        return cards

    def _wants_space(self, state: State) -> bool:
        """One space at a time is enough for Kings, unless several may be fetched for one move."""
        if self._tableau.empty_takes == "king":
            return b"" not in state.columns or self._passes is None or KING in state.home
        return self._tableau.empty_takes == "single_card"

    def _safe_cards(self, home: bytes) -> frozenset[Card]:
        order = self._tableau.takes
        return frozenset(card for card in self._ready[home] if is_safe(order, home, card))

    def _runs_from(self, column: bytes) -> list[tuple[bytes, bytes]]:
        length = self._run_length(column)
        runs = [(column[-length:], b"")] if length else []
        for count in range(1, length):
            freed = SINGLE[column[-count - 1]] if self._parents_alike else b""
            runs.append((column[-count:], freed))
        return runs

    def _base(self, column: bytes) -> bytes:
        """A column up to the card that heads its run."""
        return column[: len(column) - self._run_length(column) + 1]

    def _run_length(self, column: bytes) -> int:
        if not column or column[-1] >= FACE_DOWN:
            return 0
        length, longest = 1, len(column) if self._tableau.gives == "run" else 1
        while length < longest and self._kind[column[-length]] == self._wants[column[-length - 1]]:
            length += 1
        return length


def _move(state: State, run: _Run, target: int) -> State:
    source, cards, freed = run
    moved = step(state, source, cards, target)
    return step(moved, source, freed, IN_HOME) if freed else moved
