"""Any ranking as people see it: with current names, and without banned or erased players."""

import asyncio
from typing import NamedTuple

from samedeal.features.ratings.settling import provisional
from samedeal.features.ratings.wire import FastestWin, RatedPlayer
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.derived import DerivedKey, DerivedStore, serial_in
from samedeal.features.results.result import Result, Run
from samedeal.infra.players import Players

_SPARE_ROWS = 10


class Row(NamedTuple):
    place: int
    name: str
    result: Result
    run: Run


class Leaderboards:
    """A board is a sorted set of players. Each score names the result that put the player there."""

    def __init__(self, derived: DerivedStore, results: CountedResults, players: Players) -> None:
        self._derived = derived
        self._results = results
        self._players = players

    async def top(self, board: DerivedKey, most: int, also: str | None = None) -> list[Row]:
        """The best rows, and after them the row of the player `also`, if it is further down."""
        shown: dict[str, int] = {}
        read = hidden = 0
        while len(shown) < most:
            wanted = most - len(shown) + _SPARE_ROWS + min(hidden, most * 10)
            rows = await self._serials(board, read, wanted)
            barred = await self._players.barred(rows) if rows else set()
            shown |= {player: at for player, at in rows.items() if player not in barred}
            read, hidden = read + len(rows), hidden + len(barred)
            if len(rows) < wanted:
                break
        places = {player: place for place, player in enumerate(shown, 1) if place <= most}
        if also in shown:
            places[also] = list(shown).index(also) + 1
        elif also and (own := await self.row_of(board, also)):
            places[also], shown[also] = own[0] - hidden + 1, own[1]
        names, results = await asyncio.gather(
            self._players.names(places), self._results.by_serial({shown[each] for each in places})
        )
        return [
            Row(place, names[player], result, result.run_of(player))
            for player, place in places.items()
            if (result := results.get(shown[player]))
        ]

    async def row_of(self, board: DerivedKey, player: str) -> tuple[int, int] | None:
        """How many rows are above the player's, and the serial of the player's result."""
        above, score = await self._derived.read(("ZRANK", board, player), ("ZSCORE", board, player))
        return None if score is None else (above, serial_in(score))

    async def _serials(self, board: DerivedKey, first: int, count: int) -> dict[str, int]:
        last = first + count - 1
        [found] = await self._derived.read(("ZRANGE", board, first, last, "WITHSCORES"))
        pairs = zip(found[::2], found[1::2], strict=True)
        return {player.decode(): serial_in(score) for player, score in pairs}


def rated_player(row: Row) -> RatedPlayer:
    rating = row.run.after
    assert rating, "Only a rated run is on a board of ratings."
    standing = (rating.value, rating.races, provisional(rating))
    race = row.result.race if row.result.listed else None
    return RatedPlayer(row.place, row.run.player, row.name, *standing, race)


def fastest_win(row: Row) -> FastestWin:
    run, result = row.run, row.result
    return FastestWin(row.place, run.player, row.name, run.time_ms, result.at, result.race)
