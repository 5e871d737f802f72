"""Small positions, and their verdicts from a search that knows nothing but the rules."""

from samedeal.rules import Table, legal_moves
from samedeal.rules.cards import FACE_DOWN, KING
from samedeal.rules.playing import apply
from tests.solver.tables import narrowed, suit_from


def can_be_won(table, limit):
    """Try every legal move from every position. None where there are more than `limit`."""
    seen, stack = {_key(table)}, [table]
    while stack:
        table = stack.pop()
        if table.won:
            return True
        if len(seen) > limit:
            return None
        following = (apply(table, move) for move in legal_moves(table))
        for successor in sorted(following, key=lambda successor: successor.home):
            if (key := _key(successor)) not in seen:
                seen.add(key)
                stack.append(successor)
    return False


def _key(table):
    piles, width = list(table.piles.values()), len(table.game.tableau)
    redeals = table.redeals if table.game.stock_passes else 0
    return redeals, *sorted(piles[:width]), *piles[width:]


def small_position(game, rng):
    """The game on a few columns, with uneven foundations and the other cards strewn about."""
    roomy = game.tableau_spec.empty_takes in ("single_card", "any")
    width = rng.randint(2, 4) if roomy or game.packs > 1 else rng.randint(3, 5)
    small = narrowed(game, width)
    base = rng.randrange(KING) if game.has_base else 0
    piles, cards = {}, []
    for name, height in zip(game.foundations, _heights(game, rng), strict=True):
        suit = suit_from(game.pile[name].suit, base)
        piles[name] = bytes(suit[:height])
        cards += suit[height:]
    rng.shuffle(cards)

    def take(most):
        return [cards.pop() for _ in range(min(rng.randint(0, most), len(cards)))]

    if reserve := game.spec.of("reserve"):
        piles["r"] = _lay(take(3), rng, 1 if "d" in reserve.deal[0] else 0)
    if game.has_stock:
        piles["w"] = bytes(take(2 + game.draws))
        piles["s"] = bytes(card | FACE_DOWN for card in take(3 * game.draws))
    piles |= {name: bytes(take(1)) for name in small.cells}
    hiding = 0.3 if game.dealt_face_down else 0
    for name, column in zip(small.tableau, _scatter(small, cards, width, rng), strict=True):
        piles[name] = _lay(column, rng, hiding)
    if game.tableau_spec.refills and not all(piles[name] for name in small.tableau):
        return small_position(game, rng)
    return Table.of(small, piles, redeals=rng.randrange(game.stock_passes or 1))


def _heights(game, rng):
    """Where piles wrap, half of the positions have a base card that is not yet home."""
    lowest = rng.randint(4, 9) if game.packs == 1 else rng.randint(7, 10)
    heights = [rng.randint(lowest, min(KING, lowest + 5)) for _ in game.foundations]
    if game.tableau_spec.wraps and rng.random() < 0.5:
        heights = [rng.randint(10, KING) for _ in heights]
        heights[rng.randrange(len(heights))] = 0
    return heights


def _scatter(game, cards, width, rng):
    """Chance alone would give few runs, and Kings that lose at once where they cannot move."""
    if game.tableau_spec.empty_takes == "nothing" or rng.random() < 0.5:
        cards.sort(key=lambda card: card % KING != KING - 1)
    columns = [[] for _ in range(width)]
    while cards:
        column = min(rng.sample(columns, 2), key=len)
        followers = [card for card in cards if column and card in game.pile["t1"].takes[column[-1]]]
        column.append(followers[0] if followers and rng.random() < 0.4 else cards[0])
        cards.remove(column[-1])
    return columns


def _lay(cards, rng, hiding):
    covered = [card | FACE_DOWN if rng.random() < hiding else card for card in cards[:-1]]
    return bytes(covered + cards[-1:])
