from functools import cache
from random import Random
from typing import get_args

import pytest

from samedeal.players.players import Skill, make_player, play_out
from samedeal.rules import GAMES, Table, legal_moves, play
from samedeal.rules.cards import FACE_DOWN, UNKNOWN, parse_card
from samedeal.rules.moves import DRAW
from samedeal.rules.playing import apply, revealed
from tests.solver.tables import after, dealt, endgame

SKILLS = get_args(Skill)
LONGEST_GAME = 2000


def wandered(table, rng, moves):
    """A position that no careful player would have made."""
    for _ in range(moves):
        if options := legal_moves(table):
            table = apply(table, rng.choice(options))
    return table


def with_hidden_cards_rearranged(table, rng):
    hidden = [card for pile in table.piles.values() for card in pile if card >= FACE_DOWN]
    rng.shuffle(hidden)
    piles = {
        name: bytes(hidden.pop() if card >= FACE_DOWN else card for card in pile)
        for name, pile in table.piles.items()
    }
    return Table.of(table.game, piles, table.redeals)


def until_a_card_shows(table, moves):
    for number, move in enumerate(moves, 1):
        if revealed(table, move):
            return moves[:number]
        table = apply(table, move)
    return moves


@pytest.mark.parametrize("skill", SKILLS)
@pytest.mark.parametrize("game", GAMES)
def test_from_any_position_it_plays_legal_moves_and_comes_to_an_end(game, skill):
    for number in range(1 if skill == "strong" else 3):
        rng = Random(number)
        table = wandered(dealt(game, f"wander-{number}"), rng, 10 + 20 * number)
        player = make_player(skill, rng)
        for _ in range(LONGEST_GAME):
            if (move := player.choose(table.visible())) is None:
                break
            table = play(table, str(move))
        else:
            pytest.fail("It is still playing.")


def cards_handed(table):
    player, handed = make_player("plain", Random(0)), []

    class Spy:
        def choose(self, visible):
            handed.append({card for pile in visible.piles.values() for card in pile})
            return player.choose(visible)

    play_out(Spy(), table)
    return handed


def test_a_player_is_handed_no_face_down_card():
    handed = set().union(*cards_handed(dealt("minerva", "example")))
    assert {card for card in handed if card >= FACE_DOWN} == {UNKNOWN}


@pytest.mark.parametrize("game", ["canfield", "klondike-3"])
def test_by_threes_a_player_is_handed_only_those_face_down_cards_that_it_has_seen(game):
    seen, recalled = set(), set()
    for cards in cards_handed(dealt(game, "example")):
        recalled |= {card - FACE_DOWN for card in cards if FACE_DOWN <= card < UNKNOWN}
        assert recalled <= seen
        seen |= cards
    assert recalled


@pytest.mark.parametrize("skill", SKILLS)
@pytest.mark.parametrize("game", ["martha", "munger", "canfield"])
def test_hidden_cards_change_nothing_until_they_show(game, skill):
    for number in range(3):
        table = dealt(game, f"peek-{number}")
        other = with_hidden_cards_rearranged(table, Random(number))
        _, moves = play_out(make_player(skill, Random(0)), table)
        _, other_moves = play_out(make_player(skill, Random(0)), other)
        assert other != table
        assert until_a_card_shows(table, moves) == until_a_card_shows(other, other_moves) != []


@pytest.mark.parametrize("skill", SKILLS)
def test_a_player_copes_when_other_moves_than_its_own_are_made(skill):
    rng = Random(0)
    player, table = make_player(skill, rng), dealt("klondike", "example")
    for _ in range(40):
        assert player.choose(table.visible()) in legal_moves(table)
        table = wandered(table, rng, 1)


@pytest.mark.parametrize("skill", SKILLS)
def test_it_goes_once_round_an_endless_stock_and_gives_up(skill):
    table = endgame("klondike", s="(QS) (JS)", t1="(KS) (KH) (KD) (QH) (QD) (9S) TS")
    _, moves = play_out(make_player(skill, Random(0)), table)
    assert moves == [DRAW] * 3


@pytest.mark.parametrize("skill", ["beginner", "plain"])
def test_by_threes_it_gives_up_at_the_end_of_the_first_whole_pass(skill):
    """One draw ends the pass that was begun, one turns the waste over, and two go through it."""
    table = endgame("klondike-3", w="QS JS", s="(TS) (9S)", t1="(KS) (7S) 8S")
    _, moves = play_out(make_player(skill, Random(0)), table)
    assert moves == [DRAW] * 4


def test_recalling_the_stock_wins_far_more_games_of_canfield():
    def wins(skill):
        tables = (dealt("canfield", f"ladder-{number}") for number in range(20))
        return sum(play_out(make_player(skill, Random(0)), table)[0].won for table in tables)

    assert wins("strong") > 2 * wins("plain")


@pytest.mark.parametrize("skill", SKILLS)
def test_a_pile_that_would_fit_on_its_own_top_stays_where_it_is(skill):
    run = "9C 8H 7C 6H 5C 4H 3C 2H AC KH QC JD TC 9H 8S 7H 6C 5H 4S 3H 2S AD KC QH JS TD"
    piles = {"t1": bytes(map(parse_card, run.split())), "f2": bytes([parse_card("5D")])}
    table = Table.of(GAMES["canfield"], piles)
    assert make_player(skill, Random(0)).choose(table) in [None, *legal_moves(table)]


def test_only_the_strong_player_thinks_of_a_take_back():
    table = endgame("martha", t1="KS QS TS (9S) JS", t2="KC", t3="KH")
    assert not play_out(make_player("plain", Random(0)), table)[0].won
    assert after(table, play_out(make_player("strong", Random(0)), table)[1]).won


def test_each_skill_wins_more_than_the_one_below():
    @cache
    def wins(skill):
        tables = (dealt("munger", f"ladder-{number}") for number in range(120))
        return sum(play_out(make_player(skill, Random(0)), table)[0].won for table in tables)

    assert wins("beginner") < wins("plain") < wins("strong")


@pytest.mark.parametrize("game", ["double-minerva", "canfield", "klondike-3", "freecell"])
def test_the_strong_player_wins_with_legal_moves(game):
    tables = (dealt(game, f"strong-{number}") for number in range(10))
    assert any(after(t, play_out(make_player("strong", Random(0)), t)[1]).won for t in tables)
