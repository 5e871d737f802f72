"""A live tournament, for a viewer and for an entrant."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, suppress

from samedeal.protocol.tournaments import TournamentStanding, TournamentView
from samedeal_client.chat import Chat
from samedeal_client.errors import Refused
from samedeal_client.racing import Racer
from samedeal_client.tournament_channel import Message, TournamentChannel

# A race has gone on without this entrant, or will not be raced.
_MISSED = ("not_seated", "race_started", "race_cancelled", "no_such_race", "not_found")


class Follower:
    """A tournament that keeps itself up to date."""

    def __init__(
        self, channel: TournamentChannel, chat: Chat, whole: Callable[[], Awaitable[TournamentView]]
    ) -> None:
        self.chat = chat
        self._channel = channel
        self._whole = whole

    @property
    def tournament(self) -> TournamentView:
        """As it is now. Of a large one, it has only the first rows and the latest races."""
        return self._channel.state.tournament

    def __aiter__(self) -> AsyncIterator[Message]:
        """Each message from now until it is over. `tournament` already shows its effect."""
        return self._channel.messages()

    async def finished(self) -> list[TournamentStanding]:
        """Wait for the end. Returns the whole table, best first."""
        await self._channel.until(lambda: self._channel.state.over)
        if self.tournament.status == "cancelled":
            raise Refused("tournament_over", "This tournament ended before any round had.")
        return (await self._whole()).standings


class Entrant(Follower):
    """A place in a tournament."""

    def __init__(
        self,
        channel: TournamentChannel,
        chat: Chat,
        whole: Callable[[], Awaitable[TournamentView]],
        enter: Callable[[], Awaitable[object]],
        take_seat: Callable[[str], AbstractAsyncContextManager[Racer]],
        cleanup: AsyncExitStack,
    ) -> None:
        super().__init__(channel, chat, whole)
        self._enter = enter
        self._take_seat = take_seat
        self._cleanup = cleanup

    def races(self) -> AsyncIterator[Racer]:
        """Each of this entrant's races, once its cards are dealt. A run left unfinished is stopped.

        It gets ready by itself, passes over a race that it has missed or that is cancelled, and
        comes back if it was marked absent. It ends with the tournament, or with a withdrawal or
        a removal. Somebody who is knocked out waits, since that round may yet be voided.
        """
        races = self._races()
        # A loop that is left early would otherwise keep its race's socket open.
        self._cleanup.push_async_callback(races.aclose)
        return races

    async def _races(self) -> AsyncGenerator[Racer, None]:
        race_id = None
        while race_id := await self._next_race(after=race_id):
            async with AsyncExitStack() as stack:
                try:
                    racer = await stack.enter_async_context(self._take_seat(race_id))
                    await racer.ready()
                    await racer.started()
                except Refused as refusal:
                    if refusal.reason in _MISSED:
                        continue
                    raise
                if racer.racing:
                    yield racer
                if racer.racing:
                    await racer.stop()

    async def _next_race(self, after: str | None) -> str | None:
        while not self._channel.state.over:
            you = self.tournament.you
            if you is None or you.standing.status in ("withdrawn", "removed"):
                break
            if you.race and you.race != after:
                return you.race
            if you.standing.status == "absent" and not you.standing.out:
                # If it is too late for that, the socket is about to say so.
                with suppress(Refused):
                    await self._enter()
            await self._until_changed(you)
        return None

    async def _until_changed(self, you: object) -> None:
        channel = self._channel
        await channel.until(lambda: channel.state.over or self.tournament.you is not you)
