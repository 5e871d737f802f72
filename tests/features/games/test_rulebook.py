import pytest

from samedeal.features.games.deal_text import describe_deal
from samedeal.features.games.rulebook import rules_of_play
from samedeal.rules.dealing import deal_seed
from samedeal.rules.games import GAMES
from samedeal.rules.legality import legal_moves
from samedeal.rules.moves import Move
from samedeal.rules.table import Table

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@every_game
def test_the_engine_agrees_with_every_pictured_example(game):
    examples = [example for rule in rules_of_play(game) for example in rule.examples]
    assert len(examples) >= 7
    for example in examples:
        source = (*example.under, *example.cards, *example.over)
        piles = {example.source: source, example.target: example.onto, **example.elsewhere}
        table = Table.from_board(game, {"f4": ["KS"] * game.has_base} | piles)
        move = Move(example.source, example.target, len(example.cards))
        assert (move in legal_moves(table)) == example.allowed, example


@every_game
def test_the_stock_is_as_large_as_the_page_says(game):
    stock = deal_seed(game, "example").piles.get("s", b"")
    assert (f"The other {len(stock)} are the stock." in describe_deal(game)) == bool(stock)


def test_no_two_games_read_the_same():
    texts = {f"{describe_deal(game)} {rules_of_play(game)}" for game in GAMES.values()}
    assert len(texts) == len(GAMES)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        ("martha", "12 piles of 4 cards, dealt face down, up, down, up."),
        ("klondike", "7 piles of 1 to 7 cards, each with only its top card face up."),
        ("bakers-dozen", "all face up. Each King is moved to the bottom of its pile."),
        ("freecell", "8 piles of 6 or 7 cards, all face up. The four cells start empty."),
        ("canfield", "The first card goes to its foundation. There are 4 piles of one card"),
        ("double-minerva", "Two packs are shuffled together."),
    ],
)
def test_the_deal_in_words(game, words):
    assert words in describe_deal(GAMES[game])
