"""Microsoft's numbered deals, by which FreeCell players know theirs."""

from samedeal.rules.cards import PACK, RANKS, SUITS
from samedeal.rules.dealing import Deck
from samedeal.rules.errors import NotationError
from samedeal.rules.games import GAMES, Game

NUMBERED_GAME = "freecell"
HIGHEST_NUMBER = 2**31 - 1


def numbered_deck(game: Game, number: int) -> Deck:
    """Raises `NotationError` for a game without numbers, or a number that no deal has."""
    if game.id != NUMBERED_GAME:
        numbered = GAMES[NUMBERED_GAME].name
        raise NotationError(f"Only {numbered} has numbered deals, not {game.name}.")
    if not 1 <= number <= HIGHEST_NUMBER:
        raise NotationError(f"Deals are numbered from 1 to {HIGHEST_NUMBER:,}.")
    # Microsoft lists the pack by rank, where Samedeal lists it by suit.
    left = [index % len(SUITS) * len(RANKS) + index // len(SUITS) for index in PACK]
    deck, state = [], number
    while left:
        state = (214013 * state + 2531011) % 2**31
        index = (state >> 16) % len(left)
        deck.append(left[index])
        left[index] = left[-1]
        left.pop()
    return bytes(deck)
