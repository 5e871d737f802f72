import pytest

from samedeal.rules import GAMES, deal, legal_moves, parse_deck, play
from tests.support.conformance import conformance


def as_text(table):
    return {name: " ".join(cards) for name, cards in table.board().items()}


@pytest.mark.parametrize("game", GAMES)
def test_every_traced_position_has_the_same_legal_moves(game):
    every_trace = [*conformance("traces.jsonl"), *conformance("traces-more.jsonl")]
    traces = [trace for trace in every_trace if trace["game"] == game]
    assert traces
    for trace in traces:
        table = deal(GAMES[game], parse_deck(trace["deck"], GAMES[game].packs))
        assert as_text(table) == trace["start"]
        for move, legal in trace["steps"]:
            assert sorted(map(str, legal_moves(table))) == sorted(legal.split())
            table = play(table, move)
        assert as_text(table) == trace["end"]
        assert table.won == trace["won"]
