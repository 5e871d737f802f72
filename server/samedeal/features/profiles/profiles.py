"""A player's record and history, as one viewer may see them."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from samedeal.features.profiles.histories import SCOPES, Histories
from samedeal.features.profiles.stats import PlayerStats, scopes_for
from samedeal.features.profiles.wire import (
    MOST_RACES_A_PAGE,
    BestTime,
    GameRecord,
    History,
    PastEvent,
    PastGhost,
    PastRace,
    PastStanding,
    Profile,
    RatingView,
    Rival,
)
from samedeal.features.ratings.rankings import read_ratings
from samedeal.features.ratings.settling import matches_to_settle, provisional
from samedeal.features.results.counted import CountedResults
from samedeal.features.results.derived import DerivedStore
from samedeal.features.results.result import Comparison, Rating, Result, Run
from samedeal.live.store import Store
from samedeal.live.unlisted import unlisted_among
from samedeal.protocol.api import Player
from samedeal.protocol.errors import Refusal
from samedeal.race.policies import is_practice
from samedeal.race.views import race_url
from samedeal.rules.games import GAMES
from samedeal.web.extensions import Extensions


@dataclass(frozen=True)
class EventSource:
    """Finds tournaments by their ids, for the races of a history."""

    find: Callable[[Store, Collection[str]], Awaitable[list[PastEvent]]]


class Profiles:
    def __init__(
        self,
        stats: PlayerStats,
        histories: Histories,
        derived: DerivedStore,
        results: CountedResults,
        store: Store,
        extensions: Extensions,
    ) -> None:
        self._stats = stats
        self._histories = histories
        self._derived = derived
        self._results = results
        self._store = store
        self._players = store.players
        self._event_sources = extensions.of(EventSource)

    async def owner(self, player_id: str) -> Player:
        if player := await self._players.find(player_id):
            return player
        raise Refusal.of("no_such_player")

    async def profile(self, owner: Player, viewer: str | None, most_rivals: int) -> Profile:
        games, rivals = await asyncio.gather(
            self._games(owner.id, viewer), self._rivals(owner.id, viewer, most_rivals)
        )
        return Profile(owner.id, owner.name, owner.bot, games, rivals)

    async def history(
        self, owner: Player, viewer: str | None, before: int | None, most: int
    ) -> History:
        serials = await self._histories.page(owner.id, viewer, before, most + 1)
        results = await self._shown(serials[:most], viewer)
        racers = {run.player for each in results for run in each.runs}
        names = await self._players.names(racers | {e.against.owner for e in results if e.against})
        older = serials[most - 1] if len(serials) > most else None
        events = await self._events({each.tournament for each in results if each.tournament})
        return History([_past_race(result, names, events, viewer) for result in results], older)

    async def whole_history(
        self, owner: Player, viewer: str | None
    ) -> AsyncIterator[list[PastRace]]:
        before = None
        while True:
            page = await self.history(owner, viewer, before, MOST_RACES_A_PAGE)
            yield page.races
            if (before := page.older) is None:
                return

    async def _shown(self, serials: Collection[int], viewer: str | None) -> list[Result]:
        """A race that a moderator has unlisted is still among the listed ones in a history."""
        results = (await self._results.by_serial(serials)).values()
        unlisted = await unlisted_among(self._store.database, [each.race for each in results])
        return [
            replace(each, listed=False) if each.race in unlisted else each
            for each in results
            if each.race not in unlisted or each.has_racer(viewer)
        ]

    async def _events(self, ids: Collection[str]) -> dict[str, PastEvent]:
        found = [await source.find(self._store, ids) for source in self._event_sources]
        return {event.id: event for events in found for event in events}

    async def _games(self, player: str, viewer: str | None) -> list[GameRecord]:
        """A record for each game that the player has raced, the most raced first."""
        totals = await self._stats.totals(scopes_for(player, viewer), player, list(GAMES))
        bests, ratings = await asyncio.gather(
            self._results.by_serial({each.best for each in totals.values() if each.best}),
            read_ratings(self._derived, [(game, player) for game in totals]),
        )
        records = []
        for game, total in sorted(totals.items(), key=lambda item: -item[1].races):
            fastest, rating = bests.get(total.best or 0), ratings.get((game, player))
            best = _best_time(fastest, player) if fastest else None
            view = await self._rating(player, game, rating) if rating else None
            records.append(GameRecord(game, total.races, total.wins, total.cleared, best, view))
        return records

    async def _rating(self, player: str, game: str, rating: Rating) -> RatingView:
        curve = await self._stats.curve(player, game)
        to_settle = matches_to_settle(rating)
        return RatingView(rating.value, rating.races, provisional(rating), curve, to_settle)

    async def _rivals(self, player: str, viewer: str | None, most: int) -> list[Rival]:
        """The viewer comes first, with their unlisted races too. Then the most often met."""
        own_scopes = scopes_for(player, viewer)
        rivals = await self._stats.rivals(own_scopes, player, most)
        scopes = dict.fromkeys(rivals, own_scopes)
        if viewer and viewer != player:
            scopes.pop(viewer, None)
            scopes = {viewer: SCOPES, **scopes}
        if not scopes:
            return []
        records, names, barred = await asyncio.gather(
            self._stats.records(player, scopes),
            self._players.names(scopes),
            self._players.barred(scopes),
        )
        met = [
            Rival(each, names[each], wins, losses, draws, has_profile=each not in barred)
            for each, (wins, losses, draws) in records.items()
            if wins or losses or draws
        ]
        return met[:most]


def _best_time(result: Result, player: str) -> BestTime:
    practice = is_practice(result.policy, len(result.runs))
    return BestTime(result.run_of(player).time_ms, result.race, practice)


def _past_race(
    result: Result, names: Mapping[str, str], events: Mapping[str, PastEvent], viewer: str | None
) -> PastRace:
    event = events.get(result.tournament or "")
    return PastRace(
        id=result.race,
        url=race_url(result.race),
        game=result.game,
        kind=result.kind,
        policy=result.policy,
        at=result.at,
        listed=result.listed,
        rated=result.rated,
        standings=[_standing(run, names[run.player]) for run in result.runs],
        opening_moves=result.opening_moves or 0,
        against=_past_ghost(result.against, names) if result.against else None,
        tournament=event if event and (event.listed or result.has_racer(viewer)) else None,
    )


def _past_ghost(against: Comparison, names: Mapping[str, str]) -> PastGhost:
    places = (against.place, against.ghost_place)
    return PastGhost(against.url, names[against.owner], against.bot, *places)


def _standing(run: Run, name: str) -> PastStanding:
    return PastStanding(
        *(run.place, run.seat, run.player, name, run.status, run.home, run.score, run.time_ms),
        lag_ms=run.lag_ms,
        bot=run.bot,
        rating=run.after.value if run.after else None,
        change=run.rating_change,
        hurried=run.hurried,
        discount=run.discount,
    )
