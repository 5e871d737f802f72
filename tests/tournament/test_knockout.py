from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from samedeal.protocol.errors import Refusal
from samedeal.tournament import commands
from samedeal.tournament.commands import Enter, StartRound, Withdraw
from samedeal.tournament.transitions import fold
from samedeal.tournament.views import named, parts_of
from tests.tournament.playing import START, Driven


def seeded(players, **rules):
    """The first letter is the best seed."""
    ratings = {player: 2000 - rank for rank, player in enumerate(players)}
    return Driven(players, "knockout", **rules).start(**ratings)


def decided(cup):
    return [(each.winner, each.decided_by) for each in cup.state.rounds[-1].groups]


def test_five_have_three_byes_and_the_top_seeds_meet_last():
    cup, scores = seeded("abcde"), dict(zip("abcde", (5, 4, 3, 2, 9), strict=True))
    assert cup.groups == [("a",), ("d", "e"), ("b",), ("c",)]
    assert cup.reason("late", Enter()) == "bracket_drawn"
    assert cup.race(scores).start().groups == [("a", "e"), ("b", "c")]
    assert cup.race(scores).start().groups == [("b", "e")]
    assert cup.race(scores).table == [
        (1, "e", 3),
        (2, "b", 1),
        (3, "a", 0),
        (3, "c", 0),
        (5, "d", 0),
    ]
    assert cup.state.status == "finished"


def test_the_rated_are_seeded_first_and_the_lot_orders_the_rest():
    orders = {
        tuple(Driven("abcdef", "knockout", lot=str(lot)).start(f=900, e=1900).state.seeds)
        for lot in range(20)
    }
    assert {order[:2] for order in orders} == {("e", "f")}
    assert len(orders) > 10


@pytest.mark.parametrize(
    ("races", "result"),
    [
        ([(1, 2), (1, 2)], ("b", "wins")),
        ([(2, 1), (1, 2), (1, 2)], ("b", "wins")),
        ([(1, 1), (1, 2), (1, 1)], ("b", "wins")),
        ([(2, 1), (1, 9), (1, 1)], ("b", "score")),
        ([(1, 1), (1, 1), (1, 1)], ("a", "seed")),
    ],
)
def test_a_matchs_races_follow_each_other_until_it_is_settled(races, result):
    cup = seeded("ab", best_of=3)
    for a, b in races:
        assert len(cup.state.open_fixtures()) == 1
        cup.race({"a": a, "b": b})
    assert (decided(cup), cup.state.status) == ([result], "finished")


def test_who_does_not_turn_up_forfeits_the_match_even_when_ahead():
    cup = seeded("ab", best_of=5).race({"a": 2, "b": 1}).race({"b": 1})
    assert decided(cup) == [("b", "forfeit")]


def test_if_neither_turns_up_the_better_seed_goes_on_but_is_not_waited_for():
    cup = seeded("abcd").race({"b": 2, "c": 1})
    assert decided(cup) == [("a", "seed"), ("b", "wins")]
    assert decided(cup.start()) == [("b", "forfeit")]


def test_a_lobby_that_an_outage_ran_into_is_opened_again_but_not_for_ever():
    cup = seeded("ab")
    for _ in range(3):
        assert decided(cup.race({"b": 1}, outage=True)) == [(None, None)]
    assert decided(cup.race({"b": 1}, outage=True)) == [("b", "forfeit")]


def test_who_comes_back_before_their_match_plays_it():
    cup = seeded("abc")
    for command in (Withdraw(), Enter()):
        cup.do("a", command)
    assert decided(cup.race({"b": 2, "c": 1}).start()) == [(None, None)]


def test_who_is_removed_loses_the_match_that_they_were_winning():
    cup = seeded("ab")
    cup.do(None, commands.Bar("a"))
    assert decided(cup.race({"a": 2, "b": 1})) == [("b", "forfeit")]


def test_no_race_is_made_once_everybody_has_withdrawn():
    cup = seeded("abcdefgh").race(dict.fromkeys("abcdefgh", 1))
    for player in "abcdefgh":
        cup.do(player, Withdraw())
    assert not any(
        group.fixtures for each in cup.start().start().state.rounds[1:] for group in each.groups
    )
    assert (cup.state.status, cup.table[0][1]) == ("finished", "a")


@pytest.mark.parametrize("kind", ["points", "knockout"])
@pytest.mark.parametrize("count", [2, 3, 5, 11, 65])
def test_whatever_people_do_it_ends_with_a_table_that_its_log_gives_again(kind, count):
    players = [f"p{number}" for number in range(count)]
    for random in map(Random, range(8)):
        rules = {"best_of": 3} if kind == "knockout" else {"final": 3}
        cup = Driven(players, kind, rounds=3, starts_at=START, **rules)
        for _ in range(300):
            player, latest = random.choice(players), len(cup.state.rounds)
            rare = [commands.Remove(player), commands.VoidRound(latest), commands.Pause(True)]
            with suppress(Refusal):
                cup.do(player, random.choice([Enter(), Enter(), Withdraw()]))
            with suppress(Refusal):
                cup.do("boss", random.choice([*rare, *[commands.Pause(False)] * 12]))
            cup.wait(80_000).do(None, StartRound(len(cup.state.rounds) + 1))
            parts_of("id", cup.state, dict.fromkeys(named(cup.state), ""))
            scores = {each: random.randrange(3) for each in players if random.random() < 0.9}
            if cup.race(scores, outage=random.random() < 0.1).state.over:
                break
        assert cup.state.over
        assert fold(cup.events) == cup.state
        if cup.state.status == "finished":
            stated = [
                (each.place, each.player, each.half_points / 2) for each in cup.state.standings
            ]
            assert stated == cup.table
        for played in cup.state.rounds:
            assert max(Counter(p for g in played.groups for p in g.players).values()) == 1
            assert played.number == 1 or all(len(group.players) > 1 for group in played.groups)
