"""Any ranking as people see it: with current names, and without banned or erased players."""

import asyncio
from typing import NamedTuple

from samedeal.features.ratings.model import provisional
from samedeal.features.ratings.rankings import Rankings
from samedeal.features.ratings.wire import FastestWin, RatedPlayer, RatingChange
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.derived import DerivedKey
from samedeal.features.results.result import Result, Run
from samedeal.infra.players import Players

_SPARE_ROWS = 10


class Row(NamedTuple):
    place: int
    name: str
    result: Result
    run: Run


class Leaderboards:
    def __init__(self, rankings: Rankings, results: CountedResults, players: Players) -> None:
        self._rankings = rankings
        self._results = results
        self._players = players

    async def top(self, board: DerivedKey, most: int, also: str | None = None) -> list[Row]:
        """The best rows, and after them the row of the player `also`, if it is further down."""
        shown: dict[str, int] = {}
        read = hidden = 0
        while len(shown) < most:
            wanted = most - len(shown) + _SPARE_ROWS + min(hidden, most * 10)
            rows = dict(await self._rankings.rows(board, read, wanted))
            barred = await self._players.barred(rows) if rows else set()
            shown |= {player: at for player, at in rows.items() if player not in barred}
            read, hidden = read + len(rows), hidden + len(barred)
            if len(rows) < wanted:
                break
        places = {player: place for place, player in enumerate(shown, 1) if place <= most}
        if also in shown:
            places[also] = list(shown).index(also) + 1
        elif also and (own := await self._rankings.row_of(board, also)):
            places[also], shown[also] = own[0] - hidden + 1, own[1]
        names, results = await asyncio.gather(
            self._players.names(places), self._results.by_serial({shown[each] for each in places})
        )
        return [
            Row(place, names[player], result, result.run_of(player))
            for player, place in places.items()
            if (result := results.get(shown[player]))
        ]


def rated_player(row: Row) -> RatedPlayer:
    rating = row.run.after
    assert rating, "Only a rated run is on a board of ratings."
    standing = (rating.value, rating.races, provisional(rating))
    return RatedPlayer(row.place, row.run.player, row.name, *standing, row.result.race)


def fastest_win(row: Row) -> FastestWin:
    run, result = row.run, row.result
    return FastestWin(row.place, run.player, row.name, run.time_ms, result.at, result.race)


def rating_changes(result: Result) -> list[RatingChange]:
    return [
        RatingChange(run.player, run.before.value, run.after.value, provisional(run.after))
        for run in result.runs
        if run.before and run.after
    ]
