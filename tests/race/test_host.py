"""What a host may do, and how the role moves."""

import pytest
from msgspec.structs import replace

from samedeal.live.host_presence import GONE_AFTER_MS, HostPresence
from samedeal.protocol.errors import Refusal
from samedeal.protocol.limits import HOST_EVENTS
from samedeal.protocol.to_server import Here, Leave, Ready, Start
from samedeal.race.commands import Cancel, HandOn, Join, Lock, Readmit, Remove, Resize, StandIn
from samedeal.race.decisions import decide, decide_within_limits
from samedeal.race.events import Terms
from samedeal.race.host import IDLE_MS, LONGEST_LOBBY_MS, OVERSLEPT_MS, WARNING_MS
from samedeal.race.policies import MATCH
from samedeal.race.transitions import fold
from tests.race.playing import LOBBY_MS, START, Driven
from tests.support.deals import winnable

COMMANDS = [Remove(0), Readmit("x"), Lock(True), Resize(9), HandOn("a"), Cancel()]


def lobby(*players, seats=4, **terms):
    race = Driven(seats=seats, plan={"terms": Terms(**terms)})
    for player in players:
        race.do(player, Join())
    return race


def reason(race, player, command):
    with pytest.raises(Refusal) as refused:
        decide(race.race, player, command, race.now)
    return refused.value.reason


def watch(race, presence, *present, ms=0):
    """A node's check, after some time. Returns who has the role."""
    race.wait(ms)
    if command := presence.command(race.race, present, race.now):
        race.do(None, command)
    return race.race.host.player


@pytest.mark.parametrize("command", COMMANDS)
def test_only_the_host_of_a_race_with_open_seats_may(command):
    match = Driven(plan={"policy": MATCH}).started("a", "b").wait(IDLE_MS)
    assert reason(lobby("a", "b"), "b", command) == "host_only"
    assert reason(lobby("a", "b"), "stranger", command) == "host_only"
    assert reason(match, "host", command) == "race_has_no_host"


def test_a_removed_player_stays_out_until_the_host_lets_them_back():
    race = lobby("a", "stranger")
    race.do("host", Remove(1))
    assert reason(race, "stranger", Join()) == "removed_by_host"
    assert race.do("host", Remove(1)) is None
    assert race.do("b", Join()).seat == 1
    assert reason(race, "host", Remove(1, occupant="stranger")) == "seat_changed"
    race.do("host", Readmit("stranger"))
    assert race.do("stranger", Join()).seat == 2
    assert reason(race, "host", Remove(4)) == "no_seat_numbered"


def test_a_removed_bot_can_be_added_again():
    race = lobby().play("bot", Join(True, "casual")).play("host", Remove(0))
    assert race.do("bot", Join(True, "casual")).seat == 0


def test_a_locked_lobby_admits_only_its_host_and_its_regulars():
    race = lobby("a", regulars=("friend",)).play("host", Lock(True))
    assert reason(race, "stranger", Join()) == "lobby_locked"
    assert [race.do(each, Join()).seat for each in ("friend", "host")] == [1, 2]
    assert race.play("host", Lock(False)).do("stranger", Join()).seat == 3


def test_an_added_seat_is_waited_for():
    race = lobby("a", "b", seats=2).play("a", Ready()).play("host", Resize(3)).play("b", Ready())
    assert race.race.status == "waiting"
    assert reason(race, "host", Resize(2)) == "seats_only_added"
    assert race.started("late").race.status == "racing"


def test_with_host_starts_no_wait_lets_another_start():
    race = lobby("a", "b", host_starts=True).play("a", Ready()).wait(5 * 60_000)
    assert reason(race, "a", Start()) == "host_starts"
    race.do("host", Start())
    assert (race.race.status, race.race.lobby.left_out) == ("racing", ("b",))


def test_a_reserved_seat_is_kept_until_it_is_declined_or_opened_or_its_time_is_up():
    race = lobby(reserved={"a": 0, "b": 1, "c": 2, "d": 3}, reserved_until=START + 120_000)
    assert race.do("d", Join()).seat == 3
    openings = [
        lambda: race.do("c", Leave()),
        lambda: race.do("host", Remove(1)),
        lambda: race.wait(120_000),
    ]
    for number, opening in enumerate(openings):
        assert reason(race, f"stranger{number}", Join()) == "seats_reserved"
        assert race.race.deadline == START + 120_000
        opening()
        assert race.do(f"stranger{number}", Join()).seat == 2 - number
    statuses = [each.status for each in race.race.lobby.reservations.values()]
    assert statuses == ["opened", "opened", "declined", "taken"]
    assert race.race.deadline == START + LOBBY_MS


def test_an_idle_run_is_ended_with_its_score_after_a_warning():
    race = Driven().started("a", "b").wait(5000).play("a", "t1-t3").wait(IDLE_MS - 1)
    score = race.seat("a").score
    assert reason(race, "host", Remove(0)) == "not_idle"
    race.wait(1).do("host", Remove(0))
    assert race.wait(1000).do("host", Remove(0)) is None
    assert race.race.deadline == race.now + WARNING_MS - 1000
    assert race.wait(WARNING_MS - 1001).seat("a").status == "racing"
    seat = race.wait(1).seat("a")
    assert (seat.status, seat.score, seat.time_ms) == (
        "stopped",
        score,
        5000 + IDLE_MS + WARNING_MS,
    )
    assert (race.race.host.idled, race.race.host.warned) == ((0,), {})
    assert [each.player for each in race.play("b", "stop").race.standings] == ["a", "b"]


@pytest.mark.parametrize("answer", [Here(), "draw"])
def test_an_answer_or_a_move_dismisses_the_warning_for_another_minute(answer):
    race = Driven().started("a", "b").wait(IDLE_MS).play("host", Remove(0)).wait(WARNING_MS - 1)
    race.play("a", answer).wait(IDLE_MS - 1)
    assert race.seat("a").status == "racing"
    assert reason(race, "host", Remove(0)) == "not_idle"
    assert race.do("a", Here()) is None


def test_a_warning_does_not_outlive_the_time_limit():
    race = Driven(time_limit_s=65).started("a", "b").wait(IDLE_MS).play("host", Remove(0))
    race.wait(WARNING_MS)
    assert {each.status for each in race.race.standings} == {"timed_out"}
    assert race.race.host.warned == {}


def test_a_race_can_be_cancelled_until_somebody_has_won_it():
    seed, line = winnable("munger")
    running, won = (Driven(seed).started("a", "b") for _ in range(2))
    running.play("a", *line[:3]).do("host", Cancel())
    assert (running.race.status, running.race.deadline) == ("cancelled", None)
    assert running.refusal("a", line[3]) == "not_racing"
    assert running.do("host", Cancel()) is None
    assert reason(won.play("a", *line), "host", Cancel()) == "race_has_winner"
    assert reason(won, "host", Cancel(replaced_by="next")) == "race_started"


def test_a_racer_cannot_cancel_their_way_out_of_a_loss():
    stood_in = Driven().started("a", "b").play(None, StandIn("a", instead_of="host"))
    assert reason(stood_in, "a", Cancel()) == "stand_in_cannot_cancel"
    assert stood_in.play("b", "stop").do("host", Cancel())
    racing = Driven().started("host", "b").play("b", "t1-t3", "stop")
    assert reason(racing, "host", Cancel()) == "rival_has_ended"


def test_a_warning_lapses_if_the_server_was_away_at_its_end():
    race = Driven().started("a", "b").wait(IDLE_MS).play("host", Remove(0))
    race.wait(WARNING_MS + OVERSLEPT_MS)
    assert (race.seat("a").status, race.race.host.warned) == ("racing", {})


def test_a_stand_in_can_neither_open_the_owners_seat_nor_use_up_their_changes():
    race = lobby("a", reserved={"host": 3}, reserved_until=START + 1000, stand_in="a")
    assert reason(race, "a", Remove(3)) == "host_not_removable"
    for number in range(HOST_EVENTS // 2):
        race.do("a", Lock(number % 2 == 0))
    with pytest.raises(Refusal, match="at most 500 changes"):
        decide_within_limits(race.race, "a", Lock(True), race.now)
    assert decide_within_limits(race.race, "host", Remove(0), race.now)


def test_a_role_that_is_handed_on_is_gone():
    race = lobby("a", "b").play("bot", Join(True, "casual"))
    assert reason(race, "host", HandOn("bot")) == "host_must_be_seated"
    assert reason(race, "host", HandOn("spectator")) == "host_must_be_seated"
    race.do("host", HandOn("b"))
    assert reason(race, "host", Lock(True)) == "host_only"
    assert watch(race, HostPresence(), "host", "a", "b") == "b"


def test_the_longest_seated_racer_who_is_there_stands_in_until_the_host_is_back():
    race, presence = lobby("gone", "early", "a", "b"), HostPresence()
    race.play("early", Leave()).play("late", Join())
    present = ("late", "a", "b")
    assert watch(race, presence, *present) == "host"
    assert watch(race, presence, *present, ms=GONE_AFTER_MS - 1) == "host"
    assert watch(race, presence, *present, ms=1) == "a"
    assert race.do(None, StandIn("b", instead_of="host")) is None
    race.play("a", Lock(True), HandOn("b")).play("host", Lock(False))
    assert watch(race, presence, "host", *present) == "host"
    assert reason(race, "b", Lock(True)) == "host_only"


def test_a_stand_in_cannot_remove_the_owner_but_the_owner_can_remove_them():
    race = lobby("host", "a").play(None, StandIn("a", instead_of="host"))
    assert reason(race, "a", Remove(0)) == "host_not_removable"
    assert race.play("host", Remove(1)).race.host.player == "host"


def test_a_host_who_gives_up_their_seat_keeps_the_role_only_by_staying():
    stays, goes = (lobby("host", "a").play("host", Leave()) for _ in range(2))
    assert watch(stays, HostPresence(), "host", "a") == "host"
    assert watch(goes, HostPresence()) == "a"


def test_a_lobby_lasts_while_its_host_is_in_it_for_a_day_at_most():
    race, presence = lobby("a"), HostPresence()
    while race.race.status == "waiting":
        watch(race, presence, "host", ms=LOBBY_MS // 10)
    assert race.now == START + LONGEST_LOBBY_MS
    assert len(race.events) <= 2 * LONGEST_LOBBY_MS // LOBBY_MS + 4


def test_a_host_makes_only_so_many_changes():
    race = lobby()
    for number in range(HOST_EVENTS):
        race.do("host", Lock(number % 2 == 0))
    with pytest.raises(Refusal, match="at most 1,000 changes"):
        decide_within_limits(race.race, "host", Lock(True), race.now)
    assert decide_within_limits(race.race, "host", Cancel(), race.now)


def test_a_log_of_format_1_gets_no_event_that_its_verifiers_lack():
    race, presence = Driven(seats=3).play("a", Join()), HostPresence()
    race.race = fold([replace(race.events[0], format_version=1), *race.events[1:]])
    assert {reason(race, "host", command) for command in COMMANDS} == {"race_too_old"}
    assert presence.command(race.race, ["a"], race.now) is None
    assert presence.command(race.race, ["a"], race.now + GONE_AFTER_MS) is None
    assert presence.command(race.race, ["host"], race.now + LOBBY_MS - 1) is None
    assert race.play("a", Ready()).do("host", Start()).by == "host"
