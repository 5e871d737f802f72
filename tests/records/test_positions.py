import pytest

from samedeal.protocol.errors import Refusal
from samedeal.race.events import SeatCommand
from samedeal.race.transitions import evolve, fold
from samedeal.records.positions import position_of, rewind
from tests.records.logs import eventful


def position(seat, **when):
    return position_of(rewind(eventful().race, seat, **when))


def test_every_position_is_the_one_that_the_racer_had():
    log = eventful()
    race = fold(log.events[:2])
    for event in log.events[2:]:
        before, race = race, evolve(race, event)
        if isinstance(event, SeatCommand):
            earlier, later = (position_of(each.seats[event.seat]) for each in (before, race))
            at_ms = event.at - race.starts_at
            assert position(event.seat, move=event.n - 1) == earlier
            assert position(event.seat, at_ms=at_ms - 1) == earlier
            assert position(event.seat, move=event.n) == later
            assert position(event.seat, at_ms=at_ms) == later


def test_the_last_position_has_the_score_of_the_standings():
    for placing in eventful().race.standings:
        last = position(placing.seat)
        assert (last.home, last.score) == (placing.home, placing.score)
        assert position(placing.seat, at_ms=10**12) == last


def test_face_down_cards_stay_face_down():
    assert position(0, move=0).board["t1"][::2] == ["##", "##"]


@pytest.mark.parametrize(
    ("seat", "when", "cause"),
    [
        (1, {}, "Nobody raced in seat 1. Choose from 0, 2, 3."),
        (3, {"move": 7}, "moves 0 to 6, and no move 7"),
        (3, {"move": -1}, "no move -1"),
        (3, {"at_ms": -1}, "never negative"),
        (3, {"move": 0, "at_ms": 0}, "not both"),
    ],
)
def test_a_position_that_never_was_is_refused(seat, when, cause):
    with pytest.raises(Refusal, match=cause):
        position(seat, **when)
