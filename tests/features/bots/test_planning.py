from functools import reduce
from random import Random

import pytest

from samedeal.features.bots.hints import advise, fingerprint
from samedeal.features.bots.levels import LEVELS
from samedeal.features.bots.planning import plan
from samedeal.players.stock import as_known
from samedeal.rules import GAMES, Table, deal, play
from samedeal.rules.cards import UNKNOWN
from samedeal.rules.dealing import deal_seed
from samedeal.rules.moves import DRAW
from samedeal.rules.numbered import numbered_deck


def dealt(game, seed="example"):
    return deal_seed(GAMES[game], seed)


def unseen(table):
    return sum(pile.count(UNKNOWN) for pile in as_known(table).piles.values())


def test_a_racer_knows_the_stock_only_after_a_pass_through_it():
    table = dealt("klondike")
    assert unseen(table) == 21 + 24
    for _ in range(25):
        table = play(table, DRAW)
    assert (table.redeals, len(table.piles["s"]), unseen(table)) == (1, 24, 21)


@pytest.mark.parametrize("skill", ["beginner", "plain"])
@pytest.mark.parametrize(
    "game", [game.id for game in GAMES.values() if game.has_stock] + ["martha"]
)
def test_one_plan_after_another_comes_to_an_end(game, skill):
    for seed in range(5):
        table, plans = dealt(game, str(seed)), 0
        while moves := plan(skill, as_known(table), plans):
            before, plans = unseen(table), plans + 1
            for move in moves:
                assert unseen(table) == before, "it planned past a card that it had not seen"
                table = play(table, move)
            assert plans < 60 * table.game.packs


@pytest.mark.parametrize(
    "game",
    ["martha", "klondike", "stewart", "beleaguered-castle", "canfield", "klondike-3", "freecell"],
)
def test_following_hints_never_returns_to_a_position(game):
    table, advice, visited = dealt(game), {}, set()
    while not table.won:
        here = fingerprint(as_known(table))
        assert here not in visited
        assert table.redeals < 20
        visited.add(here)
        if here not in advice:
            advice = advise(as_known(table))
        if advice[here] is None:
            break
        table = play(table, advice[here])
    assert len(visited) > 1


@pytest.mark.parametrize("skill", ["beginner", "plain"])
def test_plans_come_to_an_end_on_the_freecell_deal_that_cannot_be_won(skill):
    table, plans = deal(GAMES["freecell"], numbered_deck(GAMES["freecell"], 11982)), 0
    while moves := plan(skill, table, plans):
        table, plans = reduce(play, moves, table), plans + 1
        assert plans < 30


def test_a_stock_with_nothing_to_play_is_not_gone_through_again():
    board = {"t1": ["##", "2S"], "w": ["9D", "9H", "5C"]}
    table = Table.from_board(GAMES["klondike"], board, redeals=1)
    assert plan("plain", table, 0) == []


def test_each_level_is_quicker_than_the_one_before():
    def sixty_draws(level):
        rng = Random(0)
        return sum(
            level.pause_s(rng, GAMES["munger"], DRAW, first=False, fresh=True) for _ in range(60)
        )

    times = [sixty_draws(level) for level in LEVELS.values()]
    assert times == sorted(set(times), reverse=True)
    assert times[-1] > 30, "no person moves this fast"


def test_only_the_lower_levels_slip_and_never_into_an_illegal_move():
    table, rng = dealt("munger"), Random(0)
    played = {
        name: {str(level.as_played(rng, table, [DRAW])[0]) for _ in range(300)}
        for name, level in LEVELS.items()
    }
    assert played["beginner"] == played["casual"] == {"draw", "t1-t3", "t2-t1"}
    assert played["skilled"] == played["expert"] == {"draw"}
