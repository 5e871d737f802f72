"""A race's spectators. They are served a few at a time, so that racers never wait behind them."""

import asyncio
from itertools import islice

from samedeal.live.link import EncodedMessage
from samedeal.live.viewer import Viewer
from samedeal.protocol.to_client import ServerMessage

_A_LOOP_TURN = 8


class SpectatorFanout:
    """One queue of messages for all, and each spectator's place in it.

    What comes in while a round is under way goes out with the next, in one write.
    """

    def __init__(self) -> None:
        self._places: dict[Viewer, int] = {}
        self._messages: list[ServerMessage] = []
        self._first = 0
        self._parcels: dict[int, EncodedMessage] = {}
        self._serving: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._places)

    def add(self, viewer: Viewer) -> None:
        self._places[viewer] = self._end

    def discard(self, viewer: Viewer) -> None:
        self._places.pop(viewer, None)

    def send(self, parcel: EncodedMessage) -> None:
        self._messages += parcel.messages
        self._parcels.clear()
        if self._serving is None:
            self._serving = asyncio.create_task(self._serve())

    def flush(self, viewer: Viewer) -> None:
        """Bring one spectator up to date, so that a message of its own does not jump the queue."""
        place = self._places.get(viewer, self._end)
        if place < self._end:
            if place not in self._parcels:
                self._parcels[place] = EncodedMessage(self._messages[place - self._first :])
            self._places[viewer] = self._end
            viewer.link.send(self._parcels[place])

    @property
    def _end(self) -> int:
        return self._first + len(self._messages)

    async def _serve(self) -> None:
        while self._messages:
            served, waiting = len(self._messages), iter(tuple(self._places))
            while few := tuple(islice(waiting, _A_LOOP_TURN)):
                for viewer in few:
                    self.flush(viewer)
                await asyncio.sleep(0)
            del self._messages[:served]
            self._first += served
        self._parcels.clear()
        self._serving = None
