"""What one tap, one key and autoplay choose."""

from tests.client.node import call_each, position

MODULES = {
    "defaults": "rules/default-moves.js",
    "autoplay": "rules/safe-moves.js",
    "moves": "rules/moves.js",
}


def chosen(function, *cases):
    text = f"(...args) => [{function}(...args)].filter(Boolean).map(moves.moveText).join()"
    return call_each(text, cases, **MODULES)


def test_a_tap_prefers_home_then_the_next_card_to_the_right_then_an_empty_pile():
    assert chosen(
        "defaults.defaultMove",
        (position("martha-classic", t1="8S", t2="7H", f3=6), "t2", 1),
        (position("martha-classic", t1="8S", t2="7H", t9="8C"), "t2", 1),
        (position("martha-classic", t1="8S", t9="8C 7H"), "t9", 1),
        (position("martha-classic", t1="9S", t2="KD 7H"), "t2", 1),
        (position("martha", t1="9S", t2="KD 7H"), "t2", 1),
        (position("munger", t3="8S", t6="8C", w="7H"), "w", 1),
    ) == ["t2-f3", "t2-t9", "t9-t1", "t2-t3", "", "w-t3"]


def test_a_tap_takes_a_cell_last_unless_a_space_would_gain_nothing():
    full = {f"t{number}": "KC" for number in range(3, 9)}
    assert chosen(
        "defaults.defaultMove",
        (position("freecell", t1="KD 7H", t2="8S", **full), "t1", 1),
        (position("freecell", t1="KD 7H", **full), "t1", 1),
        (position("freecell", t1="KD 7H", t2="9S", c1="2C", **full), "t1", 1),
        (position("freecell", t1="7H", **full), "t1", 1),
        (position("freecell", t2="8S", c2="7H", **full), "c2", 1),
        (position("freecell", t1="9S", t2="9C", c2="7H", **full), "c2", 1),
    ) == ["t1-t2", "t1-t2", "t1-c2", "t1-c1", "c2-t2", ""]


def test_a_piles_key_prefers_home_then_the_longest_run_that_gets_anywhere():
    piles = {"t1": "## 9H 8S 7H", "t2": "TS", "t3": "8C"}
    assert chosen(
        "defaults.defaultMoveOfPile",
        (position("munger", **piles, f3=6), "t1"),
        (position("munger", **piles), "t1"),
        (position("munger", t1="KS QH", t2="KC"), "t1"),
    ) == ["t1-f3", "t1-t2:3", "t1-t2"]


def test_autoplay_leaves_a_card_that_may_still_be_needed_or_that_was_brought_back():
    assert chosen(
        "autoplay.safeMove",
        (position("munger", t1="5H", f1=3, f2=2, f3=4, f4=3), []),
        (position("munger", t1="5H", f1=3, f2=2, f3=4, f4=3), [{"pile": "t1", "index": 0}]),
        (position("munger", t1="5H", f1=2, f2=4, f3=4, f4=4), []),
        (position("munger", t1="5H", f1=3, f2=1, f3=4, f4=3), []),
        (position("bakers-dozen", t1="5H", f1=3, f2=2, f3=4, f4=3), []),
        (position("munger", r="2S", f4=1), []),
    ) == ["t1-f3", "", "", "", "", "r-f4"]
