"""A player's history as CSV."""

from collections.abc import Iterable

from samedeal.features.profiles.wire import PastRace
from samedeal.web.spreadsheets import csv_heading, csv_rows, csv_time

HISTORY_HEADING = csv_heading(
    "race ended game kind listed rated name place racers status home score time_ms rating change "
    "opponents opening_moves"
)


def history_rows(player: str, races: Iterable[PastRace]) -> bytes:
    return csv_rows(
        (
            *(race.id, csv_time(race.at), race.game, race.kind, race.listed, race.rated),
            *(own.name, own.place, len(race.standings), own.status, own.home, own.score),
            *(own.time_ms, own.rating, own.change),
            ", ".join(other.name for other in race.standings if other is not own),
            race.opening_moves,
        )
        for race in races
        for own in race.standings
        if own.player == player
    )
