from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal.live.entries import decode, encode
from samedeal.protocol.to_server import Play, Stop, Undo
from samedeal.race.commands import Hint, Interrupt
from samedeal.race.policies import MATCH
from samedeal.race.transitions import fold
from samedeal.rules import GAMES, can_finish, legal_moves
from tests.race.playing import START, Driven
from tests.support.deals import winnable

UNCOVERS = "t2-t1"  # In Munger, on the seed "example".


def places(race):
    return [(each.place, each.player, each.status) for each in race.race.standings]


def winnable_race(*players, **options):
    seed, line = winnable("munger")
    return Driven(seed, seats=len(players), **options).started(*players), line


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (Play(1, "draw"), "duplicate"),
        (Play(2, "T2-T1"), "duplicate"),
        (Play(1, UNCOVERS), "conflict"),
        (Play(1, "s-w"), "conflict"),
        (Play(1, "nonsense"), "conflict"),
        (Undo(2), "conflict"),
        (Stop(3), "duplicate"),
        (Play(4, "draw"), "not_racing"),
    ],
)
def test_a_used_number_is_checked_before_anything_else(command, code):
    race = Driven(seats=1).started("a").play("a", "draw", UNCOVERS, "stop")

    assert race.refusal("a", command) == code


@pytest.mark.parametrize(
    ("undo", "move", "code"),
    [
        ("off", "draw", "undo_not_allowed"),
        ("safe", "draw", "undo_not_allowed"),
        ("safe", UNCOVERS, "undo_not_allowed"),
        ("free", "draw", None),
        ("free", UNCOVERS, None),
    ],
)
def test_only_free_undo_goes_past_a_hidden_card(undo, move, code):
    assert Driven(undo=undo).started("a", "b").play("a", move).refusal("a", "undo") == code


def test_safe_undo_takes_back_what_showed_nothing_at_two_points_each():
    race = Driven("example", game="bakers-dozen").started("a", "b")
    start = race.seat("a").table
    for _ in range(2):
        race.play("a", str(legal_moves(race.seat("a").table)[0]))

    race.play("a", "undo", "undo")

    assert (race.seat("a").table, race.seat("a").score) == (start, -4)
    assert race.refusal("a", "undo") == "undo_not_allowed"


def test_a_win_earns_the_whole_seconds_left_and_gives_the_others_a_last_call():
    race, line = winnable_race("a", "b", after_win_s=30)

    race.wait(100_001).play("a", *line)

    assert race.seat("a").score == 52 * 10 + 14 * 5 + 499
    assert race.race.ends_at == START + 130_001
    assert places(race.wait(30_000)) == [(1, "a", "won"), (2, "b", "timed_out")]
    assert [each.time_ms for each in race.race.standings] == [100_001, 130_001]


def test_the_last_call_stays_within_the_time_limit():
    race, line = winnable_race("a", "b", time_limit_s=10)

    assert race.wait(9000).play("a", *line).race.ends_at == START + 10_000


def test_finish_sends_every_card_home_once_it_is_allowed():
    race, line = winnable_race("a")
    for move in line:
        if can_finish(race.seat("a").table):
            break
        assert race.refusal("a", "finish") == "illegal_move"
        race.play("a", move)

    assert places(race.play("a", "finish")) == [(1, "a", "won")]
    assert race.seat("a").table.home == 52


def test_winners_are_ranked_by_time_and_not_by_score():
    race, line = winnable_race("slow", "quick", undo="free")

    race.play("quick", line[0], "undo", *line).wait(1).play("slow", *line)

    assert places(race) == [(1, "quick", "won"), (2, "slow", "won")]
    assert race.seat("quick").score < race.seat("slow").score


def test_equal_scores_go_to_the_earlier_and_the_level_share_a_place():
    race = Driven(seats=4).started("late", "a", "b", "idle")

    race.wait(5).play("a", UNCOVERS).play("b", UNCOVERS).wait(1).play("late", UNCOVERS)
    race.wait(1).play("a", "draw").wait(600_000)

    assert [each[:2] for each in places(race)] == [(1, "a"), (1, "b"), (3, "late"), (4, "idle")]


def test_a_move_at_the_time_limit_is_too_late():
    race = Driven(time_limit_s=1).started("a", "b")

    assert race.wait(999).refusal("a", "draw") is None
    assert race.wait(1).refusal("a", "draw") == "not_racing"


def test_hints_are_for_solo_practice_and_are_logged_once():
    solo = Driven(seats=1).started("a").play("a", Hint())

    assert (solo.seat("a").hinted, solo.do("a", Hint())) == (True, None)
    assert Driven().started("a", "b").refusal("a", Hint()) == "hint_not_allowed"


def test_an_outage_unrates_a_race():
    race = Driven(plan={"policy": MATCH}).started("a", "b")

    assert race.race.rated
    assert not race.wait(9000).play(None, Interrupt(((START, START + 8000),))).race.rated


def test_any_race_logs_the_parts_of_outages_that_fell_in_its_playing_time_once():
    race = Driven().started("a", "b").wait(20_000)
    spans = ((15_000, 30_000), (-4000, 1000), (5000, 9000), (6000, 7000), (8000, 10_000))
    outages = tuple((START + start, START + end) for start, end in spans)

    assert race.do(None, Interrupt(((START - 9000, START),))) is None
    assert race.play(None, Interrupt(outages)).race.outage_ms == 1000 + 5000 + 5000
    assert race.do(None, Interrupt(outages)) is None


@settings(max_examples=40)
@given(st.sampled_from(list(GAMES)), st.integers(0, 10**6))
def test_undo_is_an_exact_inverse_and_the_stored_log_folds_to_the_live_state(game, seed):
    race, rng = Driven(str(seed), game=game, undo="free").started("a", "b"), Random(seed)
    earlier = {"a": [], "b": []}
    for _ in range(80):
        player = rng.choice("ab")
        table = race.wait(rng.randrange(3)).seat(player).table
        if earlier[player] and rng.random() < 0.3:
            assert race.play(player, "undo").seat(player).table == earlier[player].pop()
        elif moves := legal_moves(table):
            earlier[player].append(table)
            race.play(player, str(rng.choice(moves)))
    race.wait(600_000)

    assert fold(decode(encode(event)) for event in race.events) == race.race
