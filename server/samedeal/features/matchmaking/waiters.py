"""This process's open requests for one game's quick match, and the work that they share."""

import asyncio
import heapq
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import NoReturn

from samedeal.features.deals.dealer import Dealer
from samedeal.features.matchmaking.queue import Match, Queue
from samedeal.infra.keys import new_id
from samedeal.infra.pacer import Pacer
from samedeal.players.grading import most_telling
from samedeal.protocol.errors import Refusal

_LOOK_EVERY_S = 1
_POLL_EVERY_S = 0.2
_PLAYERS_A_POLL = 250
_SEARCHES_AT_ONCE = 2


@dataclass(eq=False)
class Waiter:
    """One request. `woken` tells it to look at the queue again, or to raise its `refusal`."""

    player: str
    since: int
    before_dealing: Callable[[], object]
    racing: bool = False
    refusal: Refusal | None = None
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def __lt__(self, other: "Waiter") -> bool:
        return self.since < other.since


class Waiters:
    """Pairs this process's waiters for one game, at a cost that does not grow with each waiter.

    The queue grows long when players come faster than deals are found. Waiters who lack only a deal
    sleep, while one task polls for all of them and two find deals for the longest waiting.
    The tasks run only while somebody waits.
    """

    def __init__(
        self, game: str, queue: Queue, dealer: Dealer, pacer: Pacer, stopping: asyncio.Event
    ) -> None:
        self._game = game
        self._queue = queue
        self._dealer = dealer
        self._pacer = pacer
        self._stopping = stopping
        self._by_player: dict[str, set[Waiter]] = {}
        self._pairable: list[Waiter] = []
        self._has_pairable = asyncio.Event()
        self._tasks: list[asyncio.Task[NoReturn]] = []

    @asynccontextmanager
    async def including(self, waiter: Waiter) -> AsyncIterator[None]:
        if not self._by_player:
            jobs = [self._poll_forever, *[self._pair_forever] * _SEARCHES_AT_ONCE]
            self._tasks = [asyncio.create_task(job()) for job in jobs]
        requests = self._by_player.setdefault(waiter.player, set())
        requests.add(waiter)
        try:
            yield
        finally:
            requests.remove(waiter)
            if not requests:
                del self._by_player[waiter.player]
            if not self._by_player:
                self._pairable.clear()
                for task in self._tasks:
                    task.cancel()
                await asyncio.wait(self._tasks)

    async def sleep(self, waiter: Waiter, state: str, at_most_s: float) -> None:
        """Sleeps until it is time to check again. `state` is "pairable", "alone" or "racing"."""
        waiter.racing = state == "racing"
        if state == "pairable":
            heapq.heappush(self._pairable, waiter)
            self._has_pairable.set()
        else:
            # The rating range widens and races end as time passes, so these few check often.
            at_most_s = min(at_most_s, _LOOK_EVERY_S)
        timer = asyncio.get_running_loop().call_later(at_most_s, self.wake, waiter)
        try:
            await waiter.woken.wait()
        finally:
            timer.cancel()
        waiter.woken.clear()
        if waiter.refusal:
            raise waiter.refusal

    def wake(self, waiter: Waiter) -> None:
        self._pacer.call_soon(waiter.woken.set)

    async def _poll_forever(self) -> NoReturn:
        while True:
            await asyncio.sleep(_POLL_EVERY_S)
            players = list(self._by_player)
            try:
                for at in range(0, len(players), _PLAYERS_A_POLL):
                    await self._poll(players[at : at + _PLAYERS_A_POLL])
            except Refusal:
                self._wake_players(*players)
            if self._stopping.is_set():
                self._wake_players(*self._by_player)

    async def _poll(self, players: list[str]) -> None:
        # Players in a race are skipped: they have a match, so every poll would wake them.
        requests = self._by_player.get
        present = [each for each in players if any(not r.racing for r in requests(each, ()))]
        if present:
            self._wake_players(*await self._queue.poll(self._game, present))

    async def _pair_forever(self) -> NoReturn:
        while True:
            await self._has_pairable.wait()
            if waiter := self._longest_waiting():
                try:
                    await self._deal_for(waiter)
                except Refusal as refusal:
                    waiter.refusal = refusal
                waiter.woken.set()

    async def _deal_for(self, waiter: Waiter) -> None:
        """The seed is found before pairing, so that a match never waits for a deal."""
        if await self._queue.pair(self._game, waiter.player) != "pairable":
            return
        waiter.before_dealing()
        grade = most_telling(self._game)
        seed = await self._dealer.seed(self._game, grade, asker="queue")
        # The search took time, in which this waiter may have gone or been paired by another.
        taker = waiter if self._is_present(waiter) else self._longest_waiting()
        while taker:
            if await self._pair(taker, seed):
                return
            taker = self._longest_waiting()
        with suppress(Refusal):
            await self._dealer.put_back(self._game, grade, seed)

    async def _pair(self, waiter: Waiter, seed: str) -> bool:
        """Whether the seed was used."""
        race_id = new_id()
        try:
            found = await self._queue.pair(self._game, waiter.player, race_id, seed)
        finally:
            waiter.woken.set()
        if isinstance(found, Match):
            self._wake_players(*found.players)
            return found.race == race_id
        return False

    def _longest_waiting(self) -> Waiter | None:
        while self._pairable:
            if self._is_present(waiter := heapq.heappop(self._pairable)):
                return waiter
        self._has_pairable.clear()
        return None

    def _is_present(self, waiter: Waiter) -> bool:
        return waiter in self._by_player.get(waiter.player, ())

    def _wake_players(self, *players: str) -> None:
        for player in players:
            for waiter in self._by_player.get(player, ()):
                self.wake(waiter)
