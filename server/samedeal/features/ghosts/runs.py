"""A finished run as a ghost: its id, its pace, and how another run compares with it. Pure."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from samedeal.features.results.result import Comparison
from samedeal.infra.keys import derived_id
from samedeal.race.events import Event, SeatCommand, Started
from samedeal.race.standings import standings
from samedeal.race.state import Race
from samedeal.race.transitions import evolve, fold


class RecordedRun(NamedTuple):
    race_id: str
    race: Race
    seat: int

    @property
    def ghost_id(self) -> str:
        """It must not reveal the race, whose replay shows the deal."""
        return derived_id(f"ghost:{self.race_id}:{self.race.dealt.salt}:{self.seat}")


def ghost_url(ghost: str) -> str:
    return f"/g/{ghost}"


def compare(race: Race, run: RecordedRun) -> Comparison:
    """Ranks a finished race's racer against the run, as if they started together."""
    [racer], ghost = race.seats.values(), run.race.seats[run.seat]
    if ghost.scored_at:
        ghost = replace(ghost, scored_at=ghost.scored_at - run.race.starts_at + race.starts_at)
    together = replace(race, seats={0: racer, 1: ghost})
    places = {placing.seat: placing.place for placing in standings(together)}
    return Comparison(run.ghost_id, ghost.player, ghost.bot, places[0], places[1])


def compare_with_log(race: Race, source_log: Sequence[Event]) -> Comparison:
    source = race.created.source
    assert source, "Only a race with a source is compared."
    recorded, _ = follow(source_log, source.seat or 0)
    return compare(race, RecordedRun(source.race, recorded, source.seat or 0))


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
            seat = race.seats[number]
            if (standing := (seat.table.home, seat.score)) != points[-1][1:]:
                points.append((event.at - race.starts_at - seat.lag_ms, *standing))
    return race, points
