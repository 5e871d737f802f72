"""The card that is seen to move is the one that moved."""

from samedeal.rules import play
from tests.client.node import call_each
from tests.client.walks import walk

FLIGHTS = """(before, after) => {
  const spots = (board) => Object.entries(board).flatMap(([pile, cards]) =>
    cards.map((face, index) => ({ pile, index, face })));
  const { pairs, spare } = sprites.match(spots(before), spots(after));
  const flights = pairs.filter(([spot, was]) => spot.pile !== was.pile || spot.index !== was.index);
  return [...spare, ...flights.map(([spot, was]) => `${was.pile}-${spot.pile}`).sort()];
}"""


def flights(*cases):
    return call_each(FLIGHTS, cases, sprites="board/render/sprites.js")


def test_a_card_that_uncovers_its_twin_is_the_one_that_flies_there_and_back():
    before = {"t1": ["6S"], "t2": ["##", "5H"], "t3": ["5H"]}
    after = {"t1": ["6S", "5H"], "t2": ["5H"], "t3": ["5H"]}
    assert flights((before, after), (after, before)) == [["t2-t1"], ["t1-t2"]]


def test_a_space_is_seen_to_fill_from_the_reserve_even_with_an_unknown_card():
    before = {"t1": ["5H"], "t2": ["6S"], "r": ["##", "##"]}
    after = {"t1": ["##"], "t2": ["6S", "5H"], "r": ["##"]}
    assert flights((before, after)) == [["r-t1", "t1-t2"]]


def test_with_two_packs_only_the_cards_of_the_move_fly():
    steps = [step for step in walk("double-minerva", 0, 100) if str(step[1]) != "draw"]
    found = flights(*[(table.board(), play(table, move).board()) for table, move in steps])
    assert found == [[f"{move.source}-{move.target}"] * move.count for _, move in steps]
