"""Time given back for lag. A racer waits one round trip for the start, and for each new card."""

from samedeal.race.state import Race, Seat


def credit(race: Race, seat: Seat, round_trip_ms: int, now: int) -> int:
    """For a seat's next command. It never exceeds the pause, so net time never runs backwards."""
    if not (round_trip_ms > 0 and seat.waiting_since):
        return 0
    return min(round_trip_ms, now - seat.waiting_since, _largest_credit(race, seat))


def end_after_a_win(race: Race, now: int) -> int:
    """The cut-off, or later for as long as a racer with credit could still equal the best time."""
    seats = race.seats.values()
    best_ms = min(seat.time_ms or 0 for seat in seats if seat.status == "won")
    last_chances = (
        race.starts_at + best_ms + seat.lag_ms + _largest_credit(race, seat) + 1
        for seat in seats
        if seat.status == "racing" and seat.lag_ms
    )
    return max(now, race.cut_off_at, *last_chances)


def _largest_credit(race: Race, seat: Seat) -> int:
    return min(race.ruleset.credit_a_wait_ms, race.ruleset.credit_a_run_ms - seat.lag_ms)
