"""A player's record and history, as one viewer may see them."""

import asyncio
from collections.abc import AsyncIterator, Mapping

from samedeal.league.ratings import provisional
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import (
    MOST_RACES_A_PAGE,
    BestTime,
    GameRecord,
    History,
    PastRace,
    PastStanding,
    Profile,
    RatingView,
    Rival,
)
from samedeal.race.views import race_url
from samedeal.rules.games import GAMES
from samedeal.store.boards import Boards
from samedeal.store.careers import Careers, scope_for
from samedeal.store.players import Players
from samedeal.store.results import Result, Run, Skill

CURVE_POINTS = 100


class Profiles:
    def __init__(self, careers: Careers, boards: Boards, players: Players) -> None:
        self._careers = careers
        self._boards = boards
        self._players = players

    async def owner(self, player_id: str) -> Player:
        if player := await self._players.find(player_id):
            return player
        raise Refusal("not_found", "There is no such player. The link may be wrong or out of date.")

    async def profile(self, owner: Player, viewer: str | None, most_rivals: int) -> Profile:
        games, rivals = await asyncio.gather(
            self._games(owner.id, viewer), self._rivals(owner.id, viewer, most_rivals)
        )
        return Profile(owner.id, owner.name, owner.bot, games, rivals)

    async def history(
        self, owner: Player, viewer: str | None, before: int | None, most: int
    ) -> History:
        positions = await self._careers.history(owner.id, viewer, before, most + 1)
        results = (await self._boards.results(positions[:most])).values()
        names = await self._players.names({run.player for each in results for run in each.runs})
        older = positions[most - 1] if len(positions) > most else None
        return History([_past_race(result, names) for result in results], older)

    async def whole_history(
        self, owner: Player, viewer: str | None
    ) -> AsyncIterator[list[PastRace]]:
        before = None
        while True:
            page = await self.history(owner, viewer, before, MOST_RACES_A_PAGE)
            yield page.races
            if (before := page.older) is None:
                return

    async def _games(self, player: str, viewer: str | None) -> list[GameRecord]:
        """The most raced first."""
        totals = await self._careers.totals(scope_for(player, viewer), player, list(GAMES))
        bests, skills = await asyncio.gather(
            self._boards.results({each.best for each in totals.values() if each.best}),
            self._boards.skills([(game, player) for game in totals]),
        )
        records = []
        for game, total in sorted(totals.items(), key=lambda item: -item[1].races):
            fastest, skill = bests.get(total.best or 0), skills.get((game, player))
            best = BestTime(fastest.run_of(player).time_ms, fastest.race) if fastest else None
            rating = await self._rating(player, game, skill) if skill else None
            records.append(GameRecord(game, total.races, total.wins, total.cleared, best, rating))
        return records

    async def _rating(self, player: str, game: str, skill: Skill) -> RatingView:
        curve = await self._careers.curve(player, game, CURVE_POINTS)
        return RatingView(skill.rating, skill.races, provisional(skill), curve)

    async def _rivals(self, player: str, viewer: str | None, most: int) -> list[Rival]:
        """The viewer first, who was in every race of that record; then the most often met."""
        scope = scope_for(player, viewer)
        rivals = await self._careers.rivals(scope, player, most)
        scopes = dict.fromkeys(rivals, scope)
        if viewer and viewer != player:
            scopes.pop(viewer, None)
            scopes = {viewer: "all", **scopes}
        records, names = await asyncio.gather(
            self._careers.records(player, scopes), self._players.names(scopes)
        )
        met = [Rival(each, names[each], *record) for each, record in records.items() if any(record)]
        return met[:most]


def _past_race(result: Result, names: Mapping[str, str]) -> PastRace:
    return PastRace(
        id=result.race,
        url=race_url(result.race),
        game=result.game,
        kind=result.kind,
        at=result.at,
        listed=result.listed,
        rated=result.rated,
        standings=[_standing(run, names[run.player]) for run in result.runs],
    )


def _standing(run: Run, name: str) -> PastStanding:
    rating = change = None
    if run.before and run.after:
        rating, change = run.after.rating, run.after.rating - run.before.rating
    end = (run.status, run.home, run.score, run.time_ms)
    return PastStanding(run.place, run.seat, run.player, name, *end, run.bot, rating, change)
