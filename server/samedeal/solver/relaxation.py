"""Easier games, which allow every real move and more. What is lost in one is lost in earnest."""

from functools import lru_cache

from msgspec.structs import replace

from samedeal.rules.cards import FACE_DOWN, KING, PACK, SUITS
from samedeal.rules.games import Game
from samedeal.rules.specs import GameSpec, PileSpec
from samedeal.rules.table import Table
from samedeal.solver.lookups import building
from samedeal.solver.state import State

_FACE = ~FACE_DOWN
_ACES = sum(1 << KING * suit for suit in range(len(SUITS)))
_EVERY_CARD = (1 << len(PACK)) - 1


def drawing_singly(table: Table) -> Table | None:
    """The table with draws of one card in place of several, where that is quicker to search.

    It is not where piles wrap, since any card of the talon could then be fetched for any move.
    """
    game = table.game
    if game.draws <= 1 or game.tableau_spec.wraps:
        return None
    return replace(table, game=_with_single_draws(game))


@lru_cache(maxsize=16)
def _with_single_draws(game: Game) -> Game:
    piles = tuple(replace(spec, draws=1) for spec in game.spec.piles)
    return Game(game.id, game.name, game.summary, GameSpec(piles))


def applies(game: Game) -> bool:
    """`proves_lost` needs piles that stay empty, no cards outside the tableau, and no twins."""
    has_other_piles = len(game.piles) > len(game.tableau) + len(game.foundations)
    return game.tableau_spec.empty_takes == "nothing" and not has_other_piles and game.packs == 1


def proves_lost(game: Game, state: State) -> bool:
    """A quick proof. False does not mean that the state can be won. Every card must be known.

    Pretend that no move ever blocks another: a card that has once been uncovered stays ready for
    any number of cards to lie on it. If some card still cannot get home, the real game is lost.
    """
    return applies(game) and _easier_game_is_lost(game.tableau_spec, state.columns, state.home)


def _easier_game_is_lost(tableau: PileSpec, columns: list[bytes], home: bytes) -> bool:
    """Sets of cards are bit masks."""
    kind, wants, parents = building(tableau.takes)
    runs_move = tableau.gives == "run"
    at_home = sum(((1 << height) - 1) << KING * suit for suit, height in enumerate(home))
    uncovered = at_home
    # For each pile, the highest card that has not yet found a way off the card below it.
    piles = [(column, len(column) - 1) for column in columns if column]
    for column, top in piles:
        uncovered |= 1 << (column[top] & _FACE)
    # Cards that still lie on a run which was carried away: (the card, the one below it).
    carried: list[tuple[int, int]] = []

    while True:
        before = uncovered, at_home
        while arrivals := (at_home << 1 | _ACES) & uncovered & ~at_home:
            at_home |= arrivals
        if at_home == _EVERY_CARD:
            return False
        blocked = []
        for column, top in piles:
            base = top
            while base > 0:
                card, below = column[base] & _FACE, column[base - 1]
                if at_home >> card & 1 or parents[card] & uncovered:
                    if base < top:
                        carried += zip(column[base + 1 : top + 1], column[base:top], strict=True)
                    uncovered |= 1 << (below & _FACE)
                    top = base - 1
                elif not runs_move or kind[card] != wants[below]:
                    break
                base -= 1
            if top:
                blocked.append((column, top))
        piles = blocked
        for card, below in carried:
            if at_home >> (card & _FACE) & 1 or parents[card & _FACE] & uncovered:
                uncovered |= 1 << (below & _FACE)
        if (uncovered, at_home) == before:
            return True
