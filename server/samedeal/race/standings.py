"""Who comes where, in a race and in a series."""

from samedeal.race.events import Placing
from samedeal.race.state import Race


def standings(race: Race) -> tuple[Placing, ...]:
    """Best first, if the race ended now. A seat that is still racing has run out of time."""
    merits = {number: race.ruleset.merit(seat) for number, seat in race.seats.items()}
    ranking = sorted(merits.values())
    return tuple(
        Placing(
            place=ranking.index(merits[number]) + 1,
            seat=number,
            player=seat.player,
            status="timed_out" if seat.time_ms is None else seat.status,
            home=seat.table.home,
            score=seat.score,
            time_ms=race.ends_at - race.starts_at if seat.time_ms is None else seat.time_ms,
        )
        for number, seat in sorted(race.seats.items(), key=lambda item: (merits[item[0]], item[0]))
    )


def next_tally(race: Race) -> dict[str, int]:
    """Each player's wins in a series of rematches, this race included. A draw counts for nobody."""
    tally = dict(race.created.tally)
    first = [placing.player for placing in race.standings if placing.place == 1]
    if len(first) == 1 and len(race.standings) > 1:
        tally[first[0]] = tally.get(first[0], 0) + 1
    return {player: wins for player, wins in tally.items() if player in race.seat_of}
