import pytest

from samedeal.protocol.limits import ENTRANTS
from samedeal.tournament import commands
from samedeal.tournament.commands import Enter, NoteEnded, NoteOpened, StartRound, Withdraw
from samedeal.tournament.state import IDLE_MS
from tests.tournament.playing import PLAN, START, Driven, outcome


def test_a_point_for_moving_one_for_each_mover_beaten_and_a_half_for_each_level():
    cup = Driven("abcdef").start().race({"a": 30, "b": 20, "c": 20, "d": 0, "e": None})
    assert cup.table == [
        *((1, "a", 4), (2, "b", 2.5), (2, "c", 2.5)),
        *((4, "d", 1), (5, "e", 0), (5, "f", 0)),
    ]
    assert [each.half_points for each in cup.state.standings] == [8, 5, 5, 2, 0, 0]


def test_ties_go_to_deals_solved_and_then_to_the_total_score():
    cup = Driven("abc", rounds=3)
    for scores in ((1000, 5, 1), (1, 900, 5), (5, 1, 950)):
        cup.start().race(dict(zip("abc", scores, strict=True)))
    assert cup.table == [(1, "a", 6), (2, "c", 6), (3, "b", 6)]


def test_a_final_gives_the_first_places_and_no_points():
    cup = Driven("abcd", final=3).start().race({"a": 40, "b": 30, "c": 20, "d": 10})
    assert cup.start().groups == [("a", "b", "c")]
    assert cup.reason("late", Enter()) == "last_round_begun"
    cup.race({"b": 5, "c": 9})
    assert cup.table == [(1, "c", 2), (2, "b", 3), (3, "a", 4), (4, "d", 1)]
    assert cup.state.status == "finished"


@pytest.mark.parametrize(
    ("count", "sizes"), [(2, [2]), (3, [3]), (64, [64]), (65, [33, 32]), (130, [44, 43, 43])]
)
def test_heats_are_of_near_equal_size_and_go_by_standing(count, sizes):
    players = [f"p{number}" for number in range(count)]
    cup = Driven(players, rounds=2).start()
    assert [len(heat) for heat in cup.groups] == sizes
    cup.race({player: score for score, player in enumerate(players)})
    place = {player: place for place, player, _ in cup.table}
    field = [player for heat in cup.start().groups for player in heat]
    assert [place[player] for player in field] == sorted(place.values())


@pytest.mark.parametrize("players", ["", "a"])
@pytest.mark.parametrize("kind", ["points", "knockout"])
def test_fewer_than_two_start_nothing(players, kind):
    assert Driven(players, kind).reason("boss", StartRound(1)) == "too_few_entrants"
    timed = Driven(players, kind, starts_at=START)
    timed.do(None, StartRound(1))
    assert timed.state.status == "cancelled"


def test_a_round_starts_once_and_in_its_turn():
    cup = Driven("ab", rounds=3)
    assert cup.reason("a", StartRound(1)) == "organiser_only"
    assert cup.reason("boss", StartRound(2)) == "round_not_next"
    assert cup.do(None, StartRound(1)) is None
    assert cup.start().do("boss", StartRound(1)) is None
    assert cup.reason("boss", StartRound(2)) == "round_running"


def test_a_result_counts_once_and_only_for_its_own_race():
    cup = Driven("ab", rounds=2).start()
    [(group, fixture)] = cup.state.open_fixtures()
    won = outcome(group.players, {"a": 2, "b": 1})
    cup.do(None, NoteOpened(fixture.number, "race"))
    assert cup.do(None, NoteEnded(fixture.number, "another", won)) is None
    ended = NoteEnded(fixture.number, "race", won)
    assert cup.do(None, ended)
    assert cup.do(None, ended) is cup.start().do(None, ended) is None
    assert cup.table == [(1, "a", 2), (2, "b", 1)]


def test_leaving_and_coming_back_earns_nothing_and_loses_nothing():
    cup = Driven("abc", rounds=3).start().race({"a": 3, "b": 2, "c": 1})
    cup.do("a", Withdraw())
    assert cup.do("a", Withdraw()) is None
    assert cup.start().groups == [("b", "c")]
    for command in (Enter(), Withdraw(), Enter()):
        cup.do("a", command)
    cup.do("late", Enter())
    assert cup.race({"b": 2, "c": 1}).table == [
        *((1, "b", 4), (2, "a", 3)),
        *((3, "c", 2), (4, "late", 0)),
    ]
    assert cup.start().groups == [("b", "a", "c", "late")]


def test_rounds_start_by_themselves_until_everybody_has_withdrawn():
    cup = Driven("ab", rounds=5, starts_at=START + 100, break_s=30)
    assert cup.wait(99).do(None, StartRound(1)) is None
    assert cup.wait(1).do(None, StartRound(1))
    cup.race({"a": 2, "b": 1})
    assert cup.state.next_round_at == cup.now + 30_000
    for player in "ab":
        cup.do(player, Withdraw())
    cup.wait(30_000).do(None, StartRound(2))
    assert (cup.state.status, cup.state.ended_early, len(cup.state.rounds)) == ("finished", True, 1)


def test_who_misses_two_rounds_in_a_row_is_not_waited_for_until_they_join_again():
    cup, others = Driven("abc", rounds=6), {"a": 2, "b": 1}
    for scores in (others, others | {"c": 0}, others, others):
        assert "c" in cup.start().groups[0]
        cup.race(scores)
    assert cup.start().groups == [("a", "b")]
    cup.race(others).do("c", Enter())
    assert "c" in cup.start().groups[0]


def test_a_pause_holds_the_next_round_and_its_end_gives_notice():
    cup = Driven("ab", starts_at=START + 100)
    cup.do("boss", commands.Pause(True))
    assert cup.wait(5000).do(None, StartRound(1)) is None
    assert cup.reason("boss", StartRound(1)) == "tournament_paused"
    cup.do("boss", commands.Pause(False))
    assert cup.state.next_round_at == cup.now + 10_000


def test_a_void_round_counts_for_nothing_and_is_played_again():
    cup = Driven("ab", rounds=4).start().race({"a": 1}).start().race({"a": 1})
    assert cup.state.status_of("b") == "absent"
    assert cup.reason("boss", commands.VoidRound(1)) == "round_built_upon"
    cup.do("boss", commands.VoidRound(2))
    assert cup.do("boss", commands.VoidRound(2)) is None
    assert cup.start().race({"a": 1, "b": 2}).table == [(1, "a", 2), (1, "b", 2)]


def test_rounds_are_added_and_changed_until_they_begin():
    cup, other = Driven("ab", final=2).start(), type(PLAN)(PLAN.settings, "seed")
    assert cup.reason("boss", commands.PlanRound(1, other)) == "round_begun"
    assert cup.reason("boss", commands.PlanRound(3, other)) == "no_such_round"
    cup.do("boss", commands.PlanRound(2, other))
    plans = [(cup.state.plan_for(n).seed, cup.state.is_final(n)) for n in (1, 2, 3)]
    assert plans == [(None, False), ("seed", False), (None, True)]


def test_an_early_end_keeps_the_rounds_that_have_ended():
    cup, unplayed = (
        Driven("ab", rounds=3).start().race({"a": 2, "b": 1}).start(),
        Driven("ab").start(),
    )
    for each in (cup, unplayed):
        each.do("boss", commands.End())
    assert (cup.state.status, len(cup.state.void), unplayed.state.status) == (
        "finished",
        1,
        "cancelled",
    )
    assert cup.table == [(1, "a", 2), (2, "b", 1)]
    assert cup.reason("c", Enter()) == "tournament_over"


def test_an_abandoned_tournament_ends():
    assert Driven("ab").wait(IDLE_MS).state.status == "cancelled"
    assert Driven("ab", starts_at=START + 2 * IDLE_MS).wait(IDLE_MS).state.status == "waiting"
    assert Driven("ab", rounds=2).start().race({"a": 1}).wait(IDLE_MS).state.status == "finished"


@pytest.mark.parametrize(("by", "command"), [("boss", commands.Remove), (None, commands.Bar)])
def test_who_is_removed_comes_last_and_the_others_keep_their_points(by, command):
    cup = Driven("abc", rounds=2).start().race({"a": 3, "b": 2, "c": 1})
    cup.do(by, command("a"))
    assert cup.reason("a", Enter()) == "removed_by_organiser"
    assert cup.table == [(1, "b", 2), (2, "c", 1), (3, "a", 3)]
    assert cup.start().groups == [("b", "c")]


def test_a_place_that_is_given_up_can_be_taken():
    cup = Driven(map(str, range(ENTRANTS)))
    assert cup.reason("late", Enter()) == "tournament_full"
    cup.do("0", Withdraw())
    assert cup.do("late", Enter())
