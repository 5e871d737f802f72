"""A game's rules in words and examples, from the data that the engine plays by."""

from collections.abc import Mapping
from typing import NamedTuple

from samedeal.features.games.deal_text import in_words
from samedeal.rules.cards import SUITS
from samedeal.rules.games import Game
from samedeal.rules.piles import WASTE, Pile
from samedeal.rules.specs import PileSpec

Cards = tuple[str, ...]


class Example(NamedTuple):
    """`cards` go from the pile `source` to the pile `target`, which holds `onto`.

    `under` and `over` are the rest of their pile. `elsewhere` is what the caption says of others.
    """

    cards: Cards
    onto: Cards
    allowed: bool
    caption: str
    target: str = "t2"
    source: str = "t1"
    under: Cards = ()
    over: Cards = ()
    elsewhere: Mapping[str, Cards] = {}


class Rule(NamedTuple):
    title: str
    text: str
    examples: tuple[Example, ...] = ()


_RUN = ("JS", "TH", "9C")


def rules_of_play(game: Game) -> list[Rule]:
    tableau = game.tableau_spec
    every = (
        _home(game),
        game.has_base and _base(game),
        game.packs > 1 and _twins(game),
        _building(tableau),
        tableau.wraps and _wrapping(),
        bool(game.cells) and _cells(game),
        _runs_with_room(game) if tableau.needs_room else _runs(tableau),
        _refills() if tableau.refills else _empty_piles(tableau),
        *(_reserve(game.pile[name], tableau) for name in game.reserves),
        game.has_stock and _stock(game),
    )
    return [rule for rule in every if isinstance(rule, Rule)]


def _foundations(game: Game, suit: str) -> list[str]:
    return [pile.name for pile in game.foundations_of_suit[SUITS.index(suit)]]


def _home(game: Game) -> Rule:
    way_back = (
        "A foundation's top card may come back onto a pile that accepts it."
        if game.foundation_spec.gives != "nothing"
        else "A card that has gone home stays there."
    )
    wraps = "After the King comes the Ace. " if game.foundation_spec.wraps else ""
    top, following = ("KH", "A") if wraps else ("AH", "2")
    hearts = _foundations(game, "H")[0]
    return Rule(
        f"Bring each suit home, {'in order' if game.has_base else 'Ace to King'}",
        f"Home is the {in_words(len(game.foundations))} foundations, {in_words(game.packs)} for "
        f"each suit. {wraps}Only a pile's top card can go there, and you win when all "
        f"{game.cards} are home. {way_back}",
        (
            Example((f"{following}H",), (top,), True, "The next heart", hearts),
            Example((f"{following}D",), (top,), False, "Another suit", hearts),
        ),
    )


def _base(game: Game) -> Rule:
    hearts, dealt = _foundations(game, "H")[0], {_foundations(game, "S")[0]: ("7S",)}
    return Rule(
        "The first card sets where foundations start",
        "Its rank is the base, which the empty foundations show. If a 7 is dealt home, every suit "
        "starts with its 7 and ends with its 6.",
        (
            Example(("7H",), (), True, "Another 7", hearts, elsewhere=dealt),
            Example(("AH",), (), False, "An Ace", hearts, elsewhere=dealt),
        ),
    )


def _twins(game: Game) -> Rule:
    first, second, *_ = _foundations(game, "H")
    return Rule(
        "Every card has a twin",
        "Twins play alike, so either will do. Each Ace starts a foundation of its own.",
        (
            Example(("AH",), (), True, "The second Ace", second, elsewhere={first: ("AH",)}),
            Example(("AH",), ("AH",), False, "On its twin", first),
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


def _wrapping() -> Rule:
    return Rule(
        "A King goes on an Ace",
        "The ranks run in a circle, so a pile can go on: 2, Ace, King, Queen.",
        (
            Example(("KS",), ("AD",), True, "King on Ace"),
            Example(("AD",), ("KS",), False, "Ace on King"),
        ),
    )


def _cells(game: Game) -> Rule:
    cell = game.cells[0]
    return Rule(
        "Park a card in a free cell",
        f"Each of the {in_words(len(game.cells))} cells holds any one card. From there it goes to "
        "a pile or home, and never to another cell.",
        (
            Example(("QD",), (), True, "A free cell", cell),
            Example(("QD",), ("KS",), False, "A full cell", cell),
        ),
    )


def _runs(tableau: PileSpec) -> Rule:
    example = Example(_RUN, ("QD",), tableau.gives != "top", "A run of three")
    if tableau.gives == "top_or_all":
        part = Example(_RUN[1:], ("JC",), False, "Part of it", under=_RUN[:1])
        text = "A pile's top card moves alone, or all its cards move together. Nothing in between."
        whole = example._replace(caption="A whole pile")
        return Rule("Move one card, or the whole pile", text, (whole, part))
    if example.allowed:
        text = "Face-up cards that lie in that order move as one, all of them or just the top few."
        return Rule("Move runs together", text, (example,))
    text = "Only a pile's top card moves, even when the cards below it are in order."
    return Rule("Move one card at a time", text, (example,))


def _runs_with_room(game: Game) -> Rule:
    def with_free_cells(free: int, caption: str) -> Example:
        full = dict.fromkeys((*game.tableau[2:], *game.cells[free:]), ("2C",))
        return Example(_RUN, ("QD",), free + 1 >= len(_RUN), caption, elsewhere=full)

    return Rule(
        "A run needs room to move",
        "You can move one card more than there are free cells. Each empty pile doubles that, "
        "except the one that the run goes to.",
        (with_free_cells(2, "Two free cells"), with_free_cells(1, "One free cell")),
    )


def _empty_piles(tableau: PileSpec) -> Rule:
    king = Example(("KS",), (), tableau.empty_takes != "nothing", "A King")
    five = Example(("5H",), (), tableau.empty_takes in ("single_card", "any"), "Any other card")
    run = Example(("5H", "4S"), (), tableau.empty_takes == "any", "A run")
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
    if run.allowed:
        text = "One card, or a run that may move."
        return Rule("An empty pile takes any card", text, (five._replace(caption="Any card"), run))
    return Rule("An empty pile takes any single card", "One card, never a run.", (five, run))


def _refills() -> Rule:
    return Rule(
        "The reserve fills an empty pile",
        "Its top card moves there by itself. Once the reserve is used up, a space takes the "
        "waste's top card, a pile's top card or a whole pile.",
        (
            Example(("5H",), (), True, "Later, any card", source=WASTE),
            Example(("5H", "4S"), (), True, "Or a pile"),
        ),
    )


def _reserve(pile: Pile, tableau: PileSpec) -> Rule:
    shown = "Only its top card shows" if "d" in pile.faces else "You can read every card in it"
    spaces = "" if tableau.refills else ", and it never fills an empty pile by itself"
    return Rule(
        "Play the reserve from its top",
        f"{shown}. The top card can go to a pile or a foundation. "
        f"Nothing goes onto the reserve{spaces}.",
    )


def _stock(game: Game) -> Rule:
    passes = game.stock_passes
    times = {None: "as often as you like", 1: "once", 2: "twice"}.get(passes, f"{passes} times")
    ending = (
        "A card you pass may be gone for good."
        if passes == 1
        else "When the stock runs out, turn the waste over."
    )
    if game.draws == 1:
        draw = "Each draw turns one card onto the waste, whose top card you can play."
        return Rule(f"Go through the stock {times}", f"{draw} {ending}")
    others = ("2C", "KS")[: game.draws - 1]
    return Rule(
        f"Draw {in_words(game.draws)} cards at a time, {times}",
        "Only the waste's top card can be played, and that frees the one below. The last draw may "
        f"be short. {ending} Each card that you take changes which come up in the next pass.",
        (
            Example(("7D",), ("8S",), True, "On top", source=WASTE, under=others),
            Example(("7D",), ("8S",), False, "Covered", source=WASTE, over=others),
        ),
    )
