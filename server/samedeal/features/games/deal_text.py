"""How a game is dealt, in words."""

from collections import Counter
from collections.abc import Iterator

from samedeal.rules.games import Game

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def describe_deal(game: Game) -> str:
    return " ".join(_sentences(game))


def _sentences(game: Game) -> Iterator[str]:
    if game.packs > 1:
        yield f"{in_words(game.packs).title()} packs are shuffled together."
    if game.aces_home:
        yield f"The {in_words(len(game.aces_home))} Aces start on the foundations."
    if game.has_base:
        yield "The first card goes to its foundation."
    piles = [game.pile[name].faces for name in game.tableau]
    yield f"There are {len(piles)} piles of {_sizes(piles)}, {_faces(piles)}."
    if game.tableau_spec.kings_sink:
        yield "Each King is moved to the bottom of its pile."
    if game.cells:
        yield f"The {in_words(len(game.cells))} cells start empty."
    for name in game.reserves:
        yield f"The reserve has {len(game.pile[name].faces)} cards."
    if game.has_stock:
        dealt = game.dealt_home + sum(len(pile.faces) for pile in game.pile.values())
        yield f"The other {game.cards - dealt} are the stock."
    if game.dealt_face_down:
        yield "A face-down card turns up by itself when you uncover it."


def _sizes(piles: list[str]) -> str:
    least, most = min(map(len, piles)), max(map(len, piles))
    if least == most:
        return "one card" if most == 1 else f"{most} cards"
    return f"{least} {'or' if most == least + 1 else 'to'} {most} cards"


def _faces(piles: list[str]) -> str:
    if "d" not in "".join(piles):
        return "all face up"
    if all(pile.count("u") == 1 for pile in piles):
        return "each with only its top card face up"
    ((commonest, _),) = Counter(piles).most_common(1)
    faces = ", ".join("down" if face == "d" else "up" for face in commonest)
    return f"dealt face {faces}"
