"""The boards as people see them: with today's names, and without banned or erased players."""

import asyncio
from typing import NamedTuple

from samedeal.features.ratings.boards import Boards
from samedeal.features.ratings.model import provisional
from samedeal.features.results.log import Result, Results, Run
from samedeal.features.results.tables import Table
from samedeal.infra.players import Players
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import FastestWin, RatedPlayer, RatingChange

_SPARE_ROWS = 10
_COUNTED_WITHIN_S = 10
_LOOK_EVERY_S = 0.05


class Row(NamedTuple):
    place: int
    name: str
    result: Result
    run: Run


class Leaderboards:
    def __init__(self, boards: Boards, results: Results, players: Players) -> None:
        self._boards = boards
        self._results = results
        self._players = players

    async def top(self, board: Table, most: int, also: str | None = None) -> list[Row]:
        """The best rows, and after them the row of the player `also`, if it is further down."""
        shown: dict[str, int] = {}
        read = hidden = 0
        while len(shown) < most:
            wanted = most - len(shown) + _SPARE_ROWS + min(hidden, most * 10)
            rows = dict(await self._boards.rows(board, read, wanted))
            barred = await self._players.barred(rows) if rows else set()
            shown |= {player: at for player, at in rows.items() if player not in barred}
            read, hidden = read + len(rows), hidden + len(barred)
            if len(rows) < wanted:
                break
        places = {player: place for place, player in enumerate(shown, 1) if place <= most}
        if also in shown:
            places[also] = list(shown).index(also) + 1
        elif also and (own := await self._boards.row_of(board, also)):
            places[also], shown[also] = own[0] - hidden + 1, own[1]
        names, results = await asyncio.gather(
            self._players.names(places), self._boards.results({shown[each] for each in places})
        )
        return [
            Row(place, names[player], result, result.run_of(player))
            for player, place in places.items()
            if (result := results.get(shown[player]))
        ]

    async def counted(self, race_id: str) -> Result:
        """A finished race's result, waited for if the race has only just ended."""
        for _ in range(round(_COUNTED_WITHIN_S / _LOOK_EVERY_S)):
            position = await self._results.position(race_id)
            for result in (await self._boards.results([position] if position else [])).values():
                if result.race == race_id:
                    return result
            await asyncio.sleep(_LOOK_EVERY_S)
        raise Refusal.of("not_counted_yet", retry_after_ms=5000)


def rated_player(row: Row) -> RatedPlayer:
    skill = row.run.after
    assert skill, "Only a rated run is on a board of ratings."
    standing = (skill.rating, skill.races, provisional(skill))
    return RatedPlayer(row.place, row.run.player, row.name, *standing, row.result.race)


def fastest_win(row: Row) -> FastestWin:
    run, result = row.run, row.result
    return FastestWin(row.place, run.player, row.name, run.time_ms, result.at, result.race)


def rating_changes(result: Result) -> list[RatingChange]:
    return [
        RatingChange(run.player, run.before.rating, run.after.rating, provisional(run.after))
        for run in result.runs
        if run.before and run.after
    ]
