"""Who comes where in a race."""

from bisect import bisect_left

from samedeal.race.events import Placing
from samedeal.race.state import Race, Seat


def places(race: Race) -> dict[int, int]:
    """Each seat's place now. Shared places run 1, 1, 3."""
    merits = {number: race.ruleset.merit(seat) for number, seat in race.seats.items()}
    ranking = sorted(merits.values())
    return {number: bisect_left(ranking, merit) + 1 for number, merit in merits.items()}


def changed_places(race: Race, number: int, earlier: Seat) -> dict[int, int]:
    """The new places of a seat that was `earlier`, and of those that it has passed or drawn with.

    It is empty if there are none, as after most commands.
    """
    merit = race.ruleset.merit
    old, new = merit(earlier), merit(race.seats[number])
    if old == new:
        return {}
    low, high = (old, new) if old < new else (new, old)
    passed = [n for n, seat in race.seats.items() if n != number and low <= merit(seat) <= high]
    if not passed:
        return {}
    place = places(race)
    return {each: place[each] for each in sorted((number, *passed))}


def standings(race: Race) -> tuple[Placing, ...]:
    """Best first, if the race ended now. A seat that is still racing has run out of time."""
    place = places(race)
    return tuple(
        Placing(
            place=place[number],
            seat=number,
            player=seat.player,
            status="timed_out" if seat.time_ms is None else seat.status,
            home=seat.table.home,
            score=seat.score,
            time_ms=race.ends_at - race.starts_at if seat.time_ms is None else seat.time_ms,
            lag_ms=seat.lag_ms,
        )
        for number, seat in sorted(race.seats.items(), key=lambda item: (place[item[0]], item[0]))
    )
