"""Where cards can be put down, and what must be fetched first to receive them.

A card on a foundation can be taken back at any time, and a talon with no limit to its passes
offers every card at any time. So neither is brought to the tableau until something needs it.
"""

from collections.abc import Iterator
from typing import TypeAlias

from samedeal.rules.cards import KING, PACK, Card
from samedeal.rules.games import Rules
from samedeal.solver.building import ALONE, RANK, SUIT, building, is_safe
from samedeal.solver.memo import Memo
from samedeal.solver.position import IN_HOME, IN_TALON, Position, step

# For each kind of card: the columns that would take it, or the stored cards that would.
Hosts: TypeAlias = dict[int, list[int]]
Landing: TypeAlias = tuple[Position, int]

SPACE = -3


class Landings:
    def __init__(self, rules: Rules, talon_is_store: bool, twins_alike: bool) -> None:
        self._rules = rules
        self._talon_is_store = talon_is_store
        self._twins_alike = twins_alike
        self._kind, self._wants, _ = building(rules)
        self._at_home = Memo(self._worth_taking_back)

    def open_hosts(self, position: Position) -> Hosts:
        """Empty columns that may be filled are under `SPACE`."""
        hosts: Hosts = {}
        wants = self._wants
        for index, column in enumerate(position.columns):
            hosts.setdefault(wants[column[-1]] if column else SPACE, []).append(index)
        if self._rules.empty_pile == "nothing":
            hosts.pop(SPACE, None)
        return hosts

    def stored_hosts(self, position: Position) -> Hosts:
        hosts = self._at_home[position.home]
        if self._talon_is_store and position.talon:
            hosts = hosts.copy()
            for card in position.talon:
                hosts[self._wants[card]] = [card, *hosts.get(self._wants[card], ())]
        return hosts

    def targets(self, hosts: Hosts, cards: bytes) -> list[int]:
        """The columns that take the cards as they stand."""
        targets = hosts.get(self._kind[cards[0]], [])
        if self._twins_alike:
            targets = targets[:1]
        if SPACE in hosts:
            kings_only = self._rules.empty_pile == "king"
            if RANK[cards[0]] == KING if kings_only else len(cards) == 1:
                return [*targets, hosts[SPACE][0]]
        return targets

    def fetch_host(self, position: Position, guest: Card) -> Iterator[Landing]:
        """Each way to bring out a card that the guest may lie on, and the column where it is."""
        for host in self.stored_hosts(position).get(self._kind[guest], ()):
            yield from self._fetch(position, host)

    def _fetch(self, position: Position, card: Card) -> Iterator[Landing]:
        """Any cards that lie on it at home come out first."""
        source = IN_TALON if card in position.talon else IN_HOME
        buried = source == IN_HOME and position.home[SUIT[card]] > RANK[card]
        for start, _ in self._fetch(position, card + 1) if buried else [(position, 0)]:
            targets = self.targets(self.open_hosts(start), ALONE[card])
            for target in targets:
                yield step(start, source, ALONE[card], target), target
            if not (targets and self._twins_alike):
                for prepared, target in self.fetch_host(start, card):
                    yield step(prepared, source, ALONE[card], target), target

    def _worth_taking_back(self, home: bytes) -> Hosts:
        hosts: Hosts = {}
        for card in PACK if self._rules.take_back else ():
            if RANK[card] <= home[SUIT[card]] and not is_safe(self._rules, home, card):
                hosts.setdefault(self._wants[card], []).append(card)
        return hosts
