"""The leaderboards as CSV."""

from collections.abc import Iterable

from samedeal.features.ratings.wire import FastestWin, RatedPlayer
from samedeal.web.spreadsheets import csv_heading, csv_rows, csv_time


def ratings(players: Iterable[RatedPlayer]) -> bytes:
    return csv_heading("place id name rating races provisional race") + csv_rows(
        (each.place, each.id, each.name, each.rating, each.races, each.provisional, each.race)
        for each in players
    )


def fastest_wins(wins: Iterable[FastestWin]) -> bytes:
    return csv_heading("place id name time_ms ended race") + csv_rows(
        (each.place, each.id, each.name, each.time_ms, csv_time(each.at), each.race)
        for each in wins
    )
