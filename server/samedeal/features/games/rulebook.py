"""A game's rules in words and examples, from the data that the engine plays by."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from samedeal.rules.games import Rules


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


def describe_deal(rules: Rules) -> str:
    return " ".join(_deal_sentences(rules))


def rules_of_play(rules: Rules) -> list[Rule]:
    every = [_home(rules), _building(rules), _runs(rules), _empty_piles(rules)]
    if rules.reserve:
        every.append(_reserve(rules))
    if rules.stock_passes != 0:
        every.append(_stock(rules))
    return every


def _deal_sentences(rules: Rules) -> Iterator[str]:
    if rules.aces_home:
        yield "The four Aces start on the foundations."
    piles, sizes = len(rules.tableau), sorted(map(len, rules.tableau))
    size = f"{sizes[0]}" if sizes[0] == sizes[-1] else f"{sizes[0]} to {sizes[-1]}"
    yield f"There are {piles} piles of {size} cards, {_faces(rules.tableau)}."
    if rules.kings_sink:
        yield "Each King is moved to the bottom of its pile."
    if rules.reserve:
        yield f"The reserve has {len(rules.reserve)} cards."
    if rules.stock_passes != 0:
        dealt = sum(sizes) + len(rules.reserve) + 4 * rules.aces_home
        yield f"The other {52 - dealt} are the stock."
    if "d" in "".join(rules.tableau):
        yield "A face-down card turns up by itself when you uncover it."


def _faces(piles: tuple[str, ...]) -> str:
    if "d" not in "".join(piles):
        return "all face up"
    if all(pile.count("u") == 1 for pile in piles):
        return "each with only its top card face up"
    ((commonest, _),) = Counter(piles).most_common(1)
    faces = ", ".join("down" if face == "d" else "up" for face in commonest)
    return f"dealt face {faces}"


def _home(rules: Rules) -> Rule:
    way_back = (
        "A foundation's top card may come back onto a pile that accepts it."
        if rules.take_back
        else "A card that has gone home stays there."
    )
    return Rule(
        "Bring each suit home, Ace to King",
        "Home is the four foundations, one for each suit. Only a pile's top card can go there, "
        f"and you win when all 52 are home. {way_back}",
        (
            Example(("2H",), ("AH",), True, "The next heart", target="f3"),
            Example(("2D",), ("AH",), False, "Another suit", target="f3"),
        ),
    )


def _building(rules: Rules) -> Rule:
    any_suit = rules.builds == "any_suit"
    return Rule(
        "Build down in any suit" if any_suit else "Build down in alternating colours",
        "On the piles, a card goes onto one that is one rank higher"
        + (", whatever its suit." if any_suit else " and of the other colour."),
        (
            Example(("7D",), ("8S",), True, "Red on black"),
            Example(("7C",), ("8S",), any_suit, "Black on black"),
        ),
    )


def _runs(rules: Rules) -> Rule:
    example = Example(("JS", "TH", "9C"), ("QD",), rules.runs_move, "A run of three")
    if rules.runs_move:
        text = "Face-up cards that lie in that order move as one, all of them or just the top few."
        return Rule("Move runs together", text, (example,))
    text = "Only a pile's top card moves, even when the cards below it are in order."
    return Rule("Move one card at a time", text, (example,))


def _empty_piles(rules: Rules) -> Rule:
    king = Example(("KS",), (), rules.empty_pile != "nothing", "A King")
    five = Example(("5H",), (), rules.empty_pile == "single_card", "Any other card")
    if rules.empty_pile == "nothing":
        text = (
            "Nothing may be put there, not even a King. Think before you move a pile's last card."
        )
        return Rule("An empty pile stays empty", text, (king, five))
    if rules.empty_pile == "king":
        text = (
            "A King, or a run that a King heads." if rules.runs_move else "No other card will do."
        )
        return Rule("An empty pile takes a King", text, (king, five))
    run = Example(("5H", "4S"), (), False, "A run")
    return Rule("An empty pile takes any single card", "One card, never a run.", (five, run))


def _reserve(rules: Rules) -> Rule:
    shown = "Only its top card shows" if "d" in rules.reserve else "You can read every card in it"
    return Rule(
        "Play the reserve from its top",
        f"{shown}. The top card can go to a pile or a foundation. Nothing goes onto the reserve, "
        "and it never fills an empty pile by itself.",
    )


def _stock(rules: Rules) -> Rule:
    draw = "Each draw turns one card onto the waste, whose top card you can play."
    if rules.stock_passes == 1:
        return Rule("Go through the stock once", f"{draw} A card you pass may be gone for good.")
    times = "as often as you like" if rules.stock_passes is None else f"{rules.stock_passes} times"
    return Rule(
        f"Go through the stock {times}", f"{draw} When the stock runs out, turn the waste over."
    )
