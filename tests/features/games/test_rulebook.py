import pytest

from samedeal.features.games.rulebook import describe_deal, rules_of_play
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import GAMES
from samedeal.rules.legality import legal_moves
from samedeal.rules.moves import Move
from samedeal.rules.table import Table
from tests.support.games import EVERY_GAME

every_game = pytest.mark.parametrize("game", EVERY_GAME.values(), ids=EVERY_GAME)


@every_game
def test_the_engine_agrees_with_every_pictured_example(game):
    examples = [example for rule in rules_of_play(game) for example in rule.examples]
    assert len(examples) >= 7
    for example in examples:
        table = Table.from_board(game, {"t1": example.cards, example.target: example.onto})
        move = Move("t1", example.target, len(example.cards))
        assert (move in legal_moves(table)) == example.allowed, example


@every_game
def test_the_stock_is_as_large_as_the_page_says(game):
    stock = deal_seed(game, "example").piles.get("s", b"")
    assert (f"The other {len(stock)} are the stock." in describe_deal(game)) == bool(stock)


def test_no_two_games_read_the_same():
    texts = {(describe_deal(game), *rules_of_play(game)) for game in GAMES.values()}
    assert len(texts) == len(GAMES)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("martha", "12 piles of 4 cards, dealt face down, up, down, up."),
        ("klondike", "7 piles of 1 to 7 cards, each with only its top card face up."),
        ("bakers-dozen", "all face up. Each King is moved to the bottom of its pile."),
    ],
)
def test_the_deal_in_words(game, words):
    assert words in describe_deal(GAMES[game])
