"""A live race, for a spectator and for a racer."""

import asyncio
from collections.abc import AsyncIterator, Callable

from samedeal.protocol.to_client import ServerMessage
from samedeal.protocol.to_server import Finish, Here, Numbered, Play, Ready, Start, Stop, Undo
from samedeal.protocol.views import RaceView, SeatView, Standing
from samedeal.rules.legality import legal_moves, resolve
from samedeal.rules.moves import Move, parse_move
from samedeal.rules.table import Board, Table
from samedeal_client.channel import RaceChannel
from samedeal_client.chat import Chat
from samedeal_client.delivery import deliver, deliver_command
from samedeal_client.errors import Refused


class Watcher:
    """A race that keeps itself up to date."""

    def __init__(self, channel: RaceChannel, chat: Chat) -> None:
        self.chat = chat
        self._channel = channel
        self._sending = asyncio.Lock()

    @property
    def race(self) -> RaceView:
        """The race as it is now, with each board that this viewer may see."""
        return self._channel.state.race

    def __aiter__(self) -> AsyncIterator[ServerMessage]:
        """Each message from now until the race is over. `race` already shows its effect."""
        return self._channel.messages()

    async def start(self) -> None:
        """Start without those who are not ready. For the host, or a racer after a minute's wait."""
        async with self._sending:
            await deliver(self._channel, Start(), lambda: self.race.starts_at)

    async def started(self) -> None:
        """Wait until the cards are dealt."""
        await self._channel.until(lambda: self.race.status not in ("waiting", "countdown"))
        self._require_not_cancelled()

    async def finished(self) -> list[Standing]:
        """Wait for the end of the race. Returns the standings, best first."""
        await self._channel.until(lambda: self._channel.state.over)
        self._require_not_cancelled()
        return self.race.standings or []

    def _require_not_cancelled(self) -> None:
        if self.race.status == "cancelled":
            by = "its tournament" if self.race.tournament else "its host"
            how = f"by {by}" if self.race.cancelled_by_host else "before it started"
            how = "by a moderator" if self.race.cancelled_by_moderator else how
            raise Refused("race_cancelled", f"This race was cancelled {how}.")


class Racer(Watcher):
    """A seat in a race.

    `play`, `undo`, `finish` and `stop` return True once the server has stored the command. They
    return False if the run has ended first, since time can run out under any racer.
    """

    def __init__(self, channel: RaceChannel, chat: Chat) -> None:
        super().__init__(channel, chat)
        self._was_ready = False

    @property
    def seat(self) -> SeatView:
        """This racer's status, score and so on."""
        state = self._channel.state
        if state.you is None:
            raise Refused("not_seated", "You no longer have a seat in this race.")
        return state.seat(state.you)

    @property
    def racing(self) -> bool:
        """Whether the cards are dealt and this run has not ended."""
        return self._channel.state.you is not None and self.seat.status == "racing"

    @property
    def warned_until(self) -> int | None:
        """When the host's warning ends this run for idling, unless it moves or says `here`."""
        host, you = self.race.host, self._channel.state.you
        return host.warned.get(you) if host and you is not None else None

    @property
    def table(self) -> Table:
        """The position, for the functions of `samedeal.rules`."""
        if self.seat.seat not in self._channel.state.tables:
            raise Refused("not_racing", "The race has not started yet. Await started() first.")
        return self._channel.state.tables[self.seat.seat]

    @property
    def board(self) -> Board:
        """Each pile's cards as text, bottom first, with `##` for those that are face down."""
        return self.table.board()

    def legal_moves(self) -> list[Move]:
        """Empty unless it is racing."""
        return legal_moves(self.table) if self.racing else []

    async def ready(self) -> None:
        """The countdown starts when every seat is taken and ready."""
        self._require_not_cancelled()
        async with self._sending:
            await deliver(self._channel, Ready(), lambda: self.seat.ready)
        self._was_ready = True

    async def started(self) -> None:
        """Wait until the cards are dealt. Raises `Refused` if others start without this seat."""

        def waiting() -> bool:
            return self.seat.status == "waiting" and not self._channel.state.over

        def in_new_lobby() -> bool:
            return self._was_ready and not self.seat.ready

        while waiting():
            if in_new_lobby():
                await self.ready()
            await self._channel.until(lambda: not waiting() or in_new_lobby())
        self._require_not_cancelled()

    async def here(self) -> None:
        """Dismiss the host's warning for idling."""
        async with self._sending:
            await deliver(self._channel, Here(), lambda: self.warned_until is None)

    async def play(self, move: Move | str) -> bool:
        """Raises `NotationError` or `IllegalMove`, and sends nothing, if the rules forbid it."""
        wanted = parse_move(move) if isinstance(move, str) else move
        return await self._command(lambda n: Play(n, str(resolve(self.table, wanted))))

    async def undo(self) -> bool:
        """Take the last move back, where `seat.undoable` says that it can be."""
        return await self._command(Undo)

    async def finish(self) -> bool:
        """Send every card home at once, where `samedeal.rules.can_finish` allows it."""
        return await self._command(Finish)

    async def stop(self) -> bool:
        """End this run, and keep its score."""
        return await self._command(Stop)

    async def _command(self, numbered: Callable[[int], Numbered]) -> bool:
        async with self._sending:
            if self.seat.status not in ("waiting", "racing"):
                return False
            try:
                await deliver_command(self._channel, numbered(self.seat.moves + 1))
            except Refused as refusal:
                if refusal.code == "not_racing" and self.seat.status != "waiting":
                    return False
                raise
            # A winning move and the end of its run are two messages.
            await self._channel.until(lambda: not (self.racing and self.table.won))
            return True
