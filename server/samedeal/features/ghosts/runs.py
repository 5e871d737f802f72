"""A finished run as a ghost: its id, its pace, and how another run compares with it. Pure."""

from collections.abc import Sequence

from msgspec.structs import replace

from samedeal.features.results.result import Comparison
from samedeal.infra.keys import derived_id
from samedeal.race.events import Event, SeatCommand, Started
from samedeal.race.evolving import evolve, fold
from samedeal.race.standings import standings
from samedeal.race.state import Race


def ghost_id(race_id: str, race: Race, number: int) -> str:
    return derived_id(f"ghost:{race_id}:{race.dealt.salt}:{number}")


def ghost_url(ghost: str) -> str:
    return f"/g/{ghost}"


def compare(race: Race, source_id: str, source: Race, number: int) -> Comparison:
    """Ranks a finished race's racer against the source's seat, as if they started together."""
    [racer], ghost = race.seats.values(), source.seats[number]
    if ghost.scored_at:
        ghost = replace(ghost, scored_at=ghost.scored_at - source.starts_at + race.starts_at)
    together = replace(race, seats={0: racer, 1: ghost})
    places = {placing.seat: placing.place for placing in standings(together)}
    return Comparison(
        ghost_id(source_id, source, number), ghost.player, ghost.bot, places[0], places[1]
    )


def compare_with_log(race: Race, source_log: Sequence[Event]) -> Comparison:
    source = race.created.source
    assert source, "Only a race with a source is compared."
    recorded, _ = follow(source_log, source.seat or 0)
    return compare(race, source.race, recorded, source.seat or 0)


def follow(log: Sequence[Event], number: int) -> tuple[Race, list[tuple[int, int, int]]]:
    """Replays only one seat's moves. Returns the race at its end, and that seat's pace."""
    race, points = fold(log[:2]), []
    for event in log[2:]:
        if isinstance(event, SeatCommand) and event.seat != number:
            continue
        race = evolve(race, event)
        if isinstance(event, Started):
            points.append((0, race.opening.home, race.opening_score))
        elif isinstance(event, SeatCommand):
            standing = (race.seats[number].table.home, race.seats[number].score)
            if standing != points[-1][1:]:
                points.append((event.at - race.starts_at, *standing))
    return race, points
