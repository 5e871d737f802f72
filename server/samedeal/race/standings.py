"""What a racer scores, and who comes where."""

from samedeal.race.events import Placing
from samedeal.race.state import Race, Seat
from samedeal.rules.table import Table

UNDO_PENALTY = 2


def score(race: Race, table: Table, undos: int, at: int) -> int:
    """The position's score, less the undos, and for a win a point for each whole second left."""
    points = table.score - UNDO_PENALTY * undos
    if table.won:
        points += (race.starts_at + race.settings.time_limit_s * 1000 - at) // 1000
    return points


def standings(race: Race) -> tuple[Placing, ...]:
    """Best first, if the race ended now. A seat that is still racing has run out of time."""
    merits = {number: _merit(seat) for number, seat in race.seats.items()}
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


def _merit(seat: Seat) -> tuple[int, ...]:
    """Lower is better."""
    if seat.status == "won":
        return (0, seat.time_ms or 0)
    return (1, -seat.score, seat.scored_at)
