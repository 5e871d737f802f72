"""Quick matches: a request waits in the queue until it has an opponent, or its time is up."""

import asyncio
from collections.abc import Callable, Collection
from contextlib import suppress
from math import ceil
from time import monotonic
from typing import NoReturn

from samedeal.features.deals.dealer import Dealer
from samedeal.features.matchmaking.conduct import APART_MS, walked_out
from samedeal.features.matchmaking.queue import Match, Queue, Release
from samedeal.features.matchmaking.waiters import Waiter, Waiters
from samedeal.features.matchmaking.wire import Pairing, QueueState
from samedeal.features.ratings.model import NEWCOMER
from samedeal.features.ratings.rankings import read_ratings
from samedeal.features.results.derived import DerivedStore
from samedeal.infra.archive.problems import ArchiveProblem
from samedeal.infra.keys import RaceKeys
from samedeal.infra.pacer import Pacer
from samedeal.infra.seats import schedule_seat_check
from samedeal.live.hub import Hub
from samedeal.live.logs import NoSuchRace
from samedeal.players.grading import most_telling
from samedeal.protocol.errors import Refusal
from samedeal.protocol.settings import Settings, usual_time_limit_s
from samedeal.protocol.to_server import Leave
from samedeal.race.commands import Join
from samedeal.race.creation import Plan
from samedeal.race.policies import MATCH
from samedeal.race.state import Race
from samedeal.rules.games import GAMES
from samedeal.web.services import Stopping

WAIT_S = 25
READY_WITHIN_MS = 30_000

_ASKS_AGAIN_WITHIN_MS = 3000


class Matchmaker:
    def __init__(self, hub: Hub, dealer: Dealer, derived: DerivedStore, stopping: Stopping) -> None:
        self._hub = hub
        self._derived = derived
        self._stopping = stopping
        self._queue = Queue(hub.store.database, hub.store.clock)
        pacer = Pacer(hub.store.database)
        self._waiters = {
            game: Waiters(game, self._queue, dealer, pacer, stopping) for game in GAMES
        }

    async def wait(
        self,
        game: str,
        player: str,
        hung_up: asyncio.Future[None],
        before_dealing: Callable[[], object],
        wait_s: float = WAIT_S,
    ) -> Pairing | None:
        """None if the player is to ask again, or has left.

        It refuses a leaver whose wait is not over, and `before_dealing` may refuse too.
        """
        give_up_at, grace_ms = monotonic() + wait_s, 0
        ratings = await read_ratings(self._derived, [(game, player)])
        rating = ratings.get((game, player), NEWCOMER).value
        waiter = Waiter(player, await self._queue.enter(game, player, rating), before_dealing)
        waiters = self._waiters[game]
        hung_up.add_done_callback(lambda _: waiters.wake(waiter))
        try:
            async with waiters.including(waiter):
                while not (hung_up.done() or self._stopping.is_set()):
                    found = await self._check_queue(game, player)
                    if isinstance(found, Pairing):
                        return found
                    if found == "left":
                        return None
                    if found == "held":
                        await self._refuse_leaver(player)
                    if (left_s := give_up_at - monotonic()) <= 0:
                        grace_ms = _ASKS_AGAIN_WITHIN_MS
                        break
                    await waiters.sleep(waiter, found, left_s)
            return None
        finally:
            with suppress(Refusal):
                await self._queue.end_lease(game, player, grace_ms)

    async def leave(self, player: str) -> None:
        """Leaves every game's queue, and cancels a match that has not started."""
        await self._queue.leave(player)
        match = await self._queue.match_of(player)
        if match and (race := await self._race(match)) and race.status == "waiting":
            try:
                await self._hub.command(match.race, player, Leave())
            except Refusal as refusal:
                if refusal.code != "race_started":
                    raise

    async def state(self, player: str | None, games: Collection[str] = GAMES) -> QueueState:
        counts = await self._queue.waiting(*games, besides=player or "")
        waiting = {game: counts[game] for game in games}
        if not player:
            return QueueState(waiting, None)
        match = await self._queue.match_of(player)
        if match and _is_playing(await self._race(match), player):
            return QueueState(waiting, match.race)
        dealing = [game for game in counts if await self._queue.lacks_only_a_deal(game, player)]
        return QueueState(waiting, None, dealing)

    async def _check_queue(self, game: str, player: str) -> Pairing | str:
        found = await self._queue.pair(game, player)
        if not isinstance(found, Match):
            return found
        race = await self._race(found)
        if race and race.status in ("waiting", "countdown"):
            return Pairing(found.race, race.seat_of[player])
        if _is_playing(race, player):
            return "racing"
        await self._queue.release(game, player, found, await self._judge(game, player, found, race))
        return await self._check_queue(game, player)

    async def _judge(self, game: str, player: str, match: Match, race: Race | None) -> Release:
        """A match is judged when its player asks for the next, so closing the tab is no escape."""
        conduct = await self._queue.conduct(player)
        if race is None:
            return Release(conduct)
        keeps_place = race.status == "cancelled" and match.game == game
        if await self._hub.store.outages.ran_into(RaceKeys(match.race), race):
            return Release(conduct, keeps_place)
        after = conduct.after(race, player)
        if not walked_out(race, player):
            return Release(after, keeps_place)
        [rival] = set(match.players) - {player}
        return Release(after, keeps_place and after == conduct, rival, race.at + APART_MS)

    async def _refuse_leaver(self, player: str) -> NoReturn:
        await self._queue.leave(player)
        conduct = await self._queue.conduct(player)
        wait_ms = max(conduct.wait_until - self._hub.store.clock.now(), 1)
        raise Refusal.of("left_matches", seconds=ceil(wait_ms / 1000), retry_after_ms=wait_ms)

    async def _race(self, match: Match) -> Race | None:
        """The match's race, which is created on first use. None if it is too late for that.

        Also None if the archive cannot give it: it has ended, and must not hold up the next match.
        """
        try:
            return await self._hub.race(match.race)
        except ArchiveProblem:
            return None
        except NoSuchRace:
            if self._hub.store.clock.now() > match.at + READY_WITHIN_MS:
                return None
        plan = Plan(
            settings=Settings(
                match.game,
                time_limit_s=usual_time_limit_s(GAMES[match.game]),
                watch="sealed",
                undo="safe",
                listed=True,
                deal=most_telling(match.game),
            ),
            deal=match.seed,
            policy=MATCH,
            lobby_ms=READY_WITHIN_MS,
        )
        await self._hub.create(plan, [(each, Join()) for each in match.players], match.race)
        # A ban or an erasure since the pairing found no seat to free.
        if await self._hub.store.players.barred(match.players):
            await schedule_seat_check(self._hub.store.database, RaceKeys(match.race), 0)
        return await self._hub.race(match.race)


def _is_playing(race: Race | None, player: str) -> bool:
    """Whether the player has yet to start or to end their run."""
    if race is None or race.over:
        return False
    return race.seats[race.seat_of[player]].status in ("waiting", "racing")
