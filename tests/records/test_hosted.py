"""Whatever hosts and racers do, the log verifies, and clients end up with the server's view."""

from contextlib import suppress
from functools import cache
from random import Random
from typing import get_args

import pytest
from msgspec.structs import replace

from samedeal.live.entries import decode, encode
from samedeal.protocol.errors import Refusal
from samedeal.protocol.to_server import Here, Leave, Ready, Start
from samedeal.race import commands, events
from samedeal.race.events import Series, Terms
from samedeal.race.messages import messages_for
from samedeal.race.views import Context, snapshot
from samedeal.records.faults import Impossible
from samedeal.records.judge import judge
from samedeal_client.state import RaceState
from tests.client.messages import plain
from tests.client.test_view import follow, shown
from tests.race.playing import START, Driven

PLAYERS = ["host", "a", "b", "c", "d"]
CONTEXT = Context("race", {player: player.title() for player in PLAYERS}, now=0)
NEW_EVENTS = {
    *get_args(events.HostEvent),
    *(events.Declined, events.Opened, events.Extended, events.IdledOut, events.Cancelled),
}


def any_command(race, random):
    host, player, seat = race.race.host.player, random.choice(PLAYERS), random.randrange(4)
    by_host = [
        *[commands.Remove(seat)] * 3,
        commands.Readmit(player),
        commands.Lock(random.random() < 0.3),
        commands.Resize(4),
        commands.HandOn(player),
        Start(),
    ]
    if random.random() < 0.02:
        return host, commands.Cancel(random.choice([None, "next"]))
    return random.choice(
        [
            *((player, each) for each in (commands.Join(), Ready(), Here()) * 2),
            (player, Leave()),
            (player, "draw" if player in race.race.seat_of else commands.Join()),
            *((host, each) for each in random.sample(by_host, 3)),
            (None, commands.StandIn(player, instead_of=host)),
            (None, commands.Extend()),
        ]
    )


@cache
def hosted_races():
    races = []
    for random in map(Random, range(60)):
        terms = Terms(reserved={"a": 0, "b": 2}, reserved_until=START + 120_000)
        plan = {"terms": terms, "series": Series(first_to=1)}
        race = Driven(seats=3, countdown_s=3, time_limit_s=400, plan=plan)
        while not race.race.over:
            with suppress(Refusal):
                race.do(*any_command(race, random))
            race.wait(random.choice((0, 500, 7500, 15_000, 22_000)))
        races.append(race)
    return races


def each_event(kind):
    """With the events before it."""
    logs = (race.events for race in hosted_races())
    return [(log[:at], each) for log in logs for at, each in enumerate(log) if type(each) is kind]


def test_every_log_is_stored_whole_and_verifies():
    assert {type(event) for race in hosted_races() for event in race.events} >= NEW_EVENTS
    for race in hosted_races():
        assert judge(decode(encode(event)) for event in race.events) == race.race


@pytest.mark.parametrize("kind", sorted(NEW_EVENTS, key=str))
def test_only_the_host_can_have_given_a_hosts_command(kind):
    field = "by" if "by" in kind.__struct_fields__ else kind.__struct_fields__[-1]
    forged = {"by": "stranger", "seat": 9, "start_by": 2**50}[field]
    for before, event in each_event(kind)[:10]:
        with pytest.raises(Impossible) as found:
            judge([*before, replace(event, **{field: forged})])
        assert found.value.fault.seq == event.seq


def test_a_run_cannot_be_idled_out_early_or_without_its_warning():
    before, event = each_event(events.IdledOut)[0]
    at = max(
        at
        for at, each in enumerate(before)
        if getattr(each, "until", 0) and each.seat == event.seat
    )
    warning, earlier = before[at], before[:at]
    forgeries = [
        [*earlier, replace(warning, until=warning.at)],
        [*earlier, replace(event, seq=warning.seq, at=warning.at)],
        [*earlier, warning, replace(event, seq=warning.seq + 1, at=warning.at)],
    ]
    for log in forgeries:
        with pytest.raises(Impossible):
            judge(log)


@pytest.mark.parametrize("reserved", [{"a": 3}, {"a": -1}, {"a": 0, "b": 0}])
def test_a_reserved_seat_must_be_one_of_the_races(reserved):
    with pytest.raises(Impossible, match="reserved twice, or is not in the race"):
        judge(Driven(seats=3, plan={"terms": Terms(reserved=reserved)}).events)


def told(change):
    messages = messages_for(*change, CONTEXT)
    return messages.with_board or messages.public


def comparable(race):
    """A cancelled race hides its boards again, which no message bothers to say."""
    return shown(race) | ({"seats": None} if race["status"] == "cancelled" else {})


def test_both_clients_follow_by_messages_to_what_a_snapshot_says():
    races = hosted_races()[:25]
    firsts = [snapshot(race.changes[0][0], None, CONTEXT) for race in races]
    cases = [
        (None, plain(first.race), [plain(told(change)) for change in race.changes])
        for first, race in zip(firsts, races, strict=True)
    ]
    for race, first, in_browser in zip(races, firsts, follow(*cases), strict=True):
        state = RaceState(first)
        for change, browser in zip(race.changes, in_browser, strict=True):
            for message in told(change):
                state.apply(message)
            expected = comparable(plain(snapshot(change[2], None, CONTEXT).race))
            assert comparable(browser) == expected
            assert comparable(plain(state.race)) == expected
