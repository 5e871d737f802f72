"""On the seed `example`, t2-t1 and every draw turn a card up."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Play
from samedeal.race.commands import Evict, Lagged
from samedeal.race.rulesets import RULESETS
from samedeal.records.judge import judge
from samedeal.records.positions import commands_of, rewind
from tests.race.playing import START, Driven
from tests.support.deals import winnable


def duel(**terms):
    seed, line = winnable("munger")
    return Driven(seed, **terms).started("near", "far"), line


def play_line(race, player, moves, round_trip_ms, pause_ms):
    for move in moves:
        race.wait(pause_ms).do(player, move, round_trip_ms)


def outcome(race):
    return [(each.player, each.place, each.status) for each in race.race.standings]


@pytest.mark.parametrize(
    ("round_trip_ms", "pause_ms", "credit_ms"),
    [(120, 1000, 120), (120, 45, 45), (5000, 1000, 300), (0, 1000, 0), (120, 0, 0), (-7, 50, 0)],
)
@pytest.mark.parametrize("command", ["draw", "undo", "stop"])
def test_a_credit_is_the_least_of_the_round_trip_the_pause_and_the_cap(
    command, round_trip_ms, pause_ms, credit_ms
):
    race = Driven(undo="free").started("a", "b").play("a", "t2-t1")

    assert race.wait(pause_ms).do("a", command, round_trip_ms).lag_ms == credit_ms


def test_only_the_start_and_a_new_card_are_waited_for():
    race = Driven(undo="free", countdown_s=3).started("a", "b").wait(3000)

    commands = ("t2-t1", "undo", "draw", "draw", "undo", "undo", "stop")
    credited = [race.wait(500).do("a", each, 80).lag_ms for each in commands]

    assert credited == [80, 80, 0, 80, 80, 0, 0]
    assert (race.seat("a").lag_ms, race.seat("a").time_ms) == (320, 3180)


def test_a_run_is_credited_ten_seconds_at_most():
    race = Driven(game="klondike", seats=1).started("a")

    credited = [race.wait(1000).do("a", "draw", 290).lag_ms for _ in range(40)]

    assert sum(credited) == race.seat("a").lag_ms == 10_000
    assert credited[-5:] == [140, 0, 0, 0, 0]


def test_a_refused_command_neither_earns_nor_spends_a_credit():
    race = Driven().started("a", "b").wait(500)

    assert race.refusal("a", Lagged(Play(1, "t1-f"), 100)) == "illegal_move"
    assert race.do("a", "draw", 100).lag_ms == 100


def test_ruleset_1_credits_nothing(monkeypatch):
    for later in [*RULESETS][1:]:
        monkeypatch.delitem(RULESETS, later)

    assert Driven().started("a", "b").wait(500).do("a", "draw", 100).lag_ms == 0


def test_the_time_its_bonus_and_the_places_are_net():
    race, line = duel()
    for move in line[:-1]:
        race.wait(250).do("near", move)
        race.do("far", move, 200)
    race.do("near", line[-1])
    race.wait(2000).do("far", line[-1], 200)
    near, far = race.seat("near"), race.seat("far")

    assert outcome(race) == [("far", 1, "won"), ("near", 2, "won")]
    assert far.time_ms == near.time_ms + 2000 - far.lag_ms
    assert (
        far.score - near.score == (600_000 - far.time_ms) // 1000 - (600_000 - near.time_ms) // 1000
    )
    assert [each.lag_ms for each in race.race.standings] == [far.lag_ms, 0]
    assert rewind(race.race, 1, at_ms=far.time_ms).table.won
    assert not rewind(race.race, 1, at_ms=far.time_ms - 1).table.won


def test_level_scores_go_to_the_earlier_net_time():
    race = Driven().started("near", "far").wait(400).play("near", "t2-t1")
    race.wait(100).do("far", "t2-t1", 200)
    race.wait(610_000)

    assert outcome(race) == [("far", 1, "timed_out"), ("near", 2, "timed_out")]


@pytest.mark.parametrize("cut_by", ["the first win", "the time limit"])
def test_a_race_goes_on_while_a_credit_could_change_first_place(cut_by):
    terms = {"after_win_s": 0} if cut_by == "the first win" else {"time_limit_s": 100}
    race, line = duel(**terms)
    play_line(race, "far", line[:20], 300, 300)
    race.wait(START + 99_900 - race.now).play("near", *line)
    for move in line[20:]:
        race.wait(300 if race.seat("far").waiting_since else 0).do("far", move, 300)

    assert race.now > race.race.ends_at
    assert outcome(race) == [("far", 1, "won"), ("near", 2, "won")]
    assert judge(race.events) == race.race


def test_each_seat_has_the_whole_time_limit_and_no_more():
    race = Driven(time_limit_s=10).started("near", "far")
    play_line(race, "far", ["draw"] * 5, 200, 1000)

    assert race.wait(5000).seat("near").status == "timed_out"
    assert race.refusal("near", "draw") == "not_racing"
    assert race.race.deadline == START + 10_000 + 1000 + 300
    assert race.wait(1199).refusal("far", Lagged(Play(6, "t2-t1"), 199)) == "not_racing"
    race.do("far", "t2-t1", 200)
    assert race.wait(300).race.status == "racing"
    assert outcome(race.wait(1)) == [("far", 1, "timed_out"), ("near", 2, "timed_out")]
    assert [each.time_ms for each in race.race.standings] == [10_000, 10_000]
    assert judge(race.events) == race.race


def test_a_racer_who_is_banned_at_the_last_moment_leaves_a_valid_log():
    race = Driven(time_limit_s=10, seats=1).started("far")
    race.wait(1000).do("far", "draw", 200)
    race.wait(9400).do("far", Evict())

    assert outcome(race) == [("far", 1, "stopped")]
    assert judge(race.events) == race.race


def test_without_lag_the_cut_off_is_exact():
    race, line = duel(after_win_s=0)
    race.wait(1000).play("far", line[0]).play("near", *line)

    assert (race.race.status, race.race.ends_at) == ("finished", race.now)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_the_cut_off_never_costs_anybody_first_place(seed):
    """The same runs, with no time after the first win and with plenty."""

    def winners(after_win_s):
        rng, (deal, line) = Random(seed), winnable("munger")
        race, plan = Driven(deal, seats=3, after_win_s=after_win_s).started(*"abc"), []
        for player in "abc":
            at, round_trip_ms = START, rng.choice((20, 150, 900))
            for move in line:
                at += rng.choice((0, 100, 300))
                plan.append((at, player, move, round_trip_ms))
        for at, player, move, round_trip_ms in sorted(plan, key=lambda step: step[0]):
            with suppress(Refusal):
                race.wait(at - race.now).do(player, move, round_trip_ms)
        race.wait(610_000)
        for seat in race.race.seats.values():
            assert seat.time_ms >= commands_of(seat)[-1].at - START - seat.lag_ms
        return [(each.player, each.time_ms) for each in race.race.standings if each.place == 1]

    assert winners(0) == winners(600)
