"""The engine plays from a spec alone, and a spec is stored for ever."""

import pickle

import pytest
from msgspec import ValidationError, json
from msgspec.structs import replace

from samedeal.race.rulesets import RULESETS
from samedeal.rules import (
    GAMES,
    Game,
    IllegalMove,
    Move,
    NotationError,
    Table,
    deal,
    legal_moves,
    parse_deck,
    play,
    shuffle,
)
from samedeal.rules.dealing import deal_seed, deck_text
from samedeal.rules.games import Rules
from samedeal.rules.specs import GameSpec

TWO_PACKS = GAMES["double-minerva"]

every_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def assert_plays_like(copy, game):
    table, copied = deal_seed(game, "example"), deal_seed(copy, "example")
    assert (copied.piles, legal_moves(copied)) == (table.piles, legal_moves(table))
    assert copy.rules == game.rules


def test_a_spec_is_written_without_its_defaults():
    assert json.encode(GAMES["martha"].spec) == (
        b'{"piles":['
        b'{"role":"tableau","count":12,"deal":["dudu"],"takes":"down_alternating","gives":"run"},'
        b'{"role":"foundation","count":4,"deal":"aces","takes":"up_in_suit","empty_takes":"ace"}]}'
    )


@pytest.mark.parametrize("pile", ['{"role":"moat"}', '{"role":"stock","burns":true}'])
def test_a_spec_with_a_rule_that_is_unknown_here_is_not_read(pile):
    with pytest.raises(ValidationError):
        json.decode(f'{{"piles":[{pile}]}}', type=GameSpec)


@every_game
def test_a_stored_spec_makes_the_same_game(game):
    stored = json.decode(json.encode(game.spec), type=GameSpec)
    assert stored == game.spec
    assert_plays_like(Game("copy", "Copy", "", stored), game)


@pytest.mark.parametrize("game", RULESETS[1].games.values(), ids=RULESETS[1].games)
def test_the_flat_rules_say_all_of_the_first_nine_games(game):
    assert_plays_like(Game("copy", "Copy", "", game.rules), game)


def test_a_program_can_make_a_game_from_flat_rules():
    rules = Rules(tableau=("ddu",) * 10, empty_pile="single_card", stock_passes=1)
    game = Game(id="westcliff", name="Westcliff", summary="", rules=rules)

    assert game.rules == rules
    assert len(deal_seed(game, "example").piles["s"]) == 22


def test_a_table_survives_the_trip_to_a_worker_process():
    own_game = Game("own", "Own", "", TWO_PACKS.spec)
    known, own = deal_seed(GAMES["munger"], "example"), deal_seed(own_game, "example")
    known_copy, own_copy = pickle.loads(pickle.dumps((known, own)))

    assert known_copy == known
    assert (own_copy.piles, own_copy.game.spec) == (own.piles, own.game.spec)


def test_eight_foundations_are_played_with_two_packs():
    deck = deck_text(shuffle("example", packs=2))
    assert sorted(deck) == sorted(deck_text(shuffle("example")) * 2)
    assert parse_deck(deck, packs=2) == shuffle("example", packs=2)
    assert sum(map(len, deal_seed(TWO_PACKS, "example").piles.values())) == TWO_PACKS.cards == 104
    with pytest.raises(NotationError, match="AS more than 2 times, and 1 KH"):
        parse_deck(" ".join(deck).replace("KH", "AS", 1), packs=2)


def test_a_game_of_two_packs_is_not_dealt_from_one():
    with pytest.raises(NotationError, match="needs 104 cards, not 52: give packs=2"):
        deal(TWO_PACKS, shuffle("example"))


def test_a_card_may_go_to_either_foundation_of_its_suit_but_not_between_them():
    table = Table.from_board(TWO_PACKS, {"t1": ["AH"], "t2": ["AH"]})
    one_home = play(table, "t1-f")
    both_home = play(one_home, "t2-f")

    assert sorted(map(str, legal_moves(table))) == ["t1-f3", "t1-f7", "t2-f3", "t2-f7"]
    assert [str(move) for move in legal_moves(one_home)] == ["t2-f7"]
    assert (both_home.board()["f3"], both_home.board()["f7"], both_home.home) == (["AH"], ["AH"], 2)


def test_a_pile_takes_what_its_spec_says_whatever_its_role():
    tableau, foundations, reserve, *_ = GAMES["munger"].spec.piles
    cells = replace(reserve, count=2, deal=(), empty_takes="single_card")
    game = Game("cells", "Cells", "", GameSpec((tableau, foundations, cells)))
    table = Table.from_board(game, {"t1": ["9S", "8H"], "r1": ["7C"]})

    assert sorted(map(str, legal_moves(table))) == ["r1-t1", "t1-r2"]
    with pytest.raises(IllegalMove):
        play(table, Move("r1", "r2"))
