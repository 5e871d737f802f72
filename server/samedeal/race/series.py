"""A race among its rematches: the tally, the winner, and what the next race inherits."""

from msgspec.structs import replace

from samedeal.protocol.limits import RACES_A_SERIES
from samedeal.race.events import Series
from samedeal.race.state import Race


def series_id(race_id: str, race: Race) -> str:
    """A series has the id of its first race."""
    return race.series.first or race_id


def origin_id(race_id: str, race: Race) -> str:
    """The race that all its rematches go back to, through any number of series."""
    return race.series.origin or race_id


def next_tally(race: Race) -> dict[str, int]:
    """Each player's wins in the series, this race included. A draw counts for nobody."""
    tally = dict(race.created.tally)
    first = [placing.player for placing in race.standings if placing.place == 1]
    if len(first) == 1 and len(race.standings) > 1:
        tally[first[0]] = tally.get(first[0], 0) + 1
    return tally


def series_winner(race: Race) -> str | None:
    first_to = race.series.first_to
    wins = next_tally(race).items()
    return next((player for player, count in wins if first_to and count >= first_to), None)


def next_series(race_id: str, race: Race) -> tuple[Series, dict[str, int]]:
    """The place of a finished race's rematch, and the tally that it starts with."""
    series = race.series
    if race.created.embargo_until:
        # A deal under embargo shares no page and no chat with other races.
        return Series(previous=race_id), {}
    fresh = Series(first_to=series.first_to, previous=race_id, origin=origin_id(race_id, race))
    if series_winner(race) or series.number >= RACES_A_SERIES:
        return fresh, {}
    continued = replace(fresh, first=series_id(race_id, race), number=series.number + 1)
    return continued, next_tally(race)
