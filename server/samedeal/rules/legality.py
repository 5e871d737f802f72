"""Which moves the rules allow, and why they forbid the others."""

from samedeal.rules.cards import (
    ACE,
    KING,
    PACK,
    RANK_NAMES,
    SUIT_NAMES,
    UNKNOWN,
    Card,
    card_name,
    is_face_down,
    is_red,
    rank,
    suit,
)
from samedeal.rules.errors import IllegalMove
from samedeal.rules.games import FOUNDATIONS, RESERVE, STOCK, WASTE, Game, Rules
from samedeal.rules.moves import ANY_FOUNDATION, DRAW, Move
from samedeal.rules.table import Table

_SINGLE_SOURCES = {"f": "a foundation", RESERVE: "the reserve", WASTE: "the waste"}
_CLOSED_TARGETS = {RESERVE: "reserve", STOCK: "stock", WASTE: "waste"}

# Looked up rather than worked out, since every move asks several times.
_MAY_LIE_ON = {
    builds: [
        bytes(
            below
            for below in PACK
            if rank(below) == rank(card) + 1
            and (builds == "any_suit" or is_red(card) != is_red(below))
        )
        for card in range(UNKNOWN + 1)
    ]
    for builds in ("alternating", "any_suit")
}


def builds_on(rules: Rules, card: Card, below: Card) -> bool:
    """Whether `card` may lie on `below` in the tableau."""
    return below in _MAY_LIE_ON[rules.builds][card]


def goes_home(table: Table, card: Card) -> bool:
    return len(table.piles[FOUNDATIONS[suit(card)]]) == rank(card) - 1


def can_draw(table: Table) -> bool:
    if not table.game.has_stock:
        return False
    passes = table.game.rules.stock_passes
    pass_left = passes is None or table.redeals + 1 < passes
    return bool(table.piles[STOCK] or (table.piles[WASTE] and pass_left))


def movable(table: Table, source: str) -> int:
    """How many cards may be lifted together from a pile."""
    pile, rules = table.piles[source], table.game.rules
    if not pile or is_face_down(pile[-1]) or (source[0] == "f" and not rules.take_back):
        return 0
    count = 1
    if source[0] == "t" and rules.runs_move:
        may_lie_on = _MAY_LIE_ON[rules.builds]
        while count < len(pile) and pile[-count - 1] in may_lie_on[pile[-count]]:
            count += 1
    return count


def legal_moves(table: Table) -> list[Move]:
    moves = [DRAW] if can_draw(table) else []
    for source, pile in table.piles.items():
        for count in range(1, movable(table, source) + 1):
            card = pile[-count]
            if count == 1 and source[0] != "f" and goes_home(table, card):
                moves.append(Move(source, FOUNDATIONS[suit(card)]))
            moves += [
                Move(source, target, count)
                for target in table.game.tableau
                if target != source and _accepts(table, target, card, count)
            ]
    return moves


def resolve(table: Table, move: Move) -> Move:
    """The move with its foundation and count filled in. Raises `IllegalMove` with the reason."""
    source, target = move.source, move.target
    if source == STOCK and move == DRAW:
        if not can_draw(table):
            raise IllegalMove(_why_no_draw(table))
        return DRAW
    liftable = _lift(table, move)
    if target[0] == "f":
        return _resolve_home(table, move)
    if target in _CLOSED_TARGETS:
        raise IllegalMove(f"No card may be put on the {_CLOSED_TARGETS[target]}.")
    if target not in table.piles:
        raise IllegalMove(f"{table.game.name} has no pile {target}.")
    if target == source:
        raise IllegalMove("A move must go to another pile.")
    pile = table.piles[source]
    for count in (move.count,) if move.count else range(1, liftable + 1):
        if _accepts(table, target, pile[-count], count):
            return Move(source, target, count)
    raise IllegalMove(_why_not_accepted(table.game, table.piles[target], pile[-(move.count or 1)]))


def _accepts(table: Table, target: str, card: Card, count: int) -> bool:
    pile, rules = table.piles[target], table.game.rules
    if pile:
        return builds_on(rules, card, pile[-1])
    if rules.empty_pile == "king":
        return rank(card) == KING
    return rules.empty_pile == "single_card" and count == 1


def _lift(table: Table, move: Move) -> int:
    """Check the source's side of a move, and count the cards that could leave it."""
    game, source = table.game, move.source
    if source not in table.piles:
        raise IllegalMove(f"{game.name} has no pile {source}.")
    liftable = movable(table, source)
    if liftable and move.count <= liftable:
        return liftable
    if source == STOCK:
        raise IllegalMove("A card leaves the stock only by a draw.")
    if not table.piles[source]:
        raise IllegalMove(f"There is no card on {source}.")
    if source[0] == "f" and not game.rules.take_back:
        raise IllegalMove(f"In {game.name} a card stays on its foundation.")
    if source[0] in _SINGLE_SOURCES:
        raise IllegalMove(f"Only the top card of {_SINGLE_SOURCES[source[0]]} plays.")
    if not game.rules.runs_move:
        raise IllegalMove(f"In {game.name} cards move one at a time.")
    raise IllegalMove(f"Cards move together only as a face-up run, {_order(game.rules)}.")


def _resolve_home(table: Table, move: Move) -> Move:
    card = table.piles[move.source][-1]
    foundation = FOUNDATIONS[suit(card)]
    if move.source[0] == "f":
        raise IllegalMove("That card is home already.")
    if move.count > 1:
        raise IllegalMove("Cards go to a foundation one at a time.")
    if move.target not in (foundation, ANY_FOUNDATION):
        wanted = SUIT_NAMES[FOUNDATIONS.index(move.target)]
        raise IllegalMove(f"That foundation takes {wanted}, not {card_name(card)}.")
    if not goes_home(table, card):
        needed = card - rank(card) + ACE + len(table.piles[foundation])
        raise IllegalMove(f"That foundation needs {card_name(needed)} next.")
    return Move(move.source, foundation)


def _why_no_draw(table: Table) -> str:
    game = table.game
    if not game.has_stock:
        return f"{game.name} has no stock."
    if not table.piles[WASTE]:
        return "The stock and the waste are both empty."
    passes = "one pass" if game.rules.stock_passes == 1 else f"{game.rules.stock_passes} passes"
    return f"The stock is used up: {game.name} allows {passes}."


def _why_not_accepted(game: Game, pile: bytes, card: Card) -> str:
    if not pile:
        return {
            "nothing": f"In {game.name} an empty pile stays empty.",
            "king": f"In {game.name} an empty pile takes only a King.",
            "single_card": f"In {game.name} an empty pile takes a single card, not a run.",
        }[game.rules.empty_pile]
    top = pile[-1]
    if is_face_down(top):
        return "Nothing goes on a face-down card."
    if rank(top) == ACE:
        return "Nothing goes on an Ace."
    colour = "" if game.rules.builds == "any_suit" else "black " if is_red(top) else "red "
    wanted = colour + RANK_NAMES[rank(top) - 2]
    article = "an" if wanted in ("Ace", "8") else "a"
    return f"Only {article} {wanted} goes on {card_name(top)}, not {card_name(card)}."


def _order(rules: Rules) -> str:
    return "down in any suit" if rules.builds == "any_suit" else "down in alternating colours"
