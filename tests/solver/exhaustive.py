"""Small positions, and their verdicts from a search that knows nothing but the rules."""

from msgspec.structs import replace

from samedeal.rules import Game, Table, legal_moves
from samedeal.rules.cards import FACE_DOWN, KING
from samedeal.rules.playing import apply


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
    rules = game.rules
    width = rng.randint(2, 4) if rules.empty_pile == "single_card" else rng.randint(3, 5)
    small = Game(game.id, game.name, "", replace(rules, tableau=("u",) * width))
    lowest = rng.randint(4, 9)
    heights = [rng.randint(lowest, min(KING, lowest + 5)) for _ in game.foundations]
    piles = {
        name: bytes(range(KING * suit, KING * suit + height))
        for suit, (name, height) in enumerate(zip(game.foundations, heights, strict=True))
    }
    cards = [card for card in range(4 * KING) if card % KING >= heights[card // KING]]
    rng.shuffle(cards)

    def take(most):
        return [cards.pop() for _ in range(min(rng.randint(0, most), len(cards)))]

    if rules.reserve:
        piles["r"] = _lay(take(3), rng, 1 if "d" in rules.reserve else 0)
    if small.has_stock:
        piles["w"] = bytes(take(3))
        piles["s"] = bytes(card | FACE_DOWN for card in take(3))
    hiding = 0.3 if game.dealt_face_down else 0
    for name, column in zip(small.tableau, _scatter(small, cards, width, rng), strict=True):
        piles[name] = _lay(column, rng, hiding)
    return Table.of(small, piles, redeals=rng.randrange(rules.stock_passes or 1))


def _scatter(game, cards, width, rng):
    """Chance alone would give few runs, and Kings that lose at once where they cannot move."""
    if game.rules.empty_pile == "nothing" or rng.random() < 0.5:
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
