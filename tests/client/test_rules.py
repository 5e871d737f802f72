"""The browser predicts from its own copy of the engine. It must never differ from the server's."""

from random import Random

import pytest

from samedeal.rules import IllegalMove, Move, can_finish, legal_moves, play
from samedeal.rules.cards import card_text
from samedeal.rules.legality import resolve
from samedeal.rules.playing import revealed
from tests.client.node import call_each, position
from tests.client.walks import walk
from tests.support.games import EVERY_GAME

MODULES = {
    name: f"rules/{name}.js" for name in ("legality", "moves", "playing", "refusals", "table")
}


def steps(game_id):
    return [step for seed in range(6) for step in walk(game_id, seed, 90)]


@pytest.mark.parametrize("game_id", EVERY_GAME)
def test_the_legal_moves_the_next_position_and_the_score_are_the_servers(game_id):
    played = steps(game_id)
    answers = call_each(
        """(before, text, revealed) => {
          const move = moves.parseMove(text);
          const after = playing.apply(before, move, revealed);
          return [
            legality.legalMoves(before).map(moves.moveText).sort(),
            playing.reveals(before, move),
            [after.piles, after.redeals],
            table.score(playing.apply(before, move)),
          ];
        }""",
        [(table, str(move), [*map(card_text, revealed(table, move))]) for table, move in played],
        **MODULES,
    )
    for (table, move), answer in zip(played, answers, strict=True):
        after = play(table, move)
        assert answer == [
            sorted(map(str, legal_moves(table))),
            bool(revealed(table, move)),
            [after.board(), after.redeals],
            after.score,
        ]


@pytest.mark.parametrize("game_id", EVERY_GAME)
def test_a_refusal_gives_the_servers_reason(game_id):
    rng = Random(game_id)
    tries = []
    for table, _ in steps(game_id):
        source = rng.choice([name for name, pile in table.piles.items() if pile])
        move = Move(source, rng.choice(table.game.piles), rng.choice([1, 1, 1, 2, 3]))
        tries.append((table, "draw" if source == "s" else move))
    answers = call_each(
        "(table_, text) => refusals.whyNot(table_, moves.parseMove(text))",
        [(table, str(move)) for table, move in tries],
        **MODULES,
    )
    assert answers == [reason_against(table, move) for table, move in tries]
    assert len(set(answers)) > 20


def reason_against(table, move):
    try:
        play(table, move) if move == "draw" else resolve(table, move)
    except IllegalMove as refusal:
        return str(refusal)
    return None


def test_finishing_is_allowed_where_the_server_allows_it():
    nearly = {"f1": 13, "f2": 13, "f3": 11, "f4": 11}
    tables = [
        position("munger", t1="KS QH", t2="KH QS", **nearly),
        position("munger", t1="KS", r="KH QS", w="QH", **nearly),
        position("munger", t1="QS KS", t2="KH QH", **nearly),
        position("munger", t1="## QH", t2="KH QS", **nearly),
        position("munger", t1="KS QH", t2="QS", s="##", **nearly),
    ]
    answers = call_each("playing.canFinish", [(table,) for table in tables], **MODULES)
    assert answers == [can_finish(table) for table in tables] == [True, True, False, False, False]
