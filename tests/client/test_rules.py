"""The browser predicts from its own copy of the engine. It must never differ from the server's."""

from functools import cache
from random import Random

import pytest

from samedeal.rules import GAMES, IllegalMove, Move, can_finish, legal_moves, play
from samedeal.rules.cards import card_text
from samedeal.rules.legality import resolve
from samedeal.rules.moves import written_move
from samedeal.rules.playing import finish, revealed
from tests.client.node import call_each, position
from tests.client.walks import walk
from tests.support.conformance import conformance

MODULES = {
    name: f"rules/{name}.js"
    for name in ("dealing", "legality", "moves", "playing", "refusals", "table")
}


@cache
def steps(game_id):
    return [step for seed in range(4) for step in walk(game_id, seed, 90)]


@pytest.mark.parametrize("game_id", GAMES)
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


@pytest.mark.parametrize("game_id", GAMES)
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


def test_the_rarer_refusals_are_the_servers_too():
    cells = {"c1": "2C", "c2": "2D", "c3": "2H"}
    others = {f"t{number}": f"{number}C" for number in range(4, 9)}
    freecell = position("freecell", t1="KD 9H 8S 7H 6S 5H", t2="TS", **cells, **others)
    canfield = position("canfield", t1="2H AS KD", t2="AC", t3="2D", t4="5S", f2="QD", w="5D")
    tries = [
        *[(freecell, text) for text in ("t1-t2:5", "t1-t3:3", "c1-c4", "c1-c2", "t1-c4:2")],
        *[(canfield, text) for text in ("t1-t3:2", "w-t2", "w-f2", "t4-f4", "f2-t1")],
    ]
    refuse = "(table_, text) => refusals.whyNot(table_, moves.parseMove(text))"
    answers = call_each(refuse, tries, **MODULES)
    assert answers == [reason_against(table, written_move(text)) for table, text in tries]
    assert answers[0] == "That run has 5 cards, and the empty cells and piles let only 4 move."
    assert all(answers)


def test_every_traced_game_is_dealt_and_played_alike():
    traces = [*conformance("traces.jsonl"), *conformance("traces-more.jsonl")]
    answers = call_each(
        """({ game }, deck, line) => {
          let known = dealing.deal(game, deck);
          const start = known.table.piles;
          const legal = line.map((text) => {
            const all = legality.legalMoves(known.table).map(moves.moveText).sort();
            known = dealing.play(known, moves.parseMove(text));
            return all;
          });
          return [start, legal, known.table.piles, table.isWon(known.table)];
        }""",
        [
            (position(t["game"]), t["deck"].split(), [move for move, _ in t["steps"]])
            for t in traces
        ],
        **MODULES,
    )
    assert {trace["game"] for trace in traces} == set(GAMES)
    for trace, answer in zip(traces, answers, strict=True):
        start, end = ({k: v.split() for k, v in trace[at].items()} for at in ("start", "end"))
        legal = [sorted(moves.split()) for _, moves in trace["steps"]]
        assert answer == [start, legal, end, trace["won"]]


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


def test_a_finish_ends_on_the_servers_table_and_the_full_score():
    from_nine = {f"f{n}": " ".join(r + s for r in "9TJQKA234567") for n, s in enumerate("CDHS", 1)}
    twins = {f"f{number}": 13 for number in (2, 3, 4, 6, 7, 8)}
    tables = [
        position("canfield", t1="8C", t2="8D", r="8H", w="8S", **from_nine),
        position("double-minerva", t1="KC QC", t2="KC", f1=12, f5=11, **twins),
        position("freecell", t1="KC", c3="QC", f1=11, f2=13, f3=13, f4=13),
        position("martha", t1="KC", f1=12, f2=13, f3=13, f4=13),
    ]
    answers = call_each(
        """(before) => {
          const won = playing.wonTable(before);
          const scores = [table.score(won), table.fullScore(won.game)];
          return [playing.canFinish(before), won.piles, ...scores];
        }""",
        [(table,) for table in tables],
        **MODULES,
    )
    assert answers == [[True, won.board(), won.score, won.score] for won in map(finish, tables)]
