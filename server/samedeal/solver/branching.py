"""The moves that a search must try. Whatever is left out cannot turn a loss into a win.

docs/solver.md gives the reason for each shortcut, and the tests hold them to exhaustive search.
"""

from collections.abc import Iterator
from typing import TypeAlias

from samedeal.rules.cards import FACE_DOWN, KING, PACK, Card
from samedeal.rules.games import Rules
from samedeal.solver.building import ALONE, building, is_safe
from samedeal.solver.landing import SPACE, Landings
from samedeal.solver.memo import Memo
from samedeal.solver.position import IN_HOME, IN_RESERVE, IN_TALON, Position, step

_SEPARATOR = b"\xff"

# A place, the cards to move from it, and the card below them if they move only to let it go home.
_Lift: TypeAlias = tuple[int, bytes, bytes]


class Branching:
    """`passes` is how often the talon may be gone through, or None for any number of times."""

    def __init__(self, rules: Rules, passes: int | None) -> None:
        self._rules = rules
        self._passes = passes
        self._kind, self._wants, _ = building(rules)
        # Where any part of a run can always change over, it does not matter whether it lies on
        # the one red seven or on the other, until the seven below it can go home.
        self._twins_alike = rules.runs_move and rules.empty_pile != "single_card"
        self._landings = Landings(rules, passes is None, self._twins_alike)
        self._ready = Memo(_ready_cards)
        self._safe = Memo(self._safe_cards)
        self._lifts = Memo(self._lifts_from)
        self._feet = Memo(self._foot)

    def key(self, position: Position) -> bytes:
        """Equal for positions that are equally good, leaving aside how far the draws have got."""
        columns = position.columns
        parts = sorted(map(self._feet.__getitem__, columns) if self._twins_alike else columns)
        parts += position.home, position.talon, ALONE[len(position.reserve)]
        return _SEPARATOR.join(parts)

    def draws_spent(self, position: Position) -> int:
        """Of two positions with one key, the one that has spent fewer can draw to be the other."""
        return 0 if self._passes is None else position.redeals * len(PACK) + position.drawn

    def settled(self, position: Position) -> Position:
        """The position once every card that the tableau can spare has gone home."""
        while True:
            safe = self._safe[position.home]
            for source, column in enumerate(position.columns):
                if column and column[-1] in safe:
                    position = step(position, source, column[-1:], IN_HOME)
                    break
            else:
                reserve, talon, drawn = position.reserve, position.talon, position.drawn
                at_hand = talon if self._passes is None else talon[drawn - 1 : drawn]
                if reserve and reserve[-1] in safe:
                    position = step(position, IN_RESERVE, reserve[-1:], IN_HOME)
                elif not safe.isdisjoint(at_hand):
                    card = min(safe.intersection(at_hand))
                    position = step(position, IN_TALON, ALONE[card], IN_HOME)
                else:
                    return position

    def successors(self, position: Position) -> tuple[list[Position], Iterator[Position] | None]:
        """Where a settled position leads: directly, and by fetching cards first.

        The second kind may be very many, and are seldom needed. None of them is settled yet.
        """
        ready, safe = self._ready[position.home], self._safe[position.home]
        direct, lifts = [], []
        for source, column in enumerate(position.columns):
            if column and column[-1] in ready:
                direct.append(step(position, source, column[-1:], IN_HOME))
            for cards, freed in self._lifts[column]:
                if freed and freed[0] not in ready:
                    continue
                if cards != column or self._wants_space(position):
                    lifts.append((source, cards, freed))
        for source, card in self._cards_outside(position, safe):
            if card in ready:
                direct.append(step(position, source, ALONE[card], IN_HOME))
            if card not in safe and (source == IN_RESERVE or self._passes is not None):
                lifts.append((source, ALONE[card], b""))
        moved, without_host = self._put_down(position, lifts)
        fetching = self._after_fetching(position, without_host) if without_host else None
        return direct + moved, fetching

    def _put_down(
        self, position: Position, lifts: list[_Lift]
    ) -> tuple[list[Position], list[_Lift]]:
        """The positions that the lifts lead to at once, and the lifts to fetch a host for."""
        landings, columns = self._landings, position.columns
        hosts, stored = landings.open_hosts(position), landings.stored_hosts(position)
        moved, without_host = [], []
        for lift in lifts:
            source, cards, _ = lift
            kind = self._kind[cards[0]]
            if kind in hosts or SPACE in hosts:
                leaves_a_space = source >= 0 and cards == columns[source]
                for target in landings.targets(hosts, cards):
                    if columns[target] or not leaves_a_space:
                        moved.append(_carry(position, lift, target))
            if kind in stored and not (self._twins_alike and kind in hosts):
                without_host.append(lift)
        return moved, without_host

    def _after_fetching(self, position: Position, lifts: list[_Lift]) -> Iterator[Position]:
        for lift in lifts:
            for prepared, target in self._landings.fetch_host(position, lift[1][0]):
                yield _carry(prepared, lift, target)

    def _cards_outside(self, position: Position, safe: frozenset[Card]) -> list[tuple[int, Card]]:
        """The reserve's top card, and the talon's as far as the first that goes home safely."""
        cards = [(IN_RESERVE, position.reserve[-1])] if position.reserve else []
        talon, top = position.talon, max(position.drawn - 1, 0)
        has_another_pass = self._passes is None or position.redeals + 1 < self._passes
        for card in talon[top:] + talon[:top] if has_another_pass else talon[top:]:
            cards.append((IN_TALON, card))
            if card in safe:
                break
        return cards

    def _wants_space(self, position: Position) -> bool:
        """One space at a time is enough for Kings, unless several may be fetched for one move."""
        if self._rules.empty_pile == "king":
            return b"" not in position.columns or self._passes is None or KING in position.home
        return self._rules.empty_pile == "single_card"

    def _safe_cards(self, home: bytes) -> frozenset[Card]:
        return frozenset(card for card in self._ready[home] if is_safe(self._rules, home, card))

    def _lifts_from(self, column: bytes) -> list[tuple[bytes, bytes]]:
        length = self._run_length(column)
        lifts = [(column[-length:], b"")] if length else []
        for count in range(1, length):
            lifts.append((column[-count:], ALONE[column[-count - 1]] if self._twins_alike else b""))
        return lifts

    def _foot(self, column: bytes) -> bytes:
        """A column up to the card that heads its run."""
        return column[: len(column) - self._run_length(column) + 1]

    def _run_length(self, column: bytes) -> int:
        if not column or column[-1] >= FACE_DOWN:
            return 0
        length, longest = 1, len(column) if self._rules.runs_move else 1
        while length < longest and self._kind[column[-length]] == self._wants[column[-length - 1]]:
            length += 1
        return length


def _carry(position: Position, lift: _Lift, target: int) -> Position:
    source, cards, freed = lift
    moved = step(position, source, cards, target)
    return step(moved, source, freed, IN_HOME) if freed else moved


def _ready_cards(home: bytes) -> frozenset[Card]:
    return frozenset(KING * suit + height for suit, height in enumerate(home) if height < KING)
