from samedeal.protocol.to_server import Leave, Ready, Start
from samedeal.race.commands import Join
from samedeal.race.policies import MATCH
from tests.race.playing import LOBBY_MS, START, Driven


def test_joining_takes_the_lowest_free_seat_and_no_seat_shifts():
    lobby = Driven(seats=4).play("a", Join()).play("b", Join()).play("c", Join())

    lobby.play("a", Leave()).play("b", Leave()).play("d", Join())

    assert lobby.race.seat_of == {"d": 0, "c": 2}


def test_repeating_a_lobby_command_changes_nothing():
    race = Driven().started("a", "b")

    assert [race.do("a", command) for command in (Join(), Ready(), Start())] == [None] * 3


def test_a_full_race_and_a_started_one_turn_entrants_away():
    lobby = Driven().play("a", Join()).play("b", Join())
    assert lobby.refusal("c", Join()) == "race_full"

    lobby.started("a", "b")
    assert lobby.refusal("c", Join()) == lobby.refusal("a", Leave()) == "race_started"


def test_the_countdown_starts_when_every_seat_is_taken_and_ready():
    race = Driven(countdown_s=3).started("a")
    assert race.race.status == "waiting"

    race.started("b")
    assert (race.race.status, race.race.starts_at) == ("countdown", START + 3000)
    assert race.wait(2999).race.status == "countdown"
    assert race.wait(1).race.status == "racing"


def test_the_creator_may_start_early_once_somebody_is_ready():
    lobby = Driven(seats=3).play("idle", Join())
    assert lobby.refusal("host", Start()) == "not_racing"

    lobby.started("a").play("host", Start())

    assert (lobby.race.status, lobby.race.seat_of) == ("racing", {"a": 1})


def test_a_ready_seat_may_start_early_after_a_minute():
    lobby = Driven(seats=3).play("idle", Join()).started("a")

    assert lobby.wait(59_999).refusal("a", Start()) == "not_racing"
    assert lobby.wait(1).refusal("a", Start()) is None
    assert lobby.refusal("idle", Start()) == "not_racing"
    assert lobby.refusal("passer-by", Start()) == "not_seated"


def test_a_lobby_that_nobody_starts_is_cancelled():
    lobby = Driven().started("a")

    assert lobby.wait(LOBBY_MS - 1).race.status == "waiting"
    assert lobby.wait(1).race.status == "cancelled"
    assert lobby.refusal("b", Join()) == "race_cancelled"


def test_a_match_has_no_early_start_and_is_cancelled_by_leaving():
    match = Driven(plan={"policy": MATCH}).play("b", Join()).started("a").wait(60_000)

    assert match.refusal("a", Start()) == "not_racing"
    assert match.play("b", Leave()).race.status == "cancelled"
