"""`Rules`, the flat form of a game's spec that programs know from `Game.rules` and `GET /games`.

Nothing in Samedeal plays by it. Older clients refuse a value that they do not know, so a rule that
it has no word for gets the nearest one.
"""

from typing import Literal, TypeAlias

from msgspec import Struct

from samedeal.rules.piles import piles_of
from samedeal.rules.specs import GameSpec, PileSpec

_EmptyPile: TypeAlias = Literal["nothing", "king", "single_card"]
_EMPTY_PILE: dict[str, _EmptyPile] = {"nothing": "nothing", "king": "king"}


class Rules(Struct, frozen=True, kw_only=True):
    """How a game is dealt and played.

    `tableau` and `reserve` spell each pile from the bottom: `d` is a card dealt face down, `u` one
    dealt face up. `stock_passes` is 0 for a game with no stock, and null for any number.
    """

    tableau: tuple[str, ...]
    builds: Literal["alternating", "any_suit"] = "alternating"
    runs_move: bool = True
    empty_pile: _EmptyPile
    aces_home: bool = False
    kings_sink: bool = False
    reserve: str = ""
    stock_passes: int | None = 0
    take_back: bool = True


def rules_of(spec: GameSpec) -> Rules:
    tableau, foundation = spec.of("tableau"), spec.of("foundation")
    reserve, stock = spec.of("reserve"), spec.of("stock")
    if tableau is None or foundation is None or tableau.empty_takes in ("ace", "base"):
        raise ValueError("A game needs foundations, and a tableau that does not start as they do.")
    return Rules(
        tableau=tuple(pile.faces for pile in piles_of(tableau)),
        builds="any_suit" if tableau.takes == "down_any_suit" else "alternating",
        runs_move=tableau.gives != "top",
        empty_pile=_EMPTY_PILE.get(tableau.empty_takes, "single_card"),
        aces_home=foundation.deal == "aces",
        kings_sink=tableau.kings_sink,
        reserve="".join(reserve.deal) if reserve else "",
        stock_passes=stock.passes if stock else 0,
        take_back=foundation.gives != "nothing",
    )


def spec_of(rules: Rules) -> GameSpec:
    """For a program that makes a `Game` of its own from `Rules`."""
    tableau = PileSpec(
        role="tableau",
        count=len(rules.tableau),
        deal=rules.tableau,
        kings_sink=rules.kings_sink,
        takes="down_any_suit" if rules.builds == "any_suit" else "down_alternating",
        empty_takes=rules.empty_pile,
        gives="run" if rules.runs_move else "top",
    )
    foundations = PileSpec(
        role="foundation",
        count=4,
        deal="aces" if rules.aces_home else (),
        takes="up_in_suit",
        empty_takes="ace",
        gives="top" if rules.take_back else "nothing",
    )
    piles = [tableau, foundations]
    if rules.reserve:
        piles.append(PileSpec(role="reserve", deal=(rules.reserve,)))
    if rules.stock_passes != 0:
        stock = PileSpec(role="stock", deal="rest", gives="nothing", passes=rules.stock_passes)
        piles += stock, PileSpec(role="waste")
    return GameSpec(tuple(piles))
