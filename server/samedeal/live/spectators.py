"""Sends to a race's spectators a few at a time, so that racers never wait behind them."""

import asyncio
from collections.abc import Sequence
from itertools import islice

from samedeal.live.connection import Connection, EncodedMessage, Outgoing

_WRITES_BEFORE_YIELDING = 8


class SpectatorFanout:
    """One queue of messages for all. `offsets` has how many of them each spectator has been sent.

    What comes in while a round is under way goes out with the next, in one write.
    """

    __slots__ = ("_dropped", "_encoded_from", "_queue", "_task", "offsets")

    def __init__(self) -> None:
        self.offsets: dict[Connection, int] = {}
        self._queue: list[Outgoing] = []
        self._dropped = 0
        self._encoded_from: dict[int, EncodedMessage] = {}
        self._task: asyncio.Task[None] | None = None

    def add(self, spectator: Connection) -> None:
        self.offsets[spectator] = self._end

    def discard(self, spectator: Connection) -> None:
        self.offsets.pop(spectator, None)

    def send(self, message: EncodedMessage, but: Sequence[Connection] = ()) -> None:
        for spectator in but:
            self.flush(spectator)
            if spectator in self.offsets:
                self.offsets[spectator] += len(message.messages)
        # Other queues may have this message too, and all share its encoding.
        self._encoded_from = {self._end: message}
        self._queue += message.messages
        if self._task is None:
            self._task = asyncio.create_task(self._send_in_rounds())

    def flush(self, spectator: Connection) -> None:
        """Bring one spectator up to date, so that a message of its own does not jump the queue."""
        offset = self.offsets.get(spectator, self._end)
        if offset < self._end:
            if offset not in self._encoded_from:
                self._encoded_from[offset] = EncodedMessage(self._queue[offset - self._dropped :])
            self.offsets[spectator] = self._end
            spectator.link.send(self._encoded_from[offset])

    @property
    def _end(self) -> int:
        return self._dropped + len(self._queue)

    async def _send_in_rounds(self) -> None:
        while self._queue:
            sent, waiting = len(self._queue), iter(tuple(self.offsets))
            while few := tuple(islice(waiting, _WRITES_BEFORE_YIELDING)):
                for spectator in few:
                    self.flush(spectator)
                await asyncio.sleep(0)
            del self._queue[:sent]
            self._dropped += sent
        self._encoded_from.clear()
        self._task = None
