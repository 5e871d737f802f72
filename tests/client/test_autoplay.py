"""Autoplay never loses a game that could be won, and leaves the cards that were brought back."""

from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from samedeal.rules import GAMES, Game, Table
from samedeal.rules.cards import RANKS, SUITS
from samedeal.rules.specs import GameSpec
from tests.client.node import call_each, position

MODULES = {
    "autoplay": "rules/safe-moves.js",
    "moves": "rules/moves.js",
    "playing": "rules/playing.js",
    "tracking": "rules/tracking.js",
    "positions": Path(__file__).with_name("positions.mjs"),
}
JUDGE = """(start, stock) => {
  const all = positions.winnable(start, stock, 500);
  const autoplayed = all.flatMap(({ table, loses }) =>
    [autoplay.safeMove(table, [])].filter(Boolean).map((move) => loses(move) && table.piles));
  const traps = all.filter(({ table, loses }) => playing.homeMoves(table).some(loses));
  return { played: autoplayed.length, lost: autoplayed.filter(Boolean), traps: traps.length };
}"""


def endgame(game, rng):
    """A narrow table with about ten cards left to play, and the faces of its stock."""
    counts = {"tableau": rng.randint(2, 3), "cell": 2}
    specs = (replace(spec, count=counts.get(spec.role, spec.count)) for spec in game.spec.piles)
    game = Game(game.id, game.name, "", GameSpec(tuple(specs)))
    first = rng.randrange(len(RANKS)) if game.has_base else 0
    ranks, most = RANKS[first:] + RANKS[:first], 4 if game.packs == 1 else 3
    board, cards = {name: [] for name in game.piles}, []
    for name, suit in zip(game.foundations, SUITS * game.packs, strict=True):
        height = len(ranks) - (rng.randint(0, most) if game.packs == 1 or suit in "CD" else 0)
        board[name] = [rank + suit for rank in ranks[:height]]
        cards += [rank + suit for rank in ranks[height:]]
    if game.has_base and rng.random() < 0.5:
        # A foundation that has not started, with most of its cards in order under the reserve.
        started, board["f1"] = board["f1"], []
        cards, board["r"] = cards + started[:2], started[:1:-1]
    rng.shuffle(cards)
    places = [*game.tableau, *game.reserves, *["s"] * game.draws]
    for card in cards:
        board[rng.choice(places)].append(card)
    if game.tableau_spec.refills:
        # A pile is never dealt deep here, and never stands empty beside a reserve.
        board["r"] += [card for name in game.tableau for card in board[name]]
        board |= {name: [board["r"].pop()] if board["r"] else [] for name in game.tableau}
    stock = board.get("s", [])
    return Table.from_board(game, board | {"s": ["##"] * len(stock)}), stock


@pytest.mark.parametrize("game_id", ["double-minerva", "canfield", "klondike-3", "freecell"])
def test_autoplay_loses_no_position_that_can_be_won(game_id):
    rng = Random(game_id)
    found = call_each(JUDGE, [endgame(GAMES[game_id], rng) for _ in range(120)], **MODULES)
    assert [board for each in found for board in each["lost"]] == []
    assert sum(each["played"] for each in found) > 500
    assert sum(each["traps"] for each in found) > 0


def test_autoplay_minds_twins_the_corner_and_later_draws():
    low = {f"f{number}": 1 for number in (1, 2, 3, 4, 5, 6, 8)}
    started = {"f1": "QC", "f2": "QD", "f3": "QH"}
    cases = [
        position("double-minerva", t1="2H", f7=1, **low),
        position("double-minerva", t1="2H", **low),
        position("canfield", t1="KH", f4="QS", **started),
        position("canfield", t1="KH", **started),
        position("canfield", t1="QS", **started),
        position("klondike-3", t1="AS"),
        position("klondike-3", w="AS"),
    ]
    choose = "(table) => [autoplay.safeMove(table, [])].filter(Boolean).map(moves.moveText).join()"
    found = call_each(choose, [(case,) for case in cases], **MODULES)
    assert found == ["t1-f3", "", "t1-f3", "", "", "t1-f4", ""]


def test_a_card_that_was_brought_back_is_told_from_its_twin():
    tables = [
        position("double-minerva", t1="##", t2="2S", t3="2C", f3=1, f7=1),
        # One Ace comes back, and then its twin.
        position("double-minerva", t1="##", t2="2S AH", t3="2C", f7=1),
        position("double-minerva", t1="##", t2="2S AH", t3="2C AH"),
        position("double-minerva", t1="##", t2="2S", t3="2C AH", f3=1),
        # The other moves on as a twin turns up.
        position("double-minerva", t1="AH", t2="2S AH", t3="2C", f3=1),
    ]
    follow = """(steps) => {
      let kept = [];
      return steps.map(([before, after]) => {
        kept = tracking.broughtBack(kept, before, after);
        return kept.map(({ pile }) => pile).join();
      });
    }"""
    assert call_each(follow, [(list(pairwise(tables)),)], **MODULES) == [
        ["t2", "t2,t3", "t3", "t2"]
    ]
