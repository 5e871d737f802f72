"""A game's rules in words and examples, from the data that the engine plays by."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from samedeal.rules.cards import SUITS
from samedeal.rules.games import Game
from samedeal.rules.piles import Pile
from samedeal.rules.specs import PileSpec


class Example(NamedTuple):
    """`cards` go from a tableau pile to the pile `target`, which holds `onto`."""

    cards: tuple[str, ...]
    onto: tuple[str, ...]
    allowed: bool
    caption: str
    target: str = "t2"


class Rule(NamedTuple):
    title: str
    text: str
    examples: tuple[Example, ...] = ()


_NUMBERS = {4: "four", 8: "eight"}


def describe_deal(game: Game) -> str:
    return " ".join(_deal_sentences(game))


def rules_of_play(game: Game) -> list[Rule]:
    tableau = game.tableau_spec
    every = [_home(game), _building(tableau), _runs(tableau), _empty_piles(tableau)]
    every += [_reserve(game.pile[name]) for name in game.reserves]
    if game.has_stock:
        every.append(_stock(game.stock_passes))
    return every


def _deal_sentences(game: Game) -> Iterator[str]:
    if game.aces_home:
        yield f"The {_NUMBERS[len(game.aces_home)]} Aces start on the foundations."
    piles = [game.pile[name].faces for name in game.tableau]
    sizes = sorted(map(len, piles))
    size = f"{sizes[0]}" if sizes[0] == sizes[-1] else f"{sizes[0]} to {sizes[-1]}"
    yield f"There are {len(piles)} piles of {size} cards, {_faces(piles)}."
    if game.tableau_spec.kings_sink:
        yield "Each King is moved to the bottom of its pile."
    for name in game.reserves:
        yield f"The reserve has {len(game.pile[name].faces)} cards."
    if game.has_stock:
        dealt = len(game.aces_home) + sum(len(pile.faces) for pile in game.pile.values())
        yield f"The other {game.cards - dealt} are the stock."
    if game.dealt_face_down:
        yield "A face-down card turns up by itself when you uncover it."


def _faces(piles: list[str]) -> str:
    if "d" not in "".join(piles):
        return "all face up"
    if all(pile.count("u") == 1 for pile in piles):
        return "each with only its top card face up"
    ((commonest, _),) = Counter(piles).most_common(1)
    faces = ", ".join("down" if face == "d" else "up" for face in commonest)
    return f"dealt face {faces}"


def _home(game: Game) -> Rule:
    way_back = (
        "A foundation's top card may come back onto a pile that accepts it."
        if game.foundation_spec.gives != "nothing"
        else "A card that has gone home stays there."
    )
    each = "one" if game.packs == 1 else game.packs
    hearts = game.foundations_of_suit[SUITS.index("H")][0].name
    return Rule(
        "Bring each suit home, Ace to King",
        f"Home is the {_NUMBERS[len(game.foundations)]} foundations, {each} for each suit. "
        f"Only a pile's top card can go there, and you win when all {game.cards} are home. "
        f"{way_back}",
        (
            Example(("2H",), ("AH",), True, "The next heart", target=hearts),
            Example(("2D",), ("AH",), False, "Another suit", target=hearts),
        ),
    )


def _building(tableau: PileSpec) -> Rule:
    any_suit = tableau.takes == "down_any_suit"
    return Rule(
        "Build down in any suit" if any_suit else "Build down in alternating colours",
        "On the piles, a card goes onto one that is one rank higher"
        + (", whatever its suit." if any_suit else " and of the other colour."),
        (
            Example(("7D",), ("8S",), True, "Red on black"),
            Example(("7C",), ("8S",), any_suit, "Black on black"),
        ),
    )


def _runs(tableau: PileSpec) -> Rule:
    example = Example(("JS", "TH", "9C"), ("QD",), tableau.gives == "run", "A run of three")
    if example.allowed:
        text = "Face-up cards that lie in that order move as one, all of them or just the top few."
        return Rule("Move runs together", text, (example,))
    text = "Only a pile's top card moves, even when the cards below it are in order."
    return Rule("Move one card at a time", text, (example,))


def _empty_piles(tableau: PileSpec) -> Rule:
    king = Example(("KS",), (), tableau.empty_takes != "nothing", "A King")
    five = Example(("5H",), (), tableau.empty_takes == "single_card", "Any other card")
    if tableau.empty_takes == "nothing":
        text = (
            "Nothing may be put there, not even a King. Think before you move a pile's last card."
        )
        return Rule("An empty pile stays empty", text, (king, five))
    if tableau.empty_takes == "king":
        text = (
            "A King, or a run that a King heads."
            if tableau.gives == "run"
            else "No other card will do."
        )
        return Rule("An empty pile takes a King", text, (king, five))
    run = Example(("5H", "4S"), (), False, "A run")
    return Rule("An empty pile takes any single card", "One card, never a run.", (five, run))


def _reserve(pile: Pile) -> Rule:
    shown = "Only its top card shows" if "d" in pile.faces else "You can read every card in it"
    return Rule(
        "Play the reserve from its top",
        f"{shown}. The top card can go to a pile or a foundation. Nothing goes onto the reserve, "
        "and it never fills an empty pile by itself.",
    )


def _stock(passes: int | None) -> Rule:
    draw = "Each draw turns one card onto the waste, whose top card you can play."
    if passes == 1:
        return Rule("Go through the stock once", f"{draw} A card you pass may be gone for good.")
    times = "as often as you like" if passes is None else f"{passes} times"
    return Rule(
        f"Go through the stock {times}", f"{draw} When the stock runs out, turn the waste over."
    )
