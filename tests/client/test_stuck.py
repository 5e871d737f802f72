"""The table says that no move can help only where that is so."""

from itertools import product

from samedeal.rules import GAMES, legal_moves, play
from samedeal.rules.playing import revealed
from tests.client.node import call_each, position
from tests.client.walks import walk

PROVE = """(table, drawn) => {
  const search = stuck.proveStuck(table, new Set(drawn));
  for (;;) {
    const { done, value } = search.next();
    if (done) return value;
  }
}"""


def is_stuck(table, drawn=""):
    return call_each(PROVE, [(table, drawn.split())], stuck="rules/stuck.js")[0]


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
    assert not is_stuck(table, "9D 9H")
    assert not is_stuck(table, "9D 9H 6H AS")
    assert not is_stuck(table, "9D 9H AS")
    assert is_stuck(table, "9D 9H 9C")


def test_a_buried_waste_card_helps_only_while_a_pass_is_left():
    assert not is_stuck(position("minerva", t1="## 5S", w="AS 9D"))
    assert is_stuck(position("minerva", t1="## 5S", w="AS 9D", redeals=1))


def test_no_verdict_while_a_card_is_being_turned_up():
    assert not is_stuck(position("martha", t1="##", t2="## KS"))


def test_the_verdict_agrees_with_trying_every_line():
    cases = []
    for game_id, seed in product(GAMES, range(8)):
        drawn = set()
        for step, (table, _) in enumerate(walk(game_id, seed, 121)):
            drawn |= set(table.board().get("w", []))
            if step in (5, 25, 120) and (helps := something_helps(table, drawn)) is not None:
                cases.append((table, sorted(drawn), helps))
    verdicts = call_each(PROVE, [case[:2] for case in cases], stuck="rules/stuck.js")
    for (table, _, helps), stuck in zip(cases, verdicts, strict=True):
        assert not (stuck and helps), table.board()
        # Within a limited number of passes, the table does not work out the order of the draws.
        if not table.piles.get("s") and table.game.id != "minerva":
            assert stuck or helps, table.board()
    assert 20 < sum(verdicts) < len(verdicts) - 20


def something_helps(table, drawn, most_positions=250):
    """By the server's rules, with real draws. None where there are too many lines to try."""
    queue, seen = [table], set()
    for before in queue:
        for move in legal_moves(before):
            after = play(before, move)
            shown = after.board()["w"][-1:] if str(move) == "draw" else revealed(before, move)
            if after.home > table.home or set(shown) - drawn:
                return True
            if (key := tuple(after.piles.values())) not in seen:
                seen.add(key)
                queue.append(after)
        if len(seen) > most_positions:
            return None
    return False
