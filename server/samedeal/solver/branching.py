"""The moves that a search must try. Those that are left out are never needed for a win.

docs/solver.md gives the reason for each shortcut, and the tests hold them to exhaustive search.
"""

from collections.abc import Iterator
from typing import TypeAlias

from samedeal.rules.cards import FACE_DOWN, KING, Card
from samedeal.rules.games import Game
from samedeal.solver.lookups import SEPARATOR, SINGLE, building, is_safe, ready_cards
from samedeal.solver.memo import Memo
from samedeal.solver.state import IN_CELL, IN_HOME, IN_RESERVE, IN_TALON, State, step
from samedeal.solver.talon import Talon
from samedeal.solver.targets import SPACE, Targets

# A place, the cards to move from it, and the card below them if they move only to let it go home.
_Run: TypeAlias = tuple[int, bytes, bytes]


class Branching:
    """`passes` is how often the talon may be gone through, or None for any number of times."""

    def __init__(self, game: Game, passes: int | None) -> None:
        self._tableau = tableau = game.tableau_spec
        self._talon = Talon(game, passes)
        self._cells = len(game.cells)
        self._kind, self._wants, _ = building(tableau.takes, tableau.wraps)
        # Where a run can always move from one red seven to the other, it does not matter which
        # of them it lies on, until that seven can go home.
        self._parents_alike = tableau.gives == "run" and tableau.empty_takes in ("king", "nothing")
        self._targets = Targets(game, self._talon.is_open, self._parents_alike)
        self._ready = Memo(ready_cards)
        self._safe = Memo(self._safe_cards)
        self._runs = Memo(self._runs_from)
        self._bases = Memo(self._base)

    def key(self, state: State) -> bytes:
        """Equal for states that are equally good, apart from the draws that they have spent."""
        columns = state.columns
        parts = sorted(map(self._bases.__getitem__, columns) if self._parents_alike else columns)
        parts += state.home, state.cells, SINGLE[len(state.reserve)], self._talon.key(state)
        return SEPARATOR.join(parts)

    def draws_spent(self, state: State) -> int:
        """Of two states with one key, the one that has spent fewer can draw to be the other."""
        return self._talon.draws_spent(state)

    def after_safe_moves(self, state: State) -> State:
        """The state once every card that the tableau can spare has gone home."""
        while True:
            safe = self._safe[state.home]
            for column in state.columns:
                if column and column[-1] in safe:
                    state = step(state, state.columns.index(column), column[-1:], IN_HOME)
                    break
            else:
                if not safe or (outside := self._safe_card_outside(state, safe)) is None:
                    return state
                state = step(state, outside[0], SINGLE[outside[1]], IN_HOME)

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
            if card not in safe and not (source <= IN_TALON and self._talon.is_open):
                runs.append((source, SINGLE[card], b""))
        if len(state.cells) < self._cells:
            for source, column in enumerate(state.columns):
                if column:
                    direct.append(step(state, source, column[-1:], IN_CELL))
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
                    # Where ranks wrap, a column of 26 cards fits on its own top.
                    if leaves_a_space and (target == source or not columns[target]):
                        continue
                    if len(cards) == 1 or targets.has_room(state, len(cards), target):
                        moved.append(_move(state, run, target))
            if kind in stored and not (self._parents_alike and kind in parents):
                without_parent.append(run)
        return moved, without_parent

    def _after_fetching(self, state: State, runs: list[_Run]) -> Iterator[State]:
        for run in runs:
            for prepared, target in self._targets.fetch_parent(state, run[1][0]):
                yield _move(prepared, run, target)

    def _cards_outside(self, state: State, safe: frozenset[Card]) -> list[tuple[int, Card]]:
        """Those that can be played from the cells, the reserve and the talon, with their places."""
        cards = [(IN_CELL, card) for card in state.cells]
        if state.reserve:
            cards.append((IN_RESERVE, state.reserve[-1]))
        if state.talon:
            cards += self._talon.playable(state, safe)
        return cards

    def _safe_card_outside(self, state: State, safe: frozenset[Card]) -> tuple[int, Card] | None:
        for card in state.cells:
            if card in safe:
                return IN_CELL, card
        if state.reserve and state.reserve[-1] in safe:
            return IN_RESERVE, state.reserve[-1]
        return self._talon.spare_card(state, safe) if state.talon else None

    def _wants_space(self, state: State) -> bool:
        """One space at a time is enough for Kings, unless several may be fetched for one move."""
        if self._tableau.empty_takes == "king":
            return b"" not in state.columns or self._talon.is_open or KING in state.home
        return self._tableau.empty_takes != "nothing"

    def _safe_cards(self, home: bytes) -> frozenset[Card]:
        order, wraps = self._tableau.takes, self._tableau.wraps
        return frozenset(card for card in self._ready[home] if is_safe(order, home, card, wraps))

    def _runs_from(self, column: bytes) -> list[tuple[bytes, bytes]]:
        length = self._run_length(column)
        if self._tableau.gives == "top_or_all" and length:
            whole = [(column, b"")] if length == len(column) > 1 else []
            return [*whole, (column[-1:], b"")]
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
        length, longest = 1, 1 if self._tableau.gives == "top" else len(column)
        while length < longest and self._kind[column[-length]] == self._wants[column[-length - 1]]:
            length += 1
        return length


def _move(state: State, run: _Run, target: int) -> State:
    source, cards, freed = run
    moved = step(state, source, cards, target)
    return step(moved, source, freed, IN_HOME) if freed else moved
