"""How many boards are shown, and where."""

import msgspec

from samedeal.features.games.routes import game_view
from samedeal.rules import GAMES
from tests.client.node import call_each

PHONE, DESKTOP = {"width": 340, "height": 480}, {"width": 970, "height": 640}


def test_a_duel_is_always_shown_whole_and_a_crowd_never():
    games = [msgspec.to_builtins(game_view(game)) for game in GAMES.values()]
    cases = [(game, box) for game in games for box in ({"width": 9, "height": 9}, PHONE, DESKTOP)]
    counts = "(game, box) => [1, 2, 5, 64].map((racers) => grid.capacity(game, box, racers))"
    found = call_each(counts, cases, grid="board/render/grid.js")
    for (game, box), (one, two, five, crowd) in zip(cases, found, strict=True):
        assert (one, two) == (1, 2)
        assert 2 <= crowd <= 6
        assert five == 5 or box is not DESKTOP, game["id"]


def test_a_new_leader_takes_the_place_of_the_one_who_left_and_nobody_else_moves():
    cases = [([4, 7, 2], [9, 2, 4]), ([4, 7], [7, 4]), ([4], [7, 4])]
    found = call_each("grid.reseat", cases, grid="board/render/grid.js")
    assert found == [[4, 9, 2], [4, 7], [7, 4]]
