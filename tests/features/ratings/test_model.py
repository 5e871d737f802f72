"""What a match does to two ratings, and what settles one."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import msgpack
from msgspec.structs import replace

from samedeal.features.ratings.explanations import explain
from samedeal.features.ratings.model import WIDEST_LEAD, rate
from samedeal.features.ratings.settling import matches_to_settle, provisional
from samedeal.features.results.effort import different_moves
from samedeal.features.results.result import Rating
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Undo
from tests.records.logs import Log
from tests.support.deals import winnable
from tests.support.ladders import Ladder, match_result

ratings = st.builds(Rating, st.floats(900, 2100), st.floats(60, 300), st.integers(0, 500))
moves = st.integers(0, 30)


def change(run):
    return run.after.value - run.before.value


@pytest.mark.parametrize(
    ("losers_moves", "gain", "discount"),
    [
        (0, 0, "rival_hardly_played"),
        (5, 0, "rival_hardly_played"),
        (10, 47, "rival_hardly_played"),
        (15, 95, None),
    ],
)
def test_a_win_is_worth_as_much_as_the_loser_played(losers_moves, gain, discount):
    winner, loser = Ladder().match("ann", "bob", moves=(40, losers_moves))
    assert (change(winner), winner.discount) == (gain, discount)
    assert (change(loser), loser.discount) == (-95, None)
    assert (winner.after.races, loser.after.races) == (1, 1)


def test_draws_and_moves_that_are_made_again_are_not_play():
    seed, line = winnable("munger")
    log = Log(Settings("munger", undo="free"), seed)
    log.start("drawer", "fidget")
    log.play("drawer", *["draw"] * 10)
    for move in line:
        log.play("fidget", move)
        if move != "draw":
            break
    log.play("fidget", *[Undo, move] * 20)
    assert [different_moves(log.seat(each)) for each in ("drawer", "fidget")] == [0, 1]


def test_a_draw_that_nobody_played_lifts_nobody():
    ladder = Ladder(ann=Rating(1700, 100, 30))
    ann, bob = ladder.match("ann", "bob", moves=(0, 0), tied=True)
    assert change(ann) < 0
    assert bob.after == Rating(1500, 300, races=1, uncounted=1)


@given(ratings, ratings, moves, moves)
def test_no_match_moves_a_rating_further_than_under_the_first_ruleset(ann, bob, own, theirs):
    winner, loser = Ladder(ann=ann, bob=bob).match("ann", "bob", (own, theirs))
    most, least = Ladder(1, ann=ann, bob=bob).match("ann", "bob", (own, theirs))
    assert ann.mu <= winner.after.mu <= most.after.mu + 1e-9
    assert winner.after.mu <= max(ann.mu, bob.mu + WIDEST_LEAD) + 1e-9
    assert least.after.mu - 1e-9 <= loser.after.mu <= bob.mu
    if theirs <= 5:
        assert loser.after.mu == pytest.approx(least.after.mu)


@given(st.floats(900, 2100), st.floats(900, 2100), st.booleans())
def test_a_match_that_both_played_makes_no_points(one, other, tied):
    ladder = Ladder(ann=Rating(one, 100, 30), bob=Rating(other, 100, 30))
    ann, bob = ladder.match("ann", "bob", tied=tied)
    assert ann.after.mu + bob.after.mu == pytest.approx(one + other)


def test_a_match_between_players_far_apart_counts_for_little():
    far = {"best": Rating(1900, 100, 30), "weak": Rating(1500, 100, 30)}
    expected, upset = Ladder(**far).match("best", "weak"), Ladder(**far).match("weak", "best")
    assert [(change(run), run.discount) for run in expected] == [(0, "wide_lead")] * 2
    assert [(change(run), run.discount) for run in upset] == [(7, "upset"), (-7, "upset")]


@pytest.mark.parametrize(
    ("puppets", "their_moves", "rating", "why"),
    [
        (50, 0, 1500, "rival_hardly_played"),
        (50, 40, 1750, "new_rival"),
        (5, 40, 1750, "new_rival"),
        (1, 40, 1655, "new_rival"),
    ],
)
def test_wins_over_puppets_settle_nothing(puppets, their_moves, rating, why):
    ladder = Ladder()
    for number in range(50):
        run, _ = ladder.match("farmer", f"puppet{number % puppets}", (40, their_moves))
    assert (run.after.value, run.after.races, run.uncounted) == (rating, 50, why)
    assert matches_to_settle(run.after) == 10


def test_four_matches_with_one_settled_rival_count():
    ladder = Ladder(bob=Rating(1500, 100, 30))
    runs = [ladder.match("ann", "bob")[0] for _ in range(20)]
    assert [run.uncounted for run in runs] == [None] * 4 + ["same_rival"] * 16
    assert matches_to_settle(runs[-1].after) == 6


def test_walking_away_settles_nothing():
    ladder = Ladder(bob=Rating(1500, 100, 30))
    _, ann = ladder.match("bob", "ann", (40, 0))
    assert (ann.uncounted, matches_to_settle(ann.after)) == ("hardly_played", 10)


@pytest.mark.parametrize(("size", "rounds"), [(4, 5), (6, 3), (12, 2)])
def test_a_club_of_newcomers_settles(size, rounds):
    ladder, club = Ladder(), [f"member{number}" for number in range(size)]
    for pair in [*combinations(club, 2)] * rounds:
        ladder.match(*pair)
    assert not any(provisional(ladder.rating(each)) for each in club)
    assert sorted(club, key=lambda each: -ladder.rating(each).mu) == club
    assert {ladder.rating(each).met + ladder.rating(each).counted_against for each in club} == {()}


def test_a_club_that_met_under_the_first_ruleset_goes_on_settling():
    ladder, pairs = Ladder(1), [*combinations("abcd", 2)]
    for pair in pairs * 3:
        ladder.match(*pair)
    ladder.rules_version = 2

    assert [provisional(run.after) for run in ladder.match("a", "b")] == [False, False]


def test_matches_under_the_first_ruleset_rate_as_they_did_and_stay_settled():
    ladder = Ladder(1)
    for number in range(10):
        run, _ = ladder.match("farmer", f"guest{number}", (1, 0))
    assert (run.after.value, provisional(run.after), explain(run)) == (2052, False, [])

    stored = msgpack.encode([run.after.mu, run.after.sigma, 10])
    later, _ = Ladder(farmer=msgpack.decode(stored, type=Rating)).match("farmer", "x", (1, 0))
    assert (later.after.value, later.after.races, provisional(later.after)) == (2052, 11, False)


def heat(*moves):
    """A rated race of newcomers, who end in this order and made so many different moves."""
    result = match_result("a", "b")
    runs = tuple(
        replace(result.runs[0], seat=seat, player=str(seat), place=seat + 1, different_moves=made)
        for seat, made in enumerate(moves)
    )
    return rate(replace(result, runs=runs), {}).runs


def test_a_race_of_many_weighs_as_one_match():
    runs = heat(40, 40, 40, 40, 40)
    assert [change(run) for run in runs] == [95, 47, 0, -47, -95]
    assert {run.after.races for run in runs} == {1}


def test_idle_racers_in_a_race_of_many_give_nobody_points():
    assert change(heat(40, 0, 0, 0)[0]) == 0
    winner, second, *_ = heat(40, 40, 0, 0)
    assert change(winner) == -change(second) == 32
    assert (winner.uncounted, winner.after.met) == ("new_rival", ("1",))
