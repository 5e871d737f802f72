"""The table says that no move can help only where that is so."""

from itertools import product

from samedeal.rules import GAMES, legal_moves, play
from samedeal.rules.playing import revealed
from tests.client.node import call_each, position
from tests.client.walks import walk

PROVE = """(table, stock) => {
  const search = stuck.proveStuck(table, stock);
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}"""


def is_stuck(table, stock=""):
    """`stock` names the cards of the stock from the bottom, as the player remembers them."""
    return call_each(PROVE, [(table, stock.split())], stuck="rules/stuck.js")[0]


def test_moves_that_only_go_to_and_fro_do_not_help():
    assert is_stuck(position("martha", t1="## KD 8S 7H", t2="## KH 8C", f1=1, f2=1, f3=1, f4=1))


def test_a_take_back_that_frees_a_card_helps():
    piles = {"t1": "## 4S", "t2": "## KS 6C", "f2": 5}
    assert not is_stuck(position("martha", **piles))
    assert is_stuck(position("martha", **piles | {"t2": "## KS 7C"}))


def test_moving_part_of_a_run_to_send_a_card_home_helps():
    piles = {"t1": "## KD 9H 8S 7H", "t2": "## KH 8C"}
    assert not is_stuck(position("martha", **piles, f4=7))
    assert is_stuck(position("martha", **piles, f4=5))


def test_a_stock_helps_until_all_of_it_has_been_seen():
    table = position("klondike", t1="## 5S", s="## ##", w="9D", redeals=1)
    assert not is_stuck(table, "## 9H")
    assert not is_stuck(table, "AS 9H")
    assert is_stuck(table, "9C 9H")


def test_with_draws_of_three_only_a_card_that_can_come_up_helps():
    table = position("klondike-3", t1="## 5S", s="## ## ## ##", redeals=1)
    assert is_stuck(table, "9C 9H AS 9D")
    assert not is_stuck(table, "9C AS 9H 9D")
    # To take the four changes the next pass.
    assert not is_stuck(table, "9C 4H AS 9D")


def test_a_cell_helps_while_it_is_empty_or_can_be_emptied():
    piles = {f"t{n}": f"A{'CDHS'[n - 1]} K{'CDHS'[n - 1]}" for n in range(1, 5)}
    piles |= {f"t{n}": f"9{'CDHS'[n - 5]}" for n in range(5, 9)} | {"c1": "5C", "c2": "5D"}
    assert not is_stuck(position("freecell", **piles, c3="5H"))
    assert not is_stuck(position("freecell", **piles, c3="5H", c4="8S"))
    assert is_stuck(position("freecell", **piles, c3="5H", c4="5S"))


def test_a_whole_pile_that_goes_round_the_corner_helps_and_part_of_one_does_not():
    piles = {"t2": "AS", "t3": "9C", "t4": "9S", "f1": "5C", "r": "## 3C"}
    assert not is_stuck(position("canfield", t1="KH QS", **piles))
    assert is_stuck(position("canfield", t1="AC KH QS", **piles))


def test_a_card_may_go_on_the_twin_of_the_one_that_it_lies_on():
    piles = {"t1": "## KS 8C 7H", "t2": "## KS 8C"}
    assert is_stuck(position("double-minerva", **piles))
    assert not is_stuck(position("double-minerva", **piles | {"t1": "## 8C 7H", "t3": "## 9D"}))
    assert not is_stuck(position("double-minerva", t1="AS 8C 7H", t2="## 8C", t3="9D", f1=7))


def test_a_buried_waste_card_helps_only_while_a_pass_is_left():
    assert not is_stuck(position("minerva", t1="## 5S", w="AS 9D"))
    assert is_stuck(position("minerva", t1="## 5S", w="AS 9D", redeals=1))


def test_no_verdict_while_a_card_is_being_turned_up():
    assert not is_stuck(position("martha", t1="##", t2="## KS"))


def test_the_verdict_agrees_with_trying_every_line():
    cases = []
    for game_id, seed in product(GAMES, range(6)):
        for step, (table, _) in enumerate(walk(game_id, seed, 121)):
            if step in (5, 25, 120) and (helps := something_helps(table)) is not None:
                cases.append((table, stock_as_seen(table), helps))
    verdicts = call_each(PROVE, [case[:2] for case in cases], stuck="rules/stuck.js")
    for (table, _, helps), stuck in zip(cases, verdicts, strict=True):
        assert stuck != helps, table.board()
    proven = {table.game.id for (table, *_), stuck in zip(cases, verdicts, strict=True) if stuck}
    assert proven >= {"martha", "munger", "canfield", "klondike-3", "freecell"}
    assert 20 < sum(verdicts) < len(verdicts) - 20


def stock_as_seen(table):
    return (table.open_board() if table.redeals else table.board()).get("s", [])


def something_helps(table, most_positions=250):
    """By the server's rules, with real draws. None where there are too many lines to try."""
    if "##" in stock_as_seen(table):
        return True
    queue, seen = [table], set()
    for before in queue:
        for move in legal_moves(before):
            after = play(before, move)
            if after.home > table.home or (str(move) != "draw" and revealed(before, move)):
                return True
            passes_used = after.redeals if table.game.stock_passes else 0
            if (key := (*after.piles.values(), passes_used)) not in seen:
                seen.add(key)
                queue.append(after)
        if len(seen) > most_positions:
            return None
    return False
