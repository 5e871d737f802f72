"""Boards and histories as CSV, in which a name is never a formula."""

import csv
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import StringIO
from unicodedata import normalize

from samedeal.protocol.league import FastestWin, PastRace, RatedPlayer

_FORMULA_STARTS = ("=", "+", "-", "@")


def ratings(players: Iterable[RatedPlayer]) -> bytes:
    return _heading("place id name rating races provisional race") + _rows(
        (each.place, each.id, each.name, each.rating, each.races, each.provisional, each.race)
        for each in players
    )


def fastest_wins(wins: Iterable[FastestWin]) -> bytes:
    return _heading("place id name time_ms ended race") + _rows(
        (each.place, each.id, each.name, each.time_ms, _time(each.at), each.race) for each in wins
    )


def history_rows(player: str, races: Iterable[PastRace]) -> bytes:
    return _rows(
        (
            *(race.id, _time(race.at), race.game, race.kind, race.listed, race.rated),
            *(own.name, own.place, len(race.standings), own.status, own.home, own.score),
            *(own.time_ms, own.rating, own.change),
            ", ".join(other.name for other in race.standings if other is not own),
            race.opening_moves,
        )
        for race in races
        for own in race.standings
        if own.player == player
    )


def _heading(columns: str) -> bytes:
    """Without the mark at the start, Excel would not read the file as UTF-8."""
    return BOM_UTF8 + _rows([columns.split()])


def _rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and normalize("NFKC", value).startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value


def _time(at: int) -> str:
    return f"{datetime.fromtimestamp(at // 1000, UTC):%Y-%m-%dT%H:%M:%SZ}"


HISTORY_HEADING = _heading(
    "race ended game kind listed rated name place racers status home score time_ms rating change "
    "opponents opening_moves"
)
