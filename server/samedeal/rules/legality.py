"""Which moves the rules allow, and why they forbid the others."""

from collections.abc import Sequence

from samedeal.rules.cards import (
    ACE,
    FACE_DOWN,
    RANK_NAMES,
    SUIT_NAMES,
    Card,
    card_name,
    is_face_down,
    is_red,
    rank,
    suit,
)
from samedeal.rules.errors import IllegalMove
from samedeal.rules.moves import ANY_FOUNDATION, DRAW, Move
from samedeal.rules.piles import STOCK, WASTE, Pile
from samedeal.rules.table import Table


def wanted(table: Table, pile: Pile) -> bytes:
    """The cards that a pile would take next."""
    cards = table.piles[pile.name]
    if cards:
        return pile.takes[cards[-1]]
    if pile.spec.empty_takes == "base":
        return pile.empty_takes[table.base - 1 : table.base]
    return pile.empty_takes


def foundation_for(table: Table, card: Card) -> str | None:
    """The first foundation that takes the card."""
    for pile in table.game.foundations_of_suit[suit(card)]:
        if card in wanted(table, pile):
            return pile.name
    return None


def can_draw(table: Table) -> bool:
    if not table.game.has_stock:
        return False
    passes = table.game.stock_passes
    pass_left = passes is None or table.redeals + 1 < passes
    return bool(table.piles[STOCK] or (table.piles[WASTE] and pass_left))


def movable(table: Table, source: str) -> int:
    """The most cards that may be lifted together from a pile."""
    cards, pile = table.piles[source], table.game.pile[source]
    gives = pile.spec.gives
    if not cards or gives == "nothing" or cards[-1] >= FACE_DOWN:
        return 0
    count = 1
    if gives != "top":
        while count < len(cards) and cards[-count] in pile.takes[cards[-count - 1]]:
            count += 1
    return 1 if gives == "top_or_all" and count < len(cards) else count


def liftable(table: Table, source: str) -> Sequence[int]:
    """Each number of cards that may be lifted together from a pile, the fewest first."""
    most = movable(table, source)
    if most > 1 and table.game.pile[source].spec.gives == "top_or_all":
        return (1, most)
    return range(1, most + 1)


def room(table: Table, target: Pile) -> int:
    """The most cards that a pile takes in one move."""
    game, spec = table.game, target.spec
    if spec.gives in ("nothing", "top"):
        return 1
    if spec.empty_takes == "single_card" and not table.piles[target.name]:
        return 1
    if not spec.needs_room:
        return game.cards
    cells = sum(not table.piles[name] for name in game.cells)
    spaces = sum(not table.piles[name] for name in game.tableau if name != target.name)
    return (cells + 1) << spaces


def legal_moves(table: Table) -> list[Move]:
    """The draw, then each pile's moves: fewer cards before more, and home before elsewhere."""
    piles = table.game.pile
    targets: dict[Card, list[Pile]] = {}
    for target in sorted(piles.values(), key=lambda pile: pile.role != "foundation"):
        for card in wanted(table, target):
            targets.setdefault(card, []).append(target)
    moves = [DRAW] if can_draw(table) else []
    for source, cards in table.piles.items():
        for count in liftable(table, source):
            for target in targets.get(cards[-count], ()):
                if _connects(piles[source], target) and count <= room(table, target):
                    moves.append(Move(source, target.name, count))
    return moves


def resolve(table: Table, move: Move) -> Move:
    """The move with its foundation and count filled in. Raises `IllegalMove` with the reason."""
    if move.source == STOCK and move == DRAW:
        if not can_draw(table):
            raise IllegalMove(_why_no_draw(table))
        return DRAW
    piles = table.game.pile
    source = piles.get(move.source)
    counts = liftable(table, move.source) if source else ()
    if source is None or not counts or (move.count and move.count not in counts):
        raise IllegalMove(_why_not_lifted(table, move.source))
    cards, name = table.piles[move.source], move.target
    if name == ANY_FOUNDATION:
        card = cards[-1]
        name = foundation_for(table, card) or table.game.foundations_of_suit[suit(card)][0].name
    target = piles.get(name)
    if target is None:
        raise IllegalMove(f"{table.game.name} has no pile {name}.")
    if _connects(source, target):
        takes = wanted(table, target)
        for count in (move.count,) if move.count else counts:
            if cards[-count] not in takes:
                continue
            if count == 1 or count <= room(table, target):
                return Move(move.source, name, count)
            if target.spec.needs_room:
                raise IllegalMove(_why_too_long(count, room(table, target)))
    raise IllegalMove(_why_not_taken(table, source, target, move.count or 1))


def _connects(source: Pile, target: Pile) -> bool:
    """Only in the tableau do cards move between piles of one role."""
    return source.role != target.role or (target.role == "tableau" and source is not target)


def _why_no_draw(table: Table) -> str:
    game = table.game
    if not game.has_stock:
        return f"{game.name} has no stock."
    if not table.piles[WASTE]:
        return "The stock and the waste are both empty."
    allowed = "one pass" if game.stock_passes == 1 else f"{game.stock_passes} passes"
    return f"The stock is used up: {game.name} allows {allowed}."


def _why_too_long(count: int, most: int) -> str:
    return f"That run has {count} cards, and the empty cells and piles let only {most} move."


def _why_not_lifted(table: Table, name: str) -> str:
    game = table.game
    source = game.pile.get(name)
    if source is None:
        return f"{game.name} has no pile {name}."
    if source.role == "stock":
        return "A card leaves the stock only by a draw."
    if not table.piles[name]:
        return f"There is no card on {name}."
    if source.spec.gives == "nothing":
        return f"In {game.name} a card stays on its {source.role}."
    if source.role != "tableau":
        article = "a" if source.spec.count > 1 else "the"
        return f"Only the top card of {article} {source.role} plays."
    if source.spec.gives == "top":
        return f"In {game.name} cards move one at a time."
    if source.spec.gives == "top_or_all":
        return f"In {game.name} a pile's top card moves, or the whole pile."
    order = "any suit" if source.spec.takes == "down_any_suit" else "alternating colours"
    return f"Cards move together only as a face-up run, down in {order}."


def _why_not_taken(table: Table, source: Pile, target: Pile, count: int) -> str:
    card = table.piles[source.name][-count]
    if target.role == "foundation":
        return _why_not_home(table, source, target, count)
    if target.role == "cell":
        moves_on = source.role == "cell" and not table.piles[target.name]
        return "No card goes from cell to cell." if moves_on else "A cell holds one card."
    if target.role != "tableau":
        return f"No card may be put on the {target.role}."
    if target is source:
        return "A move must go to another pile."
    if not table.piles[target.name]:
        rule = {
            "nothing": "stays empty",
            "king": "takes only a King",
            "single_card": "takes a single card, not a run",
        }[target.spec.empty_takes]
        return f"In {table.game.name} an empty pile {rule}."
    top = table.piles[target.name][-1]
    if is_face_down(top):
        return "Nothing goes on a face-down card."
    if rank(top) == ACE and not target.spec.wraps:
        return "Nothing goes on an Ace."
    colour = "" if target.spec.takes == "down_any_suit" else "black " if is_red(top) else "red "
    needed = colour + RANK_NAMES[rank(top) - 2]
    article = "an" if needed in ("Ace", "8") else "a"
    return f"Only {article} {needed} goes on {card_name(top)}, not {card_name(card)}."


def _why_not_home(table: Table, source: Pile, target: Pile, count: int) -> str:
    card = table.piles[source.name][-1]
    if source.role == "foundation":
        return "That card is home already."
    if count > 1:
        return "Cards go to a foundation one at a time."
    if target.suit is not None and target.suit != suit(card):
        return f"That foundation takes {SUIT_NAMES[target.suit]}, not {card_name(card)}."
    if needed := wanted(table, target):
        return f"That foundation needs {card_name(needed[0])} next."
    return "That foundation is complete."
