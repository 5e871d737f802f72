"""Quick matches: a request waits in the queue until it has an opponent, or its time is up."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from samedeal.hub.dealer import Dealer
from samedeal.hub.hub import Hub
from samedeal.league.ratings import NEWCOMER
from samedeal.protocol.errors import Refusal
from samedeal.protocol.league import Pairing, QueueState
from samedeal.protocol.settings import Settings
from samedeal.protocol.to_server import Leave
from samedeal.race.commands import Join
from samedeal.race.opening import Plan
from samedeal.race.state import Race
from samedeal.rules.games import GAMES
from samedeal.store.boards import Boards
from samedeal.store.keys import new_id
from samedeal.store.logs import NoSuchRace
from samedeal.store.queue import Match, Queue

WAIT_S = 25
READY_WITHIN_MS = 30_000

_LOOK_EVERY_S = 0.2
_ASKS_AGAIN_WITHIN_MS = 3000


class Matchmaker:
    def __init__(self, hub: Hub, dealer: Dealer, boards: Boards, stopping: asyncio.Event) -> None:
        self._hub = hub
        self._dealer = dealer
        self._boards = boards
        self._stopping = stopping
        self._queue = Queue(hub.store.database, hub.store.clock)

    async def wait(
        self,
        game: str,
        player: str,
        hung_up: asyncio.Future[None],
        before_dealing: Callable[[], object],
        wait_s: float = WAIT_S,
    ) -> Pairing | None:
        """None if the player is to ask again, or has left. `before_dealing` may refuse."""
        give_up_at, grace_ms = monotonic() + wait_s, 0
        skills = await self._boards.skills([(game, player)])
        await self._queue.enter(game, player, skills.get((game, player), NEWCOMER).rating)
        deal = _Deal(self._dealer, game)
        try:
            while not (hung_up.done() or self._stopping.is_set()):
                match await self._look(game, player, deal):
                    case "left":
                        return None
                    case "pairable" if not deal.search:
                        before_dealing()
                        deal.begin_search()
                    case Pairing() as pairing:
                        return pairing
                if (left_s := give_up_at - monotonic()) <= 0:
                    grace_ms = _ASKS_AGAIN_WITHIN_MS
                    break
                await asyncio.wait(
                    [hung_up, *deal.searching],
                    timeout=min(left_s, _LOOK_EVERY_S),
                    return_when=asyncio.FIRST_COMPLETED,
                )
            return None
        finally:
            spare = deal.abandon()
            with suppress(Refusal):
                await self._queue.step_away(game, player, grace_ms)
                if spare:
                    await self._hub.store.seeds.add(game, "fair", spare)

    async def leave(self, player: str) -> None:
        """A match that was made just before, and has not started, is cancelled."""
        await self._queue.leave(list(GAMES), player)
        match = await self._queue.match_of(player)
        if match and (race := await self._race(match)) and race.status == "waiting":
            try:
                await self._hub.command(match.race, player, Leave())
            except Refusal as refusal:
                if refusal.code != "race_started":
                    raise

    async def state(self, player: str | None) -> QueueState:
        queues = await asyncio.gather(*map(self._queue.waiting, GAMES))
        waiting = {
            game: len(set(each) - {player}) for game, each in zip(GAMES, queues, strict=True)
        }
        match = await self._queue.match_of(player) if player else None
        if player and match and _holds(await self._race(match), player):
            return QueueState(waiting, match.race)
        return QueueState(waiting, None)

    async def _look(self, game: str, player: str, deal: "_Deal") -> Pairing | str:
        # The seed is taken first: if Redis does not answer, it may have been used all the same.
        race_id, seed = new_id(), deal.take()
        found = await self._queue.pair(game, player, race_id, seed)
        if not (isinstance(found, Match) and found.race == race_id):
            deal.keep(seed)
        if not isinstance(found, Match):
            return found
        race = await self._race(found, fresh=found.race == race_id)
        if race and race.status in ("waiting", "countdown"):
            return Pairing(found.race, race.seat_of[player])
        if _holds(race, player):
            return "racing"
        let_down = bool(race and race.status == "cancelled" and found.game == game)
        await self._queue.release(game, player, found, keeps_place=let_down)
        return await self._look(game, player, deal)

    async def _race(self, match: Match, fresh: bool = False) -> Race | None:
        """Created here if need be, since whoever made the match may have died before doing so."""
        if not fresh:
            with suppress(NoSuchRace):
                return await self._hub.race(match.race)
        if self._hub.store.clock.now() > match.at + READY_WITHIN_MS:
            return None
        plan = Plan(
            settings=Settings(match.game, watch="sealed", undo="safe", listed=True),
            deal=match.seed,
            kind="match",
            rated=True,
            lobby_ms=READY_WITHIN_MS,
        )
        await self._hub.create(plan, [(each, Join()) for each in match.players], match.race)
        return await self._hub.race(match.race)


class _Deal:
    """One request's seed. It is found before pairing, so that a match never waits for a deal."""

    def __init__(self, dealer: Dealer, game: str) -> None:
        self._dealer = dealer
        self._game = game
        self._seed = ""
        self.search: asyncio.Task[str] | None = None

    @property
    def searching(self) -> list[asyncio.Future[Any]]:
        return [self.search] if self.search else []

    def begin_search(self) -> None:
        self.search = asyncio.create_task(self._dealer.seed(self._game, "fair"))

    def take(self) -> str:
        """Empty if there is none yet."""
        if (search := self.search) and search.done():
            self.search = None
            self._seed = search.result()
        seed, self._seed = self._seed, ""
        return seed

    def keep(self, seed: str) -> None:
        self._seed = seed

    def abandon(self) -> str:
        """The seed that was found and not used, if any."""
        if self.search:
            self.search.cancel()
        with suppress(Refusal):
            return self.take()
        return ""


def _holds(race: Race | None, player: str) -> bool:
    """Whether the player has yet to start or to end their run."""
    if race is None or race.over:
        return False
    return race.seats[race.seat_of[player]].status in ("waiting", "racing")
