"""A careful player that has no part in grading, and so can judge the grades.

It shares only the rules with the panel. It runs a beam search over the legal moves, aims at the
cards that the foundations want next, and thinks again at each new card. It does not peek, and
recalls nothing of the stock.
"""

from functools import cache, lru_cache
from heapq import nlargest
from math import inf
from operator import itemgetter

from samedeal.rules import legal_moves
from samedeal.rules.cards import KING, PACK, SUITS, UNKNOWN, is_red, rank, suit
from samedeal.rules.legality import can_draw, foundation_for, movable
from samedeal.rules.moves import DRAW, Move
from samedeal.rules.playing import apply, refills

# The beam's width and depth: for an ordinary move, and then while it finds no new card.
GLANCE, STUDY, LAST_LOOK = (4, 6), (16, 30), (12, 8)
CHANCE = 0.2
EMPTY_PILE = {"nothing": -1, "king": 2, "single_card": 1, "any": 4}
FULL_CELL = -4


class Judge:
    def __init__(self, rng):
        self._rng = rng
        self._line = []
        self._idle_draws = 0
        self._visited = set()

    def choose(self, table):
        visible = table.visible()
        self._visited.add(position_of(visible))
        may_draw = can_draw(visible) and self._idle_draws <= draws_to_see_all(visible)
        self._line = self._line or spare_card(visible) or self._best_line(visible, may_draw)
        if self._line:
            self._idle_draws = 0
            return self._line.pop(0)
        self._idle_draws += 1
        return DRAW if may_draw else None

    def _best_line(self, start, may_draw):
        """The way to a new card that leaves the best play after it. Else it draws, or tidies up."""
        line, _ = self._search(start, *GLANCE, useful_moves)
        if line or may_draw:
            return line
        line, tidying = self._search(start, *STUDY, useful_moves)
        if line:
            return line
        line, last_resort = self._search(start, *LAST_LOOK, every_move)
        return line or tidying or last_resort

    def _search(self, start, width, depth, moves_of):
        """The best line that brings a new card, as far as that card, and the best that does not."""
        best = {True: (-inf, []), False: (worth(start) + CHANCE, [])}
        beam, seen = [(0, start, [], False)], set(self._visited)
        for _ in range(depth):
            reached = []
            for _, before, line, has_new_card in beam:
                for move in moves_of(before):
                    table = apply(before, move)
                    if (position := position_of(table)) in seen:
                        continue
                    seen.add(position)
                    value = worth(table) + CHANCE * self._rng.random()
                    to_play = line if has_new_card else [*line, move]
                    is_new = has_new_card or brings_a_new_card(before, move, table)
                    reached.append((value, table, to_play, is_new))
                    if value > best[is_new][0]:
                        best[is_new] = value, to_play
                    if table.won:
                        return to_play, []
            beam = nlargest(width, reached, key=itemgetter(0))
        return best[True][1], best[False][1]


def every_move(table):
    for move in legal_moves(table):
        if move != DRAW and not (move.source[0] == "f" and is_spare(table, move.source)):
            yield move


def useful_moves(table):
    """No card comes back from home, and a run is split only to let a card go there."""
    for move in legal_moves(table):
        if move == DRAW or move.source[0] == "f":
            continue
        splits = move.target[0] == "t" and move.count < movable(table, move.source)
        if not splits or foundation_for(table, table.piles[move.source][-move.count - 1]):
            yield move


def position_of(table):
    in_cells = frozenset([table.piles[name] for name in table.game.cells])
    return in_cells, *sorted(table.piles.values())


def talon_size(table):
    return len(table.piles.get("s", b"")) + len(table.piles.get("w", b""))


def draws_to_see_all(table):
    """By threes, the rest of this pass and all of the next may show different cards."""
    draws = table.game.draws
    return talon_size(table) if draws == 1 else 2 * (talon_size(table) // draws + 1)


def brings_a_new_card(before, move, after):
    turns_one = after.piles[move.source].endswith(bytes([UNKNOWN]))
    return turns_one or move.source[0] in "rw" or refills(before, move)


def spare_card(table):
    for name, pile in table.piles.items():
        in_play = pile and pile[-1] != UNKNOWN and name not in table.game.foundations
        if in_play and (home := foundation_for(table, pile[-1])) and is_spare(table, name):
            return [Move(name, home)]
    return []


def is_spare(table, name):
    """The textbook rule: a top card is not needed once all that could lie on it are home."""
    card, home = from_the_ace(table.base)[table.piles[name][-1]], heights(table)
    if table.game.tableau_spec.takes == "down_alternating":
        home = home[0::4] + home[3::4] if is_red(card) else home[1::4] + home[2::4]
    return rank(card) <= max(2, min(home) + 1)


def heights(table):
    return tuple([len(table.piles[name]) for name in table.game.foundations])


@cache
def from_the_ace(base):
    """Renames the cards of each suit, so that the base is the Ace."""
    renamed = [KING * suit(card) + (rank(card) - base) % KING for card in PACK]
    return bytes([*renamed, *range(len(PACK), 256)])


def worth(table):
    game, piles, home, base = table.game, table.piles, heights(table), table.base
    total = sum(home) + sum([pile_worth(game, piles[name], home, base) for name in game.tableau])
    total += FULL_CELL * sum([len(piles[name]) for name in game.cells])
    return total - 10 * sum([len(piles[name]) for name in game.reserves]) - 4 * talon_size(table)


@lru_cache(maxsize=65536)
def pile_worth(game, pile, home, base):
    if not pile:
        return EMPTY_PILE[game.tableau_spec.empty_takes]
    pile = pile.translate(from_the_ace(base))
    takes, runs_move = game.pile[game.tableau[0]].takes, game.tableau_spec.gives != "top"
    total = -8 * pile.count(UNKNOWN)
    for index, card in enumerate(pile):
        under = pile[:index]
        if card == UNKNOWN:
            total -= 3 + index
            continue
        if rank(card) - 1 in home[suit(card) :: len(SUITS)]:
            total -= (len(pile) - 1 - index) / 3
        if any(each == UNKNOWN or rank(each) < rank(card) for each in under):
            is_built = under[-1] != UNKNOWN and card in takes[under[-1]]
            total -= 3 if not is_built else 0.3 if runs_move else 2
            # A card above a lower one of its suit cannot go home from where it is.
            total -= any(each != UNKNOWN and 0 < card - each < rank(card) for each in under)
    return total
